name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Set up and start with the launcher
        if: runner.os != 'Windows'
        run: ./"Start Gambeson.command" --help
      - name: Set up and start with the launcher for Windows
        if: runner.os == 'Windows'
        shell: cmd
        run: call "Start Gambeson.bat" --help <nul
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest
