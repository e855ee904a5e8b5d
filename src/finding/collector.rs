//! Gathers findings while the rules run. Every finding is counted, and the first ones of each code are worded.

use std::sync::Arc;

use super::suggest::Suggester;
use super::{Baseline, Code, Count, DeadCall, Draft, Facts, Finding, Force, Identity, Severity};
use crate::value::{At, Path};

/// A report shows this many findings of each severity, and counts the rest.
pub const MAX_SHOWN: usize = 50;

/// A model gets one try at its repairs, and does not tire of reading.
pub const MAX_FOR_MODEL: usize = 1000;

/// How much a caller needs to know about each finding.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only the counts and the dead calls are kept.
    Counts,
    /// Only the [`Baseline`] is kept, with which a later version of the page can be compared.
    Baseline,
    Messages,
    /// Messages and fixes.
    Fixes,
    /// Messages and fixes for the model that wrote a fill. It sends JSON, runs no command and cannot change the page.
    Repairs,
    /// Every finding that has a fix, however many there are, and no other finding.
    EveryFix,
}

impl Detail {
    /// Returns how many findings of one sort are worded.
    pub fn limit(self) -> usize {
        match self {
            Detail::Counts | Detail::Baseline => 0,
            Detail::Messages | Detail::Fixes => MAX_SHOWN,
            Detail::Repairs => MAX_FOR_MODEL,
            Detail::EveryFix => usize::MAX,
        }
    }
}

/// The collector holds what the rules have found in one page, before any policy is applied.
pub struct Findings {
    pub detail: Detail,
    pub worded: Vec<Finding>,
    /// The counts cover all findings, worded or not, in the order in which each sort first came.
    pub counts: Vec<Count>,
    pub dead_calls: Vec<DeadCall>,
    /// Under [`Detail::Baseline`], this collects the findings. Otherwise it holds the stored page's unmatched ones.
    pub baseline: Baseline,
    /// Findings at or below these fields are left out, because something else will stand there.
    pub ignored_fields: Vec<Path>,
    /// Findings with these codes are left out too, since they depend on those fields.
    pub ignored_codes: Vec<Code>,
    /// The rules that are running repeat what the apiserver's schema checks.
    is_in_schema: bool,
    suggester: Suggester,
}

impl Findings {
    pub fn new(detail: Detail) -> Self {
        Findings {
            detail,
            worded: Vec::new(),
            counts: Vec::new(),
            dead_calls: Vec::new(),
            baseline: Baseline::default(),
            ignored_fields: Vec::new(),
            ignored_codes: Vec::new(),
            is_in_schema: false,
            suggester: if detail == Detail::EveryFix { Suggester::patient() } else { Suggester::default() },
        }
    }

    /// Makes a collector that notes of each finding whether the stored page has it too.
    pub fn against(baseline: Baseline, detail: Detail) -> Self {
        Findings { baseline, ..Findings::new(detail) }
    }

    pub fn set_in_schema(&mut self, is_in_schema: bool) {
        self.is_in_schema = is_in_schema;
    }

    /// Counts a finding, and calls `word` only if the finding may be shown.
    pub fn add<'a>(
        &mut self,
        code: Code,
        at: impl Into<At<'a>>,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        self.add_about(code, at, Identity::Value, word);
    }

    /// Adds a finding that a later version of the page must recognise by something other than its value.
    #[cold]
    pub fn add_about<'a>(
        &mut self,
        code: Code,
        at: impl Into<At<'a>>,
        identity: Identity,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        let at = at.into();
        if self.ignored_codes.contains(&code) || self.ignored_fields.iter().any(|field| at.path().starts_with(field)) {
            return;
        }
        let facts = self.facts(code, at, identity);
        if self.count(code, facts) > self.detail.limit() {
            return;
        }
        let draft = Draft::new(code, at, &mut self.suggester, self.detail);
        if let Some(finding) = word(draft).finish() {
            self.worded.push(Finding { facts, ..finding });
        }
    }

    /// Adds a finding that makes these calls fail.
    pub fn add_dead<'a>(
        &mut self,
        code: Code,
        at: At<'a>,
        calls: impl IntoIterator<Item = DeadCall>,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        let worded_before = self.worded.len();
        self.add(code, at, word);
        let reason = self.worded.get(worded_before).map(|finding| Arc::from(finding.problem.as_str()));
        for call in calls {
            self.dead_calls.push(DeadCall { reason: reason.clone(), ..call });
        }
    }

    /// Whether the platform would mark the page invalid.
    pub fn has_errors(&self) -> bool {
        self.counts.iter().any(|count| count.code.severity() == Severity::Error)
    }

    pub fn has(&self, code: Code) -> bool {
        self.counts.iter().any(|count| count.code == code)
    }

    fn facts(&mut self, code: Code, at: At, identity: Identity) -> Facts {
        // Uniqueness is the one rule on declarations that the schema cannot state.
        let force = if self.is_in_schema && code.severity() == Severity::Error && code != Code::DuplicateName {
            Force::RefusedBySchema
        } else if matches!(identity, Identity::Unread(_)) {
            Force::LeavesUnread
        } else {
            Force::Ordinary
        };
        if self.detail == Detail::Baseline {
            self.baseline.add(code, at, identity);
            return Facts { force, is_in_baseline: false };
        }
        Facts { force, is_in_baseline: self.baseline.take(code, at, identity) }
    }

    /// Counts one more finding of this sort, and returns how many there are now.
    fn count(&mut self, code: Code, facts: Facts) -> usize {
        if let Some(count) = self.counts.iter_mut().find(|count| count.code == code && count.facts == facts) {
            count.times += 1;
            return count.times;
        }
        self.counts.push(Count::one(code, facts));
        1
    }
}

impl From<Finding> for Findings {
    fn from(finding: Finding) -> Self {
        let mut findings = Findings::new(Detail::Messages);
        findings.count(finding.code, finding.facts);
        findings.worded.push(finding);
        findings
    }
}
