//! The pages that are to be looked at. Each waits once, however often it changes meanwhile.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;

use crate::resource::ObjectName;

#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Waiting>,
    has_work: Notify,
}

#[derive(Default)]
struct Waiting {
    order: VecDeque<ObjectName>,
    names: HashSet<ObjectName>,
    /// Each of these has a timer running. With one timer each, retries of a page that keeps failing cannot multiply.
    delayed: HashSet<ObjectName>,
}

impl Queue {
    pub fn push(&self, page: ObjectName) {
        let mut waiting = self.lock();
        if waiting.names.insert(page.clone()) {
            waiting.order.push_back(page);
            self.has_work.notify_one();
        }
    }

    pub fn push_after(self: &Arc<Self>, delay: Duration, page: ObjectName) {
        if !self.lock().delayed.insert(page.clone()) {
            return;
        }
        let queue = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            queue.lock().delayed.remove(&page);
            queue.push(page);
        });
    }

    /// Waits for the page that has waited longest.
    pub async fn pop(&self) -> ObjectName {
        loop {
            if let Some(page) = self.try_pop() {
                return page;
            }
            self.has_work.notified().await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn try_pop(&self) -> Option<ObjectName> {
        let mut waiting = self.lock();
        let page = waiting.order.pop_front()?;
        waiting.names.remove(&page);
        Some(page)
    }
}
