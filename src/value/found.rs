//! What a reader of files hands over, and the limits that it keeps.

use super::{Document, Span};

pub(super) const MIB: usize = 1 << 20;

/// The largest file. It is held in memory whole, to show its lines.
pub const MAX_FILE: usize = 256 * MIB;

/// The largest object, with aliases expanded. The apiserver takes none over 3 MiB.
pub(super) const MAX_OBJECT: usize = 16 * MIB;

/// How many lists may hold one another as items.
pub(super) const MAX_LIST_DEPTH: usize = 50;

pub enum Found<'a> {
    /// `depth` counts the lists whose item it is.
    Object { document: Document<'a>, depth: usize },
    /// YAML that kubectl refuses although its meaning is clear, so the reading goes on.
    Unportable(ReadError),
}

/// A read error says where and why a file's text cannot be read.
#[derive(Debug, Clone)]
pub struct ReadError {
    pub span: Span,
    pub problem: String,
    pub help: String,
    /// Text for `span` that means the same and has no fault.
    pub repair: Option<String>,
}

impl ReadError {
    pub fn new(span: &Span, problem: impl Into<String>, help: impl Into<String>) -> Self {
        ReadError { span: span.clone(), problem: problem.into(), help: help.into(), repair: None }
    }

    pub(super) fn too_large(span: &Span) -> Self {
        let problem = format!("this object is over the limit of {} MiB", MAX_OBJECT / MIB);
        ReadError::new(span, problem, "make it smaller: the apiserver takes at most 3 MiB")
    }

    pub(super) fn too_many_lists(span: &Span) -> Self {
        ReadError::new(span, format!("over {MAX_LIST_DEPTH} lists of items hold one another"), "join them into one")
    }
}
