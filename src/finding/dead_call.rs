//! The calls that a page's classes and servers make fail. Every caller learns from these whether a tool is dead.

use std::sync::Arc;

use super::Code;

/// A tool of which every call fails, or one call of it that does.
#[derive(Debug, Clone)]
pub struct DeadCall {
    /// The code of the finding that causes the failure.
    pub code: Code,
    pub target: Target,
    /// The problem that the finding states, if the finding was worded.
    pub reason: Option<Arc<str>>,
}

/// A tool, a call or an argument, by its positions in a page's usage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub tool: usize,
    /// The call is `None` where all calls of the tool are meant.
    pub call: Option<usize>,
    pub argument: Option<usize>,
}

impl Target {
    pub fn tool(tool: usize) -> Target {
        Target { tool, call: None, argument: None }
    }
}

impl DeadCall {
    pub fn new(code: Code, target: Target) -> DeadCall {
        DeadCall { code, target, reason: None }
    }
}
