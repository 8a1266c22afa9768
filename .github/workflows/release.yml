# Builds the program, the Python wheels and the npm package for a tag such as v0.2.0, and attaches them to a draft release.
name: release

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
  program:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-22.04, name: linux-x86_64}
          - {os: windows-latest, name: windows-x86_64, ending: .exe}
          - {os: macos-latest, name: macos-arm64}
    runs-on: ${{ matrix.os }}
    env:
      PROGRAM: target/release/rigreel${{ matrix.ending }}
      NAME: rigreel-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev pkg-config
      - if: runner.os == 'Windows'
        name: Link the C runtime into the program, so that users need not install it
        run: echo "RUSTFLAGS=-Ctarget-feature=+crt-static" >>"$GITHUB_ENV"
      - run: cargo build --locked --release --features sound
      - name: Check that this system draws the same frames, and writes a film
        run: |
          "$PROGRAM" test scenes/*.json scenes/*/scene.json tests/scenes/*.json
          "$PROGRAM" render scenes/short/scene.json --size 1080p --to 2
      - name: Pack it with its manual
        run: |
          mkdir dist "$NAME"
          cp -R "$PROGRAM" README.md LICENSE docs scenes "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with: {name: "program-${{ matrix.name }}", path: dist}

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: 1.95.0
          manylinux: "2_28"
          args: --locked --release --out dist --manifest-path bindings/python/Cargo.toml
      - name: Check that it installs and writes a film
        run: |
          python -m pip install dist/*.whl
          python -c 'import rigreel; rigreel.Scene("scenes/walk.json").render("out/walk.mp4")'
      - uses: actions/upload-artifact@v4
        with: {name: "wheel-${{ matrix.os }}", path: dist}

  web:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: bindings/wasm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: {node-version: 22}
      - run: rustup toolchain install 1.95.0 --profile minimal --target wasm32-unknown-unknown && rustup default 1.95.0
      - run: |
          mkdir ../../dist
          npm install
          npm pack --pack-destination ../../dist
          node tools/build-playground.mjs
          tar -czf ../../dist/rigreel-playground.tar.gz -C site .
      - uses: actions/upload-artifact@v4
        with: {name: web, path: dist}

  release:
    if: github.ref_type == 'tag'
    needs: [program, wheel, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {path: dist, merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
