//! The fields of `spec` that the CRD's schema describes: their types, names and lengths.

use super::tools::{Tools, check_tool_name};
use crate::json::Json;
use crate::text::{listed, quoted};
use crate::validate::code::Code;
use crate::validate::collector::{Collector, Expected};
use crate::validate::path::Path;
use crate::validate::syntax::{MAX_ACTION_NAME, MAX_PROMPT, is_action_character, is_action_name, is_longer_than};
use crate::validate::{Map, Origin};

pub const SPEC_KEYS: &[&str] = &["displayName", "chrome", "view", "slots", "tools", "actions"];
const CHROME_KEYS: &[&str] = &["initialState"];
pub const SLOT_KEYS: &[&str] = &["name", "agentWritable", "default"];
pub const ACTION_KEYS: &[&str] = &["name", "tool", "prompt", "inputs", "args"];
pub const CHROME_STATES: [&str; 2] = ["expanded", "collapsed"];

#[derive(Default)]
pub struct Declarations<'a> {
    pub tools: Tools<'a>,
    /// The first action of each name.
    pub actions: Map<&'a str, Action<'a>>,
    /// Some action's name is broken, so any reference may be right.
    pub actions_unknown: bool,
}

pub struct Action<'a> {
    /// Position in `spec.actions`.
    pub index: usize,
    pub inputs: Inputs<'a>,
    pub is_used: bool,
    /// A later action has this name too, so a form may mean either.
    pub is_repeated: bool,
}

pub struct Inputs<'a> {
    /// Where each first stands in the list.
    pub positions: Map<&'a str, usize>,
    /// Some input cannot be read, so any reference may be right.
    pub unknown: bool,
}

impl<'a> Inputs<'a> {
    pub fn of(action: Json<'a>, origin: Origin, out: &Collector) -> Self {
        let list = action.get("inputs");
        let unknown =
            if list.is_null() { lacks_by_typo(action, "inputs", ACTION_KEYS, origin, out) } else { !list.is_list() };
        let mut inputs = Inputs { positions: Map::default(), unknown };
        for (index, input) in list.items().enumerate() {
            match input.as_str() {
                Some(name) => _ = inputs.positions.entry(name).or_insert(index),
                None => inputs.unknown |= !input.is_null(),
            }
        }
        inputs
    }
}

/// Only a file can show a misspelt field of the CRD: the apiserver drops it.
pub fn lacks_by_typo(object: Json, key: &str, known: &[&str], origin: Origin, out: &Collector) -> bool {
    origin == Origin::File && object.get(key).is_null() && out.misspells(object, key, |key| known.contains(&key))
}

impl<'a> Declarations<'a> {
    pub fn read(spec: Json<'a>, origin: Origin, out: &mut Collector) -> Self {
        let mut reader = Reader { origin, out };
        let at = Path::SPEC;
        if !spec.is_null() {
            reader.object(spec, SPEC_KEYS, "spec", &at);
        }
        reader.out.string(spec.get("displayName"), &at.key("displayName"));
        reader.chrome(spec.get("chrome"), &at.key("chrome"));

        let mut declared = Declarations { tools: Tools::read(spec.get("tools"), reader.out), ..Self::default() };
        declared.tools.unknown |= origin == Origin::Fragment || reader.lacks_by_typo(spec, "tools", SPEC_KEYS);
        declared.actions_unknown = origin == Origin::Fragment || reader.lacks_by_typo(spec, "actions", SPEC_KEYS);
        reader.actions(spec.get("actions"), &at.key("actions"), &mut declared);
        reader.slots(spec.get("slots"), &at.key("slots"));
        declared
    }

    pub fn action_tool_not_listed(&self, spec: Json) -> bool {
        let mut tools = spec.get("actions").items().filter_map(|action| action.get("tool").as_str());
        tools.any(|tool| !tool.is_empty() && !self.tools.lists(tool))
    }
}

struct Reader<'o> {
    origin: Origin,
    out: &'o mut Collector,
}

