name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: The tag is the version in Cargo.toml
        run: test "$GITHUB_REF_NAME" = "v$(release/version)"
      - uses: mamba-org/setup-micromamba@v3
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: matrix.runner == 'ubuntu-24.04'
        run: make test-dist
      - if: matrix.runner != 'ubuntu-24.04'
        run: make binaries
      - name: The binary starts
        run: |
          tar -xzf target/dist/agentui-*.tar.gz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP"/agentui-*/agentui check examples/good
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          # The chart and the sums are made once, below.
          path: |
            target/dist/*.tar.gz
            target/dist/*.whl
            target/dist/*.oci.tar

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/download-artifact@v7
        with:
          path: target/dist
          merge-multiple: true
      - name: Push the image and the chart
        id: push
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if gh release view "$GITHUB_REF_NAME"; then
            echo "::error::$GITHUB_REF_NAME is released already, and its image must not change"
            exit 1
          fi
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}
          image=$(make push REGISTRY="$registry")
          echo "name=$registry/agentui-webhook" >> "$GITHUB_OUTPUT"
          echo "digest=${image#*@}" >> "$GITHUB_OUTPUT"
      # Most of GitHub's plans attest only for a public repository.
      - if: ${{ !github.event.repository.private }}
        uses: actions/attest-build-provenance@v3
        with:
          subject-name: ${{ steps.push.outputs.name }}
          subject-digest: ${{ steps.push.outputs.digest }}
          push-to-registry: true
      - if: ${{ !github.event.repository.private }}
        uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: target/dist/SHA256SUMS
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --prerelease="$IS_PRERELEASE" --verify-tag --generate-notes target/dist/*
