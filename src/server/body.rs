//! Reads request bodies within a limit for each and a bound on all of them together.
//!
//! A body pays for its bytes as they arrive, so a client that stalls holds only what it has sent.
//! When the shared pool runs dry, bodies take turns in a reserve, where each can always finish.
//! The newest goes first, so that a review never queues behind a crowd of clients that have stalled.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::sync::{Notify, Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout, timeout_at};

/// A body may hold this many bytes outside the shared budget. The bound on connections bounds their sum.
const FREE_BYTES: usize = 64 * 1024;
const POOL_BYTES: usize = 24 * 1024 * 1024;
const RESERVE_BODIES: usize = 2;

/// The apiserver gives up on a call after 10 s by default.
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// While others wait for room, a body that holds some may pause only this long.
const CONTENDED_PAUSE: Duration = Duration::from_secs(1);

/// No apiserver waits longer than this for an answer.
const ROOM_WAIT: Duration = Duration::from_secs(30);

pub struct Bodies {
    max_body: usize,
    pool: Semaphore,
    reserve: Semaphore,
    released: Notify,
    /// Each body that waits for room holds a clone.
    waiting: Arc<()>,
}

/// Holds its share of the bound until it is dropped.
pub struct Received<'a> {
    pub bytes: Vec<u8>,
    from_pool: Option<SemaphorePermit<'a>>,
    from_reserve: Option<SemaphorePermit<'a>>,
    bodies: &'a Bodies,
}

impl Received<'_> {
    fn holds_room(&self) -> bool {
        self.from_pool.is_some() || self.from_reserve.is_some()
    }

    fn try_pay(&mut self, bytes: usize) -> bool {
        let paid = u32::try_from(bytes).ok().and_then(|bytes| self.bodies.pool.try_acquire_many(bytes).ok());
        match (paid, &mut self.from_pool) {
            (Some(paid), Some(held)) => held.merge(paid),
            (Some(paid), held) => *held = Some(paid),
            (None, _) => return self.bodies.reserve.try_acquire().map(|turn| self.from_reserve = Some(turn)).is_ok(),
        }
        true
    }

    async fn wait_to_pay(&mut self, bytes: usize) {
        let bodies = self.bodies;
        let _waiting = self.bodies.waiting.clone();
        loop {
            let mut released = pin!(bodies.released.notified());
            released.as_mut().enable();
            if self.try_pay(bytes) {
                break;
            }
            released.await;
        }
        // There may be room for the next one too.
        bodies.released.notify_last();
    }
}

impl Drop for Received<'_> {
    fn drop(&mut self) {
        if self.holds_room() {
            self.from_pool = None;
            self.from_reserve = None;
            self.bodies.released.notify_last();
        }
    }
}

pub type HttpError = (StatusCode, String);

impl Bodies {
    pub fn new(max_body: usize) -> Self {
        let pool = Semaphore::new(POOL_BYTES);
        let reserve = Semaphore::new(RESERVE_BODIES);
        Bodies { max_body, pool, reserve, released: Notify::new(), waiting: Arc::default() }
    }

    pub async fn read(&self, mut body: Body) -> Result<Received<'_>, HttpError> {
        let result = self.collect(&mut body).await;
        if matches!(result, Err((StatusCode::PAYLOAD_TOO_LARGE, _))) {
            // Closing on unread data resets the connection, and the client would miss the answer.
            tokio::spawn(timeout(BODY_TIMEOUT, async move { while let Some(Ok(_discarded)) = body.frame().await {} }));
        }
        result
    }

    fn nobody_waits(&self) -> bool {
        Arc::strong_count(&self.waiting) == 1
    }

    async fn collect(&self, body: &mut Body) -> Result<Received<'_>, HttpError> {
        let too_large = || {
            (
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the review is over the limit of {} bytes (--max-body)", self.max_body),
            )
        };
        let announced = usize::try_from(body.size_hint().lower()).ok().filter(|length| *length <= self.max_body);
        let announced = announced.ok_or_else(too_large)?;
        let mut received = Received {
            bytes: Vec::with_capacity(announced.min(FREE_BYTES)),
            from_pool: None,
            from_reserve: None,
            bodies: self,
        };
        let mut deadline = Instant::now() + BODY_TIMEOUT;
        loop {
            let next_by = if received.holds_room() { deadline.min(Instant::now() + CONTENDED_PAUSE) } else { deadline };
            let frame = match timeout_at(next_by, body.frame()).await {
                Ok(frame) => frame,
                Err(_) if next_by < deadline && self.nobody_waits() => continue,
                Err(_) => return Err(stalled()),
            };
            let Some(frame) = frame else { return Ok(received) };
            let frame = frame.map_err(|error| (StatusCode::BAD_REQUEST, format!("the body broke off: {error}")))?;
            let Some(chunk) = frame.data_ref() else { continue };
            let length = received.bytes.len() + chunk.len();
            if length > self.max_body {
                return Err(too_large());
            }
            if length > FREE_BYTES && received.from_reserve.is_none() && !received.try_pay(chunk.len()) {
                // Waiting for us is not the client's stall.
                let waiting_since = Instant::now();
                timeout(ROOM_WAIT, received.wait_to_pay(chunk.len())).await.map_err(|_| busy())?;
                deadline += waiting_since.elapsed();
            }
            // Room follows what has arrived. Room for all that is announced would let a stalled body
            // sit on pages that earlier reviews made resident.
            if length > received.bytes.capacity() && length <= announced {
                received.bytes.reserve_exact(announced.min(2 * length) - received.bytes.len());
            }
            received.bytes.extend_from_slice(chunk);
        }
    }
}

fn stalled() -> HttpError {
    (StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time".into())
}

fn busy() -> HttpError {
    (StatusCode::SERVICE_UNAVAILABLE, "too many large reviews are waiting".into())
}
