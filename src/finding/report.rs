//! One page's findings, with counts of those that were not kept.

use super::{Code, Enforcement, Faults, Finding, Ruling, Severity, Standing};

/// Everything that was found in one spec.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    /// How often each ruling was given, to findings kept or not, in order of first appearance.
    pub(crate) counts: Vec<Count>,
    /// This is the enforcement of the page's namespace.
    pub(crate) enforcement: Enforcement,
    /// It is empty unless the faults were asked for.
    pub(crate) faults: Faults,
}

#[derive(Debug, Clone, Copy)]
pub struct Count {
    pub ruling: Ruling,
    pub times: usize,
}

impl Report {
    /// Errors, then warnings, then notes. At most 50 of each are kept.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many findings of this severity there are, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.count_of(|ruling| ruling.severity == severity)
    }

    /// True when there is no error.
    pub fn is_valid(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub(crate) fn count_of(&self, is_wanted: impl Fn(Ruling) -> bool) -> usize {
        self.counts.iter().filter(|count| is_wanted(count.ruling)).map(|count| count.times).sum()
    }

    /// The platform knows nothing of denied warnings, nor of waivers.
    pub(crate) fn is_valid_to_platform(&self) -> bool {
        self.count_of(|ruling| ruling.code.severity() == Severity::Error) == 0
    }

    pub(crate) fn denies_write_under(&self, enforcement: Enforcement) -> bool {
        self.count_of(|ruling| enforcement.denies_write(ruling)) > 0
    }

    pub(crate) fn fails_file(&self) -> bool {
        self.count_of(|ruling| self.enforcement.fails_file(ruling)) > 0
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
        joined_codes(self.counts.iter())
    }

    /// Returns the codes of the findings with this standing, if there are any.
    pub(crate) fn codes_with(&self, standing: Standing) -> Option<String> {
        let codes = joined_codes(self.counts.iter().filter(|count| count.ruling.standing == standing));
        (!codes.is_empty()).then_some(codes)
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.counts.iter().any(|count| count.ruling.code == code)
    }

    pub(super) fn tally(&mut self, ruling: Ruling) {
        match self.counts.iter_mut().find(|count| count.ruling == ruling) {
            Some(count) => count.times += 1,
            None => self.counts.push(Count { ruling, times: 1 }),
        }
    }

    pub(super) fn untally(&mut self, ruling: Ruling) {
        self.counts.retain_mut(|count| {
            count.times -= usize::from(count.ruling == ruling);
            count.times > 0
        });
    }
}

fn joined_codes<'c>(counts: impl Iterator<Item = &'c Count>) -> String {
    let mut codes = Vec::new();
    for code in counts.map(|count| count.ruling.code.as_str()) {
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    codes.join(",")
}

impl From<Finding> for Report {
    fn from(finding: Finding) -> Self {
        let mut report = Report::default();
        report.tally(finding.ruling());
        report.findings.push(finding);
        report
    }
}
