//! `spec.tools`, and references to it.

use std::borrow::Cow;

use crate::json::Json;
use crate::text::{quoted, quoted_up_to};
use crate::validate::code::Code;
use crate::validate::collector::{Collector, Expected};
use crate::validate::grants::RequestedTool;
use crate::validate::path::Path;
use crate::validate::suggest::did_you_mean;
use crate::validate::syntax::{MAX_TOOL_NAME, is_tool_name, tool_key};
use crate::validate::{Checker, Map};

#[derive(Default)]
pub struct Tools<'a> {
    /// By key, so that a reference to a misspelt entry is no second fault.
    pub by_key: Map<Cow<'a, str>, Tool>,
    /// Some entry cannot be read, so any reference may be right.
    pub unknown: bool,
}

pub struct Tool {
    pub index: usize,
    /// Some entry spells the key exactly.
    pub is_exact: bool,
    pub is_used: bool,
}

impl<'a> Tools<'a> {
    pub fn read(list: Json<'a>, out: &mut Collector) -> Self {
        let at = Path::SPEC.key("tools");
        let mut tools = Tools { unknown: !list.is_null() && !out.expect(list, Expected::List, &at), ..Self::default() };
        for (index, item) in list.items().enumerate() {
            let at = at.index(index);
            let is_exact = check_tool_name(item, &at, out);
            let Some(name) = item.as_str() else {
                tools.unknown |= !item.is_null();
                continue;
            };
            let tool = tools.by_key.entry(key_of(name)).or_insert(Tool { index, is_exact: false, is_used: false });
            if is_exact && tool.is_exact {
                out.add(Code::Repeated, &at, |_| {
                    (format!("{} is already listed as tools[{}]", quoted(name), tool.index), "remove one")
                });
            }
            tool.is_exact |= is_exact;
        }
        tools
    }

    pub fn lists(&self, name: &str) -> bool {
        self.by_key.get(name).is_some_and(|tool| tool.is_exact)
    }

    pub fn requested(self) -> Vec<RequestedTool> {
        let exact = self.by_key.into_iter().filter(|(_, tool)| tool.is_exact);
        exact.map(|(name, tool)| RequestedTool { name: name.into_owned(), is_used: tool.is_used }).collect()
    }
}

fn key_of(name: &str) -> Cow<'_, str> {
    if is_tool_name(name) { Cow::Borrowed(name) } else { Cow::Owned(tool_key(name)) }
}

pub fn check_tool_name(value: Json, at: &Path, out: &mut Collector) -> bool {
    out.expect(value, Expected::String, at);
    let Some(name) = value.as_str() else { return false };
    let is_valid = is_tool_name(name);
    if !is_valid {
        out.add(Code::ToolName, at, |_| {
            let fix = match name {
                "" => "name a tool, or remove this".to_owned(),
                _ if name.len() > MAX_TOOL_NAME => {
                    format!(
                        "use \"{}\" (at most {MAX_TOOL_NAME} lower-case letters, digits, \"_\" and \"-\")",
                        tool_key(name)
                    )
                }
                _ => format!("use \"{}\" (lower-case letters, digits, \"_\" and \"-\")", tool_key(name)),
            };
            (format!("{} is not a valid tool name", quoted(name)), fix)
        });
    }
    is_valid
}

impl Checker<'_> {
    /// Marks the tool as used. False when it is not listed.
    pub(super) fn use_tool(&mut self, name: &str) -> bool {
        let tool = self.declared.tools.by_key.get_mut(&*key_of(name));
        tool.map(|tool| tool.is_used = true).is_some()
    }

    pub(super) fn check_tool_reference(&mut self, name: &str, at: &Path) {
        let is_listed = self.use_tool(name);
        let tools = &self.declared.tools;
        if is_listed && !is_tool_name(name) {
            self.out.add(Code::ToolRefSpelling, at, |_| {
                (format!("{} is read as the tool \"{}\"", quoted(name), tool_key(name)), "write it that way")
            });
        } else if !is_listed && !tools.unknown {
            self.out.add(Code::UnknownTool, at, |suggester| {
                let key = tool_key(name);
                let fix = match suggester.nearest(&key, tools.by_key.keys().map(|key| &**key)) {
                    Some(near) => format!("{} If not, add \"{key}\" to spec.tools", did_you_mean(near)),
                    None => format!("add \"{key}\" to spec.tools"),
                };
                (format!("the tool {} is not listed", quoted_up_to(name, MAX_TOOL_NAME)), fix)
            });
        }
    }
}
