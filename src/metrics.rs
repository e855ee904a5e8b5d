//! The Prometheus registry. Every label value comes from a fixed set, or is the name of a stored page's namespace.

use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Metric, Registry};

use crate::catalog::PLATFORM_COMMIT;
use crate::clock::today;
use crate::policy::Policy;

pub type Labels<const N: usize> = [(&'static str, &'static str); N];

pub fn registry() -> Registry {
    let mut registry = Registry::with_prefix("agentui");
    registry.register("build", "The running release", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
    registry.register(
        "platform",
        "The platform's commit that the rules follow",
        Info::new([("commit", PLATFORM_COMMIT)]),
    );
    registry
}

pub fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// Tells when the next waiver ends. The metric is absent where none is in force.
#[derive(Debug)]
pub struct NextWaiverEnd(pub Arc<Policy>);

impl Collector for NextWaiverEnd {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        let Some(last_day) = self.0.next_waiver_end(today()) else { return Ok(()) };
        let end = last_day.midnight().assume_utc().unix_timestamp() + 24 * 60 * 60;
        let name = "next_waiver_end_timestamp_seconds";
        let help = "When the next waiver ends";
        ConstGauge::new(end).encode(out.encode_descriptor(name, help, None, MetricType::Gauge)?)
    }
}
