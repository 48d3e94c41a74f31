package launch

import (
	"os/exec"
	"path/filepath"
)

// Valhalla starts the real router on the roads of an .osm.pbf extract, and returns once it listens. End it with
// [Process.Kill]. It needs Node, Python and `npm ci` in e2e. e2e/valhalla/serve.js lists the calls that it answers.
func Valhalla(extract string) (*Process, error) {
	source, err := sourceDir()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("node", filepath.Join(source, "e2e", "valhalla", "serve.js"), extract)
	EndWithParent(cmd)
	return startListener(cmd, func(string) bool { return true })
}
