//! What a spec declares beside its nodes: tools, actions and slots.

use super::{AlreadyReported, CannotBeKnown, DoesNotApply, Known, Origin, Page, Scope};
use crate::catalog::spec::{ACTION_KEYS, SLOT_KEYS, SPEC_KEYS};
use crate::value::syntax::{is_action_name, is_tool_name, tool_key};
use crate::value::{Json, Set, Value};

/// A tool is kept under its key, so that a reference to a misspelt entry is no second finding.
pub struct Tool<'a> {
    pub first: Json<'a>,
    /// The first entry that spells the key exactly.
    pub exact: Option<Json<'a>>,
    pub is_used: bool,
}

/// An entry of `spec.tools`, for grants and status.
#[derive(Debug, Clone, PartialEq)]
pub struct RequestedTool {
    pub name: String,
    /// An action or binding uses it.
    pub is_used: bool,
}

pub struct Action<'a> {
    pub source: Json<'a>,
    /// Each input is kept with its first entry in the list.
    pub inputs: Scope<'a, Json<'a>>,
    pub is_used: bool,
    /// A later action has this name too, so a control may mean either.
    pub is_repeated: bool,
    pub fires: Known<Fires>,
    /// The used inputs are worked out once the page's parameters are known.
    pub(super) used_inputs: Known<Set<&'a str>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fires {
    Tool,
    Prompt,
}

impl<'a> Action<'a> {
    /// The inputs that reach its tool or the agent.
    pub fn used_inputs(&self) -> Known<&Set<&'a str>> {
        self.used_inputs.as_ref().map_err(|reason| *reason)
    }
}

#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub source: Json<'a>,
    pub name: Json<'a>,
    pub is_writable: Known<bool>,
    pub default: Json<'a>,
}

/// A list that may be absent.
fn list(field: Known<Json>) -> Known<Json> {
    let value = field?;
    if value.is_null() || value.is_list() { Ok(value) } else { Err(AlreadyReported) }
}

impl<'a> Page<'a> {
    pub(super) fn declare_tools(&mut self) {
        let entries = self.declared_list("tools");
        for entry in self.tools.note(entries).unwrap_or_default().items().filter(|entry| !entry.is_null()) {
            let Some(name) = self.tools.note(entry.as_str().ok_or(AlreadyReported)) else { continue };
            let tool = self.tools.declare(tool_key(name), || Tool { first: entry, exact: None, is_used: false });
            tool.exact = tool.exact.or(is_tool_name(name).then_some(entry));
        }
    }

    pub(super) fn declare_actions(&mut self) {
        let entries = self.declared_list("actions");
        for source in self.actions.note(entries).unwrap_or_default().items().filter(|entry| !entry.is_null()) {
            let [name, tool] = source.fields(["name", "tool"]);
            if let Some(tool) = tool.as_str() {
                self.use_tool(tool);
            }
            if !name.as_str().is_some_and(is_action_name) {
                self.actions.mark_incomplete(AlreadyReported);
            }
            let Some(name) = name.as_str() else { continue };
            match self.actions.get_mut(name) {
                Some(first) => first.is_repeated = true,
                None => {
                    let action = self.read_action(source);
                    self.actions.declare(name, || action);
                }
            }
        }
    }

    pub(super) fn use_tool(&mut self, name: &str) {
        if let Some(tool) = self.tools.get_mut(&tool_key(name)) {
            tool.is_used = true;
        }
    }

    /// Calls `each` for every entry of `spec.actions` that is an object, with or without a name of its own.
    pub fn each_action(&self, mut each: impl FnMut(&Action<'a>)) {
        for source in self.spec.value().get("actions").items().filter(|entry| entry.is_object()) {
            let declared = source.get("name").as_str().and_then(|name| self.actions.get(name));
            match declared.filter(|declared| declared.source.id() == source.id()) {
                Some(declared) => each(declared),
                None => each(&self.read_action(source)),
            }
        }
    }

    /// The action that a control fires, if it names one and that one is sure.
    pub fn fired_action(&self, name: &str) -> Known<&Action<'a>> {
        if name.is_empty() {
            return Err(DoesNotApply);
        }
        let action = self.actions.find(name)?.ok_or(AlreadyReported)?;
        self.unless_explained(action.is_repeated)?;
        Ok(action)
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> + Clone {
        self.spec.value().get("slots").items().map(|source| self.slot(source))
    }

    pub(super) fn slot(&self, source: Json<'a>) -> Slot<'a> {
        let [name, default] = source.fields(["name", "default"]);
        let is_writable = self.crd_field(source, "agentWritable", &SLOT_KEYS).and_then(|flag| match flag.value() {
            Value::Null => Ok(false),
            Value::Boolean(is_writable) => Ok(is_writable),
            _ => Err(AlreadyReported),
        });
        Slot { source, name, is_writable, default }
    }

    pub fn requested_tools(&self) -> Vec<RequestedTool> {
        let exact = self.tools.iter().filter(|(_, tool)| tool.exact.is_some());
        exact.map(|(name, tool)| RequestedTool { name: name.to_owned(), is_used: tool.is_used }).collect()
    }

    /// Whether `spec.tools` lacks the tool of some action, letter for letter.
    pub fn lacks_tool_of_action(&self) -> bool {
        let mut tools = self.spec.value().get("actions").items().filter_map(|action| action.get("tool").as_str());
        tools.any(|name| !name.is_empty() && self.tools.get(name).is_none_or(|tool| tool.exact.is_none()))
    }

    fn declared_list(&self, key: &str) -> Known<Json<'a>> {
        if self.origin == Origin::Fragment {
            return Err(CannotBeKnown);
        }
        list(self.crd_field(self.spec.value(), key, &SPEC_KEYS))
    }

    fn read_action(&self, source: Json<'a>) -> Action<'a> {
        let mut inputs = Scope::new(self.reading);
        let entries = inputs.note(list(self.crd_field(source, "inputs", &ACTION_KEYS)));
        for entry in entries.unwrap_or_default().items().filter(|entry| !entry.is_null()) {
            if let Some(name) = inputs.note(entry.as_str().ok_or(AlreadyReported)) {
                inputs.declare(name, || entry);
            }
        }
        let fires = match source.fields(["tool", "prompt"]).map(Json::str_or_empty) {
            [Some(tool), Some("")] if !tool.is_empty() => Ok(Fires::Tool),
            [Some(""), Some(prompt)] if !prompt.is_empty() => Ok(Fires::Prompt),
            _ => Err(AlreadyReported),
        };
        Action { source, inputs, is_used: false, is_repeated: false, fires, used_inputs: Err(CannotBeKnown) }
    }
}
