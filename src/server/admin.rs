//! Probes and metrics, over plain HTTP.

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use prometheus_client::encoding::text::encode;
use prometheus_client::registry::Registry;

use super::lifecycle::Lifecycle;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// `obstacle` says why the process is not ready, if it is not.
pub fn router(
    registry: Registry,
    lifecycle: Arc<Lifecycle>,
    obstacle: impl Fn() -> Option<&'static str> + Clone + Send + Sync + 'static,
) -> Router {
    let registry = Arc::new(registry);
    let ready = move || async move {
        match lifecycle.is_draining().then_some("shutting down").or_else(obstacle) {
            Some(obstacle) => (StatusCode::SERVICE_UNAVAILABLE, format!("{obstacle}\n")),
            None => (StatusCode::OK, "ok\n".to_owned()),
        }
    };
    let metrics = move || async move {
        let mut text = String::new();
        let encoded = encode(&mut text, &registry).or(Err(StatusCode::INTERNAL_SERVER_ERROR));
        encoded.map(|()| ([(header::CONTENT_TYPE, OPEN_METRICS)], text))
    };
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready)).route("/metrics", get(metrics))
}
