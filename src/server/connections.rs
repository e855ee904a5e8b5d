//! The accept loop: a task for each connection, a bound on their number, and a drain at the end.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use futures::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::tls::Tls;

/// An apiserver has at most 600 requests of all kinds in flight by default.
const MAX_CONNECTIONS: usize = 512;

/// At the bound, a connection makes room for a new one once it has been idle, or in one request, this long.
const IDLE_GRACE: Duration = Duration::from_secs(1);
const REQUEST_GRACE: Duration = Duration::from_secs(5);

/// The timeout is longer than the apiserver's 90 s, so that we never close a connection as it is being reused.
const IDLE_TIMEOUT: Duration = Duration::from_secs(100);

/// Outlasts a body's own timeout.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(15);

/// The listener pauses this long after a failure, which is most often a lack of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_secs(1);

const READ_BUFFER: usize = 32 * 1024;
const RETRY: Duration = Duration::from_millis(20);

/// Serves until `stop`, then finishes the requests in flight.
pub async fn serve(listener: TcpListener, tls: Option<Arc<Tls>>, router: Router, stop: CancellationToken) {
    let mut open = Open { tasks: JoinSet::new(), activity: HashMap::new() };
    let accept = async {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    open.make_room().await;
                    let activity = Arc::new(Activity(Mutex::new(Instant::now() + IDLE_GRACE)));
                    let connection =
                        Connection { router: router.clone(), stop: stop.child_token(), activity: activity.clone() };
                    let task = open.tasks.spawn(connection.run(stream, tls.clone()));
                    open.activity.insert(task.id(), (task, activity));
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    };
    stop.run_until_cancelled(accept).await;
    drop(listener);
    if timeout(DRAIN_TIMEOUT, async { while open.tasks.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!(connections = open.tasks.len(), "closing connections that did not finish");
    }
}

/// The activity holds the time from which a connection may be closed to make room.
struct Activity(Mutex<Instant>);

impl Activity {
    fn protect_for(&self, grace: Duration) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now() + grace;
    }

    fn protected_until(&self) -> Instant {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Open {
    tasks: JoinSet<()>,
    activity: HashMap<Id, (AbortHandle, Arc<Activity>)>,
}

impl Open {
    /// Closes the longest-silent connection if need be, so that stalled clients lock nobody out.
    async fn make_room(&mut self) {
        loop {
            while let Some(ended) = self.tasks.try_join_next_with_id() {
                self.activity.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
            }
            if self.activity.len() < MAX_CONNECTIONS {
                return;
            }
            let quietest = self.activity.values().min_by_key(|(_, activity)| activity.protected_until());
            if let Some((task, _)) = quietest.filter(|(_, activity)| activity.protected_until() <= Instant::now()) {
                task.abort();
                self.activity.remove(&task.id());
                return;
            }
            sleep(RETRY).await;
        }
    }
}

struct Connection {
    router: Router,
    stop: CancellationToken,
    activity: Arc<Activity>,
}

impl Connection {
    async fn run(self, stream: TcpStream, tls: Option<Arc<Tls>>) {
        // Failing means that the peer has gone, which the first read will show.
        let _ = stream.set_nodelay(true);
        match tls {
            None => self.speak_http(stream).await,
            Some(tls) => {
                if let Some(Some(stream)) = self.stop.run_until_cancelled(tls.accept(stream)).await {
                    self.speak_http(stream).await;
                }
            }
        }
    }

    async fn speak_http(self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let router = TowerToHyperService::new(self.router);
        let service = service_fn(|request| {
            self.activity.protect_for(REQUEST_GRACE);
            router.call(request).inspect(|_| self.activity.protect_for(IDLE_GRACE))
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).max_buf_size(READ_BUFFER);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
        let result = tokio::select! {
            biased;
            result = connection.as_mut() => result,
            () = self.stop.cancelled() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        };
        if let Err(error) = result {
            tracing::debug!(%error, "connection ended");
        }
    }
}
