//! The client for the Kubernetes API. It leaves a connection that has gone silent, and waits when it is asked to.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use hyper::header::RETRY_AFTER;
use hyper::{Request, Response};
use kube::client::Body;
use kube::{Client, Config};
use tokio::time::{Instant, sleep_until, timeout};
use tower::BoxError;

/// How long the apiserver may take to start its answer.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);

/// How long a body may pause. A quiet watch is renewed sooner than that.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// A longer `Retry-After` is cut to this, so that one wrong header cannot stop us for good.
const LONGEST_WAIT: Duration = Duration::from_mins(5);

/// Returns a client with the account of the Pod, or else that of the current context of `KUBECONFIG`.
pub async fn connect() -> Result<Client> {
    let mut config = Config::infer().await.context("found neither a kubeconfig nor a Pod's service account")?;
    // Every caller has its own loop, and must hear of a failure rather than wait out retries.
    config.default_retry = false;
    config.read_timeout = Some(READ_TIMEOUT);
    let namespace = config.default_namespace.clone();
    let pool = Mutex::new(config.clone().try_into()?);
    let connection = Arc::new(Connection { config, pool, not_before: Mutex::new(Instant::now()) });
    Ok(Client::new(tower::service_fn(move |request| connection.clone().send(request)), namespace))
}

struct Connection {
    config: Config,
    /// The pool is replaced as a whole when one of its connections stops answering, since the others may be dead too.
    pool: Mutex<Client>,
    /// The apiserver has asked for no request before this time.
    not_before: Mutex<Instant>,
}

impl Connection {
    async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let not_before = *lock(&self.not_before);
        if not_before > Instant::now() {
            sleep_until(not_before).await;
        }
        let pool = lock(&self.pool).clone();
        let Ok(response) = timeout(ANSWER_TIMEOUT, pool.send(request)).await else {
            *lock(&self.pool) = self.config.clone().try_into()?;
            return Err(format!("the apiserver did not answer within {} s", ANSWER_TIMEOUT.as_secs()).into());
        };
        let response = response?;
        if let Some(wait) = retry_after(&response) {
            let mut not_before = lock(&self.not_before);
            *not_before = (*not_before).max(Instant::now() + wait.min(LONGEST_WAIT));
        }
        Ok(response)
    }
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let seconds = response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
