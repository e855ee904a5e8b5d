//! A fix: edits to one object, and how sure they are.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::value::{At, Id, Json, Path, Step};

/// Whether a fix can change what the author meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Safety {
    /// It cannot: quotes, letter case, a tool's key, or a list around one value.
    Safe,
    /// It is a good guess, such as the nearest name.
    Unsafe,
}

impl Safety {
    pub(crate) fn of_respelling(written: &str, name: &str) -> Safety {
        if written.eq_ignore_ascii_case(name) { Safety::Safe } else { Safety::Unsafe }
    }
}

/// The edits that end a finding. None of them deletes what an author wrote.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub(crate) safety: Safety,
    pub(crate) edits: Arc<[Edit]>,
    /// An alias or merge key reaches what it edits, so in a file the edit would show in other places too.
    pub(crate) is_shared: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub target: Id,
    pub path: Path,
    pub change: Change,
    is_shared: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// `part` is the text that differs and its replacement, where the rest of a string stays.
    Replace {
        value: Value,
        part: Option<(String, String)>,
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
    /// It is absent or null.
    Needed,
}

impl Fix {
    /// `None` without edits, or where a key is too long to name.
    pub(crate) fn new(safety: Safety, edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
        let edits: Arc<[Edit]> = edits.into_iter().collect();
        let is_usable = !edits.is_empty() && edits.iter().all(|edit| edit.path.is_exact());
        is_usable.then(|| Fix { safety, is_shared: edits.iter().any(|edit| edit.is_shared), edits })
    }

    /// For a fault in a file's spelling, whose repair leaves every object as it is.
    pub(crate) fn of_spelling() -> Fix {
        Fix { safety: Safety::Safe, edits: [].into(), is_shared: false }
    }

    /// True when it cannot change what the author meant.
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
    fn new(target: Json, change: Change) -> Edit {
        Edit { target: target.id(), path: At::from(target).path(), change, is_shared: target.is_shared() }
    }

    pub fn replace(old: Json, value: Value) -> Edit {
        Edit::new(old, Change::Replace { value, part: None })
    }

    /// Replaces each `old` in a string.
    pub fn replace_part(string: Json, old: String, new: String) -> Edit {
        let value = string.as_str().unwrap_or_default().replace(&old, &new).into();
        Edit::new(string, Change::Replace { value, part: Some((old, new)) })
    }

    pub fn rename(value: Json, key: &str) -> Edit {
        Edit { is_shared: value.key().is_shared(), ..Edit::new(value, Change::Rename(key.into())) }
    }

    pub fn wrap(value: Json) -> Option<Edit> {
        (!value.holds_too_deep()).then(|| Edit::new(value, Change::Wrap(value.to_value())))
    }

    /// Sets a key that is absent or null, or replaces its value.
    pub fn set(object: Json, key: &'static str, value: Value) -> Option<Edit> {
        match object.get(key) {
            old if old.is_present() => Some(Edit::replace(old, value)),
            _ => object.is_object().then(|| Edit::new(object, Change::Insert(key, value))),
        }
    }

    /// Adds to the list under `key`, or starts it.
    pub fn append<'i>(object: Json, key: &'static str, items: impl IntoIterator<Item = &'i str>) -> Option<Edit> {
        let items = items.into_iter().map(str::to_owned);
        match object.get(key) {
            list if list.is_list() => Some(Edit::new(list, Change::Append(items.collect()))),
            list if list.is_null() => Edit::set(object, key, items.collect()),
            _ => None,
        }
    }

    pub fn nest(object: Json, values: &[Json], under: &'static str) -> Edit {
        let keys = values.iter().filter_map(|value| value.key().as_str()).map(str::to_owned).collect();
        let holder = if object.get(under).is_null() { Holder::Needed } else { Holder::Exists };
        let is_shared = values.iter().chain([&object.get(under)]).any(|value| value.is_shared());
        let edit = Edit::new(object, Change::Nest { keys, under, holder });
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
