.PHONY: build demo test lint vulncheck ci

build:
	go build -o spotwatch .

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
