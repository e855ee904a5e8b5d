//! Who is asking. There is no login: each browser gets a session of the one sample customer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{CACHE_CONTROL, COOKIE, HOST, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::{Desk, as_json, refusal};

/// A handler that takes one runs only for a request with a session's cookie and its CSRF token.
#[derive(Clone, Copy, PartialEq)]
pub struct Customer(pub u32);

pub const SAMPLE_CUSTOMER: Customer = Customer(1);

/// The CSRF token of each session.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, String>>);

impl Sessions {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The session's id and its token.
    fn find(&self, headers: &HeaderMap) -> Option<(String, String)> {
        let id = headers.get(COOKIE)?.to_str().ok()?.split("; ").find_map(|cookie| cookie.strip_prefix("desk="))?;
        Some((id.to_owned(), self.lock().get(id)?.clone()))
    }
}

pub async fn start(State(desk): State<Arc<Desk>>, headers: HeaderMap) -> Response {
    let Some((id, token)) = desk.sessions.find(&headers).or_else(|| secret().zip(secret())) else {
        return refusal(StatusCode::INTERNAL_SERVER_ERROR, "No session could be made.");
    };
    let cookie = format!("desk={id}; HttpOnly; SameSite=Strict; Path=/");
    desk.sessions.lock().insert(id, token.clone());
    ([(SET_COOKIE, cookie.as_str()), (CACHE_CONTROL, "no-store")], as_json(StatusCode::OK, json!({"csrfToken": token})))
        .into_response()
}

fn secret() -> Option<String> {
    Some(format!("{:016x}{:016x}", getrandom::u64().ok()?, getrandom::u64().ok()?))
}

impl FromRequestParts<Arc<Desk>> for Customer {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, desk: &Arc<Desk>) -> Result<Self, Response> {
        match desk.sessions.find(&request.headers) {
            None => Err(refusal(StatusCode::UNAUTHORIZED, "Your session has ended. Reload the page.")),
            Some((_, token)) if request.headers.get("x-csrf-token").is_some_and(|sent| *sent == token) => {
                Ok(SAMPLE_CUSTOMER)
            }
            Some(_) => Err(refusal(StatusCode::FORBIDDEN, "The request lacks this session's CSRF token.")),
        }
    }
}

/// Else a site could point its own name at this machine, and read the token.
pub async fn only_loopback(request: Request, next: Next) -> Response {
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok()?.split(':').next());
    match host {
        Some("127.0.0.1" | "localhost") => next.run(request).await,
        _ => refusal(StatusCode::FORBIDDEN, "Open this at 127.0.0.1."),
    }
}
