//! The fields of `spec` that the CRD's schema describes: their types, names and lengths.

use super::tools::{Tools, check_tool_name};
use crate::json::Json;
use crate::text::{listed, quoted};
use crate::validate::code::Code;
use crate::validate::collector::{Collector, Expected, misspells};
use crate::validate::path::Path;
use crate::validate::syntax::{MAX_ACTION_NAME, MAX_PROMPT, is_action_character, is_action_name, is_longer_than};
use crate::validate::{Map, Origin};

pub const SPEC_KEYS: &[&str] = &["displayName", "chrome", "view", "slots", "tools", "actions"];
const CHROME_KEYS: &[&str] = &["initialState"];
const SLOT_KEYS: &[&str] = &["name", "agentWritable", "default"];
const ACTION_KEYS: &[&str] = &["name", "tool", "prompt", "inputs", "args"];
pub const CHROME_STATES: [&str; 2] = ["expanded", "collapsed"];

#[derive(Default)]
pub struct Declarations<'a> {
    pub tools: Tools<'a>,
    pub actions: Vec<Action<'a>>,
    /// Positions in `actions`.
    pub action_by_name: Map<&'a str, usize>,
    /// Some action's name cannot be read, so any reference may be right.
    pub actions_unknown: bool,
}

pub struct Action<'a> {
    /// Position in `spec.actions`.
    pub index: usize,
    pub source: Json<'a>,
    /// Positions in the action's `inputs`.
    pub inputs: Map<&'a str, usize>,
    pub inputs_unknown: bool,
    /// An unknown key, reported already, seems to stand for `tool` or `prompt`.
    pub has_misspelt_target: bool,
    pub is_used: bool,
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

    pub fn action_tool_not_listed(&self) -> bool {
        let mut tools = self.actions.iter().filter_map(|action| action.source.get("tool").as_str());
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
        self.origin == Origin::File && object.get(key).is_null() && misspells(object, key, |key| known.contains(&key))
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
            if let Some(name) = name {
                self.action_name(name, "action", &at.key("name"));
                let position = *declared.action_by_name.entry(name).or_insert(declared.actions.len());
                if let Some(first) = declared.actions.get_mut(position) {
                    // A form that names this action may mean either one.
                    first.inputs_unknown = true;
                    self.repeat(name, "actions", first.index, &at.key("name"));
                }
            }
            declared.actions_unknown |= name.is_none_or(str::is_empty);
            declared.actions.push(self.action(index, source, &at));
        }
    }

    fn action<'a>(&mut self, index: usize, source: Json<'a>, at: &Path) -> Action<'a> {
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
        let mut inputs = Map::default();
        let mut inputs_unknown = self.lacks_by_typo(source, "inputs", ACTION_KEYS);
        inputs_unknown |= !list.is_null() && !self.out.expect(list, Expected::List, &at);
        for (index, input) in list.items().enumerate() {
            let at = at.index(index);
            inputs_unknown |= !self.out.expect(input, Expected::String, &at) && !input.is_null();
            if let Some(input) = input.as_str() {
                self.action_name(input, "input", &at);
                let first = *inputs.entry(input).or_insert(index);
                if first != index {
                    self.repeat(input, "inputs", first, &at);
                }
            }
        }
        let has_misspelt_target = ["tool", "prompt"].iter().any(|key| self.lacks_by_typo(source, key, ACTION_KEYS));
        Action { index, source, inputs, inputs_unknown, has_misspelt_target, is_used: false }
    }

    fn action_name(&mut self, name: &str, noun: &str, at: &Path) {
        if is_action_name(name) {
            return;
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
    }

    fn repeat(&mut self, name: &str, list: &str, first: usize, at: &Path) {
        self.out.add(Code::DuplicateName, at, |_| {
            (format!("{} is already the name of {list}[{first}]", quoted(name)), "rename or remove one")
        });
    }
}
