//! Where in a manifest a finding points.

use std::fmt::{self, Write};

use super::{Document, Id, Json, Span};
use crate::text::quoted_up_to;

/// Keys are kept up to this many characters.
const KEY_LIMIT: usize = 128;

/// A longer path is shown up to an ancestor. A page at the depth limit needs about half of it.
const PATH_LIMIT: usize = 1024;

/// This many values are enough to reach any field of `spec`.
const STEPS_FROM_ROOT: usize = 16;

/// A value, its key, or the spot where a missing value belongs. It costs nothing until it is turned into a path.
#[derive(Clone, Copy, Default)]
pub struct At<'a> {
    /// The value, or the last one that exists on the way to it.
    pub reached: Json<'a>,
    /// The keys that lead on from there. A prop may lack its `props` too.
    pub missing: [Option<&'a str>; 2],
    pub is_key: bool,
}

impl<'a> From<Json<'a>> for At<'a> {
    fn from(reached: Json<'a>) -> Self {
        At { reached, missing: [None; 2], is_key: false }
    }
}

impl<'a> Json<'a> {
    pub fn at(self, key: &'a str) -> At<'a> {
        At::from(self).at(key)
    }

    /// Returns the place of this value's key, for a finding that is about the key.
    pub fn at_key(self) -> At<'a> {
        At { is_key: true, ..self.into() }
    }

    /// The list or object that holds it. Absent for the root.
    pub fn parent(self) -> Json<'a> {
        self.link().map(|(parent, _)| parent).unwrap_or_default()
    }

    /// Returns this value's position in the list that holds it.
    pub fn position(self) -> usize {
        self.link().map_or(0, |(_, position)| position)
    }

    /// Returns a list's last item, or the value of an object's last entry, without passing over the others.
    pub fn last_member(self) -> Option<Json<'a>> {
        let mut inner = self.document.get(Id(self.end().checked_sub(1)?));
        while inner.id != self.id && inner.is_present() {
            let parent = inner.parent();
            if parent.id == self.id {
                return Some(inner);
            }
            inner = parent;
        }
        None
    }

    /// Whether `other` is this value, or lies inside it.
    pub fn holds(self, other: Id) -> bool {
        (self.id.0..self.end()).contains(&other.0)
    }

    /// Returns the list or object that holds it, and its position there.
    fn link(self) -> Option<(Json<'a>, usize)> {
        if self.id == Id::ROOT {
            return None;
        }
        if let Some(link) = self.link_near_root() {
            return Some(link);
        }
        let parents = self.document.parents.get_or_init(|| parents(self.document));
        let (parent, position) = parents.get(self.id.0 as usize)?;
        Some((self.document.get(Id(*parent)), *position as usize))
    }

    /// Searches down from the root for a few steps, so that a finding on the page as a whole costs no pass over it.
    fn link_near_root(self) -> Option<(Json<'a>, usize)> {
        let mut container = self.document.root();
        let mut steps = 0..STEPS_FROM_ROOT;
        loop {
            let mut members = container.contents(true).enumerate().zip(&mut steps);
            let ((position, member), _) = members.find(|((_, member), _)| member.holds(self.id))?;
            if member.id == self.id {
                return Some((container, position));
            }
            container = member;
        }
    }
}

fn parents(document: &Document) -> Vec<(u32, u32)> {
    let mut parents = Vec::with_capacity(document.tokens.len());
    let mut container = 0;
    let mut position = 0;
    let mut end = u32::MAX;
    let mut outer = Vec::new();
    for (index, token) in (0..).zip(&document.tokens) {
        while index == end
            && let Some(resumed) = outer.pop()
        {
            (container, position, end) = resumed;
        }
        parents.push((container, position));
        position += 1;
        if token.length() > 1 {
            outer.push((container, position, end));
            container = index;
            position = 0;
            end = index + token.length();
        }
    }
    parents
}

