//! The findings of one open document, as the editor shows them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::document::OpenDocument;
use super::half_typed::first_difference;
use super::open_project::Analysis;
use super::protocol::{Columns, Location, Positions, Range, TextEdit, path_of_name, uri_of};
use crate::edit::splices_of_one_fix;
use crate::finding::{Code, Severity};
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::manifest::objects::Role;
use crate::text::{file_name, one_line};
use crate::value::place::Place;
use crate::value::{Set, Span};
use crate::workspace::{CheckedObject, File, SharedFindings, Unit};

const MAX_TITLE: usize = 100;

pub struct EditorFinding {
    pub range: Range,
    pub diagnostic: Diagnostic,
    related: Vec<(Location, &'static str)>,
}

/// Returns what `check` finds in a document.
pub fn of_document(document: &OpenDocument, analysis: &Analysis, columns: Columns) -> Vec<EditorFinding> {
    let context = analysis.criteria.context();
    let mut diagnostics = Vec::new();
    let mut shared = SharedFindings::default();
    let mut is_read_as_yaml = false;
    for (unit, name) in analysis.units_of(document) {
        let Some(saved) = unit.file_named(&name) else { continue };
        is_read_as_yaml |= document.is_ours && !saved.is_template();
        if unit.parts.origins.is_some() {
            let checked = in_rendered_unit(unit, saved, &document.readable, context);
            shared.add(unit.parts.label.as_ref(), checked);
        } else if document.is_ours {
            diagnostics.extend(in_written_unit(unit, &document.readable, context));
        }
    }
    diagnostics.extend(shared.finish());
    // A file that is not among a unit's own, such as an oap.yaml, can still have the unit's findings.
    for unit in
        analysis.loaded.units.iter().filter(|unit| unit.parts.origins.is_none() && !unit.parts.findings.is_empty())
    {
        let is_here =
            |found: &Diagnostic| unit.file_named(&found.file).is_none() && path_of_name(&found.file) == document.path;
        diagnostics
            .extend(unit.check_whole(&[], context).into_iter().flat_map(|checked| checked.diagnostics).filter(is_here));
    }

    let positions = Positions::new(document.readable.text(), columns);
    let locate = |diagnostic: Diagnostic| EditorFinding::new(diagnostic, document, &positions, analysis, columns);
    let mut findings: Vec<_> = diagnostics.into_iter().map(locate).collect();
    findings.retain(|finding| !document.repaired_lines.contains(&finding.range.start.line));
    if is_read_as_yaml {
        let positions = Positions::new(document.typed.text(), columns);
        for (index, error) in document.typed.remainder().unreadable.iter().enumerate() {
            let mut finding = EditorFinding::new(error.clone(), document, &positions, analysis, columns);
            // The parser may notice an open quote many lines later. The line whose repair helped is the cause.
            if let Some(line) = document.repaired_lines.get(index) {
                finding.range = positions.line(*line);
            }
            findings.push(finding);
        }
        let unreadable = analysis.loaded.unreadable.iter().chain(&analysis.loaded.broken_bundle);
        let mut elsewhere = unreadable.filter(|fault| path_of_name(&fault.file) != document.path);
        findings.extend(elsewhere.next().map(EditorFinding::of_other_file));
    }
    findings
}

fn in_written_unit(unit: &Unit, file: &File, context: Context) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    unit.check_file(file, context, &mut |checked| diagnostics.extend(checked.diagnostics));
    let pages: Vec<_> = if file.may_hold_neighbours() { unit.names_of(Role::Page).collect() } else { Vec::new() };
    let of_unit = unit.check_whole(&pages, context).into_iter().flat_map(|checked| checked.diagnostics);
    diagnostics.extend(of_unit.filter(|diagnostic| diagnostic.file == file.name));
    diagnostics
}

/// Returns the findings of the last render, brought up to date with what has been typed since.
///
/// The render and the saved source differ by what patches do. That difference is carried over to the edited text.
fn in_rendered_unit(unit: &Unit, saved: &File, edited: &File, context: Context) -> CheckedObject {
    let all = |checked: Vec<CheckedObject>| checked.into_iter().flat_map(|checked| checked.diagnostics);
    let mut rendered = unit.check_whole(&[], context);
    for output in &unit.parts.files {
        unit.check_file(output, context, &mut |checked| rendered.push(checked));
    }
    let is_here = |found: &Diagnostic| found.file == saved.name || found.finding.code == Code::NotRendered;
    let rendered: Vec<_> = all(rendered).filter(is_here).collect();

    let key = |diagnostic: &Diagnostic| (diagnostic.finding.code, diagnostic.finding.path.tail());
    let in_render: Set<_> = rendered.iter().map(key).collect();
    let in_saved: Set<_> = all(unit.check_source(saved, context)).map(|found| key(&found)).collect();
    let edited = File::new(saved.name.clone(), edited.text());
    let is_patched_away = |found: &Diagnostic| in_saved.contains(&key(found)) && !in_render.contains(&key(found));
    let mut diagnostics: Vec<_> =
        all(unit.check_source(&edited, context)).filter(|found| !is_patched_away(found)).collect();

    for mut diagnostic in rendered.into_iter().filter(|found| !in_saved.contains(&key(found))) {
        // The fix is one of the rendered object, and not of this text.
        diagnostic.finding.fix = None;
        if let Some(place) = &diagnostic.place {
            let Some(span) = moved(&place.span, saved.text(), edited.text()) else { continue };
            diagnostic.place = Some(edited.place(&span));
        }
        diagnostics.push(diagnostic);
    }
    CheckedObject { is_page: true, source: saved.name.clone(), diagnostics, ..CheckedObject::default() }
}

