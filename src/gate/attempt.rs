//! One `ui` event as a try at filling a hook: its envelope, and the node inside.

use super::event::{NO_TYPE, UI};
use super::filled_page::HookIndex;
use super::{Gate, prune, write};
use crate::catalog::Expected;
use crate::catalog::spec::NODE_KEYS;
use crate::finding::{Code, Detail, Edit, Faults, Findings, Report, Terms};
use crate::rules::event::LABELS;
use crate::rules::{self, types};
use crate::text::quoted;
use crate::value::{Document, Json, Value};

pub struct Attempt<'e> {
    pub hook: HookIndex,
    /// The event without its envelope, so empty for a sound clear.
    pub node: Document<'e>,
    is_clear: bool,
    /// The envelope's entries after `type`, as JSON text.
    envelope: String,
}

impl<'e> Attempt<'e> {
    /// Fails where it cannot be told what the event is to do with which hook.
    pub fn open(gate: &Gate, mut document: Document<'e>) -> Result<Self, Report> {
        let (event, mut out) = (document.root(), Findings::new(Detail::Repairs, Terms::default(), Faults::default()));
        if !event.get("type").is_present() {
            out.add(Code::Unreadable, event.at("type"), |finding| {
                finding.problem(NO_TYPE).fix("set it to \"ui\"", || Edit::set(event, "type", UI.into()))
            });
        }
        let hook = named_hook(gate, event, &mut out);
        let is_clear = gate.filled.knows_page() && clears(event, &mut out);
        let hook = match hook {
            Some(hook) if !out.has_errors() => hook,
            _ => return Err(out.finish()),
        };

        let is_envelope = |(key, value): &(&str, Json)| match *key {
            "clear" => gate.filled.knows_page(),
            key => LABELS.contains(&key) && (value.as_str().is_some() || value.is_null()),
        };
        let entries = event.entries().filter(is_envelope).map(|(_, value)| value);
        let mut envelope = String::new();
        write::entries(entries.clone(), ",", &mut envelope);
        document.remove_entries(entries.chain([event.get("type")]).map(Json::id).collect());
        Ok(Attempt { hook, node: document, is_clear, envelope })
    }

    /// The findings of the page with this in place.
    pub fn check(&self, gate: &Gate) -> Report {
        let (filled, node) = (&gate.filled, self.node.root());
        let input = if self.is_clear { filled.with_clear(self.hook, node) } else { filled.with(self.hook, node) };
        rules::check(input, &filled.context, Detail::Repairs).report
    }

    /// Drops what the catalog does not know, and says whether there was any.
    pub fn prune(&mut self, gate: &Gate) -> bool {
        let unknown = prune::unknown_entries(self.node.root(), &gate.filled);
        let has_any = !unknown.is_empty();
        if has_any {
            self.node.remove_entries(unknown);
        }
        has_any
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{{\"type\":\"{UI}\"{}", self.envelope);
        write::entries(self.node.root().entries().map(|(_, value)| value), ",", &mut text);
        text + "}"
    }
}

fn named_hook(gate: &Gate, event: Json, out: &mut Findings) -> Option<HookIndex> {
    let (written, filled) = (event.get("hook"), &gate.filled);
    let names = filled.names().filter(|name| gate.hook.is_none_or(|only| filled.name(only) == *name));
    let only_one = if names.clone().count() == 1 { names.clone().next() } else { None };
    match written.as_str() {
        Some(name) if filled.knows_page() => {
            let found = filled.find(name).filter(|found| gate.hook.is_none_or(|only| only == *found));
            if found.is_none() {
                out.add(Code::UnknownHook, written, |finding| {
                    let finding = finding.problem(format!("{} is not a hook that you may fill", quoted(name)));
                    finding.guess(names.clone()).valid_names(names, "hook")
                });
            }
            found
        }
        _ if gate.hook.is_some() => gate.hook,
        _ => {
            out.add(Code::MissingValue, event.at("hook"), |finding| {
                let finding = finding.problem("the event names no hook");
                match only_one {
                    Some(name) => {
                        finding.fix(format!("set it to {}", quoted(name)), || Edit::set(event, "hook", name.into()))
                    }
                    None => finding.valid_names(names, "hook"),
                }
            });
            None
        }
    }
}

fn clears(event: Json, out: &mut Findings) -> bool {
    let clear = event.get("clear");
    types::optional(clear, Expected::Boolean, out);
    let is_clear = clear.value() == Value::Boolean(true);
    if is_clear && event.keys().any(|key| NODE_KEYS.contains(&key)) {
        out.add(Code::InvalidValue, clear, |finding| {
            finding.problem("the event both clears the hook and gives it a node").help("send only one of the two")
        });
    }
    is_clear
}
