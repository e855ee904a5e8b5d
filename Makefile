# K8S_VERSION=1.30 and HELM_VERSION=3.19.0 choose versions. KEEP=1 leaves the demo's cluster up.
export K8S_VERSION HELM_VERSION KEEP BASELINE

.PHONY: demo desk test test-conformance test-browser screenshot test-cluster test-alerts test-pods test-node lint tools static bench soak fuzz

demo:
	cargo build --locked
	@cargo run --locked --quiet --example demo

desk:
	@cargo run --locked --quiet --example support-desk

# Most tests wait for other processes, so more of them run at once than a small machine has cores.
RUST_TEST_THREADS ?= 6
export RUST_TEST_THREADS

test: tools
	cargo test --locked -- --include-ignored --skip on_a_named_cluster --skip the_extra_cases
	tests/browser/run test
	tests/python/run test

test-conformance:
	@test -n "$(CONFORMANCE_CASES)" || { echo "usage: make test-conformance CONFORMANCE_CASES=FILE" >&2; exit 2; }
	CONFORMANCE_CASES="$(abspath $(CONFORMANCE_CASES))" cargo test --locked --lib --test local -- --ignored the_extra_cases

test-browser:
	tests/browser/run test

screenshot:
	tests/browser/run screenshot

test-cluster: tools
	cargo test --locked --test cluster -- --include-ignored

test-alerts:
	tests/promtool test rules tests/fixtures/alerts-test.yaml

# It installs into that cluster, so a KUBECONFIG that merely stands in the environment does not count.
test-pods:
	@test "$(origin KUBECONFIG)" = "command line" -a -n "$(KUBECONFIG)" -a -n "$(IMAGE)" || \
		{ echo "usage: make test-pods KUBECONFIG=FILE IMAGE=REPOSITORY:TAG" >&2; exit 2; }
	PODS_KUBECONFIG="$(abspath $(KUBECONFIG))" PODS_IMAGE="$(IMAGE)" cargo test --locked --test pods -- --ignored --nocapture

test-node:
	tests/node/run

tool = "$$(cargo run --locked --quiet --example tools -- $1)"
lint:
	cargo fmt --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --all-targets -- --deny warnings
	@# The fuzz targets use the library without its default features, so this covers that build too.
	cp Cargo.lock fuzz/
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- --deny warnings
	@# What the image is built from.
	cargo clippy --locked --no-default-features --features cli -- --deny warnings
	tests/browser/run lint
	tests/python/run lint
	$(call tool,helm) lint --strict charts/agentui-webhook --set image.repository=agentui-webhook
	$(call tool,shellcheck) .ci/run fuzz/run tests/promtool tests/node/* tests/browser/run tests/browser/get-chromium tests/python/run
	$(call tool,actionlint) .github/workflows/*

tools:
	cargo run --locked --example tools > /dev/null

# The image's binary, which has no preview. Naming the target keeps the flag away from build scripts and macros.
HOST = $(shell rustc --print host-tuple)
static:
	RUSTFLAGS="-C target-feature=+crt-static" cargo build --locked --release --no-default-features --features cli --target $(HOST)
	cp target/$(HOST)/release/agentui target/agentui

# ONLY=cpu, baseline, growth, check, memory, cluster, bundles, policy, observer or recovery runs one part. BASELINE=FILE names a second binary.
bench:
	cargo bench --locked --bench bench -- $(ONLY)

soak:
	cargo bench --locked --bench soak

FUZZ_SECONDS ?= 300
fuzz:
	fuzz/run $(FUZZ_SECONDS)
