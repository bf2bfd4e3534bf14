name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install cmark-gfm and Doxygen
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends cmark-gfm doxygen
      # The launcher fetches the pinned toolchain with the runner's conda, and builds the checker.
      - name: Build the site
        run: PATH="$PATH:$CONDA/condabin" ./memlings docs --out "$RUNNER_TEMP/site" --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
