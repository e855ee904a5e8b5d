//! All that the preview serves, and to whom.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{self, HeaderMap, HeaderName};
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::session::{Question, Session};
use crate::renderer::{embed, media_type, renderer_file};

/// A question has room for a pasted fill of the largest size for each of a few hooks.
const MAX_QUESTION: usize = 16 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

type Shared = Arc<Mutex<Session>>;

pub fn router(session: Session) -> Router {
    Router::new()
        .route("/api/pages", get(pages))
        .route("/api/page", post(page).layer(DefaultBodyLimit::max(MAX_QUESTION)))
        .route("/components.js", get(components))
        .route("/favicon.ico", get(StatusCode::NO_CONTENT))
        .fallback(get(embedded))
        .layer(from_fn(guard))
        .with_state(Arc::new(Mutex::new(session)))
}

async fn guard(request: Request, next: Next) -> Response {
    let mut response = if is_our_own(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "the preview answers only its own pages, at localhost or a loopback address\n")
            .into_response()
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))));
    response
}

/// Any site can send a browser here, also under a name of its own that it points at loopback. The port may be forwarded.
fn is_our_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else {
        return false;
    };
    let address = host.host().trim_matches(['[', ']']).parse::<IpAddr>();
    let is_loopback =
        host.host().eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback());
    is_loopback && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}

async fn embedded(uri: Uri) -> Response {
    let path = if uri.path() == "/" { "/preview/web/index.html" } else { uri.path() };
    let ours = path.strip_prefix("/preview/").and_then(|path| {
        embed!(path;
            "web/index.html" "web/preview.css" "web/app.js" "web/bindings.js" "web/fills.js" "web/findings.js"
            "web/last-good.js" "web/outgoing.js" "web/pages.js" "web/remarks.js" "web/samples.js" "web/server.js" "web/shell.js"
        )
    });
    match ours.map(|text| (media_type(path), text)).or_else(|| renderer_file(path.strip_prefix("/renderer/")?)) {
        Some((media_type, text)) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn components(State(session): State<Shared>) -> Response {
    with(session, |session| match session.components() {
        Some(text) => ([(header::CONTENT_TYPE, media_type(".js"))], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    })
    .await
}

async fn pages(State(session): State<Shared>) -> Response {
    with(session, |session| as_json(&serde_json::json!(session.list()))).await
}

async fn page(State(session): State<Shared>, body: Bytes) -> Response {
    with(session, move |session| match serde_json::from_slice::<Question>(&body) {
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        Ok(question) if session.version(&question) == question.seen => StatusCode::NO_CONTENT.into_response(),
        Ok(question) => as_json(&session.snapshot(&question)),
    })
    .await
}

/// Does the work off the runtime's threads, since it reads files.
async fn with(session: Shared, work: impl FnOnce(&mut Session) -> Response + Send + 'static) -> Response {
    let done = tokio::task::spawn_blocking(move || work(&mut session.lock().unwrap_or_else(PoisonError::into_inner)));
    done.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn as_json(value: &serde_json::Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}
