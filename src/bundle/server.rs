//! What a page needs to know of an MCPServer. Its address and credentials are never kept.

use std::sync::Arc;

use super::Permissions;
use super::fields::{flag, known_texts, list, name, text, texts};
use super::names::NameSet;
use crate::heap;
use crate::value::Json;
use crate::value::syntax::tool_key;

#[derive(Debug, PartialEq)]
pub struct Server {
    pub name: String,
    /// Whether pages may call the server. That is not known where `mcpUiAppTools` is malformed.
    pub has_app_tools: Option<bool>,
    /// The tools are sorted by key.
    pub tools: Vec<Arc<Tool>>,
    /// Whether `tools` lists every tool. It does not where the list, or a name in it, is absent or malformed.
    pub are_tools_complete: bool,
}

/// Each answer is `None` where a field that it needs is malformed.
#[derive(Debug, PartialEq)]
pub struct Tool {
    /// The key is the tool's name in lower case, without a class's prefix.
    pub key: Box<str>,
    /// The index is the tool's position in `spec.tools`.
    pub index: usize,
    /// A cluster's cache does not keep these.
    pub details: Option<Box<ToolDetails>>,
    pub is_app_only: Option<bool>,
    pub has_read_only_effects: Option<bool>,
    pub has_read_only_impact: Option<bool>,
    pub is_always_denied: Option<bool>,
    /// The arguments that the tool takes. This is `None` where it takes any, or where they are not known.
    pub allowed: Option<NameSet>,
    pub takes_any_argument: bool,
}

#[derive(Debug, PartialEq)]
pub struct ToolDetails {
    /// The name as it is written, and as the server is sent it.
    pub name: String,
    pub intent: String,
    pub permissions: Permissions,
}

/// Only files need the tools' details, which are most of a server's text.
#[derive(Clone, Copy, PartialEq)]
pub enum Details {
    Keep,
    Drop,
}

impl Server {
    pub fn read(server_name: &str, spec: Json, details: Details) -> Server {
        let mut tools = Vec::new();
        let mut are_tools_complete = spec.get("tools").is_list();
        for (index, entry) in spec.get("tools").items().enumerate() {
            match Tool::read(index, entry, details) {
                Some(tool) => tools.push(Arc::new(tool)),
                None => are_tools_complete = false,
            }
        }
        tools.sort_by(|one, other| one.key.cmp(&other.key));
        tools.shrink_to_fit();
        let has_app_tools = flag(spec, &["mcpUiAppTools", "enabled"]);
        Server { name: server_name.to_owned(), has_app_tools, tools, are_tools_complete }
    }

    /// Returns the memory that the server takes.
    pub fn bytes(&self) -> usize {
        let of_tool = |tool: &Arc<Tool>| {
            let allowed = tool.allowed.as_ref().map_or(0, NameSet::bytes);
            heap::shared::<Tool>() + heap::text(&tool.key) + allowed
        };
        let tools: usize = self.tools.iter().map(of_tool).sum();
        heap::shared::<Server>() + heap::text(&self.name) + heap::list(&self.tools) + tools
    }

    /// Returns the tools whose key starts with `start`. One whose key is just that comes first.
    pub fn tools_from<'s>(&'s self, start: &'s str) -> impl Iterator<Item = &'s Arc<Tool>> {
        let first = self.tools.partition_point(|tool| *tool.key < *start);
        self.tools.iter().skip(first).take_while(move |tool| tool.key.starts_with(start))
    }
}

impl Tool {
    fn read(index: usize, entry: Json, details: Details) -> Option<Tool> {
        let tool_name = name(entry, &["name"])?;
        let read_details = || ToolDetails {
            name: tool_name.to_owned(),
            intent: entry.get("intent").as_str().unwrap_or_default().to_owned(),
            permissions: Permissions::read(entry),
        };
        let destructive =
            flag(entry, &["effects", "destructive"]).zip(flag(entry, &["deny", "effects", "destructive"]));
        Some(Tool {
            key: tool_key(tool_name).into(),
            index,
            details: (details == Details::Keep).then(read_details).map(Box::new),
            is_app_only: is_app_only(entry),
            has_read_only_effects: flag(entry, &["effects", "readOnly"]),
            has_read_only_impact: has_read_only_impact(entry),
            is_always_denied: destructive.map(|(is_destructive, is_denied)| is_destructive && is_denied),
            allowed: allowed(entry),
            takes_any_argument: flag(entry, &["args", "unconstrainedArgs"]) == Some(true),
        })
    }

    /// Returns the name that the server is sent. Without details, that is the key.
    pub fn name(&self) -> &str {
        self.details.as_ref().map_or(&self.key, |details| &details.name)
    }

    pub fn is_surely_not_read_only(&self) -> bool {
        self.has_read_only_effects == Some(false) || self.has_read_only_impact == Some(false)
    }

    pub fn refuses(&self, argument: &str) -> bool {
        self.allowed.as_ref().is_some_and(|names| !names.contains(argument))
    }
}

fn is_app_only(tool: Json) -> Option<bool> {
    let visibility = known_texts(tool, &["visibility"]);
    if visibility.texts.contains(&"model") {
        return Some(false);
    }
    visibility.is_complete.then(|| visibility.texts.contains(&"app"))
}

fn has_read_only_impact(tool: Json) -> Option<bool> {
    let mut impacts = vec![text(tool, &["permission", "stateImpact"])?];
    for variant in list(tool, &["permissionVariants"])? {
        impacts.push(text(variant, &["check", "stateImpact"])?);
    }
    Some(impacts.contains(&"readonly"))
}

fn allowed(tool: Json) -> Option<NameSet> {
    if flag(tool, &["args", "unconstrainedArgs"])? {
        return None;
    }
    Some(texts(tool, &["args", "allowedFields"])?.into_iter().collect())
}
