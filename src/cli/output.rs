//! Diagnostics as text, JSON or workflow annotations.

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::files::source::STDIN_NAME;
use crate::finding::{Fix, Safety, Severity};
use crate::manifest::Diagnostic;
use crate::resource::MAX_NAME;
use crate::text::{escaped, file_name};
use crate::value::place::Place;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Diagnostics with source lines
    Text,
    /// One object with a list of findings
    Json,
    /// GitHub Actions annotations
    Github,
}

/// An error that is a finished diagnostic already.
#[derive(Debug)]
pub struct Reported(pub String);

impl fmt::Display for Reported {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Reported {}

impl From<Box<Diagnostic>> for Reported {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Reported(render(&diagnostic, None))
    }
}

impl Reported {
    pub fn in_file(file: &Arc<str>, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let rendered =
            diagnostics.into_iter().map(|diagnostic| render(&Diagnostic { file: file.clone(), ..diagnostic }, None));
        Reported(rendered.collect::<Vec<_>>().join("\n\n"))
    }
}

/// Writes diagnostics as they come, so that an audit's findings are never all in memory.
pub struct Printer<W> {
    out: W,
    format: Format,
    /// The fixes that this run has tried to write.
    tried: Option<Safety>,
    is_first: bool,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    file: &'a str,
    line: Option<usize>,
    column: Option<usize>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    severity: &'static str,
    code: &'static str,
    field: String,
    message: String,
    fix: Option<serde_json::Value>,
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format, tried: Option<Safety>) -> Self {
        Printer { out, format, tried, is_first: true }
    }

    pub fn print(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        let Diagnostic { file, namespace, name, finding, .. } = diagnostic;
        let is_first = std::mem::take(&mut self.is_first);
        match self.format {
            Format::Text => writeln!(self.out, "{}\n", render(diagnostic, self.tried)),
            Format::Github => writeln!(self.out, "{}", annotation(diagnostic)),
            Format::Json => {
                let finding = JsonFinding {
                    file,
                    line: diagnostic.line(),
                    column: diagnostic.column(),
                    namespace: namespace.as_deref(),
                    name: name.as_deref(),
                    severity: finding.severity().as_str(),
                    code: finding.code(),
                    field: finding.field(),
                    message: finding.message(),
                    fix: finding.fix().map(Fix::to_json),
                };
                let before = if is_first { "{\"findings\": [" } else { "," };
                write!(self.out, "{before}\n  {}", serde_json::to_string(&finding)?)
            }
        }
    }

    /// The summary stays out of output that a program reads.
    pub fn finish(mut self, mut summary: Option<String>) -> io::Result<()> {
        match self.format {
            Format::Text => writeln!(self.out, "{}", summary.take().unwrap_or_default())?,
            Format::Json => writeln!(self.out, "{}]}}", if self.is_first { "{\"findings\": [" } else { "\n" })?,
            Format::Github => {}
        }
        self.out.flush().map(|()| summary.into_iter().for_each(say))
    }
}

/// One line on standard error. The command goes on even if nobody reads that.
pub fn say(line: impl fmt::Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// The same for a line that a program reads. Taking out colours would also take DEL out of its strings.
pub fn say_verbatim(line: impl fmt::Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Such as `spec.tools[0] in support/desk`.
fn subject(Diagnostic { namespace, name, finding, .. }: &Diagnostic) -> String {
    let object = [namespace, name].into_iter().flatten().map(|part| escaped(part, MAX_NAME).to_string());
    let parts = [finding.field(), object.collect::<Vec<_>>().join("/")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" in ")
}

/// Why a fix has to be made by hand.
fn left_alone(fix: &Fix, tried: Option<Safety>) -> Option<&'static str> {
    if fix.is_shared {
        Some("--fix leaves this alone: an alias or merge key reaches it, so an edit could change other places too")
    } else {
        (Some(fix.safety) <= tried).then_some("--fix could not write this without changing something else")
    }
}

fn snippet<'a>(
    place: &Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    // The renderer replaces other control characters, but would pass these on to a terminal.
    let excerpt = place.excerpt.replace(|character| ('\u{80}'..='\u{9f}').contains(&character), "¤");
    Snippet::source(excerpt).line_start(place.line).annotation(kind.span(place.highlight.clone()).label(label))
}

/// With colour codes, which an `anstream` writer drops where there is no terminal.
pub fn render(diagnostic: &Diagnostic, tried: Option<Safety>) -> String {
    let Diagnostic { file, place, related, finding, .. } = diagnostic;
    let level = match finding.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let file = file_name(file).to_string();
    let mut group = Group::with_title(level.primary_title(finding.headline()).id(finding.code()));
    group = match place {
        None => group.element(Origin::path(&file)),
        Some(place) if place.starts_line => group.element(snippet(place, AnnotationKind::Primary, None).path(&file)),
        Some(place) => group.element(Origin::path(&file).line(place.line).char_column(place.column)).element(snippet(
            place,
            AnnotationKind::Primary,
            None,
        )),
    };
    if let Some((place, related)) = related.as_ref().zip(finding.related.as_ref()) {
        group = group.element(snippet(place, AnnotationKind::Context, Some(related.label)));
    }
    let subject = subject(diagnostic);
    if !subject.is_empty() {
        group = group.element(Level::NOTE.with_name("at").message(subject));
    }
    group = group.element(Level::HELP.message(&finding.help));
    let note = finding.fix().and_then(|fix| left_alone(fix, tried));
    Renderer::styled().render(&[group.elements(note.map(|note| Level::NOTE.message(note)))])
}

/// GitHub shows only ten of each level on the page. Its log shows only the text of the rest, so that names the place too.
fn annotation(diagnostic: &Diagnostic) -> String {
    let Diagnostic { file, place, finding, .. } = diagnostic;
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = if finding.severity() == Severity::Note { "notice" } else { finding.severity().as_str() };
    let file = file.strip_prefix("./").unwrap_or(file);
    let (mut properties, mut text) = (String::new(), file_name(file).to_string());
    if file != STDIN_NAME {
        properties = format!("file={},", data(file).replace(':', "%3A").replace(',', "%2C"));
        properties.extend(place.as_ref().map(|place| format!("line={},col={},", place.line, place.column)));
    }
    text.extend(place.as_ref().map(|place| format!(":{}:{}", place.line, place.column)));
    let parts = [text, subject(diagnostic), finding.message()];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
    format!("::{command} {properties}title={}::{}", finding.code(), data(&text))
}
