//! Prometheus metrics. Every label value comes from a fixed set, never from a user.

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Metric, Registry};

use crate::admission::{Decision, Operation, Route};

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub fn registry() -> Registry {
    let mut registry = Registry::with_prefix("agentui");
    registry.register("build", "The running release", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
    registry
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

pub struct ReviewMetrics {
    reviews: Family<Labels<3>, Counter>,
    findings: Family<Labels<2>, Counter>,
    refusals: Family<[(&'static str, u16); 1], Counter>,
    durations: Family<Labels<1>, Histogram>,
}

impl ReviewMetrics {
    pub fn register(registry: &mut Registry) -> Self {
        // From 50 µs to 13 s, past the apiserver's default timeout.
        let durations: Family<_, _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.00005, 4.0, 10)));
        registry.register("review_duration_seconds", "Time from a review's headers to its answer", durations.clone());
        ReviewMetrics {
            reviews: add(registry, "reviews", "Reviews answered"),
            findings: add(registry, "findings", "Findings in answered reviews"),
            refusals: add(registry, "refused_requests", "Requests answered with an HTTP error"),
            durations,
        }
    }

    pub fn count_review(&self, route: Route, operation: Operation, decision: &Decision) {
        let labels =
            [("route", route.as_str()), ("operation", operation.as_str()), ("verdict", decision.verdict.as_str())];
        self.reviews.get_or_create(&labels).inc();
        for (code, count) in &decision.report.counts {
            let labels = [("code", code.as_str()), ("severity", code.severity().as_str())];
            self.findings.get_or_create(&labels).inc_by(*count as u64);
        }
    }

    pub fn count_refusal(&self, status: StatusCode) {
        self.refusals.get_or_create(&[("status", status.as_u16())]).inc();
    }

    pub fn observe_duration(&self, route: Route, duration: Duration) {
        self.durations.get_or_create(&[("route", route.as_str())]).observe(duration.as_secs_f64());
    }
}

pub struct TlsMetrics {
    pub expiry: Gauge,
    pub reload_failures: Counter,
    pub handshake_failures: Counter,
}

impl TlsMetrics {
    pub fn register(registry: &mut Registry) -> Self {
        TlsMetrics {
            expiry: add(registry, "certificate_expiry_timestamp_seconds", "When the certificate being served expires"),
            reload_failures: add(
                registry,
                "certificate_reload_failures",
                "Failures to load, renew or publish a certificate",
            ),
            handshake_failures: add(registry, "tls_handshake_failures", "Handshakes that failed or timed out"),
        }
    }
}

pub struct ObserverMetrics {
    pub writes: Counter,
    pub failures: Counter,
}

impl ObserverMetrics {
    pub fn register(registry: &mut Registry) -> Self {
        ObserverMetrics {
            writes: add(registry, "status_writes", "Status updates written"),
            failures: add(registry, "status_write_failures", "Status updates that failed and will be tried again"),
        }
    }
}

pub fn classes_known(registry: &mut Registry) -> Gauge {
    add(registry, "agent_classes_known", "1 while the cache of AgentClasses is filled and current")
}
