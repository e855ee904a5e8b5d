//! Applies a binding's `select` to a result, as the platform does.

use crate::value::Json;

pub enum Selected<'a> {
    One(Json<'a>),
    /// The list that a `[]` makes.
    Each(Vec<Selected<'a>>),
}

/// The step at which a selector fails.
pub struct Miss<'a> {
    /// Which of the selector's segments it is, from 0.
    pub segment: usize,
    pub key: &'a str,
    pub cause: Cause,
    /// The value in which the key was looked for, or the one that is no list.
    pub found: Json<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    NotAnObject,
    NoSuchKey,
    NotAList,
}

/// `selector` must be valid, which bounds the depth.
pub fn select<'a>(result: Json<'a>, selector: &'a str) -> Result<Selected<'a>, Miss<'a>> {
    let segments: Vec<_> = selector.split_terminator('.').collect();
    walk(result, &segments, 0)
}

fn walk<'a>(value: Json<'a>, segments: &[&'a str], segment: usize) -> Result<Selected<'a>, Miss<'a>> {
    let Some(written) = segments.get(segment) else { return Ok(Selected::One(value)) };
    let key = written.strip_suffix("[]").unwrap_or(written);
    let inner = value.get(key);
    let miss = |cause, found| Err(Miss { segment, key, cause, found });
    if !value.is_object() {
        miss(Cause::NotAnObject, value)
    } else if !inner.is_present() {
        miss(Cause::NoSuchKey, value)
    } else if key == *written {
        walk(inner, segments, segment + 1)
    } else if inner.is_list() {
        inner.items().map(|item| walk(item, segments, segment + 1)).collect::<Result<_, _>>().map(Selected::Each)
    } else {
        miss(Cause::NotAList, inner)
    }
}

impl<'a> Selected<'a> {
    /// Returns the items, if this is a list. Lists within lists that two `[]` have made give `None` too.
    pub fn items(&self) -> Option<Vec<Json<'a>>> {
        match self {
            Selected::One(value) => value.is_list().then(|| value.items().collect()),
            Selected::Each(items) => items.iter().map(Selected::one).collect(),
        }
    }

    pub fn one(&self) -> Option<Json<'a>> {
        match self {
            Selected::One(value) => Some(*value),
            Selected::Each(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::value::Document;

    fn to_value(selected: &Selected) -> Value {
        match selected {
            Selected::One(value) => value.to_value(),
            Selected::Each(items) => items.iter().map(to_value).collect(),
        }
    }

    #[test]
    fn selectors_give_what_they_give_in_the_renderer() {
        for line in include_str!("../../tests/fixtures/selectors.jsonl").lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let result = Document::of_value(&case["result"]);
            let selected = select(result.root(), case["select"].as_str().unwrap()).ok();
            assert_eq!(selected.as_ref().map(to_value).as_ref(), case.get("gives"), "{line}");
        }
    }
}
