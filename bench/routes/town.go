package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"spotwatch/geo"
)

// town is a road network, and what to measure on it.
type town struct {
	name, pbf string
	bounds    geo.Box
	// coastal means that much of the box is sea, so that spots and trips are drawn from the roads instead.
	coastal bool
	cases   []target
}

// target is the most that the first routes' summed risk may be, as a share of the best plain alternatives'.
type target struct {
	spots    int
	maxRatio float64
}

func outside(name string) string { return filepath.Join(os.Getenv("E2E_OUTSIDE"), name) }

func inventCity(dir string, seed int) (town, error) {
	city := town{
		name: fmt.Sprint("Invented city ", seed), pbf: filepath.Join(dir, fmt.Sprint(seed, ".osm.pbf")),
		bounds: geo.Box{West: 32.52, South: 0.26, East: 32.64, North: 0.38},
		cases:  []target{{spots: 100, maxRatio: 0.25}, {spots: 300, maxRatio: 0.5}},
	}
	xml, err := exec.Command("python3", outside("tools/make-city.py"), strconv.Itoa(seed)).Output()
	if err != nil {
		return town{}, fmt.Errorf("run tools/make-city.py under E2E_OUTSIDE: %w", err)
	}
	convert := exec.Command("osmconvert", "-", "-o="+city.pbf)
	convert.Stdin = bytes.NewReader(xml)
	if output, err := convert.CombinedOutput(); err != nil {
		return town{}, fmt.Errorf("osmconvert: %w\n%s", err, output)
	}
	return city, nil
}

// monaco is so narrow that one spot can span it, so all that is asked is that no route gets worse.
func monaco() town {
	return town{
		name: "Monaco", pbf: outside("data/monaco.osm.pbf"), coastal: true,
		bounds: geo.Box{West: 7.409, South: 43.725, East: 7.439, North: 43.751},
		cases:  []target{{spots: 5, maxRatio: 1}, {spots: 20, maxRatio: 1}},
	}
}
