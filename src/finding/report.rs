//! One page's findings, with counts of those that were not kept.

use super::{Code, Finding, Severity};

/// Everything that was found in one spec.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    /// How often each code was found, kept or not, in order of first appearance.
    pub(crate) counts: Vec<Count>,
}

#[derive(Debug, Clone, Copy)]
pub struct Count {
    pub code: Code,
    pub severity: Severity,
    pub times: usize,
}

impl Report {
    /// Errors, then warnings, then notes. At most 50 of each are kept.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many findings of this severity there are, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.counts.iter().filter(|count| count.severity == severity).map(|count| count.times).sum()
    }

    /// True when there is no error.
    pub fn is_valid(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }

    pub(crate) fn omitted(&self) -> usize {
        self.counts.iter().map(|count| count.times).sum::<usize>() - self.findings.len()
    }

    pub(crate) fn omitted_errors(&self) -> usize {
        self.count(Severity::Error) - self.errors().count()
    }

    /// Each code once, joined by commas.
    pub(crate) fn codes(&self) -> String {
        self.counts.iter().map(|count| count.code.as_str()).collect::<Vec<_>>().join(",")
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.counts.iter().any(|count| count.code == code)
    }

    pub(super) fn tally(&mut self, code: Code, severity: Severity) {
        match self.counts.iter_mut().find(|count| count.code == code) {
            Some(count) => count.times += 1,
            None => self.counts.push(Count { code, severity, times: 1 }),
        }
    }
}

impl From<Finding> for Report {
    fn from(finding: Finding) -> Self {
        let mut report = Report::default();
        report.tally(finding.code, finding.severity);
        report.findings.push(finding);
        report
    }
}
