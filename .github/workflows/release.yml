# Builds the packages on each system, and for a version's tag puts them in a draft release.
# It has been checked with actionlint, and has not yet been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux, runner: ubuntu-24.04, kinds: tarball deb wheel blender three }
          - { name: windows-zip, runner: ubuntu-24.04, kinds: windows }
          - { name: windows, runner: windows-2022, kinds: wheel blender }
          - { name: macos, runner: macos-15, kinds: tarball wheel blender }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust and maturin
        run: |
          rustup toolchain install 1.95.0 --profile minimal --no-self-update
          rustup default 1.95.0
          python -m pip install --constraint scripts/requirements-package.txt maturin
      - run: python scripts/package --output packages ${{ matrix.kinds }}
      - name: Try the wheel
        if: contains(matrix.kinds, 'wheel')
        run: |
          python -m pip install packages/*.whl
          python -c "import footlock; footlock.open('assets/demo.glb', clip='Walk').fix()"
      - name: Try the tarball
        if: contains(matrix.kinds, 'tarball')
        run: |
          mkdir unpacked
          tar -xf packages/*.tar.gz -C unpacked --strip-components 1
          unpacked/footlock fix assets/demo.glb -o fixed.glb
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: packages/footlock*
          if-no-files-found: error

  try-windows-zip:
    needs: build
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: windows-zip
      - name: Fix the demo, and fail a limit
        shell: pwsh
        run: |
          Expand-Archive (Get-Item *.zip) unpacked
          Set-Location unpacked/*
          ./footlock write-demo
          ./footlock fix demo.glb -o 'fixed é.glb'
          if ($LASTEXITCODE -ne 0) { exit 1 }
          ./footlock check demo.glb --root-scale 1.5 --max-slip 1
          if ($LASTEXITCODE -ne 1) { exit 1 }
          exit 0

  release:
    if: github.ref_type == 'tag'
    needs: try-windows-zip
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum footlock* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes footlock* SHA256SUMS
