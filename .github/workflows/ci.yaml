name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/run

  pods:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - uses: helm/kind-action@v1
        with:
          cluster_name: agentui
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: |
          docker build --tag agentui-webhook:test .
          kind load docker-image agentui-webhook:test --name agentui
          kind get kubeconfig --name agentui > "$RUNNER_TEMP/kubeconfig"
          make test-pods KUBECONFIG="$RUNNER_TEMP/kubeconfig" IMAGE=agentui-webhook:test
