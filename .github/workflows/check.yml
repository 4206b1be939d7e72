# Proves everything on each platform, in shards, and uploads the merged and audited bundle.
name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        shard: [1, 2, 3]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: checkrelay check --no-cache --shard ${{ matrix.shard }}/3 --output artifacts/shard ./...
      # A shard that fails is evidence too.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.os }}-${{ matrix.shard }}
          path: artifacts/shard
          if-no-files-found: error
          retention-days: 3

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.os }}-*
          path: artifacts/shards
      - run: checkrelay merge --output artifacts/bundle artifacts/shards/*
      - run: checkrelay audit --solver z3 --timeout 1m --source . artifacts/bundle
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ matrix.os }}
          path: artifacts/bundle
          if-no-files-found: error
