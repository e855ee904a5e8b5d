//! Brings one thing up to date for each page that may need it, a few pages at a time, and retries what fails.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;
use tokio::time::sleep;

use super::explain;
use super::queue::Queue;
use crate::logs::Throttle;
use crate::metrics::add;
use crate::resource::ObjectName;

pub const FIELD_MANAGER: &str = "agentui-observer";

const CONCURRENT_WRITES: usize = 8;
const RETRY: Duration = Duration::from_secs(5);
/// A worker pauses this long after a failure, so that a missing permission cannot flood the API.
const FAILURE_PAUSE: Duration = Duration::from_secs(1);

pub enum Outcome {
    Written,
    NotNeeded,
    Failed(kube::Error),
}

pub struct Writer {
    /// This is what it writes, as a word in metrics and in the log.
    subject: &'static str,
    pub queue: Arc<Queue>,
    writes: Counter,
    failures: Counter,
}

impl Writer {
    pub fn new(subject: &'static str, registry: &mut Registry) -> Self {
        Writer {
            subject,
            queue: Arc::default(),
            writes: add(registry, &format!("{subject}_writes"), &format!("Writes of a page's {subject}")),
            failures: add(
                registry,
                &format!("{subject}_write_failures"),
                &format!("Writes of a page's {subject} that failed and will be tried again"),
            ),
        }
    }

    /// Calls `write` for each page in the queue, and never ends.
    pub async fn run<F: Future<Output = Outcome>>(&self, write: impl Fn(ObjectName) -> F) {
        join_all((0..CONCURRENT_WRITES).map(|_| self.work(&write))).await;
    }

    async fn work<F: Future<Output = Outcome>>(&self, write: &impl Fn(ObjectName) -> F) {
        loop {
            let page = self.queue.pop().await;
            // A panic is logged where it happens, and the other pages go on.
            match AssertUnwindSafe(write(page.clone())).catch_unwind().await {
                Ok(Outcome::Written) => {
                    self.writes.inc();
                    tracing::debug!(namespace = page.namespace, name = page.name, "{} written", self.subject);
                }
                Ok(Outcome::Failed(error)) => {
                    self.count_failure(&page, error);
                    sleep(FAILURE_PAUSE).await;
                    self.queue.push_after(RETRY, page);
                }
                // Most pages need no write, and thousands of those in a row would hold up the watches.
                Ok(Outcome::NotNeeded) | Err(_) => tokio::task::coop::consume_budget().await,
            }
        }
    }

    fn count_failure(&self, page: &ObjectName, error: kube::Error) {
        static FAILURES: Throttle = Throttle::new("failed writes");
        self.failures.inc();
        if FAILURES.admits() {
            let error = format!("{:#}", explain(error));
            tracing::warn!(namespace = page.namespace, name = page.name, error, "cannot write {}", self.subject);
        }
    }
}
