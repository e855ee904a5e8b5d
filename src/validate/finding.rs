//! Findings, and the report that holds one page's.

use std::fmt;

use super::code::{Code, Severity};
use super::path::{Field, Path};
use crate::text::counted;

/// One fault or remark: where, what, and the fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub(crate) code: Code,
    pub(crate) field: Field,
    pub(crate) problem: String,
    pub(crate) fix: String,
}

impl Finding {
    pub(crate) fn new(code: Code, at: &Path, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Finding { code, field: at.to_field(), problem: problem.into(), fix: fix.into() }
    }

    /// Stands for `count` findings that did not fit.
    pub(crate) fn more(count: usize) -> Self {
        let problem = format!("{} not shown", counted(count, "more finding"));
        Finding::new(Code::MoreFindings, &Path::SPEC, problem, "fix these to see the rest")
    }

    /// The stable code, such as `unknown-component`.
    pub fn code(&self) -> &'static str {
        self.code.as_str()
    }

    /// Whether this denies a write.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    /// The path as the author wrote it, such as `spec.view.children[1].component`.
    pub fn field(&self) -> String {
        self.field.to_string()
    }

    /// What is wrong and how to fix it, on one line.
    pub fn message(&self) -> String {
        format!("{}; {}", self.problem, self.fix)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}; {} [{}]", self.field, self.problem, self.fix, self.code())
    }
}

/// Everything that was found in one spec.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    /// How often each code was found, shown or not, in order of first appearance.
    pub(crate) counts: Vec<(Code, usize)>,
}

impl Report {
    /// Errors, then warnings, then notes. At most 50 of each are kept.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many findings of this severity there are, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        let matching = self.counts.iter().filter(|(code, _)| code.severity() == severity);
        matching.map(|(_, count)| count).sum()
    }

    /// True when there is no error.
    pub fn is_valid(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub(crate) fn omitted(&self) -> usize {
        self.counts.iter().map(|(_, count)| count).sum::<usize>() - self.findings.len()
    }

    /// Each code once, joined by commas.
    pub(crate) fn codes(&self) -> String {
        self.counts.iter().map(|(code, _)| code.as_str()).collect::<Vec<_>>().join(",")
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.counts.iter().any(|(found, _)| *found == code)
    }

    pub(crate) fn absorb(&mut self, other: Report) {
        other.counts.into_iter().for_each(|(code, count)| self.tally(code, count));
        self.findings.extend(other.findings);
        self.findings.sort_by_key(Finding::severity);
    }

    pub(crate) fn push(&mut self, finding: Finding) {
        self.tally(finding.code, 1);
        let place = self.findings.partition_point(|kept| kept.severity() <= finding.severity());
        self.findings.insert(place, finding);
    }

    pub(super) fn tally(&mut self, code: Code, more: usize) {
        match self.counts.iter_mut().find(|(found, _)| *found == code) {
            Some((_, count)) => *count += more,
            None => self.counts.push((code, more)),
        }
    }
}

impl From<Finding> for Report {
    fn from(finding: Finding) -> Self {
        Report { counts: vec![(finding.code, 1)], findings: vec![finding] }
    }
}
