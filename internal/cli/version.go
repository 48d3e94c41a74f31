package cli

import (
	"runtime"
	"runtime/debug"
)

type versionCommand struct{}

// Run prints the tag or commit that the go command stamped into the binary.
func (versionCommand) Run() error {
	version := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	say("spotwatch %s, built with %s for %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
