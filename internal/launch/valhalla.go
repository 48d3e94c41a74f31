package launch

import (
	"os/exec"
	"strings"
)

// Valhalla starts a real router on the roads of an OpenStreetMap extract, and returns once it listens.
// The tool takes the extract and a loopback port, and prints "ready". End the router with [Process.Kill].
func Valhalla(tool, pbf string) (*Process, error) {
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	_, port, _ := strings.Cut(address, ":")
	cmd := exec.Command(tool, pbf, port)
	EndWithParent(cmd)
	p, err := Start(cmd)
	if err != nil {
		return nil, err
	}
	p.URL = "http://" + address
	if err := p.Await(func() bool { return strings.Contains(p.Output(), "ready") }); err != nil {
		return nil, err
	}
	return p, nil
}
