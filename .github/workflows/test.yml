# All the tests on Linux, and the build and the package's tests on macOS and Windows.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make test test-tensorflow
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
          BOOK_BROWSER: google-chrome
      - run: make test-pins

  versions:
    strategy:
      fail-fast: false
      matrix:
        target: [test-colab, test-lowest]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: make ${{ matrix.target }}
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu

  without-make:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, python: "3.14", bin: .venv/bin }
          - { os: windows-latest, python: "3.11", bin: .venv/Scripts }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python install.py requirements-dev.txt
      - run: ${{ matrix.bin }}/jupyter-book build . --warningiserror --keep-going
      - run: ${{ matrix.bin }}/python -m pytest tests/package
