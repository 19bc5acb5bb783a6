# A tag such as v0.1.0 makes a draft release, with a binary for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, system: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, system: linux-aarch64 }
          - { runner: macos-latest, system: macos-aarch64 }
          - { runner: windows-latest, system: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - name: Build in an older Linux, so that the binary needs only glibc 2.35
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/source" --workdir /source \
            --volume "$(rustc --print sysroot):/rust:ro" ubuntu:22.04 sh -ec '
              apt-get update
              apt-get install --yes --no-install-recommends build-essential ca-certificates
              PATH=/rust/bin:$PATH cargo build --release --locked'
      - if: runner.os != 'Linux'
        run: cargo build --release --locked
      - name: Check that the tag is the version
        run: test "$(target/release/sealpost --version)" = "sealpost ${GITHUB_REF_NAME#v}"
      - name: Pack
        env:
          NAME: sealpost-${{ matrix.system }}
        run: |
          mkdir "$NAME"
          cp -r "target/release/sealpost${{ matrix.suffix }}" README.md LICENSE-* deploy "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: sealpost-*.tar.gz

  publish:
    needs: [ci, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum sealpost-*.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes sealpost-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