/// Returns where a span of the old text is in the new one, unless it lies in the part that has changed.
fn moved(span: &Span, old: &str, new: &str) -> Option<Span> {
    if span.end <= first_difference(old, new) {
        return Some(span.clone());
    }
    let rest = old.get(span.start..).filter(|rest| new.ends_with(rest))?;
    let start = new.len() - rest.len();
    Some(start..start + span.len())
}

impl EditorFinding {
    fn new(
        diagnostic: Diagnostic,
        document: &OpenDocument,
        positions: &Positions,
        analysis: &Analysis,
        columns: Columns,
    ) -> Self {
        let range_of = |place: &Place| positions.range(&place.span);
        let mut related = Vec::new();
        if let Some((place, about)) = diagnostic.related.as_ref().zip(diagnostic.finding.related.as_ref()) {
            related.push((Location { uri: document.uri.clone(), range: range_of(place) }, about.label));
        }
        if let Some(site) = &diagnostic.site {
            related.extend(super::definition::location(site, analysis, columns).map(|location| (location, site.label)));
        }
        EditorFinding { range: diagnostic.place.as_ref().map(range_of).unwrap_or_default(), diagnostic, related }
    }

    /// Shows at the top of a document that a file on which its check depends cannot be read.
    pub fn of_other_file(fault: &Diagnostic) -> Self {
        let mut diagnostic = Diagnostic { place: None, ..fault.clone() };
        let line = fault.line().map(|line| format!(":{line}")).unwrap_or_default();
        diagnostic.finding.problem = format!("{}{line}: {}", file_name(&fault.file), fault.finding.problem);
        diagnostic.finding.fix = None;
        let start = super::protocol::Position { line: fault.line().unwrap_or(1) - 1, character: 0 };
        let location =
            uri_of(&path_of_name(&fault.file)).map(|uri| Location { uri, range: Range { start, end: start } });
        let related = location.into_iter().map(|location| (location, "cannot be read")).collect();
        EditorFinding { range: Range::default(), diagnostic, related }
    }

    pub fn to_json(&self) -> Value {
        let finding = &self.diagnostic.finding;
        let severity = match finding.severity() {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        };
        let units: Vec<&str> = self.diagnostic.units.iter().map(Arc::as_ref).collect();
        let in_units = if units.is_empty() { String::new() } else { format!(" (in {})", file_name(&units.join(", "))) };
        let related = self.related.iter().map(|(location, label)| json!({"location": location, "message": label}));
        json!({
            "range": self.range,
            "severity": severity,
            "code": finding.code(),
            "source": "agentui",
            "message": format!("{}; {}{in_units}", finding.headline(), finding.full_help()),
            "relatedInformation": related.collect::<Value>(),
        })
    }

    /// Returns the finding's fix as a code action, if it can be written into the text as it is now.
    pub fn quick_fix(&self, document: &OpenDocument, columns: Columns) -> Option<Value> {
        let finding = &self.diagnostic.finding;
        let fix = finding.fix().filter(|fix| fix.obstacle.is_none())?;
        let splices = splices_of_one_fix(document.readable.text(), &self.diagnostic.place.as_ref()?.span, fix)?;
        let positions = Positions::new(document.readable.text(), columns);
        let edits: Vec<_> = splices
            .into_iter()
            .map(|splice| TextEdit { range: positions.range(&splice.span), new_text: splice.text })
            .collect();
        let touches =
            |line: &usize| edits.iter().any(|edit| (edit.range.start.line..=edit.range.end.line).contains(line));
        if document.repaired_lines.iter().any(touches) {
            return None;
        }
        let title = match edits.as_slice() {
            [edit]
                if edit.range.start.line == edit.range.end.line
                    && edit.range.start != edit.range.end
                    && !edit.new_text.contains('\n') =>
            {
                format!("Change to {}", one_line(&edit.new_text, MAX_TITLE))
            }
            _ => format!("Fix: {}", one_line(&finding.help, MAX_TITLE)),
        };
        Some(json!({
            "title": title,
            "kind": "quickfix",
            "isPreferred": fix.is_safe(),
            "diagnostics": [self.to_json()],
            "edit": {"changes": {&document.uri: edits}},
        }))
    }
}
