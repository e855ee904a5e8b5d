//! The parts of the Language Server Protocol that we read, and its way of counting lines and columns.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::files::paths::{HERE, folder_of, real};
use crate::manifest::layout::lines;
use crate::value::Span;

#[derive(Clone, Copy, Default, Serialize, Deserialize, PartialEq, PartialOrd)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, PartialEq)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Serialize, PartialEq)]
pub struct Location {
    pub uri: String,
    pub range: Range,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

/// The parameters of every message about a document. Each message has only some of the fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<Change>,
    #[serde(default)]
    pub position: Position,
    #[serde(default)]
    pub range: Range,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct Change {
    /// Without a range, `text` is the whole document.
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Columns {
    Utf8,
    #[default]
    Utf16,
}

/// Turns the offsets of one text into positions, and back.
pub struct Positions<'t> {
    text: &'t str,
    line_starts: Vec<usize>,
    columns: Columns,
}

impl Range {
    pub fn touches(self, other: Range) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl Columns {
    fn width(self, character: char) -> usize {
        if self == Columns::Utf8 { character.len_utf8() } else { character.len_utf16() }
    }
}

impl<'t> Positions<'t> {
    pub fn new(text: &'t str, columns: Columns) -> Self {
        let mut line_starts = vec![0];
        let mut offset = 0;
        for line in lines(text) {
            offset += line.len();
            if line.ends_with(['\n', '\r']) {
                line_starts.push(offset);
            }
        }
        Positions { text, line_starts, columns }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        let before = self.text.get(self.line_starts[line]..offset).unwrap_or_default();
        Position { line, character: before.chars().map(|character| self.columns.width(character)).sum() }
    }

    pub fn range(&self, span: &Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// Returns the range of a line without its indentation.
    pub fn line(&self, line: usize) -> Range {
        let start = self.offset(Position { line, character: 0 });
        let end = self.offset(Position { line, character: usize::MAX });
        self.range(&(end - self.text[start..end].trim_start().len()..end))
    }

    /// Returns the offset of a position. One past the end of its line means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(start) = self.line_starts.get(position.line) else { return self.text.len() };
        let mut column = 0;
        for (index, character) in self.text[*start..].char_indices() {
            if column >= position.character || matches!(character, '\n' | '\r') {
                return start + index;
            }
            column += self.columns.width(character);
        }
        self.text.len()
    }
}

/// Returns the path, without links, of a `file:` URI. The file need not exist yet.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
    Some(if path.exists() { real(&path) } else { folder_of(&path).join(path.file_name()?) })
}

/// Returns the path, without links, of a file as findings name it.
pub fn path_of_name(name: &str) -> PathBuf {
    real(&HERE.join(name))
}

pub fn uri_of(path: &Path) -> Option<String> {
    Url::from_file_path(path).ok().map(String::from)
}
