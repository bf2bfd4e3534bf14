name: check

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      MEMLINGS_TOOLCHAIN: conda
      # The URL of a package or its channel, which is then installed in place of a build.
      MEMLINGS_PACKAGE: "@PACKAGE@"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Restore the built checker
        id: built
        uses: actions/cache/restore@v5
        with:
          path: .memlings
          key: memlings-${{ hashFiles('meson.build', 'checker/**', 'common/**', '.github/workflows/check.yml') }}
      - name: Build or install the checker, unless it is restored
        # A checkout gives each file a new time, which would look like a change.
        run: |
          find meson.build checker common docs -type f -exec touch --date=2020-01-01 {} +
          find checker -name '*.sh' -exec chmod +x {} +
          sh ./memlings --version
      - name: Keep the built checker, even if an exercise fails
        if: steps.built.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: .memlings
          key: ${{ steps.built.outputs.cache-primary-key }}
      - name: Check the exercises
        run: sh ./memlings check --all
