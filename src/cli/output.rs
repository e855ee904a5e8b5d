//! Diagnostics as text, as single lines, as JSON or as workflow annotations.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::files::paths::{HERE, real};
use crate::files::source::STDIN_NAME;
use crate::finding::{Fix, Obstacle, Severity};
use crate::manifest::{Diagnostic, Site};
use crate::resource::MAX_NAME;
use crate::text::{escaped, file_name};
use crate::value::place::Place;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Diagnostics with source lines
    Text,
    /// One line for each finding
    Concise,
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

impl Reported {
    pub fn all(diagnostics: &[Diagnostic]) -> Self {
        Reported(diagnostics.iter().map(render).collect::<Vec<_>>().join("\n\n"))
    }

    pub fn in_file(file: &Arc<str>, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let rendered =
            diagnostics.into_iter().map(|diagnostic| render(&Diagnostic { file: file.clone(), ..diagnostic }));
        Reported(rendered.collect::<Vec<_>>().join("\n\n"))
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
    fix: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<JsonEdit<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    units: Vec<&'a str>,
}

/// The field of a class or server that causes a page's finding.
#[derive(Serialize)]
struct JsonEdit<'a> {
    kind: &'static str,
    name: &'a str,
    field: String,
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> JsonEdit<'a> {
    fn of(diagnostic: &'a Diagnostic) -> Option<Self> {
        let field = diagnostic.finding.to_edit.as_ref()?;
        let Site { file, place, .. } = diagnostic.site.as_deref()?;
        let kind = field.kind.as_str();
        let name = &field.name;
        Some(JsonEdit { kind, name, field: field.path.to_string(), file, line: place.line, column: place.column })
    }
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format) -> Self {
        Printer { out, format, is_first: true }
    }

    pub fn print(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        let Diagnostic { file, namespace, name, finding, .. } = diagnostic;
        let is_first = std::mem::take(&mut self.is_first);
        match self.format {
            Format::Text => writeln!(self.out, "{}\n", render(diagnostic)),
            Format::Concise => writeln!(self.out, "{}", one_line(diagnostic)),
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
                    edit: JsonEdit::of(diagnostic),
                    units: diagnostic.units.iter().map(|unit| &**unit).collect(),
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
            Format::Concise | Format::Github => {}
        }
        self.out.flush()?;
        if let Some(summary) = summary {
            say(summary);
        }
        Ok(())
    }
}

/// Prints one line on standard error. The command goes on even if nobody reads that.
pub fn say(line: impl fmt::Display) {
    // GitHub's runner takes "##[" anywhere in a line as the start of a command, and a line may quote a user's file.
    let _ = anstream::stderr().write_all(format!("{line}\n").replace("##[", "## [").as_bytes());
}

