# Builds the installers for a version tag, installs and tests each on a fresh machine, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  DEBIAN_FRONTEND: noninteractive
  # A container cannot mount an AppImage, and the bundler's own tools are AppImages.
  APPIMAGE_EXTRACT_AND_RUN: 1

jobs:
  build:
    name: Build ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The programs need the glibc that they are built with, so this container is the oldest Linux that they run on.
          - { name: linux, os: ubuntu-24.04, container: "ubuntu:22.04", bundles: "deb,rpm,appimage" }
          - { name: macos-arm64, os: macos-15, bundles: dmg }
          - { name: macos-x64, os: macos-15-intel, bundles: dmg }
          - { name: windows, os: windows-latest, bundles: nsis }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - name: Install what a runner has and the container lacks
        if: matrix.container
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates curl file git patchelf xdg-utils
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        if: ${{ !matrix.container }}
        with:
          python-version: "3.12"
      # The runner's own Pythons need a newer glibc than the container has.
      - uses: astral-sh/setup-uv@v6
        if: matrix.container
      - name: Install Python in the container
        if: matrix.container
        run: |
          uv python install 3.12
          dirname "$(realpath "$(uv python find --no-project 3.12)")" >>"$GITHUB_PATH"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: scripts/package ${{ matrix.bundles }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*
          if-no-files-found: error

  test:
    name: Test the ${{ matrix.bundle }} on ${{ matrix.container || matrix.os }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { build: linux, bundle: deb, os: ubuntu-24.04, container: "ubuntu:22.04", program: /usr/bin/toolcrib }
          - { build: linux, bundle: deb, os: ubuntu-24.04, program: /usr/bin/toolcrib }
          - { build: linux, bundle: rpm, os: ubuntu-24.04, container: "fedora:latest", program: /usr/bin/toolcrib }
          - { build: linux, bundle: appimage, os: ubuntu-24.04, program: squashfs-root/usr/bin/toolcrib }
          - { build: macos-arm64, bundle: dmg, os: macos-15, program: /Applications/Toolcrib.app/Contents/MacOS/toolcrib }
          - { build: macos-x64, bundle: dmg, os: macos-15-intel, program: /Applications/Toolcrib.app/Contents/MacOS/toolcrib }
          - { build: windows, bundle: nsis, os: windows-latest, program: 'C:\Toolcrib\toolcrib.exe' }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.build }}
          path: dist
      - name: Install the .deb
        if: matrix.bundle == 'deb'
        run: |
          as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
          as_root apt-get update -qq
          as_root apt-get install -y -qq ca-certificates ./dist/*.deb
      - name: Install the .rpm
        if: matrix.bundle == 'rpm'
        run: dnf install -y ./dist/*.rpm
      - name: Unpack the AppImage
        if: matrix.bundle == 'appimage'
        run: |
          chmod +x dist/*.AppImage
          env -u APPIMAGE_EXTRACT_AND_RUN dist/*.AppImage --appimage-extract >/dev/null
      - name: Install the .dmg
        if: matrix.bundle == 'dmg'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          ditto "$RUNNER_TEMP/image/Toolcrib.app" /Applications/Toolcrib.app
      - name: Run the Windows setup
        if: matrix.bundle == 'nsis'
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item dist\*.exe).FullName -ArgumentList '/S', '/D=C:\Toolcrib' -Wait -PassThru
          exit $setup.ExitCode
      - uses: astral-sh/setup-uv@v6
      - name: Test the installed copy
        env:
          TOOLCRIB_INSTALLED: ${{ matrix.program }}
        run: |
          grep -E '^(mcp|pytest)==' requirements-dev.txt >dist/requirements.txt
          uv run --no-project --python 3.12 --with-requirements dist/requirements.txt pytest -ra tests/test_installed.py

  draft:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- * > SHA256SUMS && gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" -- *
        env:
          GH_TOKEN: ${{ github.token }}
