//! Reports once what several units share.

use std::sync::Arc;

use super::check::CheckedObject;
use crate::finding::{Code, Obstacle, Severity};
use crate::manifest::Diagnostic;
use crate::value::{Map, Path};

/// Two findings of different units are the same one if their keys are equal.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    file: Arc<str>,
    offset: Option<usize>,
    path: Path,
    code: Code,
    severity: Severity,
    problem: String,
    /// Where the line is not known, only the name tells two pages of one file apart.
    name: Option<String>,
}

/// The findings of rendered units, each with the units that have it.
#[derive(Default)]
pub struct SharedFindings {
    findings: Map<Key, Diagnostic>,
    /// The labels of the units that apply a page from each source file.
    users: Map<Arc<str>, Vec<Arc<str>>>,
}

impl SharedFindings {
    pub fn add(&mut self, label: Option<&Arc<str>>, checked: CheckedObject) {
        if let Some(label) = label.filter(|_| checked.is_page) {
            let users = self.users.entry(checked.source).or_default();
            if users.last() != Some(label) {
                users.push(label.clone());
            }
        }
        for diagnostic in checked.diagnostics {
            let finding = &diagnostic.finding;
            let key = Key {
                file: diagnostic.file.clone(),
                offset: diagnostic.place.as_ref().map(|place| place.span.start),
                path: finding.path.clone(),
                code: finding.code,
                severity: finding.severity(),
                problem: finding.problem.clone(),
                name: diagnostic.name.clone().filter(|_| diagnostic.place.is_none()),
            };
            let known = self.findings.entry(key).or_insert_with(|| diagnostic.clone());
            if known.units.last() != diagnostic.units.last() {
                known.units.extend(diagnostic.units);
            }
        }
    }

    /// Returns the findings. One that only some users of its source have cannot be fixed there.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut findings: Vec<_> = self.findings.into_values().collect();
        for diagnostic in &mut findings {
            let users = self.users.get(&diagnostic.file).map_or(0, Vec::len);
            if let Some(fix) = diagnostic.finding.fix.as_mut().filter(|_| diagnostic.units.len() < users) {
                fix.obstacle = Some(Obstacle::Rendered);
            }
        }
        findings
    }
}