/// Prints a line that a program reads. Taking out colours would also take DEL out of its strings.
pub fn say_verbatim(line: impl fmt::Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Returns the object's name, such as `support/desk`.
fn object_name(Diagnostic { namespace, name, .. }: &Diagnostic) -> String {
    let parts = [namespace, name].into_iter().flatten().map(|part| escaped(part, MAX_NAME).to_string());
    parts.collect::<Vec<_>>().join("/")
}

/// Returns the field and its object, such as `spec.tools[0] in support/desk`.
fn subject(diagnostic: &Diagnostic) -> String {
    join_filled([diagnostic.finding.field(), object_in_units(diagnostic)], " in ")
}

/// Returns the object's name and the units that have the finding, such as `support/desk (overlay deploy/prod)`.
fn object_in_units(diagnostic: &Diagnostic) -> String {
    /// A finding names this many of its units, and counts the rest.
    const NAMED_UNITS: usize = 3;
    let mut units: Vec<_> = diagnostic.units.iter().take(NAMED_UNITS).map(|unit| file_name(unit).to_string()).collect();
    if diagnostic.units.len() > NAMED_UNITS {
        units.push(format!("and {} more", diagnostic.units.len() - NAMED_UNITS));
    }
    let units = if units.is_empty() { String::new() } else { format!("({})", units.join(", ")) };
    join_filled([object_name(diagnostic), units], " ")
}

fn join_filled<const N: usize>(parts: [String; N], separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// Returns `file:line:column`, as far as that is known.
fn position(file: &str, place: Option<&Place>) -> String {
    match place {
        Some(place) => format!("{}:{}:{}", file_name(file), place.line, place.column),
        None => file_name(file).to_string(),
    }
}

fn message_with_site(Diagnostic { finding, site, .. }: &Diagnostic) -> String {
    match site {
        Some(site) => format!("{} ({})", finding.message(), position(&site.file, Some(&site.place))),
        None => finding.message(),
    }
}

fn one_line(diagnostic: &Diagnostic) -> String {
    let Diagnostic { file, place, finding, .. } = diagnostic;
    let severity = finding.severity().as_str().to_owned();
    join_filled(
        [
            position(file, place.as_ref()),
            severity,
            object_in_units(diagnostic),
            finding.field(),
            format!("{} [{}]", message_with_site(diagnostic), finding.code()),
        ],
        ": ",
    )
}

/// Says why a fix has to be made by hand.
fn left_alone(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Shared => {
            "--fix leaves this alone: an alias or merge key reaches it, so an edit could change other places too"
        }
        Obstacle::Layout => "--fix could not write this without changing something else",
        Obstacle::BrokenFile => "--fix leaves this file alone until its syntax error is fixed",
        Obstacle::Rendered => {
            "--fix edits no patch, template or values file, and a base only where all its overlays have this finding"
        }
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

fn with_place<'a>(
    group: Group<'a>,
    file: String,
    place: &Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Group<'a> {
    if place.starts_line {
        return group.element(snippet(place, kind, label).path(file));
    }
    // The renderer would count the column from the start of the excerpt.
    group.element(Origin::path(file).line(place.line).char_column(place.column)).element(snippet(place, kind, label))
}

/// Returns a diagnostic with colour codes, which an `anstream` writer drops where there is no terminal.
pub fn render(diagnostic: &Diagnostic) -> String {
    let Diagnostic { file, place, related, finding, .. } = diagnostic;
    let level = match finding.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let file = file_name(file).to_string();
    let mut group = Group::with_title(level.primary_title(finding.headline()).id(finding.code()));
    group = match place {
        Some(place) => with_place(group, file, place, AnnotationKind::Primary, None),
        None => group.element(Origin::path(file)),
    };
    if let Some((place, related)) = related.as_ref().zip(finding.related.as_ref()) {
        group = group.element(snippet(place, AnnotationKind::Context, Some(related.label)));
    }
    if let Some(Site { file, place, label }) = diagnostic.site.as_deref() {
        group = with_place(group, file_name(file).to_string(), place, AnnotationKind::Context, Some(label));
    }
    let subject = subject(diagnostic);
    if !subject.is_empty() {
        group = group.element(Level::NOTE.with_name("at").message(subject));
    }
    group = group.element(Level::HELP.message(finding.full_help()));
    let note = finding.fix().and_then(|fix| fix.obstacle).map(left_alone);
    Renderer::styled().render(&[group.elements(note.map(|note| Level::NOTE.message(note)))])
}

/// GitHub shows only ten of each level on the page. Its log shows only the text of the rest, so that names the place too.
fn annotation(diagnostic: &Diagnostic) -> String {
    let Diagnostic { file, place, finding, .. } = diagnostic;
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = if finding.severity() == Severity::Note { "notice" } else { finding.severity().as_str() };
    let file = in_workspace(file);
    let mut properties = String::new();
    if file != STDIN_NAME {
        properties = format!("file={},", data(&file).replace(':', "%3A").replace(',', "%2C"));
        properties.extend(place.as_ref().map(|place| format!("line={},col={},", place.line, place.column)));
    }
    let text = join_filled([position(&file, place.as_ref()), subject(diagnostic), message_with_site(diagnostic)], ": ");
    format!("::{command} {properties}title={}::{}", finding.code(), data(&text))
}

/// GitHub looks for an annotation's file from the root of the checkout, wherever the step runs.
fn in_workspace(file: &str) -> String {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").filter(|path| !path.is_empty());
    let root = workspace.map_or_else(|| HERE.clone(), |path| real(Path::new(&path)));
    match real(Path::new(file)).strip_prefix(root) {
        Ok(path) if file != STDIN_NAME => path.to_string_lossy().into(),
        _ => file.strip_prefix("./").unwrap_or(file).into(),
    }
}
