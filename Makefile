# K8S_VERSION=1.30 and HELM_VERSION=3.19.0 choose versions. KEEP=1 leaves the demo's cluster up.
export K8S_VERSION HELM_VERSION KEEP BASELINE

.PHONY: demo desk test test-rust test-python test-conformance test-browser screenshot test-cluster test-alerts test-pods test-node test-dist lint tools static dist binaries chart push bench soak fuzz

demo:
	cargo build --locked
	@cargo run --locked --quiet --example demo

desk:
	@cargo run --locked --quiet --example support-desk

# Most tests wait for other processes, so more of them run at once than a small machine has cores.
RUST_TEST_THREADS ?= 6
export RUST_TEST_THREADS

# Every suite runs, also after one has failed.
test: tools
	@$(MAKE) --no-print-directory --keep-going test-rust test-browser test-python

test-rust:
	cargo test --locked --no-fail-fast -- --include-ignored --skip on_a_named_cluster --skip released:: --skip the_extra_cases

test-python:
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

test-node: dist
	tests/node/run

test-dist: dist
	cargo test --locked --test dist -- --ignored
	tests/browser/run vscode

tool = "$$(tests/tool $1)"
lint:
	cargo fmt --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --all-targets -- --deny warnings
	@# The fuzz targets use the library without its default features, so this covers that build too.
	cp Cargo.lock fuzz/
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- --deny warnings
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target --features authoring -- --deny warnings
	@# What the image is built from.
	cargo clippy --locked --no-default-features --features cli -- --deny warnings
	tests/browser/run lint
	tests/python/run lint
	$(call tool,helm) lint --strict charts/agentui-webhook --set image.repository=agentui-webhook
	$(call tool,shellcheck) .ci/run fuzz/run tests/promtool tests/tool tests/node/* tests/browser/run tests/browser/get-chromium tests/python/run tests/mcp/install \
		$(filter-out release/vscode $(wildcard release/*.*),$(wildcard release/*))
	$(call tool,actionlint) .github/workflows/*

tools:
	tests/tool

# The image's binary, which has no preview. Naming the target keeps the flag away from build scripts and macros.
HOST = $(shell rustc --print host-tuple)
static:
	RUSTFLAGS="-C target-feature=+crt-static" cargo build --locked --release --no-default-features --features cli --target $(HOST)
	cp target/$(HOST)/release/agentui target/agentui

# What a release holds. With REGISTRY, the chart names its image as REGISTRY/agentui-webhook.
DIST = target/dist
# As with test-pods, a variable that merely stands in the environment does not count.
REGISTRY =
dist: binaries
	$(MAKE) --no-print-directory chart DIST=target/dist

binaries:
	rm -rf target/dist && mkdir -p target/dist
	release/build "$(CURDIR)/target/dist"

chart:
	release/chart "$(DIST)" "$(REGISTRY)"
	release/extension "$(abspath $(DIST))"
	cd "$(DIST)" && shasum -a 256 agentui* > SHA256SUMS

push:
	@test -n "$(REGISTRY)" -a -d "$(DIST)" || { echo "usage: make dist, and then make push REGISTRY=HOST/PATH" >&2; exit 2; }
	@$(MAKE) --no-print-directory chart >&2
	@release/push "$(DIST)" "$(REGISTRY)"

# ONLY=cpu, baseline, growth, check, units, editor, memory, cluster, bundles, policy, observer or recovery runs one part. BASELINE=FILE names a second binary.
bench:
	cargo bench --locked --bench bench -- $(ONLY)

soak:
	cargo bench --locked --bench soak

FUZZ_SECONDS ?= 300
fuzz:
	fuzz/run $(FUZZ_SECONDS)
