//! Readiness, and the way from a signal to a clean exit.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct Lifecycle {
    is_draining: AtomicBool,
    pub stop: CancellationToken,
}

impl Lifecycle {
    /// True from SIGTERM on, while the Service may still send calls here.
    pub fn is_draining(&self) -> bool {
        self.is_draining.load(Ordering::Relaxed)
    }

    /// Catches signals from now on. The future cancels `stop`: `delay` after SIGTERM, or at once on Ctrl-C.
    pub fn stop_on_signal(&self, delay: Duration) -> io::Result<impl Future<Output = ()>> {
        let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        Ok(async move {
            let drain = async {
                terminate.recv().await;
                self.is_draining.store(true, Ordering::Relaxed);
                tracing::info!(delay = %humantime::format_duration(delay), "shutting down");
                tokio::time::sleep(delay).await;
            };
            tokio::select! {
                () = drain => {}
                _ = interrupt.recv() => {}
            }
            self.stop.cancel();
        })
    }
}
