//! The places from which a page calls its tools.

use super::{Fires, Page, Source};
use crate::catalog::spec::PARAM;
use crate::value::Json;
use crate::value::syntax::tool_key;

/// An action or binding that names a tool of `spec.tools`.
pub struct ToolCall<'a> {
    /// The tool's key.
    pub tool: String,
    /// The value that names the tool.
    pub reference: Json<'a>,
    /// The value of each top-level entry of its `args`.
    pub arguments: Vec<Json<'a>>,
    /// The binding is `None` for an action.
    pub binding: Option<Json<'a>>,
    pub is_in_fill: bool,
}

impl<'a> ToolCall<'a> {
    /// Returns the whole action or binding.
    pub fn source(&self) -> Json<'a> {
        self.reference.parent()
    }

    pub fn args(&self) -> Json<'a> {
        self.source().get("args")
    }

    /// Returns the name of the action, or `None` for a binding.
    pub fn action(&self) -> Option<&'a str> {
        self.source().get("name").as_str().filter(|_| self.binding.is_none())
    }
}

impl Page<'_> {
    /// Returns the calls of the actions, and then those of the bindings.
    pub fn tool_calls(&self) -> Vec<ToolCall<'_>> {
        let mut calls = Vec::new();
        for (_, action) in self.actions.iter().filter(|(_, action)| action.fires == Ok(Fires::Tool)) {
            let [tool, args] = action.source.fields(["tool", "args"]);
            calls.extend(self.call(tool, args));
        }
        for node in self.nodes() {
            for binding in node.bindings().filter(|binding| binding.is_bindable && binding.reads == Ok(Source::Tool)) {
                if let Some(call) = self.call(binding.reference, binding.args) {
                    calls.push(ToolCall { binding: Some(binding.written), is_in_fill: node.is_in_fill, ..call });
                }
            }
        }
        calls
    }

    fn call<'a>(&self, reference: Json<'a>, args: Json<'a>) -> Option<ToolCall<'a>> {
        let tool = tool_key(reference.as_str()?);
        // A tool that is not listed, or is misspelt there, is an error already.
        self.tools.get(&tool)?.exact?;
        let arguments = args.entries().filter(|(key, _)| *key != PARAM).map(|(_, value)| value).collect();
        Some(ToolCall { tool: tool.into(), reference, arguments, binding: None, is_in_fill: false })
    }
}
