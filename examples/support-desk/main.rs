//! Support Desk: an app that shows an agent's cards, and acts on them through its own API. `make desk` starts it.

mod agent;
mod orders;
mod session;

use std::convert::Infallible;
use std::error::Error;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use agentui_webhook::{Catalog, Gate, renderer_file};
use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use futures::stream::{self, StreamExt};
use orders::Orders;
use serde_json::{Value, json};
use session::{Customer, Sessions};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// The scripted agent would else answer in one piece.
const EVENT_PACE: Duration = Duration::from_millis(45);

struct Desk {
    catalog: Catalog,
    orders: Orders,
    sessions: Sessions,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let port =
        std::env::args().nth(1).map_or(Ok(4174), |port| port.parse()).map_err(|_| "usage: support-desk [PORT]")?;
    // Our agent may show our two cards, and none of the platform's components.
    let catalog = Catalog::builtin()
        .with(r#"components: {"ap:*": {enabled: false}}"#)?
        .with(include_str!("../catalogs/support-desk.yaml"))?;
    let router = Router::new()
        .route("/api/session", get(session::start))
        .route("/api/catalog", get(async |desk: State<Arc<Desk>>| as_json(StatusCode::OK, desk.catalog.to_json())))
        .route("/api/ask", post(ask))
        .route("/api/orders", get(statuses))
        .route("/api/orders/{id}/refund", post(refund))
        .fallback(get(file))
        .layer(axum::middleware::from_fn(session::only_loopback))
        .with_state(Arc::new(Desk { catalog, orders: Orders::sample(), sessions: Sessions::default() }));
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("http://{}/", listener.local_addr()?);
    Ok(axum::serve(listener, router).await?)
}

/// Streams the agent's events through the gate. A real app would hand a refusal back to its model.
async fn ask(State(desk): State<Arc<Desk>>, customer: Customer, question: String) -> Response {
    let mut gate = Gate::new(&desk.catalog);
    let events = agent::answer(&question, &desk.orders.of(customer));
    let frames: Vec<_> = events
        .iter()
        .filter_map(|event| gate.admit_value(event).inspect_err(|refusal| eprintln!("withheld: {refusal}")).ok())
        .map(|passed| passed.frame())
        .collect();
    let paced = stream::iter(frames).then(async |frame| {
        tokio::time::sleep(EVENT_PACE).await;
        Ok::<_, Infallible>(frame)
    });
    ([(CONTENT_TYPE, "text/event-stream")], Body::from_stream(paced)).into_response()
}

/// A card shows an order as it was, so the browser asks here how it is now.
async fn statuses(State(desk): State<Arc<Desk>>, customer: Customer) -> Response {
    as_json(StatusCode::OK, desk.orders.of(customer).iter().map(|order| (order.id, json!(order.status))).collect())
}

/// Takes only the order's id from the browser. The agent has no part in this.
async fn refund(State(desk): State<Arc<Desk>>, customer: Customer, Path(id): Path<String>) -> Response {
    match desk.orders.refund(customer, &id) {
        Ok(cents) => as_json(StatusCode::OK, json!({"amount": orders::dollars(cents)})),
        Err(orders::RefundError::NotFound) => refusal(StatusCode::NOT_FOUND, "You have no such order."),
        Err(orders::RefundError::Refunded) => refusal(StatusCode::CONFLICT, "This order has been refunded already."),
        Err(orders::RefundError::TooOld) => refusal(StatusCode::CONFLICT, "The time for a refund has passed."),
    }
}

async fn file(uri: Uri) -> Response {
    let found = match uri.path() {
        "/" => Some(("text/html; charset=utf-8", include_str!("web/index.html"))),
        "/desk.css" => Some(("text/css", include_str!("web/desk.css"))),
        "/desk.js" => Some(("text/javascript", include_str!("web/desk.js"))),
        "/api.js" => Some(("text/javascript", include_str!("web/api.js"))),
        "/cards.js" => Some(("text/javascript", include_str!("web/cards.js"))),
        "/favicon.ico" => Some(("image/x-icon", "")),
        path => path.strip_prefix("/renderer/").and_then(renderer_file),
    };
    match found {
        Some((media_type, text)) => {
            ([(CONTENT_TYPE, media_type), (CONTENT_SECURITY_POLICY, POLICY)], text).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

fn as_json(status: StatusCode, body: Value) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}

fn refusal(status: StatusCode, message: &str) -> Response {
    as_json(status, json!({"error": message}))
}
