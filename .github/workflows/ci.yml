name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        stage: [test, lint, interop, conformance, versions, runtimes, chaos, install]
    steps:
      - uses: actions/checkout@v4
        with:
          # The install check clones this checkout and reads the released manual, so it needs the whole history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run ${{ matrix.stage }}
