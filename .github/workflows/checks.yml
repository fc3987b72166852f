name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    container:
      image: debian:12
      options: --privileged # mmdebstrap and bwrap mount folders
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        if: matrix.runner == 'ubuntu-24.04'
        with:
          name: extension-zips
          path: dist/*.zip

  native:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, macos-15] # the bpy wheel is built for x86_64 Windows and Apple silicon
        blender: [oldest, newest]
        include:
          - { blender: oldest, python: "3.11" }
          - { blender: newest, python: "3.13" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: python scripts/test.py --blender ${{ matrix.blender }} -q
