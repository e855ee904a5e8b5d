//! Logging that can neither stop the process nor be flooded by a client.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;
use std::{fmt, thread};

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::registry::Registry;
use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};

/// Lines that may wait for standard error. That covers a burst, and holds a few megabytes at most.
const QUEUED_LINES: usize = 2048;

const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// The thread that writes log lines to standard error, so that a log which nobody reads stalls nothing else.
pub struct LogThread(WorkerGuard);

impl LogThread {
    pub fn start(registry: &mut Registry) -> io::Result<(NonBlocking, LogThread)> {
        // With a handle of its own, a stalled thread does not hold the lock on `io::stderr`.
        let file = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let failed = Counter::default();
        let (queue, guard) = NonBlockingBuilder::default()
            .lossy(true)
            .buffered_lines_limit(QUEUED_LINES)
            .finish(Stderr { file, failed: failed.clone() });
        registry.register_collector(Box::new(DroppedLines { overflowed: queue.error_counter(), failed }));
        Ok((queue, LogThread(guard)))
    }

    /// Waits a moment for the lines that are still queued.
    pub fn flush(self) {
        // When the queue is full, the guard complains on standard output, which may be stalled too.
        let (done, flushed) = mpsc::channel();
        thread::spawn(move || {
            drop(self.0);
            let _ = done.send(());
        });
        let _ = flushed.recv_timeout(FLUSH_TIMEOUT);
    }
}

/// Counts the lines that fail to be written, which the appender would drop in silence.
struct Stderr {
    file: File,
    failed: Counter,
}

impl Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.file.write_all(line).is_err() {
            self.failed.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug)]
struct DroppedLines {
    overflowed: ErrorCounter,
    failed: Counter,
}

impl Collector for DroppedLines {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        let help = "Log lines that standard error did not take.";
        let count = ConstCounter::new(self.overflowed.dropped_lines() as u64 + self.failed.get());
        count.encode(out.encode_descriptor("log_lines_dropped", help, None, MetricType::Counter)?)
    }
}

const LINES_IN_WINDOW: usize = 5;
const WINDOW: Duration = Duration::from_secs(10);

/// A throttle lets a few lines of a flood of warnings through in each window, and then counts the rest in one.
pub struct Throttle {
    /// Completes "more …".
    subject: &'static str,
    seen: Mutex<usize>,
}

impl Throttle {
    pub const fn new(subject: &'static str) -> Self {
        Throttle { subject, seen: Mutex::new(0) }
    }

    pub fn admits(&'static self) -> bool {
        let mut seen = lock(&self.seen);
        if *seen == 0 {
            tokio::spawn(async {
                tokio::time::sleep(WINDOW).await;
                let count = std::mem::take(&mut *lock(&self.seen)).saturating_sub(LINES_IN_WINDOW);
                if count > 0 {
                    tracing::warn!(count, "more {} in the last {} s", self.subject, WINDOW.as_secs());
                }
            });
        }
        *seen += 1;
        *seen <= LINES_IN_WINDOW
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
