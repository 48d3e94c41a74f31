package cli

import (
	"runtime"
	"runtime/debug"
)

// version is set by the linker in the Makefile and the Dockerfile.
var version string

type versionCommand struct{}

// Run falls back on the tag or commit that the go command records, as it does for `go install` in a clone.
func (versionCommand) Run() error {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	say("spotwatch %s, built with %s for %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
