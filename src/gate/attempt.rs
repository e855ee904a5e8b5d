//! One `ui` event as a try at filling a hook: its envelope, and the node inside.

use super::event::{NO_TYPE, UI};
use super::filled_page::HookIndex;
use super::{Gate, prune, write};
use crate::catalog::Expected;
use crate::catalog::spec::NODE_KEYS;
use crate::finding::{Code, Detail, Edit, Findings, Report};
use crate::judge::{self, Occasion};
use crate::rules::event::{LABELS, NODE};
use crate::rules::types;
use crate::text::quoted;
use crate::value::{Document, Json, Value};

pub struct Attempt<'e> {
    pub hook: HookIndex,
    /// The event without its envelope, so empty for a sound clear.
    body: Document<'e>,
    form: Form,
    /// The envelope's entries after `type`, as JSON text.
    envelope: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The node's own keys stand in the event.
    Flat,
    /// The node stands under the key `node`, as in the platform's `update_view`.
    Wrapped,
    Clear,
}

impl<'e> Attempt<'e> {
    /// Fails where it cannot be told what the event is to do with which hook.
    pub fn open(gate: &Gate, mut document: Document<'e>) -> Result<Self, Report> {
        let event = document.root();
        let mut out = Findings::new(Detail::Repairs);
        if !event.get("type").is_present() {
            out.add(Code::Unreadable, event.at("type"), |finding| {
                finding.problem(NO_TYPE).fix("set it to \"ui\"", || Edit::set(event, "type", UI.into()))
            });
        }
        let hook = named_hook(gate, event, &mut out);
        let form = if gate.filled.knows_page() && clears(event, &mut out) {
            Form::Clear
        } else if event.get(NODE).is_present() && !event.get("component").is_present() {
            Form::Wrapped
        } else {
            Form::Flat
        };
        let hook = match hook {
            Some(hook) if !out.has_errors() => hook,
            _ => return Err(judge::judge(out, &gate.filled.context().policy.of_flags(), Occasion::Fill)),
        };

        let is_envelope = |(key, value): &(&str, Json)| match *key {
            "clear" => gate.filled.knows_page(),
            key => LABELS.contains(&key) && (value.as_str().is_some() || value.is_null()),
        };
        let entries = event.entries().filter(is_envelope).map(|(_, value)| value);
        let mut envelope = String::new();
        write::entries(entries.clone(), ",", &mut envelope);
        document.remove_entries(entries.chain([event.get("type")]).map(Json::id).collect());
        Ok(Attempt { hook, body: document, form, envelope })
    }

    /// The findings of the page with this in place.
    pub fn check(&self, gate: &Gate) -> Report {
        let filled = &gate.filled;
        let body = self.body.root();
        let input = match self.form {
            Form::Flat => filled.with(self.hook, body),
            Form::Wrapped => filled.with_rest(self.hook, body.get(NODE), body),
            Form::Clear => filled.with_rest(self.hook, Json::default(), body),
        };
        judge::check(input, &filled.context(), Detail::Repairs).report
    }

    /// Drops what the catalog does not know, and says whether there was any.
    pub fn prune(&mut self, gate: &Gate) -> bool {
        let body = self.body.root();
        let unknown = if self.form == Form::Wrapped {
            let beside = body.entries().filter(|(key, _)| *key != NODE).map(|(_, value)| value.id());
            beside.chain(prune::unknown_entries(body.get(NODE), &gate.filled)).collect()
        } else {
            prune::unknown_entries(body, &gate.filled)
        };
        let has_any = !unknown.is_empty();
        if has_any {
            self.body.remove_entries(unknown);
        }
        has_any
    }

    /// Returns the node alone, which for a clear is empty.
    pub fn into_node(self) -> Document<'e> {
        if self.form == Form::Wrapped { Document::of_value(&self.body.root().get(NODE).to_value()) } else { self.body }
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{{\"type\":\"{UI}\"{}", self.envelope);
        write::entries(self.body.root().entries().map(|(_, value)| value), ",", &mut text);
        text + "}"
    }
}

fn named_hook(gate: &Gate, event: Json, out: &mut Findings) -> Option<HookIndex> {
    let written = event.get("hook");
    let filled = &gate.filled;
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
    if is_clear && event.keys().any(|key| key == NODE || NODE_KEYS.contains(&key)) {
        out.add(Code::InvalidValue, clear, |finding| {
            finding.problem("the event both clears the hook and gives it a node").help("send only one of the two")
        });
    }
    is_clear
}
