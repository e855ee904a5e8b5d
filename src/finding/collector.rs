//! Gathers findings while the rules run, and words only those that will be shown.

use super::suggest::Suggester;
use super::{Code, Culprit, Draft, Faults, Finding, Report, Ruling, Severity, Standing, Terms};
use crate::value::{At, Set};

/// Findings kept of each severity. The rest are only counted.
pub const MAX_SHOWN: usize = 50;

const MIN_OF_EACH_CODE: usize = 5;

/// A model gets one try at its repairs, and does not tire of reading.
pub const MAX_FOR_MODEL: usize = 1000;

/// How much a caller needs of the findings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    /// No wording, but the [`Faults`] with which a later version of the page can be compared.
    Faults,
    Messages,
    /// Messages, with a few more of each code, for a reader who applies a policy to them afterwards.
    EachCode,
    Fixes,
    /// Fixes too, for the model that wrote a fill: it sends JSON, runs no command and cannot change the page.
    Repairs,
    /// Every finding that has a fix, however many, and no other.
    EveryFix,
}

pub struct Findings {
    detail: Detail,
    terms: Terms,
    /// These are the stored page's faults that no finding has matched yet.
    inherited: Faults,
    /// The rules that now run repeat what the apiserver itself checks.
    is_in_schema: bool,
    report: Report,
    suggester: Suggester,
    /// Findings so far, by their code's severity and then by their own, with the excused ones apart.
    /// So neither a denied warning nor a waived one crowds out a cause of a denial.
    found: [[usize; 4]; 3],
}

impl Findings {
    pub fn new(detail: Detail, terms: Terms, inherited: Faults) -> Self {
        let suggester = if detail == Detail::EveryFix { Suggester::patient() } else { Suggester::default() };
        let report = Report { enforcement: terms.enforcement, ..Report::default() };
        Findings { detail, terms, inherited, is_in_schema: false, report, suggester, found: Default::default() }
    }

    pub fn set_in_schema(&mut self, is_in_schema: bool) {
        self.is_in_schema = is_in_schema;
    }

    /// Counts a finding, and calls `word` only if it will be shown.
    pub fn add<'a>(
        &mut self,
        code: Code,
        at: impl Into<At<'a>>,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        self.add_about(code, at, Culprit::AtPlace, word);
    }

    #[cold]
    pub fn add_about<'a>(
        &mut self,
        code: Code,
        at: impl Into<At<'a>>,
        culprit: Culprit,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        let at = at.into();
        if let Some(ruling) = self.count(code, at, culprit)
            && let Some(finding) = word(Draft::new(code, at, &mut self.suggester, self.detail)).finish()
        {
            self.keep(finding, ruling);
        }
    }

    /// Counts a finding, and returns its ruling if it is to be shown.
    fn count(&mut self, code: Code, at: At, culprit: Culprit) -> Option<Ruling> {
        // Uniqueness is the one rule on declarations that the schema cannot state.
        let standing = if self.is_in_schema && code.severity() == Severity::Error && code != Code::DuplicateName {
            Standing::RefusedBySchema
        } else if culprit == Culprit::Unread {
            Standing::HidesOthers
        } else {
            Standing::Ordinary
        };
        let mut ruling = self.terms.rule(code, standing)?;
        if matches!(ruling.standing, Standing::Ordinary | Standing::RefusedBySchema)
            && self.terms.enforcement.at_least_enforce().denies_write(ruling)
            && self.inherited.take(code, at, culprit)
        {
            ruling = ruling.excused(Standing::Inherited);
        }
        self.report.tally(ruling);
        let column = if ruling.standing.is_excused() { 3 } else { ruling.severity as usize };
        let found = &mut self.found[code.severity() as usize][column];
        *found += 1;
        let limit = match self.detail {
            Detail::Faults => {
                self.report.faults.add(code, at, culprit);
                0
            }
            Detail::EachCode if self.report.count_of(|other| other == ruling) <= MIN_OF_EACH_CODE => usize::MAX,
            Detail::Messages | Detail::EachCode | Detail::Fixes => MAX_SHOWN,
            Detail::Repairs => MAX_FOR_MODEL,
            Detail::EveryFix => usize::MAX,
        };
        (*found <= limit).then_some(ruling)
    }

    fn keep(&mut self, mut finding: Finding, ruling: Ruling) {
        finding.help += &self.terms.remark(ruling);
        self.report.findings.push(Finding { severity: ruling.severity, standing: ruling.standing, ..finding });
    }

    /// Whether the platform would mark the page invalid. A denied warning does not count, and a waived error does.
    pub fn has_errors(&self) -> bool {
        self.found[Severity::Error as usize].iter().any(|count| *count > 0)
    }

    pub fn has(&self, code: Code) -> bool {
        self.report.has(code)
    }

    /// Drops each warning whose place also has an error, which says more. An excused error drops none.
    pub fn finish(self) -> Report {
        let mut report = self.report;
        let (errors, others): (Vec<_>, Vec<_>) = std::mem::take(&mut report.findings)
            .into_iter()
            .partition(|finding| finding.code.severity() == Severity::Error);
        let faulty: Set<_> =
            errors.iter().filter(|error| !error.standing.is_excused()).map(|error| &error.path).collect();
        let mut kept = Vec::new();
        for other in others {
            // A value that a repeated key has dropped is a loss of its own, whatever is wrong with the one that stays.
            let can_be_covered = other.code.severity() == Severity::Warning && other.code != Code::RepeatedKey;
            if can_be_covered && faulty.contains(&other.path) {
                report.untally(other.ruling());
            } else {
                kept.push(other);
            }
        }
        report.findings = errors;
        report.findings.append(&mut kept);
        report.findings.sort_by_key(|finding| (finding.severity, finding.code.severity()));
        report
    }
}
