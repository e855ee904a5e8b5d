//! Diagnostics as text, JSON or workflow annotations.

use std::fmt;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::check::{Checked, Diagnostic};
use crate::text::escaped;
use crate::validate::code::Severity;
use crate::validate::finding::Finding;

const MAX_PATH: usize = 4096;
const MAX_NAME: usize = 253;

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
        Reported(render(&diagnostic))
    }
}

/// Writes diagnostics as they come, so that an audit's findings are never all in memory.
pub struct Printer<W> {
    out: W,
    format: Format,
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
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format) -> Self {
        Printer { out, format, is_first: true }
    }

    pub fn print(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        let Diagnostic { file, place, namespace, name, finding } = diagnostic;
        let is_first = std::mem::take(&mut self.is_first);
        match self.format {
            Format::Text => writeln!(self.out, "{}\n", render(diagnostic)),
            Format::Github => writeln!(self.out, "{}", annotation(diagnostic)),
            Format::Json => {
                let finding = JsonFinding {
                    file,
                    line: place.as_ref().map(|place| place.line),
                    column: place.as_ref().map(|place| place.column),
                    namespace: namespace.as_deref(),
                    name: name.as_deref(),
                    severity: finding.severity().as_str(),
                    code: finding.code(),
                    field: finding.field(),
                    message: finding.message(),
                };
                let before = if is_first { "{\"findings\": [" } else { "," };
                write!(self.out, "{before}\n  {}", serde_json::to_string(&finding)?)
            }
        }
    }

    /// The summary stays out of output that a program reads.
    pub fn finish(mut self, summary: &str) -> io::Result<()> {
        match self.format {
            Format::Text => writeln!(self.out, "{summary}")?,
            Format::Json => writeln!(self.out, "{}]}}", if self.is_first { "{\"findings\": [" } else { "\n" })?,
            Format::Github => {}
        }
        self.out.flush()?;
        if self.format == Format::Text { Ok(()) } else { writeln!(io::stderr(), "{summary}") }
    }
}

/// Such as `spec.tools[0] in support/desk`.
fn subject(Diagnostic { namespace, name, finding, .. }: &Diagnostic) -> String {
    let object = [namespace, name].into_iter().flatten().map(|part| escaped(part, MAX_NAME).to_string());
    let parts = [finding.field(), object.collect::<Vec<_>>().join("/")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" in ")
}

/// A problem may start with its verb, because in one line it follows its field.
fn headline(finding: &Finding) -> String {
    match finding.problem.split(' ').next() {
        Some("is" | "has" | "holds" | "must" | "sets") => format!("{} {}", finding.field.tail(), finding.problem),
        _ => finding.problem.clone(),
    }
}

/// With colour codes, which an `anstream` writer drops where there is no terminal.
pub fn render(diagnostic: &Diagnostic) -> String {
    let Diagnostic { file, place, finding, .. } = diagnostic;
    let level = match finding.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let file = escaped(file, MAX_PATH).to_string();
    let mut group = Group::with_title(level.primary_title(headline(finding)).id(finding.code()));
    group = match place {
        None => group.element(Origin::path(file)),
        Some(place) => {
            // The renderer replaces other control characters, but would pass these on to a terminal.
            let excerpt = place.excerpt.replace(|character| ('\u{80}'..='\u{9f}').contains(&character), "¤");
            let snippet = Snippet::source(excerpt).line_start(place.line);
            let snippet = snippet.annotation(AnnotationKind::Primary.span(place.highlight.clone()));
            match place.starts_line {
                true => group.element(snippet.path(file)),
                false => group.element(Origin::path(file).line(place.line).char_column(place.column)).element(snippet),
            }
        }
    };
    let subject = subject(diagnostic);
    if !subject.is_empty() {
        group = group.element(Level::NOTE.with_name("at").message(subject));
    }
    Renderer::styled().render(&[group.element(Level::HELP.message(&finding.fix))])
}

pub fn render_errors(page: &Checked) -> String {
    let errors = page.diagnostics.iter().filter(|diagnostic| diagnostic.finding.severity() == Severity::Error);
    errors.map(|error| render(error) + "\n\n").collect()
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let Diagnostic { file, place, finding, .. } = diagnostic;
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = if finding.severity() == Severity::Note { "notice" } else { finding.severity().as_str() };
    let file = data(file.strip_prefix("./").unwrap_or(file)).replace(':', "%3A").replace(',', "%2C");
    let position = place.as_ref().map(|place| format!(",line={},col={}", place.line, place.column)).unwrap_or_default();
    let message = match subject(diagnostic).as_str() {
        "" => finding.message(),
        subject => format!("{subject}: {}", finding.message()),
    };
    format!("::{command} file={file}{position},title={}::{}", finding.code(), data(&message))
}
