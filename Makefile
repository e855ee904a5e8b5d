# K8S_VERSION=1.30 and HELM_VERSION=3.19.0 choose versions. KEEP=1 leaves the demo's cluster up.
export K8S_VERSION HELM_VERSION KEEP BASELINE

.PHONY: demo test test-cluster lint tools static bench soak fuzz

demo:
	cargo build --locked
	@cargo run --locked --quiet --example demo

test: tools
	cargo test --locked -- --include-ignored

test-cluster: tools
	cargo test --locked --test cluster -- --include-ignored

lint:
	cargo fmt --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --all-targets -- --deny warnings
	@# The fuzz targets use the library without its default features, so this covers that build too.
	cp Cargo.lock fuzz/
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- --deny warnings
	helm=$$(cargo run --locked --quiet --example tools) && \
		"$$helm" lint --strict charts/agentui-webhook --set image.repository=agentui-webhook

tools:
	cargo run --locked --example tools > /dev/null

# The image's binary. Naming the target keeps the flag away from build scripts and macros.
HOST = $(shell rustc --print host-tuple)
static:
	RUSTFLAGS="-C target-feature=+crt-static" cargo build --locked --release --target $(HOST)
	cp target/$(HOST)/release/agentui target/agentui

# ONLY=cpu, baseline, growth, check, cluster or observer runs one part. BASELINE=FILE names a second binary.
bench:
	cargo bench --locked --bench bench -- $(ONLY)

soak:
	cargo bench --locked --bench soak

FUZZ_SECONDS ?= 300
fuzz:
	fuzz/run $(FUZZ_SECONDS)
