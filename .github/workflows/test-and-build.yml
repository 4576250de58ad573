name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        # The standalone app runs on Linux no older than the one that built it.
        os: [ubuntu-22.04, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: packaging/constraints.txt

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -c "from explorer import display as d
          print(*d.missing_libraries(d.PLATFORM_LIBRARIES).values())" |
            xargs sudo apt-get install --yes --no-install-recommends

      - name: Test, lint and check the wheel
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test and check the wheel
        if: runner.os != 'Linux'
        run: |
          python packaging/run.py test
          python packaging/check_wheel.py

      - name: Build the standalone app and try it
        if: matrix.python == '3.13'
        run: |
          python packaging/run.py app
          dist/ml-explorer/ml-explorer fit iris --model forest
          dist/ml-explorer/ml-explorer render iris -o build/iris.png
          # An artifact loses links and permissions, which an archive keeps.
          app=ml-explorer
          if [ "$RUNNER_OS" = macOS ]; then app="ML Explorer.app"; fi
          tar -C dist -czf "build/ml-explorer-$RUNNER_OS.tar.gz" "$app"
      - uses: actions/upload-artifact@v4
        if: matrix.python == '3.13'
        with:
          name: ml-explorer-${{ runner.os }}
          path: build/*.tar.gz
          if-no-files-found: error
