//! Readiness, and the way from a signal or a lost task to the exit.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct Lifecycle {
    is_draining: AtomicBool,
    pub stop: CancellationToken,
    has_lost_task: CancellationToken,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    Signal,
    /// A replica that goes on without one of its tasks looks healthy, and fails weeks later.
    LostTask,
}

impl Lifecycle {
    /// Returns true from SIGTERM on, while the Service may still send calls here.
    pub fn is_draining(&self) -> bool {
        self.is_draining.load(Ordering::Relaxed)
    }

    /// Runs work that must last as long as the process. If it ends or panics before `stop`, so does the process.
    pub fn supervise(&self, task: &'static str, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let work = tokio::spawn(work);
        let stop = self.stop.clone();
        let has_lost_task = self.has_lost_task.clone();
        tokio::spawn(async move {
            let cause = if work.await.is_ok() { "ended" } else { "panicked" };
            if !stop.is_cancelled() {
                tracing::error!(task, "a background task {cause}, so the process exits");
                has_lost_task.cancel();
            }
        })
    }

    /// Supervises work on a thread of its own, where it can compute for long and hold up no review and no probe.
    pub fn supervise_on_thread<F: Future<Output = ()>>(
        &self,
        task: &'static str,
        work: impl FnOnce() -> F + Send + 'static,
    ) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let has_ended = CancellationToken::new();
        let guard = has_ended.clone().drop_guard();
        std::thread::Builder::new().name(task.into()).spawn(move || {
            let _guard = guard;
            runtime.block_on(work());
        })?;
        self.supervise(task, has_ended.cancelled_owned());
        Ok(())
    }

    /// Catches signals from now on. The future cancels `stop`: `delay` after SIGTERM, or at once on Ctrl-C or a lost task.
    pub fn ending(&self, delay: Duration) -> io::Result<impl Future<Output = Ending>> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        Ok(async move {
            let drain = async {
                terminate.recv().await;
                self.is_draining.store(true, Ordering::Relaxed);
                tracing::info!(delay = %humantime::format_duration(delay), "shutting down");
                tokio::time::sleep(delay).await;
            };
            let ending = tokio::select! {
                () = drain => Ending::Signal,
                _ = interrupt.recv() => Ending::Signal,
                () = self.has_lost_task.cancelled() => Ending::LostTask,
            };
            self.stop.cancel();
            ending
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_ends_or_panics_ends_the_process_and_is_named() {
        for (panics, words) in [(false, "a background task ended"), (true, "a background task panicked")] {
            let log = tempfile::NamedTempFile::new().unwrap();
            let _logging =
                tracing::subscriber::set_default(tracing_subscriber::fmt().with_writer(log.reopen().unwrap()).finish());
            let lifecycle = Lifecycle::default();
            let ending = lifecycle.ending(Duration::ZERO).unwrap();
            lifecycle.supervise("steady", std::future::pending());
            lifecycle.supervise("keeper", async move { assert!(!panics) });
            assert_eq!(ending.await, Ending::LostTask);
            let log = std::fs::read_to_string(&log).unwrap();
            assert!(lifecycle.stop.is_cancelled() && log.contains(words) && log.contains("task=\"keeper\""), "{log}");
        }
    }
}
