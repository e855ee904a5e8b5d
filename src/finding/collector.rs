//! Gathers findings while the rules run, and words only those that will be shown.

use super::suggest::Suggester;
use super::{Code, Draft, Finding, Report, Severity};
use crate::value::{At, Set};

/// Findings kept of each severity. The rest are only counted.
pub const MAX_SHOWN: usize = 50;

/// How much a caller needs of the findings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    Messages,
    Fixes,
    /// Every finding that has a fix, however many, and no other.
    EveryFix,
}

pub struct Findings {
    detail: Detail,
    report: Report,
    suggester: Suggester,
    /// Findings so far, by severity.
    found: [usize; 3],
}

impl Findings {
    pub fn new(detail: Detail) -> Self {
        let suggester = if detail == Detail::EveryFix { Suggester::patient() } else { Suggester::default() };
        Findings { detail, report: Report::default(), suggester, found: [0; 3] }
    }

    pub fn add<'a>(
        &mut self,
        code: Code,
        at: impl Into<At<'a>>,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        let severity = code.severity();
        self.report.tally(code, severity);
        let found = &mut self.found[severity as usize];
        *found += 1;
        if *found <= MAX_SHOWN || self.detail == Detail::EveryFix {
            let finding = word(Draft::new(code, at.into(), &mut self.suggester, self.detail)).finish();
            self.report.findings.extend(finding);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.found[Severity::Error as usize] > 0
    }

    pub fn has(&self, code: Code) -> bool {
        self.report.has(code)
    }

    /// Drops each warning whose place also has an error, which says more.
    pub fn finish(self) -> Report {
        let Report { mut findings, mut counts } = self.report;
        findings.sort_by_key(Finding::severity);
        let first_warning = findings.partition_point(|finding| finding.severity == Severity::Error);
        let mut others = findings.split_off(first_warning);
        let faulty: Set<_> = findings.iter().filter(|_| !others.is_empty()).map(|error| &error.path).collect();
        for covered in
            others.extract_if(.., |other| other.severity == Severity::Warning && faulty.contains(&other.path))
        {
            counts.iter_mut().filter(|count| count.code == covered.code).for_each(|count| count.times -= 1);
        }
        counts.retain(|count| count.times > 0);
        findings.append(&mut others);
        Report { findings, counts }
    }
}
