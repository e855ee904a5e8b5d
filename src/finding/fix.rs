//! A fix: edits to one object. How safe it is follows from those edits.

use std::sync::Arc;

use serde_json::{Value, json};

use super::safety::{Effect, Safety};
use crate::value::{At, Id, Json, Path, Span, Step};

/// The edits that end a finding. None of them deletes what an author wrote.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub(crate) safety: Safety,
    pub(crate) edits: Arc<[Edit]>,
    /// Why it cannot be written into its file, although its patch is right for the object.
    pub(crate) obstacle: Option<Obstacle>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// An alias or merge key reaches what it edits, so the edit would show in other places too.
    Shared,
    /// The text has a layout that cannot be edited alone, such as a tag or a comment in the way.
    Layout,
    /// The file has a syntax error, so no edit of it can be read back.
    BrokenFile,
    /// The value is rendered, and its source does not hold it for every unit that uses that source.
    Rendered,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub target: Id,
    pub path: Path,
    pub change: Change,
    effect: Effect,
    is_shared: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// Where only pieces of a string change, `parts` has the span of each in the old string, and its new text.
    Replace {
        value: Value,
        parts: Vec<(Span, String)>,
    },
    /// Gives the target's entry another key.
    Rename(String),
    /// Puts the target, which has this value, into a list.
    Wrap(Value),
    Append(Vec<String>),
    Insert(&'static str, Value),
    /// Moves entries of the target into the object that it holds under a key.
    Nest {
        keys: Vec<String>,
        under: &'static str,
        holder: Holder,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Exists,
    /// The holder is absent or null.
    Needed,
}

impl Fix {
    /// Makes the fix of a finding at `place`. It is safe if each edit retypes a value, or respells one at that place.
    ///
    /// Returns `None` without edits, where one would destroy something, or where a key is too long to name.
    pub(crate) fn new(place: At, edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
        let edits: Arc<[Edit]> = edits.into_iter().collect();
        if edits.is_empty() || edits.iter().any(|edit| edit.effect == Effect::Destroys || !edit.path.is_exact()) {
            return None;
        }
        let is_safe = edits.iter().all(|edit| match edit.effect {
            Effect::Retypes => true,
            Effect::Respells => place.value().holds(edit.target),
            Effect::Changes | Effect::Destroys => false,
        });
        let obstacle = edits.iter().any(|edit| edit.is_shared).then_some(Obstacle::Shared);
        Some(Fix { safety: if is_safe { Safety::Safe } else { Safety::Unsafe }, edits, obstacle })
    }

    /// Makes a fix that rests on another object being right, and so is never safe.
    pub(crate) fn guess(edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
        Some(Fix { safety: Safety::Unsafe, ..Fix::new(At::default(), edits)? })
    }

    /// Makes the fix of a fault in a file's spelling, whose repair leaves every object as it is.
    pub(crate) fn of_spelling() -> Fix {
        Fix { safety: Safety::Safe, edits: [].into(), obstacle: None }
    }

    /// Returns true when the fix cannot change what the author meant.
    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Safe
    }

    /// The edits as a list of RFC 6902 operations on the whole object, so their paths start with `/spec`.
    pub fn patch(&self) -> Value {
        self.edits.iter().flat_map(Edit::operations).collect()
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({"safe": self.is_safe(), "patch": self.patch()})
    }
}

impl Edit {
    /// A mapping with a repeated key is never edited: what it is meant to hold is not what was read.
    fn new(target: Json, change: Change, effect: Effect) -> Edit {
        let moves_contents = matches!(change, Change::Replace { .. } | Change::Wrap(_) | Change::Nest { .. });
        let meets_repeats = target.is_among_repeats() || (moves_contents && target.holds_repeats());
        let effect = if meets_repeats { Effect::Destroys } else { effect };
        Edit { target: target.id(), path: At::from(target).path(), change, effect, is_shared: target.is_shared() }
    }

    pub fn replace(old: Json, value: Value) -> Edit {
        let effect = Effect::of_replacing(old, &value);
        Edit::new(old, Change::Replace { value, parts: Vec::new() }, effect)
    }

