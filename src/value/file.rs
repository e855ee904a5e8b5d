//! Reads YAML and JSON files the way kubectl does.

use super::found::MIB;
pub use super::found::{Found, MAX_FILE, ReadError};
use super::yaml::scalar::Scalars;
use super::{Document, json, yaml};

/// Each broken document costs another pass over the file, so the reading stops after this many.
const MAX_BROKEN_DOCUMENTS: usize = 20;

/// Hands over each document in turn. The `items` of a list object come first, one by one, and
/// are left out of it, so that a dump of a cluster need not be one tree in memory.
pub fn read<'a>(text: &'a str, each: &mut dyn FnMut(Found<'a>)) -> Result<(), ReadError> {
    read_as(text, Scalars::AsKubectl, each)
}

/// Reads as [`read`] does, but goes on at the next document after a syntax error. Returns those errors.
pub fn read_past_errors<'a>(text: &'a str, each: &mut dyn FnMut(Found<'a>)) -> Vec<ReadError> {
    let Err(mut error) = read(text, each) else { return Vec::new() };
    if text.len() > MAX_FILE || json::is_json(text) {
        return vec![error];
    }
    let mut errors = Vec::new();
    let mut start = 0;
    loop {
        let next = next_separator(text, error.span.start.max(start + 1));
        errors.push(error);
        start = match next {
            Some(next) if errors.len() < MAX_BROKEN_DOCUMENTS => next,
            _ => return errors,
        };
        match yaml::read_file(text, start, Scalars::AsKubectl, each) {
            Ok(()) => return errors,
            Err(next_error) => error = next_error,
        }
    }
}

/// Returns the offset of the first `---` line at or after `from`.
fn next_separator(text: &str, from: usize) -> Option<usize> {
    let mut starts = text.match_indices("\n---").map(|(offset, _)| offset + 1).filter(|start| *start >= from);
    starts.find(|start| text.as_bytes().get(start + "---".len()).is_none_or(u8::is_ascii_whitespace))
}

fn read_as<'a>(text: &'a str, scalars: Scalars, each: &mut dyn FnMut(Found<'a>)) -> Result<(), ReadError> {
    if text.len() > MAX_FILE {
        Err(ReadError::new(&(0..0), format!("the text is over the limit of {} MiB", MAX_FILE / MIB), "split it"))
    } else if json::is_json(text) {
        json::read_file(text, each)
    } else {
        yaml::read_file(text, 0, scalars, each)
    }
}

/// Returns every object at once, whether or not kubectl could read the text.
pub fn read_all(text: &str) -> Result<Vec<Document<'_>>, ReadError> {
    read_all_as(text, Scalars::AsKubectl)
}

pub fn read_all_as(text: &str, scalars: Scalars) -> Result<Vec<Document<'_>>, ReadError> {
    let mut documents = Vec::new();
    let result = read_as(text, scalars, &mut |found| {
        if let Found::Object { document, .. } = found {
            documents.push(document);
        }
    });
    result.map(|()| documents)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn values(text: &str) -> Result<Vec<Value>, String> {
        let documents = read_all(text).map_err(|fault| fault.problem)?;
        Ok(documents.iter().map(|document| document.root().to_value()).collect())
    }

    #[test]
    fn scalars_are_read_as_yaml_1_1() {
        let typed = json!([false, true, true, 8, 8, 31, 1000, -3, 2, 0.5, 1000, null]);
        assert_eq!(values("[no, On, y, 010, 08, 0x1F, 1_000, -0b11, 2.0, .5, 1e3, ~]"), Ok(vec![typed]));
        let strings = json!(["1e999", "1:30", "2026-01-05", "no", "5", "_1", "._5", "hi"]);
        assert_eq!(values("[1e999, 1:30, 2026-01-05, 'no', !!str 5, _1, ._5, !!binary aGk=]"), Ok(vec![strings]));
    }

    #[test]
    fn a_merge_overrides_what_stands_before_it_and_its_first_source_wins() {
        let text = "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 3, <<: [*a, *b], w: 3}";
        assert_eq!(values(text).unwrap()[0]["c"], json!({"x": 1, "z": 1, "w": 3}));
    }

    #[test]
    fn list_items_come_one_by_one() {
        let expected = Ok(vec![json!({"a": 1}), json!({"b": "😀"}), json!({"items": [], "kind": "List"})]);
        assert_eq!(values("items:\n- a: 1\n- b: 😀\nkind: List"), expected);
        assert_eq!(values(r#"{"items": [{"a": 1}, {"b": "\ud83d\ude00"}], "kind": "List"}"#), expected);
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10));
        let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
        assert!(values(&bomb).unwrap_err().contains("aliases"));
    }

    #[test]
    fn a_value_that_contains_itself_is_refused() {
        assert!(values("a: &a [*a]").unwrap_err().contains("itself"));
    }

    #[test]
    fn values_know_where_they_start_and_end() {
        let text = "a: &x\n  b: [1, 'é'] # c\n  c: |- # h\n    one\n\n# d\nd:\n- e\n-   f: {g: }\nh: *x\n";
        let documents = read_all(text).unwrap();
        let root = documents[0].root();
        let a = root.get("a");
        let d = root.get("d");
        let sources = [a, a.get("b"), a.get("c"), d, root.get("h")].map(|value| value.source().unwrap());
        let whole = "b: [1, 'é'] # c\n  c: |- # h\n    one";
        assert_eq!(sources, [whole, "[1, 'é']", "|- # h\n    one", "- e\n-   f: {g: }", "*x"]);
        assert_eq!([a.get("b"), d, root.get("h")].map(|value| value.is_shared()), [true, false, true]);
    }
}
