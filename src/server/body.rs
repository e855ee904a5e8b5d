//! Reads request bodies within a limit for each and a bound on all of them together.
//!
//! A body pays for its bytes as they arrive, so a client that stalls holds only what it has sent.
//! When the shared pool runs dry, bodies take turns in a reserve, where each can always finish.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout, timeout_at};

/// What a body may hold without paying. The bound on connections bounds the sum.
const FREE_BYTES: usize = 64 * 1024;
const POOL_BYTES: usize = 24 * 1024 * 1024;
const RESERVE_BODIES: usize = 2;

/// The apiserver gives up on a call after 10 s by default.
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// Others are waiting for the reserve, so a body in it may pause only this long.
const RESERVE_PAUSE: Duration = Duration::from_secs(1);

/// No apiserver waits longer than this for an answer.
const RESERVE_WAIT: Duration = Duration::from_secs(30);

pub struct Bodies {
    max_body: usize,
    pool: Semaphore,
    reserve: Semaphore,
}

/// Holds its share of the bound until it is dropped.
pub struct Received<'a> {
    pub bytes: Vec<u8>,
    from_pool: Option<SemaphorePermit<'a>>,
    from_reserve: Option<SemaphorePermit<'a>>,
}

pub type Refusal = (StatusCode, String);

impl Bodies {
    pub fn new(max_body: usize) -> Self {
        Bodies { max_body, pool: Semaphore::new(POOL_BYTES), reserve: Semaphore::new(RESERVE_BODIES) }
    }

    pub async fn read(&self, mut body: Body) -> Result<Received<'_>, Refusal> {
        let result = self.collect(&mut body).await;
        if matches!(result, Err((StatusCode::PAYLOAD_TOO_LARGE, _))) {
            // Closing on unread data resets the connection, and the client would miss the answer.
            tokio::spawn(timeout(BODY_TIMEOUT, async move { while let Some(Ok(_discarded)) = body.frame().await {} }));
        }
        result
    }

    async fn collect(&self, body: &mut Body) -> Result<Received<'_>, Refusal> {
        let too_large = || {
            (
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the review is over the limit of {} bytes (--max-body)", self.max_body),
            )
        };
        let announced = usize::try_from(body.size_hint().lower()).ok().filter(|length| *length <= self.max_body);
        let announced = announced.ok_or_else(too_large)?;
        let mut received =
            Received { bytes: Vec::with_capacity(announced.min(FREE_BYTES)), from_pool: None, from_reserve: None };
        let mut deadline = Instant::now() + BODY_TIMEOUT;
        loop {
            let next_by =
                if received.from_reserve.is_some() { deadline.min(Instant::now() + RESERVE_PAUSE) } else { deadline };
            let frame = timeout_at(next_by, body.frame()).await.map_err(|_| stalled())?;
            let Some(frame) = frame else { return Ok(received) };
            let frame = frame.map_err(|error| (StatusCode::BAD_REQUEST, format!("the body broke off: {error}")))?;
            let Some(chunk) = frame.data_ref() else { continue };
            let length = received.bytes.len() + chunk.len();
            if length > self.max_body {
                return Err(too_large());
            }
            if length > FREE_BYTES && received.from_reserve.is_none() {
                let paid = u32::try_from(chunk.len()).ok().and_then(|bytes| self.pool.try_acquire_many(bytes).ok());
                match (paid, &mut received.from_pool) {
                    (Some(paid), Some(held)) => held.merge(paid),
                    (Some(paid), held) => *held = Some(paid),
                    (None, _) => {
                        // Waiting for us is not the client's stall.
                        let waiting_since = Instant::now();
                        received.from_reserve =
                            timeout(RESERVE_WAIT, self.reserve.acquire()).await.map_err(|_| busy())?.ok();
                        deadline += waiting_since.elapsed();
                    }
                }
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

fn stalled() -> Refusal {
    (StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time".into())
}

fn busy() -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, "too many large reviews are waiting".into())
}
