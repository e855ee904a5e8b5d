//! The states of a watch cache, as a pure function of what happens to its watch.

use std::time::{Duration, Instant};

/// An apiserver that is starting refuses everyone for a moment, and doubting every page over that would
/// rewrite them all twice. So a failure counts only once it has been the answer for this long.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum State {
    /// The first list is not complete.
    #[default]
    Filling,
    Current,
    /// The apiserver cannot be reached. What it last said is the best that is known.
    Stale,
    Refused,
    NoCrd,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Failure {
    Unreachable,
    Refused,
    NoCrd,
}

#[derive(Debug, Clone, Copy)]
pub enum Signal {
    /// A list is complete, or a watch has been accepted.
    Succeeded,
    Failed(Failure),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Health {
    pub state: State,
    /// The failure of the latest attempts, and since when they all have had it.
    failing: Option<(Failure, Instant)>,
}

impl Health {
    pub fn next(self, signal: Signal, now: Instant) -> Health {
        let Signal::Failed(failure) = signal else { return Health { state: State::Current, failing: None } };
        let since = match self.failing {
            Some((last, since)) if last == failure => since,
            _ => now,
        };
        let state = match (self.state, failure) {
            // Nothing is known yet that a wrong answer could overturn.
            (State::Filling, Failure::NoCrd) => State::NoCrd,
            (state, _) if now.duration_since(since) < GRACE => state,
            (_, Failure::Refused) => State::Refused,
            (_, Failure::NoCrd) => State::NoCrd,
            (State::Current, Failure::Unreachable) => State::Stale,
            (state, Failure::Unreachable) => state,
        };
        Health { state, failing: Some((failure, since)) }
    }

    /// Whether the cache may be used to answer look-ups.
    pub fn has_objects(self) -> bool {
        matches!(self.state, State::Current | State::Stale)
    }

    /// Whether the cache is filled, and its latest request has worked.
    pub fn is_up_to_date(self) -> bool {
        self.state == State::Current && self.failing.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OK: Signal = Signal::Succeeded;
    const DOWN: Signal = Signal::Failed(Failure::Unreachable);
    const REFUSED: Signal = Signal::Failed(Failure::Refused);
    const NO_CRD: Signal = Signal::Failed(Failure::NoCrd);

    /// Each signal comes at its second.
    fn after(signals: &[(u64, Signal)]) -> Health {
        let start = Instant::now();
        let next = |health: Health, (second, signal): &(u64, Signal)| {
            health.next(*signal, start + Duration::from_secs(*second))
        };
        signals.iter().fold(Health::default(), next)
    }

    #[test]
    fn a_failure_counts_only_once_it_has_lasted() {
        for (failure, state) in [(DOWN, State::Stale), (REFUSED, State::Refused), (NO_CRD, State::NoCrd)] {
            let early = after(&[(0, OK), (1, failure), (10, failure)]);
            assert!(early.state == State::Current && !early.is_up_to_date());
            assert_eq!(after(&[(0, OK), (1, failure), (11, failure)]).state, state);
            assert!(after(&[(0, OK), (1, failure), (11, failure), (12, OK)]).is_up_to_date());
        }
    }

    #[test]
    fn a_success_or_another_failure_starts_the_grace_again() {
        assert_eq!(after(&[(0, OK), (1, REFUSED), (5, OK), (12, REFUSED)]).state, State::Current);
        let restart = after(&[(0, OK), (1, DOWN), (30, DOWN), (31, REFUSED), (35, REFUSED)]);
        assert!(restart.state == State::Stale && restart.has_objects());
    }

    #[test]
    fn a_cache_that_was_never_filled_has_no_objects() {
        assert_eq!(after(&[(0, NO_CRD)]).state, State::NoCrd);
        assert_eq!(after(&[(0, DOWN), (60, DOWN)]).state, State::Filling);
        assert!(!after(&[(0, REFUSED), (10, REFUSED), (11, DOWN), (60, DOWN)]).has_objects());
    }
}
