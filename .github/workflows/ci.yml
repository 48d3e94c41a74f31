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
      - name: Fetch the files that the end-to-end tests read (see CONTRIBUTING.md)
        env:
          ARCHIVE: ${{ vars.E2E_OUTSIDE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/outside"
          curl -fsSL "${ARCHIVE:?set the repository variable E2E_OUTSIDE_URL}" | tar -xz -C "$RUNNER_TEMP/outside"
          echo "E2E_OUTSIDE=$RUNNER_TEMP/outside" >> "$GITHUB_ENV"
      - run: .ci/run
