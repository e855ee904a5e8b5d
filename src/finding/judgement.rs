//! What the rules say about a finding, and what the judge makes of it.

use super::{Code, Severity};

/// The facts are all that the judge needs to know about a finding, apart from its code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Facts {
    pub force: Force,
    /// The stored page has the same finding.
    pub is_in_baseline: bool,
}

/// Whether something keeps a policy from excusing a finding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Force {
    #[default]
    Ordinary,
    /// The apiserver refuses the page for this, whatever we say. No waiver applies.
    RefusedBySchema,
    /// Part of the page was not read because of this. Neither a waiver nor the ratchet applies.
    LeavesUnread,
}

/// A judgement is what a policy makes of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Judgement {
    pub severity: Severity,
    pub excuse: Option<Excuse>,
    /// The finding denies the page, unless enforcement is `warn`.
    pub blocks: bool,
}

impl Judgement {
    /// Returns the judgement where there is no policy.
    pub fn plain(code: Code) -> Judgement {
        let severity = code.severity();
        Judgement { severity, excuse: None, blocks: severity == Severity::Error }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Excuse {
    Waived,
    /// The stored page has the same finding, and the ratchet lets it stay.
    Inherited,
}

/// How many findings have one code and the same facts.
#[derive(Debug, Clone, Copy)]
pub struct Count {
    pub code: Code,
    pub facts: Facts,
    pub judgement: Judgement,
    pub times: usize,
}

impl Count {
    pub(super) fn one(code: Code, facts: Facts) -> Count {
        Count { code, facts, judgement: Judgement::plain(code), times: 1 }
    }
}
