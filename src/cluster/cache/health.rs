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
    /// The cache is filled. Requests may be failing, but not for longer than the grace.
    Current,
    /// The apiserver cannot be reached. What it last said is the best that is known.
    Stale,
    /// The apiserver answers with a refusal, such as 403. Look-ups answer unknown.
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
    failing: Option<Failing>,
}

#[derive(Debug, Clone, Copy)]
struct Failing {
    /// The first failure after the last success came at this time.
    since: Instant,
    latest: Failure,
    /// Every attempt since then has had the latest failure.
    latest_since: Instant,
}

impl Health {
    pub fn next(self, signal: Signal, now: Instant) -> Health {
        let Signal::Failed(latest) = signal else { return Health { state: State::Current, failing: None } };
        let failing = match self.failing {
            Some(failing) if failing.latest == latest => failing,
            Some(Failing { since, .. }) => Failing { since, latest, latest_since: now },
            None => Failing { since: now, latest, latest_since: now },
        };
        let has_lasted = |since| now.duration_since(since) >= GRACE;
        let state = match latest {
            // With nothing in the cache to lose, there is no reason to wait.
            Failure::NoCrd if self.state == State::Filling => State::NoCrd,
            Failure::Refused if has_lasted(failing.latest_since) => State::Refused,
            Failure::NoCrd if has_lasted(failing.latest_since) => State::NoCrd,
            _ if self.state == State::Current && has_lasted(failing.since) => State::Stale,
            _ => self.state,
        };
        Health { state, failing: Some(failing) }
    }

    /// Whether the cache may be used to answer look-ups.
    pub fn can_answer(self) -> bool {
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

    /// Returns the health after these signals, each of which comes at its second.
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
        assert!(restart.state == State::Stale && restart.can_answer());
    }

    #[test]
    fn failures_that_take_turns_still_make_a_cache_stale() {
        assert_eq!(after(&[(0, OK), (1, DOWN), (5, REFUSED), (9, DOWN), (13, REFUSED)]).state, State::Stale);
    }

    #[test]
    fn a_cache_that_was_never_filled_has_no_objects() {
        assert_eq!(after(&[(0, NO_CRD)]).state, State::NoCrd);
        assert_eq!(after(&[(0, DOWN), (60, DOWN)]).state, State::Filling);
        assert!(!after(&[(0, REFUSED), (10, REFUSED), (11, DOWN), (60, DOWN)]).can_answer());
    }
}
