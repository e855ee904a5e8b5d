//! The routes /validate and /mutate.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;

use super::body::{Bodies, HttpError};
use super::impacts::Impacts;
use super::lifecycle::Lifecycle;
use super::metrics::ReviewMetrics;
use super::worker::Worker;
use crate::admission::{Admission, Decision, Progress, Request, Route, Subject};
use crate::clock::today;
use crate::finding::Excuse;
use crate::logs::Throttle;
use crate::resource::MAX_NAME;
use crate::text::escaped;

/// A larger review could take more than a few milliseconds, so it leaves the async threads.
const INLINE_BYTES: usize = 192 * 1024;

pub struct Reviews {
    admission: Arc<Admission>,
    bodies: Bodies,
    large_reviews: Worker,
    impacts: Impacts,
    metrics: ReviewMetrics,
    lifecycle: Arc<Lifecycle>,
}

impl Reviews {
    pub fn new(
        admission: Admission,
        max_body: usize,
        metrics: ReviewMetrics,
        lifecycle: Arc<Lifecycle>,
    ) -> io::Result<Self> {
        let admission = Arc::new(admission);
        let impacts = Impacts::start(admission.clone())?;
        let large_reviews = Worker::start("large-reviews")?;
        Ok(Reviews { admission, bodies: Bodies::new(max_body), large_reviews, impacts, metrics, lifecycle })
    }

    pub fn router(self) -> Router {
        let route = |route| post(move |State(reviews): State<Arc<Reviews>>, body: Body| reviews.handle(route, body));
        Router::new()
            .route("/validate", route(Route::Validate))
            .route("/mutate", route(Route::Mutate))
            .with_state(Arc::new(self))
    }

    async fn handle(self: Arc<Self>, route: Route, body: Body) -> Response {
        let start = Instant::now();
        let mut response = match self.review(route, body).await {
            Ok(answer) => {
                self.metrics.observe_duration(route, start.elapsed());
                json_response(answer)
            }
            Err((status, cause)) => {
                self.metrics.count_refusal(status);
                static REFUSALS: Throttle = Throttle::new("refused requests");
                if REFUSALS.admits() {
                    tracing::warn!(route = route.as_str(), status = status.as_u16(), "request refused");
                }
                (status, cause + "\n").into_response()
            }
        };
        // Moves the apiserver off its kept-alive connections while we can still answer.
        if self.lifecycle.is_draining() {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    async fn review(self: &Arc<Self>, route: Route, body: Body) -> Result<Vec<u8>, HttpError> {
        let write = match self.read_and_begin(route, body).await? {
            Progress::Answered(answer) => return Ok(answer),
            Progress::NeedsImpact(write) => Arc::from(write),
        };
        let impact = self.impacts.of(&write).await;
        let answer = self.admission.finish(&write, impact, |request, decision| self.record(route, request, decision));
        answer.map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause))
    }

    async fn read_and_begin(self: &Arc<Self>, route: Route, body: Body) -> Result<Progress, HttpError> {
        let mut received = self.bodies.read(body).await?;
        if received.bytes.len() <= INLINE_BYTES {
            return self.begin(route, &received.bytes);
        }
        let reviews = self.clone();
        let bytes = std::mem::take(&mut received.bytes);
        let progress = self.large_reviews.run(move || reviews.begin(route, &bytes)).await;
        progress.unwrap_or_else(|| Err((StatusCode::INTERNAL_SERVER_ERROR, "the review was not finished".into())))
    }

    fn begin(&self, route: Route, body: &[u8]) -> Result<Progress, HttpError> {
        let record = |request: &Request, decision: &Decision| self.record(route, request, decision);
        self.admission.begin(route, body, today(), record).map_err(|cause| (StatusCode::BAD_REQUEST, cause))
    }

    fn record(&self, route: Route, request: &Request, decision: &Decision) {
        self.metrics.count_review(route, request, decision);
        let neighbour = if let Subject::Neighbour(kind) = request.subject { Some(kind) } else { None };
        tracing::info!(
            route = %route.as_str(),
            uid = %escaped(&request.uid, MAX_NAME),
            namespace = %escaped(&request.namespace, MAX_NAME),
            name = %escaped(&request.name, MAX_NAME),
            operation = %request.operation.as_str(),
            verdict = %decision.verdict.as_str(),
            codes = %decision.report.codes(),
            user = %escaped(&request.user, MAX_NAME),
            dry_run = request.is_dry_run,
            would_deny = decision.would_deny.then_some(true),
            waived = decision.report.codes_with(Excuse::Waived).map(tracing::field::display),
            inherited = decision.report.codes_with(Excuse::Inherited).map(tracing::field::display),
            kind = neighbour.map(|kind| tracing::field::display(kind.as_str())),
            broken_pages = neighbour.and(Some(decision.impact.broken_pages)),
            "review"
        );
    }
}

fn json_response(body: Vec<u8>) -> Response {
    let mut response = Response::new(Body::from(body));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}
