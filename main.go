// Spotwatch is a community danger map server.
package main

import (
	_ "embed"
	"os"

	"spotwatch/internal/cli"
)

//go:embed openapi.yaml
var spec []byte

func main() {
	os.Exit(cli.Main(spec))
}
