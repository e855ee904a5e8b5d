//! Finishes or blanks a half-typed line, so that the one parser can read the rest of the document.

use std::sync::Arc;

use crate::manifest::layout::lines;
use crate::workspace::File;

/// This many lines of one text are repaired.
const MAX_REPAIRS: usize = 4;

/// The parser may notice a half-typed line only this many lines further down.
const LINES_BEFORE_ERROR: usize = 3;

/// Each attempt reads the whole text again, so a larger text is left as it is.
const MAX_REPAIRED_BYTES: usize = 2 << 20;

/// Returns the text with fewer syntax errors, and the lines that were changed. `edited` is the place of the last edit.
pub fn repair(typed: &Arc<File>, edited: usize) -> (Arc<File>, Vec<usize>) {
    let mut file = typed.clone();
    let mut repaired = Vec::new();
    let edited_line = typed.place(&(edited..edited)).line - 1;
    while repaired.len() < MAX_REPAIRS && file.text().len() <= MAX_REPAIRED_BYTES {
        let Some(error_line) = error_lines(&file).first().copied() else { break };
        let near_error = (error_line.saturating_sub(LINES_BEFORE_ERROR)..=error_line).rev();
        let suspects: Vec<_> =
            std::iter::once(edited_line).chain(near_error).filter(|line| !repaired.contains(line)).collect();
        let Some((line, better)) = best_repair(&file, &suspects) else { break };
        repaired.push(line);
        file = better.into();
    }
    (file, repaired)
}

/// Returns the first repair that ends the first error. Failing that, it returns one that lets the parser get further.
fn best_repair(file: &File, suspects: &[usize]) -> Option<(usize, File)> {
    let errors = error_lines(file);
    let lines: Vec<_> = lines(file.text()).collect();
    let mut further = None;
    for finishes in [true, false] {
        for &number in suspects {
            let Some(line) = lines.get(number) else { continue };
            let content = line.trim_end_matches(['\n', '\r']);
            let replacement = if finishes { format!("{content}{}", closers(content)) } else { String::new() };
            if replacement == content {
                continue;
            }
            let before = lines[..number].concat();
            let after = lines[number + 1..].concat();
            let line_break = &line[content.len()..];
            let attempt = File::new(file.name.clone(), format!("{before}{replacement}{line_break}{after}"));
            let left = error_lines(&attempt);
            if left.len() < errors.len() {
                return Some((number, attempt));
            }
            if further.is_none() && left.first() > errors.first().map(|line| line + 1).as_ref() {
                further = Some((number, attempt));
            }
        }
    }
    further
}

/// Returns the line, from 0, of each syntax error.
fn error_lines(file: &File) -> Vec<usize> {
    let errors = file.remainder().unreadable.iter().filter(|_| file.remainder().is_broken);
    errors.map(|error| error.line().unwrap_or(1) - 1).collect()
}

/// Returns the quote and the brackets that a line opens and does not close, in the order in which they must close.
pub fn closers(line: &str) -> String {
    let mut open = Vec::new();
    let mut previous = '-';
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        let is_in_quotes = matches!(open.last(), Some('"' | '\''));
        match character {
            '\\' if open.last() == Some(&'"') => _ = characters.next(),
            _ if open.last() == Some(&character) => _ = open.pop(),
            _ if is_in_quotes => {}
            '"' | '\'' if ":-,[{".contains(previous) => open.push(character),
            '{' => open.push('}'),
            '[' => open.push(']'),
            _ => {}
        }
        if character != ' ' {
            previous = character;
        }
    }
    open.into_iter().rev().collect()
}

/// Returns the offset up to which two texts are the same.
pub fn first_difference(one: &str, other: &str) -> usize {
    other.floor_char_boundary(one.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count())
}
