//! Cuts a large YAML file into manifests of their own, which can be read side by side.
//!
//! A cut is a guess from how a line starts. Where it is wrong, or an alias reaches across it, the part
//! before or after it does not parse, and the caller reads the file whole.

use memchr::memmem;

use crate::value::place::Places;

/// Large enough to be worth a hand-over, and small enough to keep all cores busy to the end.
pub const PART_BYTES: usize = 256 * 1024;

/// What stands around a list's items is repeated in each part.
const MAX_AROUND: usize = 1024;

pub struct Part {
    pub text: String,
    /// How many more lines stand before its objects in the file.
    pub skipped_lines: usize,
}

/// Between the items of a `List`, or else between documents. `None` where there is nowhere to cut.
pub fn split(text: &str) -> Option<impl Iterator<Item = Part>> {
    let (head, body, tail, marker) = list_of(text).unwrap_or(("", text, "", "\n---".into()));
    let cut =
        move |rest: &str| Some(PART_BYTES + 1 + memmem::find(rest.as_bytes().get(PART_BYTES..)?, marker.as_bytes())?);
    cut(body)?;
    let (places, mut start) = (Places::new(body), 0);
    Some(std::iter::from_fn(move || {
        let rest = body.get(start..).filter(|rest| !rest.is_empty())?;
        let own = rest.get(..cut(rest).unwrap_or(rest.len()))?;
        let skipped_lines = places.find(&(start..start)).line - 1;
        start += own.len();
        Some(Part { text: [head, own, tail].concat(), skipped_lines })
    }))
}

/// For a file that is one `List`: what stands before its items, they, what follows, and how each starts.
fn list_of(text: &str) -> Option<(&str, &str, &str, String)> {
    let mut lines = text.get(..text.floor_char_boundary(MAX_AROUND))?.split_inclusive('\n');
    let before: usize = lines.clone().take_while(|line| line.trim_end() != "items:").map(str::len).sum();
    let (head, rest) = text.split_at_checked(before + lines.find(|line| line.trim_end() == "items:")?.len())?;
    let indent = rest.get(..rest.len() - rest.trim_start_matches(' ').len())?;
    let is_in_list = |line: &[u8]| matches!(line, [b' ' | b'#' | b'\r' | b'\n', ..] | [b'-', b' ', ..]);
    let mut starts = memchr::memchr_iter(b'\n', rest.as_bytes()).map(|end| end + 1);
    let end = starts.find(|start| !is_in_list(rest.as_bytes().get(*start..).unwrap_or_default()));
    let (body, tail) = rest.split_at_checked(end.unwrap_or(rest.len()))?;

    let around = || head.lines().chain(tail.lines());
    let is_plain = tail.len() <= MAX_AROUND
        && body.get(indent.len()..)?.starts_with("- ")
        && around().filter(|line| line.contains("items")).count() == 1
        && around()
            .filter(|line| line.contains("kind"))
            .all(|line| line.starts_with("kind: ") && line.ends_with("List"))
        && around().any(|line| line.starts_with("kind: "))
        && around()
            .enumerate()
            .all(|(index, line)| !line.contains(['&', '*']) && (index == 0 || !line.starts_with("---")));
    is_plain.then(|| (head, body, tail, format!("\n{indent}- ")))
}