    /// Replaces pieces of a string, which are given in order. Returns `None` where there is none.
    pub fn replace_parts(string: Json, parts: Vec<(Span, String)>) -> Option<Edit> {
        let old = string.as_str()?;
        let mut new = String::new();
        let mut done = 0;
        for (span, text) in &parts {
            new.extend([old.get(done..span.start)?, text]);
            done = span.end;
        }
        new += old.get(done..)?;
        let effect = if new.eq_ignore_ascii_case(old) { Effect::Respells } else { Effect::Changes };
        (!parts.is_empty()).then(|| Edit::new(string, Change::Replace { value: new.into(), parts }, effect))
    }

    pub fn rename(value: Json, key: &str) -> Edit {
        let edit = Edit::new(value, Change::Rename(key.into()), Effect::of_renaming(value.key(), key));
        Edit { is_shared: value.key().is_shared(), ..edit }
    }

    pub fn wrap(value: Json) -> Option<Edit> {
        (!value.holds_too_deep()).then(|| Edit::new(value, Change::Wrap(value.to_value()), Effect::of_wrapping(value)))
    }

    /// Sets a key that is absent or null, or replaces its value.
    pub fn set(object: Json, key: &'static str, value: Value) -> Option<Edit> {
        match object.get(key) {
            old if old.is_present() => Some(Edit::replace(old, value)),
            _ => object.is_object().then(|| Edit::new(object, Change::Insert(key, value), Effect::Changes)),
        }
    }

    /// Adds to the list under `key`, or starts it.
    pub fn append<'i>(object: Json, key: &'static str, items: impl IntoIterator<Item = &'i str>) -> Option<Edit> {
        let items = items.into_iter().map(str::to_owned);
        match object.get(key) {
            list if list.is_list() => Some(Edit::new(list, Change::Append(items.collect()), Effect::Changes)),
            list if list.is_null() => Edit::set(object, key, items.collect()),
            _ => None,
        }
    }

    pub fn nest(object: Json, values: &[Json], under: &'static str) -> Edit {
        let keys = values.iter().filter_map(|value| value.key().as_str()).map(str::to_owned).collect();
        let holder = if object.get(under).is_null() { Holder::Needed } else { Holder::Exists };
        let is_shared = values.iter().chain([&object.get(under)]).any(|value| value.is_shared());
        let edit = Edit::new(object, Change::Nest { keys, under, holder }, Effect::Changes);
        Edit { is_shared: is_shared || edit.is_shared, ..edit }
    }

    /// The path of one of the target's entries.
    pub fn below(&self, keys: &[&str]) -> Path {
        Path([self.path.0.clone(), Path::of_keys(keys).0].concat())
    }

    /// The path of an entry beside the target.
    pub fn beside(&self, key: &str) -> Path {
        let parent = self.path.0.split_last().map(|(_, parent)| parent).unwrap_or_default();
        Path([parent, &[Step::Key(key.into())]].concat())
    }

    fn operations(&self) -> Vec<Value> {
        let set = |op, path: &Path, value: &Value| json!({"op": op, "path": path.pointer(), "value": value});
        let shift = |from: &Path, to: &Path| json!({"op": "move", "from": from.pointer(), "path": to.pointer()});
        match &self.change {
            Change::Replace { value, .. } => vec![set("replace", &self.path, value)],
            Change::Rename(key) => vec![shift(&self.path, &self.beside(key))],
            Change::Wrap(value) => vec![set("replace", &self.path, &json!([value]))],
            Change::Append(items) => items.iter().map(|item| set("add", &self.below(&["-"]), &json!(item))).collect(),
            Change::Insert(key, value) => vec![set("add", &self.below(&[key]), value)],
            Change::Nest { keys, under, holder } => {
                let start = (*holder == Holder::Needed).then(|| set("add", &self.below(&[under]), &json!({})));
                let moves = keys.iter().map(|key| shift(&self.below(&[key]), &self.below(&[under, key])));
                start.into_iter().chain(moves).collect()
            }
        }
    }
}
