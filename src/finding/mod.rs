//! What is wrong with a page, as data: a code, a place, a problem, help and a fix.

mod advice;
mod baseline;
mod code;
mod collector;
mod dead_call;
mod draft;
pub mod explain;
mod fix;
mod judgement;
mod opposites;
mod report;
mod safety;
pub mod suggest;

use std::fmt;

pub use advice::Advice;
pub use baseline::{Baseline, Identity};
pub use code::{Code, Group, Severity};
pub use collector::{Detail, Findings, MAX_FOR_MODEL, MAX_SHOWN};
pub use dead_call::{DeadCall, Target};
pub use draft::Draft;
pub use fix::{Change, Edit, Fix, Holder, Obstacle};
pub use judgement::{Count, Excuse, Facts, Force, Judgement};
pub use report::Report;
pub use safety::{Safety, spells};
pub use suggest::{CaseIndex, Guess};

use crate::resource::{MAX_NAME, NeighbourKind};
use crate::text::{counted, quoted_up_to};
use crate::value::{Path, Span};

/// A finding is one error, warning or note: where it is, what is wrong, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub(crate) code: Code,
    pub(crate) facts: Facts,
    pub(crate) judgement: Judgement,
    pub(crate) path: Path,
    /// The span is known where the page was read from a file or an event.
    pub(crate) span: Option<Span>,
    pub(crate) problem: String,
    /// The problem starts with its verb, as in "must be a string", and the field is its subject.
    pub(crate) is_predicate: bool,
    pub(crate) help: String,
    /// The judge adds this remark to the help, such as why the finding is excused.
    pub(crate) remark: String,
    pub(crate) related: Option<Related>,
    pub(crate) to_edit: Option<Box<ToEdit>>,
    pub(crate) fix: Option<Fix>,
}

/// A field of a class or server, where the cause of a page's finding can be fixed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ToEdit {
    pub kind: NeighbourKind,
    pub name: String,
    /// Files may define an object several times. This counts from 0.
    pub definition: usize,
    pub path: Path,
}

impl fmt::Display for ToEdit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} of {} {}", self.path, self.kind.as_str(), quoted_up_to(&self.name, MAX_NAME))
    }
}

/// A second place that a finding is about, such as the first of two duplicates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Related {
    pub label: &'static str,
    pub span: Span,
}

impl Finding {
    pub(crate) fn new(code: Code, path: Path, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Finding {
            code,
            facts: Facts::default(),
            judgement: Judgement::plain(code),
            path,
            span: None,
            problem: problem.into(),
            is_predicate: false,
            help: help.into(),
            remark: String::new(),
            related: None,
            to_edit: None,
            fix: None,
        }
    }

    pub(crate) fn on_spec(code: Code, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Finding::new(code, Path::of_keys(&["spec"]), problem, help)
    }

    /// Stands for `count` findings that did not fit.
    pub(crate) fn more(count: usize) -> Self {
        let problem = format!("{} not shown", counted(count, "more finding"));
        Finding::on_spec(Code::MoreFindings, problem, "fix these to see the rest")
    }

    /// The stable code, such as `unknown-component`.
    pub fn code(&self) -> &'static str {
        self.code.as_str()
    }

    /// Returns whether this is an error, a warning or a note. Enforcement decides which of those deny a write.
    pub fn severity(&self) -> Severity {
        self.judgement.severity
    }

    /// The path as the author wrote it, such as `spec.view.children[1].component`.
    pub fn field(&self) -> String {
        self.path.to_string()
    }

    /// Returns what is wrong and how to fix it, on one line.
    pub fn message(&self) -> String {
        format!("{}; {}{}", self.problem, self.help, self.remark)
    }

    /// Returns the help, with the judge's remark.
    pub(crate) fn full_help(&self) -> String {
        format!("{}{}", self.help, self.remark)
    }

    /// Returns the problem and the field that causes it, for a reader who does not have the page at hand.
    pub(crate) fn problem_with_cause(&self) -> String {
        match &self.to_edit {
            Some(field) => format!("{}; see {field}", self.problem),
            None => self.problem.clone(),
        }
    }

    pub(crate) fn coded_message(&self) -> String {
        [&self.problem, "; ", &self.help, &self.remark, " [", self.code(), "]"].concat()
    }

    /// The problem as a sentence that stands without its field.
    pub(crate) fn headline(&self) -> String {
        if self.is_predicate { format!("{} {}", self.path.tail(), self.problem) } else { self.problem.clone() }
    }

    /// The edits that end this finding, where they are known.
    ///
    /// ```
    /// use agentui_webhook::{Catalog, validate};
    /// use serde_json::json;
    ///
    /// let report = validate(&json!({"view": {"component": "ap:Text"}}), &Catalog::builtin());
    /// let fix = report.findings()[0].fix().unwrap();
    /// assert!(fix.is_safe());
    /// assert_eq!(fix.patch(), json!([{"op": "replace", "path": "/spec/view/component", "value": "ap:text"}]));
    /// ```
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.0.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        out.write_str(&self.coded_message())
    }
}
