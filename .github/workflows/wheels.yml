# Builds all that a release hands out, and tests each on its own system. It publishes nothing.
name: wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04, command: build, options: --release --locked }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, command: build, options: --release --locked }
          - { name: macos-arm64, runner: macos-15, command: build, options: --release --locked }
          - { name: windows-x86_64, runner: windows-2025, command: build, options: --release --locked }
          - { name: source, runner: ubuntu-24.04, command: sdist, options: "" }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: astral-sh/setup-uv@v7
      - uses: PyO3/maturin-action@v1
        with:
          command: ${{ matrix.command }}
          args: ${{ matrix.options }} --out dist
          manylinux: "2_28"
      - run: .ci/try-package dist/metamath_mmcore-*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make vsix
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: dist
