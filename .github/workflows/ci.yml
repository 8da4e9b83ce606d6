name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile default && rustup default stable
      - run: .ci/run

  entries:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is checked out as a merge commit, whose first parent is its base.
          fetch-depth: 2
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Judge the changed entries thoroughly, on a fresh seed
        run: |
          echo "Seed ${seed:=$SRANDOM}"
          git diff -z --name-only --no-renames --diff-filter=d HEAD^ HEAD -- ':(glob)solutions/*/*.rs' |
            xargs -0 --no-run-if-empty cargo golf check --thorough --seed "$seed" --
      - name: Put the leaderboard in the job summary
        if: ${{ !cancelled() }}
        run: cargo golf bytes --format markdown >> "$GITHUB_STEP_SUMMARY"
