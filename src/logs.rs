//! Logging that can neither stop the process nor be flooded by a client.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tracing_subscriber::fmt::MakeWriter;

/// A pipe that has any room takes this much without blocking.
const PIPE_BUF: usize = 4096;

/// For a reader that is merely behind. Once it has failed to make room, no line waits for it.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// Standard error, for as long as something reads it. A line is written before its review is answered.
pub struct Stderr {
    state: Mutex<Flow>,
    dropped: Counter,
}

#[derive(Default)]
struct Flow {
    is_stalled: bool,
    is_mid_line: bool,
    /// How many bytes are sure to fit, which spares most lines a system call.
    room: usize,
}

impl Stderr {
    pub fn new(dropped: Counter) -> Self {
        Stderr { state: Mutex::default(), dropped }
    }
}

impl<'a> MakeWriter<'a> for Stderr {
    type Writer = &'a Stderr;

    fn make_writer(&'a self) -> &'a Stderr {
        self
    }
}

impl Write for &Stderr {
    /// The subscriber hands over each line whole.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let (mut flow, mut stderr) = (lock(&self.state), io::stderr());
        let rest_of_cut_line = flow.is_mid_line.then_some(&b"\n"[..]);
        for piece in rest_of_cut_line.into_iter().chain(line.chunks(PIPE_BUF)) {
            let wait = if flow.is_stalled { Timespec::default() } else { PATIENCE };
            if flow.room < piece.len() && poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&wait)) == Ok(1) {
                flow.room = PIPE_BUF;
            }
            flow.is_stalled = flow.room < piece.len() || stderr.write_all(piece).is_err();
            flow.room = flow.room.saturating_sub(piece.len());
            if flow.is_stalled {
                self.dropped.inc();
                break;
            }
            flow.is_mid_line = !piece.ends_with(b"\n");
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const LINES_IN_WINDOW: usize = 5;
const WINDOW: Duration = Duration::from_secs(10);

/// For a warning that can come in floods: a few lines in a window, and then one with the count of the rest.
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
