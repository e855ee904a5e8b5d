//! Slows down a write that somebody keeps undoing, as a second observer with another policy does during a roll-out.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

const FIRST_PAUSE: Duration = Duration::from_secs(30);
const LONGEST_PAUSE: Duration = Duration::from_mins(10);

#[derive(Debug, Default)]
pub struct Paces {
    pub status: Pace,
    pub report: Pace,
}

#[derive(Debug, Default)]
pub struct Pace(Mutex<Option<LastWrite>>);

#[derive(Debug, Clone, Copy)]
struct LastWrite {
    content: u64,
    time: Instant,
    /// The same content may be written again after this long.
    pause: Duration,
    is_repeat: bool,
}

impl Pace {
    /// Returns until when a write of this content must wait, if it must. New content never waits.
    pub fn wait_until(&self, content: &impl Hash, now: Instant) -> Option<Instant> {
        let last = self.last_write_of(content)?;
        Some(last.time + last.pause).filter(|end| *end > now)
    }

    /// Records a write, and says whether it has restored content that somebody undid.
    pub fn record(&self, content: &impl Hash, now: Instant) -> bool {
        let last = self.last_write_of(content).filter(|last| now < last.time + 2 * LONGEST_PAUSE);
        let pause = match last {
            // A report that somebody deletes once comes back at once.
            None => Duration::ZERO,
            Some(last) if !last.is_repeat => FIRST_PAUSE,
            Some(last) => LONGEST_PAUSE.min(2 * last.pause),
        };
        let write = LastWrite { content: hash(content), time: now, pause, is_repeat: last.is_some() };
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(write);
        write.is_repeat
    }

    fn last_write_of(&self, content: &impl Hash) -> Option<LastWrite> {
        let last = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.filter(|last| last.content == hash(content))
    }
}

/// The hash never leaves the process, so it may differ between builds.
fn hash(content: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_is_always_undone_waits_ever_longer_and_new_content_does_not() {
        let pace = Pace::default();
        let start = Instant::now();
        let mut now = start;
        let mut seconds = Vec::new();
        for _ in 0..9 {
            now = pace.wait_until(&"same", now).unwrap_or(now);
            pace.record(&"same", now);
            seconds.push((now - start).as_secs());
        }
        assert_eq!(seconds, [0, 0, 30, 90, 210, 450, 930, 1530, 2130]);
        assert_eq!(pace.wait_until(&"other", now), None);
    }
}
