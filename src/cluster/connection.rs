//! The client for the Kubernetes API, and its way out of a connection that has gone silent.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use hyper::{Request, Response};
use kube::client::Body;
use kube::{Client, Config};
use tower::BoxError;

/// How long the apiserver may take to start its answer.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);

/// How long a body may pause. A quiet watch is renewed sooner than that.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns a client with the account of the Pod, or else that of the current context of `KUBECONFIG`.
pub async fn connect() -> Result<Client> {
    Ok(config().await?.try_into()?)
}

async fn config() -> Result<Config> {
    let mut config = Config::infer().await.context("found neither a kubeconfig nor a Pod's service account")?;
    // Every caller has its own loop, and must hear of a failure rather than wait out retries.
    config.default_retry = false;
    Ok(config)
}

/// A pool of connections that is replaced as a whole when one stops answering, since the others may be dead too.
pub struct Connection {
    config: Config,
    pool: Mutex<Client>,
}

impl Connection {
    pub async fn open() -> Result<Arc<Connection>> {
        let mut config = config().await?;
        config.read_timeout = Some(READ_TIMEOUT);
        Ok(Arc::new(Connection { pool: Mutex::new(config.clone().try_into()?), config }))
    }

    /// Returns a client that calls `on_watch` each time that a watch is accepted. kube's watcher does not tell that.
    pub fn client(self: &Arc<Self>, on_watch: impl Fn() + Clone + Send + 'static) -> Client {
        let connection = self.clone();
        let service = tower::service_fn(move |request: Request<Body>| {
            let (connection, on_watch) = (connection.clone(), on_watch.clone());
            async move {
                let is_watch =
                    request.uri().query().is_some_and(|query| query.split('&').any(|pair| pair == "watch=true"));
                let response = connection.send(request).await?;
                if is_watch && response.status().is_success() {
                    on_watch();
                }
                Ok::<_, BoxError>(response)
            }
        });
        Client::new(service, &self.config.default_namespace)
    }

    async fn send(&self, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let pool = self.pool.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let Ok(answer) = tokio::time::timeout(ANSWER_TIMEOUT, pool.send(request)).await else {
            let fresh = self.config.clone().try_into()?;
            *self.pool.lock().unwrap_or_else(PoisonError::into_inner) = fresh;
            return Err(format!("the apiserver did not answer within {} s", ANSWER_TIMEOUT.as_secs()).into());
        };
        Ok(answer?)
    }
}
