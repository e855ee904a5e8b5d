//! The pages whose status is to be looked at. Each waits once, however often it changes meanwhile.

use std::collections::{HashSet, VecDeque};
use std::sync::{Mutex, PoisonError};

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
}

impl Queue {
    pub fn push(&self, page: ObjectName) {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        if waiting.names.insert(page.clone()) {
            waiting.order.push_back(page);
            self.has_work.notify_one();
        }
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

    fn try_pop(&self) -> Option<ObjectName> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let page = waiting.order.pop_front()?;
        waiting.names.remove(&page);
        Some(page)
    }
}
