//! Brings one thing up to date for each page that may need it, a few pages at a time, and retries what fails.

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::Duration;

use futures::stream::{FuturesUnordered, poll_fn};
use futures::{FutureExt, StreamExt};
use kube::runtime::scheduler::{ScheduleRequest, scheduler};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;
use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::yield_now;
use tokio::time::{Instant, sleep};

use crate::cluster::explain;
use crate::logs::Throttle;
use crate::metrics::add;
use crate::resource::ObjectName;

pub const FIELD_MANAGER: &str = "agentui-observer";

const CONCURRENT_WRITES: usize = 8;
const RETRY: Duration = Duration::from_secs(5);
/// A failed write keeps its turn this long, so that a missing permission cannot flood the API.
const FAILURE_PAUSE: Duration = Duration::from_secs(1);

pub enum Write {
    Done,
    /// The write has put back what somebody else had changed.
    Repeated,
    NotNeeded,
    Postponed(Instant),
}

impl Write {
    pub fn done(is_repeat: bool) -> Write {
        if is_repeat { Write::Repeated } else { Write::Done }
    }
}

pub struct Writer {
    /// The subject names what is written, in metrics and in the log.
    subject: &'static str,
    sender: UnboundedSender<ScheduleRequest<ObjectName>>,
    receiver: Mutex<UnboundedReceiver<ScheduleRequest<ObjectName>>>,
    writes: Counter,
    failures: Counter,
    conflicts: Counter,
}

impl Writer {
    pub fn new(subject: &'static str, registry: &mut Registry) -> Self {
        let (sender, receiver) = unbounded_channel();
        let mut counter = |name: &str, help: &str| {
            add::<Counter>(registry, &format!("{subject}_{name}"), &format!("Writes of a page's {subject}{help}"))
        };
        Writer {
            subject,
            sender,
            receiver: receiver.into(),
            writes: counter("writes", ""),
            failures: counter("write_failures", " that failed and will be tried again"),
            conflicts: counter("conflicts", " that put back what somebody else had changed"),
        }
    }

    /// A page waits once, however often it is added.
    pub fn add(&self, page: ObjectName, run_at: Instant) {
        // The receiver lives as long as the sender, so this cannot fail.
        let _ = self.sender.send(ScheduleRequest { message: page, run_at });
    }

    /// Calls `write` for each page that is added, never twice at once for one page. It never ends.
    pub async fn run(&self, write: impl AsyncFn(&ObjectName) -> kube::Result<Write>) {
        let mut receiver = self.receiver.lock().await;
        let mut waiting = pin!(scheduler(poll_fn(|context| receiver.poll_recv(context))));
        let mut running = FuturesUnordered::new();
        let mut busy = HashSet::new();
        loop {
            let has_room = running.len() < CONCURRENT_WRITES;
            // The scheduler must take requests also while no write can start, or they would pile up.
            let next = async {
                if has_room {
                    waiting.as_mut().hold_unless(|page| !busy.contains(page)).next().await
                } else {
                    waiting.as_mut().hold().next().await
                }
            };
            tokio::select! {
                Some(page) = next => {
                    busy.insert(page.clone());
                    running.push(self.write_one(page, &write));
                }
                Some(page) = running.next() => {
                    busy.remove(&page);
                }
            }
            // Most pages need no write, and thousands of those in a row would hold up the watches.
            yield_now().await;
        }
    }

    async fn write_one(
        &self,
        page: ObjectName,
        write: &impl AsyncFn(&ObjectName) -> kube::Result<Write>,
    ) -> ObjectName {
        // A panic is logged where it happens, and the other pages go on.
        match AssertUnwindSafe(write(&page)).catch_unwind().await.unwrap_or(Ok(Write::NotNeeded)) {
            Ok(Write::Done) => self.count_write(&page),
            Ok(Write::Repeated) => {
                self.conflicts.inc();
                self.count_write(&page);
            }
            Ok(Write::NotNeeded) => {}
            Ok(Write::Postponed(until)) => self.add(page.clone(), until),
            Err(error) => {
                self.count_failure(&page, error);
                sleep(FAILURE_PAUSE).await;
                self.add(page.clone(), Instant::now() + RETRY);
            }
        }
        page
    }

    fn count_write(&self, page: &ObjectName) {
        self.writes.inc();
        tracing::debug!(namespace = page.namespace, name = page.name, "{} written", self.subject);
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
