//! A file's fixes as a unified diff, which `patch -p0` and `git apply -p0` take.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use crate::files::paths::{from_here, real};
use crate::files::source::{STDIN, STDIN_NAME, Source};

/// After this long, a diff is still right but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn unified(source: &Source, fixed: &str) -> String {
    let old = source.with_mark(&source.text);
    let new = source.with_mark(fixed);
    // To `patch`, a lone carriage return ends no line.
    let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    // `patch` follows no link, and refuses an absolute path.
    let name = if source.path == *STDIN { STDIN_NAME.into() } else { header_name(from_here(&real(&source.path))) };
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let mut text = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        if text.is_empty() {
            text = format!("--- {name}\n+++ {name}\n");
        }
        text += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let end = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{}{end}", change.tag(), change.value());
        }
    }
    text
}

/// A tab ends a name that holds a space. Anything odder is quoted as in C, as git does it.
fn header_name(path: &Path) -> String {
    let is_plain =
        |name: &str| name.trim() == name && !name.contains(|sign: char| sign.is_control() || "\"\\".contains(sign));
    match path.to_str().filter(|name| is_plain(name)) {
        Some(name) if name.contains(' ') => format!("{name}\t"),
        Some(name) => name.into(),
        None => {
            let mut quoted = String::from('"');
            for byte in path.as_os_str().as_encoded_bytes() {
                match byte {
                    b' '..=b'~' if !b"\"\\".contains(byte) => quoted.push(char::from(*byte)),
                    _ => _ = write!(quoted, "\\{byte:03o}"),
                }
            }
            quoted + "\""
        }
    }
}
