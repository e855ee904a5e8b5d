//! Where in a manifest a finding points.

use std::fmt;

use crate::text::quoted_up_to;

/// Keys are shown up to this many characters.
const KEY_LIMIT: usize = 128;

/// A longer path stops at an ancestor. A page at the depth limit needs about half of it.
const PATH_LIMIT: usize = 1024;

/// A position during the walk. It lives on the stack and is copied out only for a finding.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl<'a> Path<'a> {
    pub const SPEC: Path<'static> = Path::Key(&Path::Root, "spec");

    pub fn key(&'a self, key: &'a str) -> Path<'a> {
        Path::Key(self, key)
    }

    pub fn index(&'a self, index: usize) -> Path<'a> {
        Path::Index(self, index)
    }

    pub fn to_field(self) -> Field {
        let mut steps = Vec::new();
        let mut path = &self;
        loop {
            let (parent, step) = match *path {
                Path::Root => break,
                // One character more than is shown, so that the cut is marked.
                Path::Key(parent, key) => (parent, Step::Key(key.chars().take(KEY_LIMIT + 1).collect())),
                Path::Index(parent, index) => (parent, Step::Index(index)),
            };
            steps.push(step);
            path = parent;
        }
        steps.reverse();
        Field(steps)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A path from the manifest's root, shown as `spec.view.props.values["first name"]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field(pub Vec<Step>);

impl Field {
    /// From the last key on, such as `columns[0]`.
    pub fn tail(&self) -> Field {
        let start = self.0.iter().rposition(|step| matches!(step, Step::Key(_))).unwrap_or_default();
        Field(self.0.iter().skip(start).cloned().collect())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut length = 0;
        for step in &self.0 {
            let text = match step {
                Step::Index(index) => format!("[{index}]"),
                Step::Key(key) if !is_plain(key) => format!("[{}]", quoted_up_to(key, KEY_LIMIT)),
                Step::Key(key) if length == 0 => key.clone(),
                Step::Key(key) => format!(".{key}"),
            };
            length += text.len();
            if length > PATH_LIMIT {
                break;
            }
            out.write_str(&text)?;
        }
        Ok(())
    }
}

fn is_plain(key: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-$".contains(&byte);
    (1..=KEY_LIMIT).contains(&key.len()) && key.bytes().all(plain)
}
