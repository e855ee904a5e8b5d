//! The metrics of reviews.

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::admission::{Decision, Operation, Request, Route};
use crate::finding::{Code, Count, Excuse, Severity};
use crate::metrics::{Labels, add};

pub struct ReviewMetrics {
    reviews: Family<Labels<3>, Counter>,
    findings: Family<Labels<2>, Counter>,
    waived: Family<Labels<1>, Counter>,
    would_deny: Family<Labels<1>, Counter>,
    refusals: Family<[(&'static str, u16); 1], Counter>,
    durations: Family<Labels<1>, Histogram>,
}

impl ReviewMetrics {
    pub fn register(registry: &mut Registry) -> Self {
        // From 50 µs to 13 s, past the apiserver's default timeout.
        let durations: Family<_, _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.00005, 4.0, 10)));
        registry.register("review_duration_seconds", "Time from a review's headers to its answer", durations.clone());
        let would_deny: Family<_, Counter> =
            add(registry, "would_deny", "Writes admitted under warn that enforce would deny");
        // A query for a rise misses a series that starts at 1.
        for operation in [Operation::Create, Operation::Update] {
            drop(would_deny.get_or_create(&[("operation", operation.as_str())]));
        }
        let findings: Family<_, Counter> = add(registry, "findings", "Findings in answered reviews");
        drop(findings.get_or_create(&[("code", Code::InternalError.as_str()), ("severity", Severity::Error.as_str())]));
        ReviewMetrics {
            would_deny,
            findings,
            waived: add(registry, "waived_findings", "Findings in answered reviews that a waiver has excused"),
            reviews: add(registry, "reviews", "Reviews answered"),
            refusals: add(registry, "refused_requests", "Requests answered with an HTTP error"),
            durations,
        }
    }

    pub fn count_review(&self, route: Route, request: &Request, decision: &Decision) {
        let operation = request.operation;
        if decision.would_deny && !request.is_dry_run {
            self.would_deny.get_or_create(&[("operation", operation.as_str())]).inc();
        }
        let labels =
            [("route", route.as_str()), ("operation", operation.as_str()), ("verdict", decision.verdict.as_str())];
        self.reviews.get_or_create(&labels).inc();
        for Count { code, judgement, times, .. } in &decision.report.counts {
            let code = ("code", code.as_str());
            self.findings.get_or_create(&[code, ("severity", judgement.severity.as_str())]).inc_by(*times as u64);
            if judgement.excuse == Some(Excuse::Waived) {
                self.waived.get_or_create(&[code]).inc_by(*times as u64);
            }
        }
    }

    pub fn count_refusal(&self, status: StatusCode) {
        self.refusals.get_or_create(&[("status", status.as_u16())]).inc();
    }

    pub fn observe_duration(&self, route: Route, duration: Duration) {
        self.durations.get_or_create(&[("route", route.as_str())]).observe(duration.as_secs_f64());
    }
}
