//! Gathers findings while the rules run, and words only those that will be shown.

use super::suggest::Suggester;
use super::{Code, Draft, Finding, Levels, Report, Severity};
use crate::value::{At, Set};

/// Findings kept of each severity. The rest are only counted.
pub const MAX_SHOWN: usize = 50;

/// A model gets one try at its repairs, and does not tire of reading.
pub const MAX_FOR_MODEL: usize = 1000;

/// How much a caller needs of the findings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    Messages,
    Fixes,
    /// Fixes too, for the model that wrote a fill: it sends JSON, runs no command and cannot change the page.
    Repairs,
    /// Every finding that has a fix, however many, and no other.
    EveryFix,
}

pub struct Findings {
    detail: Detail,
    levels: Levels,
    report: Report,
    suggester: Suggester,
    /// Findings so far, by their code's severity and then by their own. So no denied warning crowds out an error.
    found: [[usize; 3]; 3],
}

impl Findings {
    pub fn new(detail: Detail, levels: Levels) -> Self {
        let suggester = if detail == Detail::EveryFix { Suggester::patient() } else { Suggester::default() };
        Findings { detail, levels, report: Report::default(), suggester, found: Default::default() }
    }

    /// Counts a finding, and calls `word` only if it will be shown.
    pub fn add<'a>(
        &mut self,
        code: Code,
        at: impl Into<At<'a>>,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        let Some(severity) = self.levels.severity(code) else { return };
        self.report.tally(code, severity);
        let found = &mut self.found[code.severity() as usize][severity as usize];
        *found += 1;
        let limit = match self.detail {
            Detail::Messages | Detail::Fixes => MAX_SHOWN,
            Detail::Repairs => MAX_FOR_MODEL,
            Detail::EveryFix => usize::MAX,
        };
        if *found <= limit {
            let finding = word(Draft::new(code, at.into(), &mut self.suggester, self.detail)).finish();
            self.report.findings.extend(finding.map(|finding| Finding { severity, ..finding }));
        }
    }

    /// Whether the platform would mark the page invalid. A denied warning does not count.
    pub fn has_errors(&self) -> bool {
        self.found[Severity::Error as usize][Severity::Error as usize] > 0
    }

    pub fn has(&self, code: Code) -> bool {
        self.report.has(code)
    }

    /// Drops each warning whose place also has an error, which says more.
    pub fn finish(self) -> Report {
        let Report { mut findings, mut counts } = self.report;
        findings.sort_by_key(|finding| (finding.severity, finding.code.severity()));
        let mut others =
            findings.split_off(findings.partition_point(|finding| finding.code.severity() == Severity::Error));
        let faulty: Set<_> = findings.iter().map(|error| &error.path).collect();
        // A value that a repeated key has dropped is a loss of its own, whatever is wrong with the value that stays.
        let is_covered = |other: &mut Finding| {
            other.code.severity() == Severity::Warning
                && other.code != Code::RepeatedKey
                && faulty.contains(&other.path)
        };
        for covered in others.extract_if(.., is_covered) {
            counts.iter_mut().filter(|count| count.code == covered.code).for_each(|count| count.times -= 1);
        }
        counts.retain(|count| count.times > 0);
        findings.append(&mut others);
        Report { findings, counts }
    }
}
