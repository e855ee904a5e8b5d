//! A finding with its place in a file.

use std::fmt;
use std::sync::Arc;

use crate::finding::{Code, Finding, Fix, Judgement};
use crate::value::Path;
use crate::value::file::ReadError;
use crate::value::place::{Place, Places};

/// A finding, with where it stands in a text.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub(crate) file: Arc<str>,
    /// The place is `None` where the file could not be opened.
    pub(crate) place: Option<Place>,
    /// A second place in the same file that the finding points to.
    pub(crate) related: Option<Place>,
    /// The place in a class or server that the finding is about. It may lie in another file.
    pub(crate) site: Option<Box<Site>>,
    pub(crate) namespace: Option<String>,
    pub(crate) name: Option<String>,
    /// The labels of the agents, overlays or charts that have the finding.
    pub(crate) units: Vec<Arc<str>>,
    pub(crate) finding: Finding,
}

#[derive(Debug, Clone)]
pub struct Site {
    pub file: Arc<str>,
    pub place: Place,
    pub label: &'static str,
}

impl Diagnostic {
    pub(crate) fn new(file: Arc<str>, place: Option<Place>, finding: Finding) -> Self {
        Diagnostic { file, place, related: None, site: None, namespace: None, name: None, units: Vec::new(), finding }
    }

    pub(crate) fn unreadable(file: Arc<str>, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(file, None, Finding::new(Code::Unreadable, Path::default(), problem, help))
    }

    pub(crate) fn of_read_error(file: Arc<str>, places: &Places, fault: ReadError) -> Self {
        let mut diagnostic = Diagnostic::unreadable(file, fault.problem, fault.help);
        diagnostic.place = Some(places.find(&fault.span));
        diagnostic.finding.fix = fault.repair.map(|_| Fix::of_spelling());
        diagnostic
    }

    pub(crate) fn with_code(mut self, code: Code) -> Self {
        self.finding.code = code;
        self.finding.judgement = Judgement::plain(code);
        self
    }

    /// Returns what is wrong.
    pub fn finding(&self) -> &Finding {
        &self.finding
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }

    /// The name of the AgentUI that it is about.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(out, "{}:{}: ", place.line, place.column))?;
        self.finding.fmt(out)
    }
}

impl std::error::Error for Diagnostic {}