impl<'a> At<'a> {
    pub fn at(self, key: &'a str) -> At<'a> {
        match (self.value().get(key), self.missing) {
            (inner, _) if inner.is_present() => inner.into(),
            (_, [None, _]) => At { missing: [Some(key), None], ..self },
            (_, [first, _]) => At { missing: [first, Some(key)], ..self },
        }
    }

    pub fn value(self) -> Json<'a> {
        if self.missing[0].is_none() { self.reached } else { Json::default() }
    }

    pub fn path(self) -> Path {
        // One character more than is shown, so that the cut is marked.
        let step = |key: &str| Step::Key(key.chars().take(KEY_LIMIT + 1).collect());
        let mut steps: Vec<_> = self.missing.into_iter().rev().flatten().map(step).collect();
        let mut value = self.reached;
        while let Some((parent, position)) = value.link() {
            steps.push(if parent.is_list() {
                Step::Index(position)
            } else {
                step(value.key().as_str().unwrap_or_default())
            });
            value = parent;
        }
        steps.reverse();
        Path(steps)
    }

    /// Returns what to underline: a scalar, or else the key or first token that leads to the value.
    pub fn span(self) -> Option<Span> {
        let value = self.reached;
        let whole = value.span()?;
        if self.value().is_scalar() && !self.is_key {
            Some(whole)
        } else if value.parent().is_object() {
            value.key().span()
        } else if value.source()?.starts_with(['{', '[']) {
            Some(whole.start..whole.start + 1)
        } else {
            let first_key = value.entries().next().and_then(|(_, first)| first.key().span());
            first_key.filter(|key| whole.contains(&key.start)).or(Some(whole))
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A path from an object's root, shown as `spec.view.props.values["first name"]`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn of_keys(keys: &[&str]) -> Path {
        Path(keys.iter().map(|key| Step::Key((*key).into())).collect())
    }

    /// Returns the value at this path, or else the last one on the way to it, and how many steps are missing from there.
    pub fn follow<'a>(&self, root: Json<'a>) -> (Json<'a>, usize) {
        let mut value = root;
        for (taken, step) in self.0.iter().enumerate() {
            let inner = match step {
                Step::Key(key) => value.get(key),
                Step::Index(index) => value.items().nth(*index).unwrap_or_default(),
            };
            if !inner.is_present() {
                return (value, self.0.len() - taken);
            }
            value = inner;
        }
        (value, 0)
    }

    /// Whether this path is `other`, or leads into it.
    pub fn starts_with(&self, other: &Path) -> bool {
        self.0.starts_with(&other.0)
    }

    /// Returns the path from its last key on, such as `columns[0]`.
    pub fn tail(&self) -> Path {
        let start = self.0.iter().rposition(|step| matches!(step, Step::Key(_))).unwrap_or_default();
        Path(self.0.iter().skip(start).cloned().collect())
    }

    /// Returns false when a key was too long to keep whole.
    pub fn is_exact(&self) -> bool {
        self.0.iter().all(|step| !matches!(step, Step::Key(key) if key.chars().count() > KEY_LIMIT))
    }

    /// Returns the path as a JSON Pointer of RFC 6901.
    pub fn pointer(&self) -> String {
        let token = |step: &Step| match step {
            Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => format!("/{index}"),
        };
        self.0.iter().map(token).collect()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::with_capacity(128);
        for step in &self.0 {
            let before = text.len();
            match step {
                Step::Index(index) => write!(text, "[{index}]")?,
                Step::Key(key) if !is_plain(key) => write!(text, "[{}]", quoted_up_to(key, KEY_LIMIT))?,
                Step::Key(key) => text.extend([if before == 0 { "" } else { "." }, key]),
            }
            if text.len() > PATH_LIMIT {
                text.truncate(before);
                break;
            }
        }
        out.write_str(&text)
    }
}

fn is_plain(key: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-$".contains(&byte);
    (1..=KEY_LIMIT).contains(&key.len()) && key.bytes().all(plain)
}
