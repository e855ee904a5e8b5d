//! Reads YAML and JSON files the way kubectl does, and remembers where each value stands.

mod json;
mod node;
pub mod place;
pub mod scalar;
mod yaml;

use std::io::Read;
use std::ops::Range;

pub use node::{Content, Entry, Node, Reached};

use crate::json::MAX_NESTING;

const MIB: usize = 1 << 20;

/// The largest file. It is held in memory whole, to show its lines.
pub const MAX_FILE: usize = 256 * MIB;

/// The largest object, with aliases expanded. The apiserver takes none over 3 MiB.
const MAX_OBJECT: usize = 16 * MIB;

/// Anything deeper is read as an empty list. That is past the validator's limit, which reports it.
const MAX_DEPTH: usize = MAX_NESTING + 8;

/// Byte offsets into a file's text.
pub type Span = Range<usize>;

/// Why a file cannot be read.
#[derive(Debug)]
pub struct Fault {
    pub span: Span,
    pub problem: String,
    pub fix: String,
}

impl Fault {
    pub fn new(span: &Span, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Fault { span: span.clone(), problem: problem.into(), fix: fix.into() }
    }

    fn too_large(span: &Span) -> Self {
        let problem = format!("this object is over the limit of {} MiB", MAX_OBJECT / MIB);
        Fault::new(span, problem, "make it smaller: the apiserver takes at most 3 MiB")
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(input: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE as u64 + 1).read_to_end(&mut bytes)?;
    anyhow::ensure!(bytes.len() <= MAX_FILE, "it is over the limit of {} MiB", MAX_FILE / MIB);
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        let line = text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default().split('\n').count();
        anyhow::bail!("line {line} is not UTF-8 text");
    }
    Ok(text.into_owned())
}

/// Hands over each document in turn. The `items` of a list object come first, one by one, and
/// are left out of it, so that a dump of a cluster is never a tree in memory.
pub fn read_objects<'a>(text: &'a str, each: &mut dyn FnMut(Node<'a>)) -> Result<(), Fault> {
    if json::is_json(text) { json::read(text, each) } else { yaml::read(text, each) }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(text: &str) -> Result<Vec<Value>, String> {
        let mut objects = Vec::new();
        let result = read_objects(text, &mut |node| objects.push(serde_json::to_value(&node).unwrap()));
        result.map(|()| objects).map_err(|fault| fault.problem)
    }

    #[test]
    fn scalars_are_read_as_yaml_1_1() {
        let text =
            "[no, On, y, 010, 08, 0x1F, 1_000, -0b11, 2.0, .5, 1e3, 1e999, 1:30, 2026-01-05, ~, 'no', !!str 5, _1]";
        let expected = json!([
            false,
            true,
            true,
            8,
            8.0,
            31,
            1000,
            -3,
            2.0,
            0.5,
            1000.0,
            "1e999",
            "1:30",
            "2026-01-05",
            null,
            "no",
            "5",
            "_1"
        ]);
        assert_eq!(read(text), Ok(vec![expected]));
    }

    #[test]
    fn a_merge_overrides_what_stands_before_it_and_its_first_source_wins() {
        let text = "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 3, <<: [*a, *b], w: 3}";
        assert_eq!(read(text).unwrap()[0]["c"], json!({"x": 1, "z": 1, "w": 3}));
    }

    #[test]
    fn list_items_come_one_by_one() {
        let expected = Ok(vec![json!({"a": 1}), json!({"b": "😀"}), json!({"items": [], "kind": "List"})]);
        assert_eq!(read("items:\n- a: 1\n- b: 😀\nkind: List"), expected);
        assert_eq!(read(r#"{"items": [{"a": 1}, {"b": "\ud83d\ude00"}], "kind": "List"}"#), expected);
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10));
        let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
        assert!(read(&bomb).unwrap_err().contains("aliases"));
    }

    #[test]
    fn a_value_that_contains_itself_is_refused() {
        assert!(read("a: &a [*a]").unwrap_err().contains("itself"));
    }
}
