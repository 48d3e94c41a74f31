name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # vulnerabilities turn up with no change of ours

permissions:
  contents: read

jobs:
  govulncheck:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          check-latest: true
      - run: make vulncheck

  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          check-latest: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      # It installs Chromium, PgBouncer and the rest. The real data sets are not ours to ship: see CONTRIBUTING.md.
      - run: .ci/run -skip=TestRealData

  postgres:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      matrix:
        version: [14, 18] # the oldest and the newest that Spotwatch supports
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          check-latest: true
      - uses: mamba-org/setup-micromamba@v2
      - name: Make this version the only Postgres
        run: |
          sudo rm -rf /usr/lib/postgresql
          micromamba create -y -q -p "$RUNNER_TEMP/postgres" -c conda-forge postgresql=${{ matrix.version }}
          echo "$RUNNER_TEMP/postgres/bin" >> "$GITHUB_PATH"
      - run: go test ./...
