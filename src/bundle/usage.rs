//! What a page asks of its bundle. It is small enough to keep for every page of a cluster.

use crate::page::{Page, RequestedTool, ToolCall};

#[derive(Debug, Clone, Default)]
pub struct Usage {
    pub tools: Vec<RequestedTool>,
    pub calls: Vec<Call>,
    pub has_hook: bool,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub tool: String,
    pub is_binding: bool,
    pub arguments: Vec<String>,
}

impl Usage {
    pub fn of(page: &Page) -> Usage {
        Usage::with_calls(page, &page.tool_calls())
    }

    /// The calls keep their order, and so do their arguments.
    pub fn with_calls(page: &Page, calls: &[ToolCall]) -> Usage {
        let call = |call: &ToolCall| Call {
            tool: call.tool.clone(),
            is_binding: call.binding.is_some(),
            arguments: call.arguments.iter().map(|value| value.key().as_str().unwrap_or_default().into()).collect(),
        };
        let has_hook = page.has_hook() == Ok(true);
        Usage { tools: page.requested_tools(), calls: calls.iter().map(call).collect(), has_hook }
    }

    /// Returns about how many bytes it takes in memory.
    pub fn bytes(&self) -> usize {
        let tools = self.tools.iter().map(|tool| &tool.name);
        let in_calls = self.calls.iter().flat_map(|call| call.arguments.iter().chain([&call.tool]));
        tools.chain(in_calls).map(|name| name.len() + 2 * size_of::<String>()).sum()
    }
}
