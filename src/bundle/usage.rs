//! What a page asks of its bundle. That is small enough to keep for every page of a cluster.

use super::names::Names;
use crate::heap;
use crate::page::{Page, RequestedTool, ToolCall};
use crate::value::Map;

#[derive(Debug, Clone, Default)]
pub struct Usage {
    pub tools: Box<[RequestedTool]>,
    pub calls: Box<[Call]>,
    pub has_hook: bool,
}

#[derive(Debug, Clone)]
pub struct Call {
    /// The position of its tool in [`Usage::tools`].
    pub tool: usize,
    pub is_binding: bool,
    pub arguments: Names,
}

impl Usage {
    pub fn of(page: &Page) -> Usage {
        Usage::new(page.requested_tools(), &page.tool_calls(), page.has_hook() == Ok(true))
    }

    /// Each call must be of one of `tools`. The calls keep their order, and so do their arguments.
    pub fn new(tools: Vec<RequestedTool>, calls: &[ToolCall], has_hook: bool) -> Usage {
        let positions: Map<_, _> = tools.iter().map(|tool| tool.name.as_str()).zip(0..).collect();
        let calls = calls.iter().map(|call| Call {
            tool: positions.get(call.tool.as_str()).copied().unwrap_or_default(),
            is_binding: call.binding.is_some(),
            arguments: call.arguments.iter().map(|value| value.key().as_str().unwrap_or_default()).collect(),
        });
        Usage { calls: calls.collect(), tools: tools.into(), has_hook }
    }

    /// Returns the name of the tool at this position.
    pub fn tool_name(&self, tool: usize) -> &str {
        self.tools.get(tool).map_or("", |tool| &tool.name)
    }

    pub fn is_used(&self, tool: usize) -> bool {
        self.tools.get(tool).is_some_and(|tool| tool.is_used)
    }

    /// Returns about how much work it is to check the page against one class. An argument counts as 1.
    pub fn weight(&self) -> usize {
        let of_tools: usize = self.tools.iter().map(|tool| 4 + tool.name.len() / 4).sum();
        let of_calls: usize = self.calls.iter().map(|call| 1 + call.arguments.count()).sum();
        of_tools + of_calls
    }

    /// Returns the memory that its tools and calls take.
    pub fn bytes(&self) -> usize {
        let names: usize = self.tools.iter().map(|tool| heap::text(&tool.name)).sum();
        let arguments: usize = self.calls.iter().map(|call| call.arguments.bytes()).sum();
        heap::list(&self.tools) + heap::list(&self.calls) + names + arguments
    }
}
