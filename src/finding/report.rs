//! One page's findings as the judge has left them, with counts of those that are not shown.

use super::{Code, Count, DeadCall, Excuse, Finding, Force, Judgement, Severity};

/// Everything that was found in one spec.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    /// The counts cover every finding that the policy does not silence, shown or not.
    pub(crate) counts: Vec<Count>,
    /// A call is dead also where the policy silences its finding.
    pub(crate) dead_calls: Vec<DeadCall>,
    /// Enforcement is `warn`, so nothing denies.
    pub(crate) only_warns: bool,
}

impl Report {
    /// Returns the errors, then the warnings, then the notes. At most 50 of each are kept.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Returns how many findings of this severity there are, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.count_of(|judgement| judgement.severity == severity)
    }

    /// Returns true when there is no error.
    pub fn is_valid(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub(crate) fn count_of(&self, is_wanted: impl Fn(Judgement) -> bool) -> usize {
        self.counts.iter().filter(|count| is_wanted(count.judgement)).map(|count| count.times).sum()
    }

    /// Returns how many errors the platform would see. It knows nothing of denied warnings, nor of waivers.
    pub(crate) fn platform_errors(&self) -> usize {
        self.counts.iter().filter(|count| count.code.severity() == Severity::Error).map(|count| count.times).sum()
    }

    /// Whether the page is denied, or would be if enforcement were not `warn`.
    pub(crate) fn would_deny_if_enforced(&self) -> bool {
        self.counts.iter().any(|count| count.judgement.blocks)
    }

    pub(crate) fn denies(&self) -> bool {
        self.would_deny_if_enforced() && !self.only_warns
    }

    /// Whether `check` fails. A page that the apiserver itself would refuse fails under `warn` too.
    pub(crate) fn fails_file(&self) -> bool {
        self.denies() || self.counts.iter().any(|count| count.facts.force == Force::RefusedBySchema)
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity() == Severity::Error)
    }

    pub(crate) fn omitted(&self) -> usize {
        self.count_of(|_| true) - self.findings.len()
    }

    pub(crate) fn omitted_errors(&self) -> usize {
        self.count(Severity::Error) - self.errors().count()
    }

    /// Returns each code once, joined by commas.
    pub(crate) fn codes(&self) -> String {
        joined_codes(self.counts.iter())
    }

    /// Returns the codes of the findings with this excuse, if there are any.
    pub(crate) fn codes_with(&self, excuse: Excuse) -> Option<String> {
        let codes = joined_codes(self.counts.iter().filter(|count| count.judgement.excuse == Some(excuse)));
        (!codes.is_empty()).then_some(codes)
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.counts.iter().any(|count| count.code == code)
    }
}

fn joined_codes<'c>(counts: impl Iterator<Item = &'c Count>) -> String {
    let mut codes = Vec::new();
    for code in counts.map(|count| count.code.as_str()) {
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    codes.join(",")
}
