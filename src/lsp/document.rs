//! A file that is open in the editor.

use std::path::PathBuf;
use std::sync::Arc;

use super::findings::EditorFinding;
use super::half_typed::{self, first_difference};
use super::protocol::{Change, Columns, Positions};
use crate::manifest::objects::mentions_us;
use crate::text::without_mark;
use crate::workspace::File;

pub struct OpenDocument {
    pub uri: String,
    /// The path has no links.
    pub path: PathBuf,
    pub version: Option<i64>,
    /// The text as it is in the editor.
    pub typed: Arc<File>,
    /// The text that is checked, in which half-typed lines are finished or blank. Every line keeps its number.
    pub readable: Arc<File>,
    /// The numbers, from 0, of the lines in which the two texts differ.
    pub repaired_lines: Vec<usize>,
    /// The text mentions one of our kinds, or holds a near miss of one.
    pub is_ours: bool,
    /// The findings that the editor has last been sent.
    pub findings: Vec<EditorFinding>,
}

impl OpenDocument {
    pub fn new(uri: String, path: PathBuf, text: &str) -> OpenDocument {
        let empty = Arc::new(File::new(path.to_string_lossy(), ""));
        let mut document = OpenDocument {
            uri,
            path,
            version: None,
            typed: empty.clone(),
            readable: empty,
            repaired_lines: Vec::new(),
            is_ours: false,
            findings: Vec::new(),
        };
        document.set_text(without_mark(text).to_owned());
        document
    }

    pub fn apply(&mut self, changes: Vec<Change>, columns: Columns) {
        let mut text = self.typed.text().to_owned();
        for change in changes {
            let Some(range) = change.range else {
                text = without_mark(&change.text).to_owned();
                continue;
            };
            let positions = Positions::new(&text, columns);
            let start = positions.offset(range.start);
            let end = positions.offset(range.end).max(start);
            text.replace_range(start..end, &change.text);
        }
        self.set_text(text);
    }

    fn set_text(&mut self, text: String) {
        let edited = first_difference(self.typed.text(), &text);
        self.typed = Arc::new(File::new(self.typed.name.clone(), text));
        let is_near_miss = || !self.typed.remainder().is_broken && !self.typed.objects().is_empty();
        self.is_ours = mentions_us(self.typed.text()) || is_near_miss();
        self.readable = self.typed.clone();
        self.repaired_lines.clear();
        if self.is_ours {
            (self.readable, self.repaired_lines) = half_typed::repair(&self.typed, edited);
        }
    }
}
