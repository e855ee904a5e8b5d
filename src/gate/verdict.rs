//! What the gate says of an event, as data and in words.

use std::fmt;

use serde_json::{Value, json};

use super::filled_page::is_outside_event;
use super::frames::Fields;
use crate::finding::{Code, Finding, Fix};
use crate::text::quoted;
use crate::value::Path;

pub const REFUSED: &str = "ui-refused";

/// Faults that a refusal's text names.
const MAX_REASONS: usize = 5;

/// A place says where in a stream an event stood.
#[derive(Debug, Clone, Default)]
pub struct Place {
    pub line: Option<usize>,
    pub fields: Fields,
}

/// An event, or another frame, that may be sent on.
#[derive(Debug, Clone)]
pub struct Passed {
    pub(super) content: Content,
    pub(super) hook: Option<String>,
    pub(super) remarks: Vec<Remark>,
    pub(super) place: Place,
}

#[derive(Debug, Clone)]
pub enum Content {
    Data(String),
    Comment(String),
    FieldsOnly,
}

/// A remark is something worth saying about an event that passed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Remark {
    /// This prop or key is unknown, and was left out.
    Dropped(Finding),
    /// This will not work on screen.
    Warning(Finding),
    /// The fill of this later hook is no longer valid, so the hook shows its author's children again.
    Displaced(String),
    /// The stream speaks the AG-UI protocol, which has no `ui` events to check. It is said once.
    Unchecked,
}

/// Why an event was withheld.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub(super) findings: Vec<Finding>,
    /// Errors that were only counted.
    pub(super) omitted: usize,
    component: Option<String>,
    pub(super) place: Box<Place>,
}

impl Passed {
    pub(super) fn of(content: Content) -> Self {
        Passed { content, hook: None, remarks: Vec::new(), place: Place::default() }
    }

    /// The event's text. A comment, or a frame with only `id` or `retry`, has none.
    pub fn data(&self) -> Option<&str> {
        if let Content::Data(text) = &self.content { Some(text) } else { None }
    }

    /// Returns the event as a server-sent event, with the blank line that ends it.
    pub fn frame(&self) -> String {
        match &self.content {
            Content::Data(text) => frame(&self.place.fields, text),
            Content::Comment(comment) => format!(":{comment}\n\n"),
            Content::FieldsOnly => format!("{}\n", self.place.fields),
        }
    }

    /// The hook of the page that it fills or clears, if it does.
    pub fn hook(&self) -> Option<&str> {
        self.hook.as_deref()
    }

    /// Returns what was dropped from the event, and what in it will not work.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }
}

fn frame(fields: &Fields, data: &str) -> String {
    // JSON takes a carriage return for white space, and a browser for the end of a line.
    let lines = data.split("\r\n").flat_map(|part| part.split(['\n', '\r']));
    lines.fold(fields.to_string(), |text, line| text + "data: " + line + "\n") + "\n"
}

impl Remark {
    pub(crate) fn to_json(&self, place: &Place) -> Value {
        let (kind, finding) = match self {
            Remark::Dropped(finding) => ("ui-dropped", Some(finding)),
            Remark::Warning(finding) => ("ui-warning", Some(finding)),
            Remark::Displaced(_) | Remark::Unchecked => ("ui-note", None),
        };
        let mut object = object(kind, place, finding);
        object["message"] = self.to_string().into();
        object
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Remark::Dropped(finding) => write!(out, "dropped {finding}"),
            Remark::Warning(finding) => finding.fmt(out),
            Remark::Displaced(hook) => {
                write!(
                    out,
                    "it makes the fill of {} invalid, so that hook shows its author's children again",
                    quoted(hook)
                )
            }
            Remark::Unchecked => out.write_str(
                "this stream speaks the AG-UI protocol, which has no \"ui\" events, so its events pass unchecked",
            ),
        }
    }
}

impl Refusal {
    pub(super) fn about(component: Option<&str>) -> Self {
        Refusal { findings: Vec::new(), omitted: 0, component: component.map(str::to_owned), place: Box::default() }
    }

    pub(super) fn unreadable(problem: impl Into<String>, help: &str) -> Self {
        Refusal {
            findings: vec![Finding::new(Code::Unreadable, Path::default(), problem, help)],
            ..Refusal::about(None)
        }
    }

    /// The errors. Their patches are for the event, and are to be applied in this order.
    ///
    /// A field that starts with `spec.` lies in the page, and one with `hooks.` in another hook's fill.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The `ui-refused` object, to hand to the model.
    pub fn to_json(&self) -> Value {
        let more = (self.omitted > 0).then(|| left_out(self.omitted));
        object(REFUSED, &self.place, self.findings.iter().chain(&more))
    }

    /// Returns the refusal as a server-sent event, to stand in place of the withheld one.
    pub fn frame(&self) -> String {
        let Fields { event, id, retry } = self.place.fields.clone();
        let event = event.filter(|name| !["", "message"].contains(&name.as_str())).map(|_| REFUSED.into());
        frame(&Fields { event, id, retry }, &self.to_json().to_string())
    }

    /// Returns a frame with only the withheld one's `retry`, which is about the connection and not about the event.
    pub(crate) fn retry_frame(&self) -> Option<String> {
        Some(format!("retry: {}\n\n", self.place.fields.retry.as_ref()?))
    }

    pub(crate) fn reasons(&self) -> impl Iterator<Item = String> {
        self.findings.iter().map(|error| {
            if is_outside_event(&error.path) {
                format!("with it in place, the page is invalid at {error}")
            } else {
                error.to_string()
            }
        })
    }

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }
}

/// Stands for findings that were only counted. An event has no `spec` for it to point at.
pub fn left_out(count: usize) -> Finding {
    Finding { path: Path::default(), ..Finding::more(count) }
}

fn object<'f>(kind: &str, place: &Place, findings: impl IntoIterator<Item = &'f Finding>) -> Value {
    let findings = findings.into_iter().map(|finding| {
        let lead =
            if is_outside_event(&finding.path) { "with this event in place, the page has a fault here: " } else { "" };
        json!({
            "code": finding.code(),
            "field": finding.field(),
            "message": format!("{lead}{}", finding.message()),
            "fix": finding.fix().map(Fix::to_json),
        })
    });
    json!({"type": kind, "line": place.line, "id": place.fields.id, "findings": findings.collect::<Value>()})
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut reasons: Vec<_> = self.reasons().take(MAX_REASONS).collect();
        let more = self.findings.len() - reasons.len() + self.omitted;
        reasons.extend((more > 0).then(|| format!("and {more} more")));
        self.component.iter().try_for_each(|component| write!(out, "{component}: "))?;
        out.write_str(&reasons.join(" | "))
    }
}

impl std::error::Error for Refusal {}