impl Reader<'_> {
    fn object(&mut self, value: Json, known: &[&str], owner: &str, at: &Path) -> bool {
        if self.origin == Origin::File {
            self.out.unknown_keys(value, known, owner, at);
        }
        self.out.expect(value, Expected::Object, at)
    }

    fn lacks_by_typo(&self, object: Json, key: &str, known: &[&str]) -> bool {
        lacks_by_typo(object, key, known, self.origin, self.out)
    }

    fn chrome(&mut self, chrome: Json, at: &Path) {
        if chrome.is_null() || !self.object(chrome, CHROME_KEYS, "chrome", at) {
            return;
        }
        let (state, at) = (chrome.get("initialState"), at.key("initialState"));
        self.out.optional(state, Expected::String, &at);
        if let Some(state) = state.as_str().filter(|state| !CHROME_STATES.contains(state)) {
            self.out.add(Code::InvalidValue, &at, |_| {
                (format!("{} is not allowed", quoted(state)), format!("use {}", listed(CHROME_STATES, "or")))
            });
        }
    }

    /// The `name` of an action or slot, which must be present.
    fn name<'a>(&mut self, item: Json<'a>, known: &[&str], noun: &str, at: &Path) -> Option<&'a str> {
        let name = item.get("name");
        if name.is_null() && !self.lacks_by_typo(item, "name", known) {
            self.out.add(Code::MissingValue, at, |_| (format!("the {noun} has no name"), "add one"));
        }
        self.out.optional(name, Expected::String, at);
        name.as_str()
    }

    fn slots(&mut self, slots: Json, at: &Path) {
        self.out.optional(slots, Expected::List, at);
        let mut names = Map::default();
        for (index, slot) in slots.items().enumerate() {
            let at = at.index(index);
            if !self.object(slot, SLOT_KEYS, "a slot", &at) {
                continue;
            }
            if let Some(name) = self.name(slot, SLOT_KEYS, "slot", &at.key("name")) {
                let first = *names.entry(name).or_insert(index);
                if first != index {
                    self.repeat(name, "slots", first, &at.key("name"));
                }
            }
            self.out.optional(slot.get("agentWritable"), Expected::Boolean, &at.key("agentWritable"));
        }
    }

    fn actions<'a>(&mut self, actions: Json<'a>, at: &Path, declared: &mut Declarations<'a>) {
        declared.actions_unknown |= !actions.is_null() && !self.out.expect(actions, Expected::List, at);
        for (index, source) in actions.items().enumerate() {
            let at = at.index(index);
            if !self.object(source, ACTION_KEYS, "an action", &at) {
                declared.actions_unknown |= !source.is_null();
                continue;
            }
            let name = self.name(source, ACTION_KEYS, "action", &at.key("name"));
            declared.actions_unknown |= !name.is_some_and(|name| self.action_name(name, "action", &at.key("name")));
            let inputs = Inputs::of(source, self.origin, self.out);
            self.action(source, &inputs, &at);
            let Some(name) = name else { continue };
            let first =
                declared.actions.entry(name).or_insert(Action { index, inputs, is_used: false, is_repeated: false });
            if first.index != index {
                first.is_repeated = true;
                self.repeat(name, "actions", first.index, &at.key("name"));
            }
        }
    }

    fn action(&mut self, source: Json, inputs: &Inputs, at: &Path) {
        let tool = source.get("tool");
        if !tool.is_null() {
            check_tool_name(tool, &at.key("tool"), self.out);
        }
        if let Some(prompt) = self.out.string(source.get("prompt"), &at.key("prompt"))
            && is_longer_than(prompt, MAX_PROMPT)
        {
            self.out.add(Code::TooLong, &at.key("prompt"), |_| super::limits::too_long(prompt, MAX_PROMPT));
        }

        let (list, at) = (source.get("inputs"), at.key("inputs"));
        self.out.optional(list, Expected::List, &at);
        for (index, input) in list.items().enumerate() {
            let at = at.index(index);
            self.out.expect(input, Expected::String, &at);
            let Some(input) = input.as_str() else { continue };
            self.action_name(input, "input", &at);
            if let Some(first) = inputs.positions.get(input).filter(|first| **first != index) {
                self.repeat(input, "inputs", *first, &at);
            }
        }
    }

    /// True when it is valid.
    fn action_name(&mut self, name: &str, noun: &str, at: &Path) -> bool {
        if is_action_name(name) {
            return true;
        }
        self.out.add(Code::ActionName, at, |_| {
            let rule = format!("1 to {MAX_ACTION_NAME} letters, digits, \"_\", \".\" and \"-\"");
            let mended = name.chars().take(MAX_ACTION_NAME).map(|c| if is_action_character(c) { c } else { '-' });
            let fix = match mended.collect::<String>().as_str() {
                "" => format!("use {rule}"),
                mended => format!("use \"{mended}\" ({rule})"),
            };
            (format!("{} is not a valid {noun} name", quoted(name)), fix)
        });
        false
    }

    fn repeat(&mut self, name: &str, list: &str, first: usize, at: &Path) {
        self.out.add(Code::DuplicateName, at, |_| {
            (format!("{} is already the name of {list}[{first}]", quoted(name)), "rename or remove one")
        });
    }
}
