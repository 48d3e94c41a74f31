.PHONY: build dist demo test lint vulncheck ci

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags='-s -w -X spotwatch/internal/cli.version=$(VERSION)'

build:
	$(BUILD) -o spotwatch .

# One archive for each platform, and their checksums.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=spotwatch-$(VERSION)-$$platform; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/$$name/spotwatch .; \
		cp -R README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md LICENSE Caddyfile openapi.yaml docs locales dist/$$name; \
		rm dist/$$name/locales/*.go; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 *.tar.gz > SHA256SUMS

demo:
	go run . serve --demo

test:
	go test ./...

lint:
	golangci-lint run ./...

vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@latest ./...

ci:
	.ci/run -skip=TestRealData
