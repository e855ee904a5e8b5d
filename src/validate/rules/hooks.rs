//! Hooks: the regions of a page that an agent may fill.

use super::page::{Enclosure, Position};
use crate::json::Json;
use crate::text::quoted;
use crate::validate::Checker;
use crate::validate::code::Code;
use crate::validate::path::Path;

/// In `allowedComponents`, stands for every component that is not structural.
pub const ANY_COMPONENT: &str = "*";

#[derive(Clone, Copy)]
pub struct Hook<'a> {
    pub name: &'a str,
    /// `None` for a writable slot.
    props: Option<Json<'a>>,
}

impl<'a> Hook<'a> {
    pub fn intent(&self) -> &'a str {
        self.props.and_then(|props| props.get("intent").as_str()).unwrap_or_default()
    }

    pub fn allowed_components(&self) -> Vec<&'a str> {
        match self.props {
            Some(props) => props.get("allowedComponents").items().filter_map(Json::as_str).collect(),
            None => vec![ANY_COMPONENT],
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_hook(&mut self, props: Json<'a>, position: Position, node: &Path) {
        self.page.has_hook = true;
        match position.enclosure {
            Enclosure::None => {}
            Enclosure::Hook => self.out.add(Code::NestedHook, node, |_| {
                ("this hook lies inside another", "move it out, since a fill replaces all that a hook holds")
            }),
            Enclosure::WritableSlot => self.out.add(Code::NestedHook, node, |_| {
                ("this hook lies in a writable slot, which is a hook itself", "move it to a slot that is not writable")
            }),
        }
        let at = node.key("props");
        if let Some(name) = props.get("name").as_str().filter(|name| !name.is_empty()) {
            self.add_hook(Hook { name, props: Some(props) }, &at.key("name"));
        }
        let list = at.key("allowedComponents");
        for (index, entry) in props.get("allowedComponents").items().enumerate() {
            if let Some(name) = entry.str_or_empty() {
                self.check_allowed_component(name, &list.index(index));
            }
        }
        if let Some(step) = props.get("step").as_str().filter(|step| !step.is_empty()) {
            self.check_step(step, &at.key("step"));
        }
    }

    /// `name` is `None` where it has an error already.
    pub(super) fn check_writable_slot(&mut self, name: Option<&'a str>, at: &Path) {
        self.page.has_hook = true;
        match name {
            Some("") => self.out.add(Code::MissingValue, at, |_| ("a writable slot's name is empty", "give it one")),
            Some(name) => self.add_hook(Hook { name, props: None }, at),
            None => {}
        }
    }

    fn add_hook(&mut self, hook: Hook<'a>, at: &Path) {
        if self.page.hooks.insert(hook.name, hook).is_some() {
            self.out.add(Code::DuplicateName, at, |_| {
                (format!("an earlier hook is already named {}", quoted(hook.name)), "rename one")
            });
        }
    }

    fn check_allowed_component(&mut self, name: &str, at: &Path) {
        match self.catalog.get(name) {
            Some(component) if component.is_structural() => self.out.add(Code::StructuralComponent, at, |_| {
                (format!("{name} is structural, so no fill can hold it"), "remove it")
            }),
            Some(_) => {}
            None if name == ANY_COMPONENT => {}
            None if name.is_empty() => self.out.add(Code::MissingValue, at, |_| {
                ("the entry is empty", "name a component, write \"*\" in quotes, or remove it")
            }),
            None if name.contains('*') => self.out.add(Code::UnknownComponent, at, |_| {
                (
                    format!("{} is not a component, and patterns do not work", quoted(name)),
                    "list each one, or write \"*\" for all",
                )
            }),
            None => self.unknown_component(name, at),
        }
    }

    fn check_step(&mut self, step: &str, at: &Path) {
        let timeline = &self.page.timeline;
        let may_exist = timeline.ids.contains(step) || timeline.ids_unknown || self.outline.is_doubtful(step);
        if may_exist && timeline.count <= 1 && !timeline.is_bound {
            return;
        }
        self.out.add(Code::UnknownStep, at, |suggester| {
            let name = quoted(step);
            match timeline.count {
                0 => (
                    format!("the step {name} needs an ap:steps, and the page has none"),
                    "add one, or remove step".into(),
                ),
                1 if timeline.is_bound => (
                    format!("the step {name} needs fixed steps, but the page's ap:steps has a binding"),
                    "remove that binding, or remove step".into(),
                ),
                1 => {
                    let fix = suggester.fix(step, timeline.ids.iter().copied(), "add a step with that id");
                    (format!("the page's ap:steps has no step with the id {name}"), fix)
                }
                count => (
                    format!("the step {name} needs exactly one ap:steps, and the page has {count}"),
                    "keep one, or remove step".into(),
                ),
            }
        });
    }
}
