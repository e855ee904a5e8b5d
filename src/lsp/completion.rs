//! Completes the word at the cursor. A stand-in takes the word's place, so that a half-typed line can be parsed.

use serde_json::{Value, json};

use super::definition::{object_at, page_of};
use super::document::OpenDocument;
use super::half_typed::closers;
use super::open_project::Analysis;
use super::protocol::{Columns, Position, Positions, TextEdit};
use super::vocabulary::{Candidate, Spot};
use crate::manifest::layout::{Layout, is_in_flow};
use crate::value::Span;
use crate::value::yaml::write;
use crate::workspace::File;

const STAND_IN: &str = "zzzz";

/// The protocol has these kinds of item for a property and for a value.
const PROPERTY: u8 = 10;
const VALUE: u8 = 12;

pub fn items(document: &OpenDocument, position: Position, analysis: &Analysis, columns: Columns) -> Vec<Value> {
    let text = document.typed.text();
    let positions = Positions::new(text, columns);
    let word = word_at(text, positions.offset(position));
    let layout = Layout::of(text);
    let before = layout.slice(layout.line_start(word.start)..word.start);
    let after = layout.slice(word.end..layout.line_end(word.end));

    // The word may be a value or a key that lacks its colon, and its line may lack quotes and brackets.
    let closers = closers(&format!("{before}{after}"));
    for (colon, closers) in [("", ""), ("", &closers), (": ", ""), (": ", &closers)] {
        let rest = layout.slice(word.end + after.len()..text.len());
        let attempt = File::new("", [layout.slice(0..word.start), STAND_IN, colon, after, closers, rest].concat());
        let Some(found) = Choices::at(&attempt, word.start, document, analysis) else { continue };
        let needs_colon = found.is_key && !found.is_quoted && !after.trim_start().starts_with(':');
        let item = |(index, candidate): (usize, &Candidate)| {
            let spelt = match &candidate.value {
                Value::String(text) if found.is_quoted => text.clone(),
                value => write::inline(value, found.is_in_flow, false),
            };
            let new_text = if needs_colon { format!("{spelt}: ") } else { spelt };
            json!({
                "label": candidate.value.as_str().map_or_else(|| candidate.value.to_string(), str::to_owned),
                "kind": if found.is_key { PROPERTY } else { VALUE },
                "detail": candidate.detail,
                "documentation": candidate.about,
                "sortText": format!("{index:05}"),
                "textEdit": TextEdit { range: positions.range(&word), new_text },
            })
        };
        return found.candidates.iter().enumerate().map(item).collect();
    }
    Vec::new()
}

/// The choices are what may stand in the stand-in's place.
struct Choices {
    candidates: Vec<Candidate>,
    is_key: bool,
    /// The place lies inside a string, which has its quotes already or needs none.
    is_quoted: bool,
    is_in_flow: bool,
}

impl Choices {
    fn at(attempt: &File, offset: usize, document: &OpenDocument, analysis: &Analysis) -> Option<Choices> {
        let object = object_at(attempt, offset)?;
        let content = attempt.document(object);
        let mut strings = content.root().descendants().filter(|value| value.as_str().is_some());
        let token = strings.find(|string| string.span().is_some_and(|span| span.contains(&offset)))?;
        let unit = analysis.units_of(document).into_iter().next();
        let page_name = unit.as_ref().map(|(unit, source)| page_of(unit, source, object)).unwrap_or_default();
        let spot = Spot { token, offset, role: object.role, unit: unit.map(|(unit, _)| unit), page_name: &page_name };
        let candidates = spot.candidates(&analysis.criteria.catalog);
        let is_quoted = token.source() != Some(STAND_IN);
        let found = Choices { candidates, is_key: spot.is_key(), is_quoted, is_in_flow: is_in_flow(token) };
        (!found.candidates.is_empty()).then_some(found)
    }
}

/// Returns the word around an offset. A component's name has a colon inside it, and a key has one after it.
fn word_at(text: &str, offset: usize) -> Span {
    let is_in_word = |character: char| character.is_alphanumeric() || "_-.:$/".contains(character);
    let (before, after) = text.split_at(offset);
    let start = before.trim_end_matches(is_in_word).len();
    let rest = &after[..after.len() - after.trim_start_matches(is_in_word).len()];
    start..offset + rest.trim_end_matches(':').len()
}
