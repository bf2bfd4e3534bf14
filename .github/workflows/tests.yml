name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the tools of the site's and the sandbox's tests
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends bubblewrap cmark-gfm doxygen
      # The launcher fetches the pinned toolchain with the runner's conda. The browser tests run in .ci/run.
      - name: Run the tests
        run: PATH="$PATH:$CONDA/condabin" env -u CI ./memlings test --setup thorough
