//! Lists and watches, with little in memory at a time.
//!
//! kube's watcher would not do: it builds all objects of a batch at once, and lists only when the apiserver says so.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use futures::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use kube::Client;
use kube::api::{ListParams, WatchParams};
use tokio::sync::Mutex;
use tokio::task::yield_now;
use tokio::time::timeout;

use super::object::Object;
use crate::cluster::kind::Kind;

/// A list is fetched in batches, since its objects may be 1.5 MiB each.
const OBJECTS_PER_REQUEST: u32 = 10;

/// Access is checked only when a watch starts, so this bounds how long a loss of it goes unseen.
const WATCH_SECONDS: u32 = 45;

/// A watch that is silent for longer than it may last has lost its connection.
const LONGEST_SILENCE: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 5);

pub struct Api {
    pub client: Client,
    /// Lists take turns with this, so that only one batch is in memory.
    turn: Mutex<()>,
}

pub struct Events<R>(R);

impl Api {
    pub fn new(client: Client) -> Api {
        Api { client, turn: Mutex::new(()) }
    }

    /// Shows each object to `each` until that breaks off, and returns the version of the list.
    pub async fn list(
        &self,
        kind: Kind,
        namespace: Option<&str>,
        mut each: impl FnMut(&Object) -> ControlFlow<()>,
    ) -> kube::Result<String> {
        let mut params = list_params(kind, OBJECTS_PER_REQUEST);
        loop {
            let request = kind.requests(namespace).list(&params).map_err(kube::Error::BuildRequest)?;
            let mut body = self.client.request_stream(request).await?;
            let _turn = self.turn.lock().await;
            let mut bytes = Vec::new();
            body.read_to_end(&mut bytes).await.map_err(kube::Error::ReadEvents)?;
            let text = String::from_utf8_lossy(&bytes);
            let batch = Object::read(&text)?;
            for item in batch.items {
                if each(&Object::read(item)?).is_break() {
                    return Ok(batch.metadata.resource_version);
                }
            }
            if batch.metadata.next_batch.is_empty() {
                return Ok(batch.metadata.resource_version);
            }
            params.continue_token = Some(batch.metadata.next_batch);
        }
    }

    /// Returns the version that the cluster has now.
    pub async fn current_version(&self, kind: Kind) -> kube::Result<String> {
        let request = kind.requests(None).list_metadata(&list_params(kind, 1)).map_err(kube::Error::BuildRequest)?;
        let text = self.client.request_text(request).await?;
        Ok(Object::read(&text)?.metadata.resource_version)
    }

    pub async fn watch(&self, kind: Kind, version: &str) -> kube::Result<Events<impl AsyncBufRead + Unpin + use<>>> {
        let mut params = WatchParams::default().timeout(WATCH_SECONDS);
        params.label_selector = kind.selector.map(str::to_owned);
        let request = kind.requests(None).watch(&params, version).map_err(kube::Error::BuildRequest)?;
        Ok(Events(self.client.request_stream(request).await?))
    }
}

impl<R: AsyncBufRead + Unpin> Events<R> {
    /// Returns the text of the next event, or `None` when the watch has run its time.
    pub async fn next(&mut self) -> kube::Result<Option<Vec<u8>>> {
        // A flood of one kind's events must not starve the other watches.
        yield_now().await;
        let mut line = Vec::new();
        let read = timeout(LONGEST_SILENCE, self.0.read_until(b'\n', &mut line)).await;
        let read = read.unwrap_or_else(|_| Err(io::Error::other("the connection has gone silent")));
        let length = read.map_err(kube::Error::ReadEvents)?;
        Ok((length > 0).then_some(line))
    }
}

fn list_params(kind: Kind, limit: u32) -> ListParams {
    ListParams { limit: Some(limit), label_selector: kind.selector.map(str::to_owned), ..ListParams::default() }
}
