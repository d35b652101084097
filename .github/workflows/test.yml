name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      matrix:
        python: ["3.14", "3.15"]
    env:
      # Ubuntu's Chromium is a snap, and the runner has Chrome already.
      SEPARATRIX_CHROMIUM: /usr/bin/google-chrome
      # On 3.15, pip compiles the libraries that have no build yet, with the runner's Rust and C.
      PYTHON: python${{ matrix.python }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - name: Run make lint and make test
        run: .ci/run
