name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Require that the tag, the recipe and the build name one version
        run: |
          python3 checker/setup/package/recipe_test.py
          grep -qxF "  version: '${GITHUB_REF_NAME#v}'," meson.build ||
            { echo "::error::the tag $GITHUB_REF_NAME is not v and the version in meson.build"; exit 1; }
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: packaging
          create-args: rattler-build=0.63
          init-shell: none
      # rattler-build also installs the package in another folder, and runs the recipe's test there.
      - name: Build and test the package
        shell: micromamba-shell {0}
        run: rattler-build build --recipe checker/setup/package --channel conda-forge --output-dir "$RUNNER_TEMP/channel"
      # A release's files lie side by side, so the channel's folders go into an archive.
      - name: Gather the package and its channel
        run: |
          mkdir "$RUNNER_TEMP/release"
          cd "$RUNNER_TEMP"
          chmod a+r channel/linux-64/*.conda # rattler-build leaves it to its owner alone.
          cp channel/linux-64/*.conda release
          tar -cf release/memlings-channel.tar channel/linux-64 channel/noarch
      - name: Install from that archive, as a user would
        run: |
          cd "$(mktemp -d)"
          tar -xf "$RUNNER_TEMP/release/memlings-channel.tar"
          micromamba create --yes --prefix "$PWD/env" --override-channels -c "$PWD/channel" -c conda-forge memlings
          env/bin/memlings doctor
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: ${{ runner.temp }}/release

  # Only this job may write, and it runs nothing that was built.
  publish:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      # A tag that was made on GitHub's page has its release already.
      - name: Attach the files to the release
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber ./*
