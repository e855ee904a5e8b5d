//! One thread for work that must not hold up the async threads.
//!
//! Doing one job at a time bounds their memory and leaves CPU for the rest. A pool would not do:
//! the allocator keeps freed memory for each thread that has ever held a large page.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{io, thread};

use tokio::sync::{mpsc, oneshot};

type Job = Box<dyn FnOnce() + Send>;

pub struct Worker(mpsc::Sender<Job>);

impl Worker {
    pub fn start(name: &str) -> io::Result<Worker> {
        // Other jobs wait in their callers, and so go away with a client that leaves.
        let (sender, mut jobs) = mpsc::channel::<Job>(1);
        thread::Builder::new().name(name.into()).spawn(move || {
            while let Some(job) = jobs.blocking_recv() {
                let _ = catch_unwind(AssertUnwindSafe(job));
            }
        })?;
        Ok(Worker(sender))
    }

    /// Returns `None` if `work` panics.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (sender, result) = oneshot::channel();
        let job = move || {
            if !sender.is_closed() {
                let _ = sender.send(work());
            }
        };
        self.0.send(Box::new(job)).await.ok()?;
        result.await.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_thread_does_every_job_and_outlives_a_panic() {
        let worker = Worker::start("test").unwrap();
        let first = worker.run(|| thread::current().id()).await.unwrap();
        assert_eq!(worker.run(|| panic!("a bug")).await, None::<()>);
        assert_eq!(worker.run(|| thread::current().id()).await, Some(first));
    }
}
