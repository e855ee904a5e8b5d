//! The Prometheus registry. Every label value comes from a fixed set, never from a user.

use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Metric, Registry};

pub type Labels<const N: usize> = [(&'static str, &'static str); N];

pub fn registry() -> Registry {
    let mut registry = Registry::with_prefix("agentui");
    registry.register("build", "The running release", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
    registry
}

pub fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}
