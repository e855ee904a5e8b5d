//! Checks writes of classes and servers against stored pages, on a thread that no page's review and no probe needs.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::worker::Worker;
use crate::admission::{Admission, Impact, NeighbourWrite};

/// The writes that wait for their turn may take this much memory together.
const WAITING_BYTES: u32 = 8 * 1024 * 1024;

/// The apiserver waits 2 s for these answers. After that, it admits the write without a word.
const LONGEST_WAIT: Duration = Duration::from_millis(1500);

pub struct Impacts {
    admission: Arc<Admission>,
    worker: Worker,
    room: Semaphore,
}

impl Impacts {
    pub fn start(admission: Arc<Admission>) -> io::Result<Impacts> {
        Ok(Impacts { admission, worker: Worker::start("impacts")?, room: Semaphore::new(WAITING_BYTES as usize) })
    }

    pub async fn of(&self, write: &Arc<NeighbourWrite>) -> Impact {
        let impact = self.in_time(write.clone()).await;
        impact.unwrap_or_else(|| Impact::not_checked("the webhook is busy with other classes and servers"))
    }

    async fn in_time(&self, write: Arc<NeighbourWrite>) -> Option<Impact> {
        let bytes = u32::try_from(write.bytes()).unwrap_or(u32::MAX).min(WAITING_BYTES);
        let _room = self.room.try_acquire_many(bytes).ok()?;
        let admission = self.admission.clone();
        timeout(LONGEST_WAIT, self.worker.run(move || admission.impact(&write))).await.ok()?
    }
}
