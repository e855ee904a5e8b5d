//! The tree of nodes, written as `view` or as legacy `slots`.

use super::declarations::{SLOT_KEYS, SPEC_KEYS, lacks_by_typo};
use super::hooks::Hook;
use crate::catalog::{Builtin, Component};
use crate::json::{Json, Value};
use crate::text::quoted;
use crate::validate::code::Code;
use crate::validate::collector::Expected;
use crate::validate::outline::Timeline;
use crate::validate::path::Path;
use crate::validate::{Checker, Map, Set};

const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 512;

/// What the walk has seen of the page so far.
#[derive(Default)]
pub struct Page<'a> {
    pub hooks: Map<&'a str, Hook<'a>>,
    pub timeline: Timeline<'a>,
    /// True also for a hook with a broken name.
    pub has_hook: bool,
    nodes: usize,
    is_slots: bool,
}

#[derive(Clone, Copy)]
pub struct Position {
    depth: usize,
    pub enclosure: Enclosure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Enclosure {
    None,
    Hook,
    WritableSlot,
}

#[derive(Default)]
pub struct NodeParts<'a> {
    pub component: Json<'a>,
    pub props: Json<'a>,
    pub bindings: Json<'a>,
    pub children: Json<'a>,
    pub has_unknown_keys: bool,
}

impl<'a> NodeParts<'a> {
    pub const KEYS: &'static [&'static str] = &["component", "props", "bindings", "children"];

    pub fn of(node: Json<'a>) -> Self {
        let mut parts = NodeParts::default();
        for (key, value) in node.entries() {
            match key {
                "component" => parts.component = value,
                "props" => parts.props = value,
                "bindings" => parts.bindings = value,
                "children" => parts.children = value,
                _ => parts.has_unknown_keys = true,
            }
        }
        parts
    }
}

impl<'a> Checker<'a> {
    pub(in crate::validate) fn check_page(&mut self, spec: Json<'a>) {
        let (view, slots) = (spec.get("view"), spec.get("slots"));
        let is_typo = |key| lacks_by_typo(spec, key, SPEC_KEYS, self.origin, &self.out);
        let is_readable = (spec.is_null() || spec.is_object()) && (slots.is_null() || slots.is_list());
        match (!view.is_null(), slots.has_items()) {
            (true, true) => self.out.add(Code::ViewOrSlots, &Path::SPEC, |_| {
                ("sets both view and slots", "keep view, and move the slots' content into it")
            }),
            (false, false) if is_readable && !is_typo("view") && !is_typo("slots") => {
                self.out.add(Code::ViewOrSlots, &Path::SPEC, |_| {
                    ("has neither view nor slots", "put the page's root node in spec.view, and check its spelling")
                });
            }
            _ => {}
        }
        if slots.has_items() {
            self.check_slots(slots);
        }
        if !view.is_null() {
            let (timeline, has_hook) = (std::mem::take(&mut self.outline.view_timeline), self.page.has_hook);
            self.page = Page { timeline, has_hook, ..Page::default() };
            let at = Path::SPEC.key("view");
            self.check_node(view, Position { depth: 1, enclosure: Enclosure::None }, &at);
            self.check_size(&at);
        }
    }

    /// Walks the slots as the view that they compile to, without building it.
    fn check_slots(&mut self, slots: Json<'a>) {
        let list = Path::SPEC.key("slots");
        self.out.add(Code::LegacySlots, &list, |_| {
            ("slots is the legacy form of a page", "\"agentui migrate\" rewrites it as a view")
        });
        let timeline = std::mem::take(&mut self.outline.slots_timeline);
        self.page = Page { timeline, nodes: 1, is_slots: true, ..Page::default() };
        let mut names = Set::default();
        for (index, slot) in slots.items().enumerate() {
            let at = list.index(index);
            let name = slot.get("name").as_str().filter(|name| names.insert(*name));
            let mut position = Position { depth: 2, enclosure: Enclosure::None };
            let writable = slot.get("agentWritable").value();
            // A flag that is broken may have been meant to make a hook.
            self.page.has_hook |= !matches!(writable, Value::Null | Value::Boolean(_))
                || lacks_by_typo(slot, "agentWritable", SLOT_KEYS, self.origin, &self.out);
            if writable == Value::Boolean(true) {
                position = Position { depth: 3, enclosure: Enclosure::WritableSlot };
                self.page.nodes += 1;
                self.check_writable_slot(name, &at.key("name"));
            }
            let default = slot.get("default");
            if !default.is_null() {
                self.check_node(default, position, &at.key("default"));
            }
        }
        self.check_size(&list);
    }

    fn check_size(&mut self, at: &Path) {
        let Page { nodes, is_slots, .. } = self.page;
        if nodes > MAX_NODES {
            self.out.add(Code::TooManyNodes, at, |_| {
                let added = if is_slots { ", with a root and a hook for each writable slot" } else { "" };
                let problem = format!("the page has {nodes} nodes{added}, over the limit of {MAX_NODES}");
                (problem, "remove some, or show repeated content as the rows of an ap:table")
            });
        }
    }

    fn check_node(&mut self, node: Json<'a>, position: Position, at: &Path) {
        self.page.nodes += 1;
        if position.depth > MAX_DEPTH && !self.out.has(Code::PageTooDeep) {
            let added = if self.page.is_slots { ", with the root and hook that slots add" } else { "" };
            self.out.add(Code::PageTooDeep, at, |_| {
                let problem = format!("this node lies {} deep{added}, over the limit of {MAX_DEPTH}", position.depth);
                (problem, "remove containers above it")
            });
        }
        if !self.out.expect(node, Expected::Node, at) {
            return;
        }
        let parts = NodeParts::of(node);
        let component = self.find_component(node, &parts, at);
        if parts.has_unknown_keys {
            self.check_node_keys(node, component, at);
        }
        let has_props = self.out.optional(parts.props, Expected::Object, &at.key("props"));
        self.out.optional(parts.bindings, Expected::Object, &at.key("bindings"));
        self.out.optional(parts.children, Expected::List, &at.key("children"));

        let mut enclosure = position.enclosure;
        if let Some(component) = component {
            // Props that stand beside `props`, or under a misspelling of it, are not missing.
            let is_misplaced =
                |(key, _): (&str, Json)| !NodeParts::KEYS.contains(&key) && component.props.contains_key(key);
            let are_props_elsewhere = parts.has_unknown_keys
                && (node.entries().any(is_misplaced)
                    || self.out.misspells(node, "props", |key| NodeParts::KEYS.contains(&key)));
            if has_props || parts.props.is_null() {
                self.check_props(component, &parts, are_props_elsewhere, &at.key("props"));
            }
            match component.builtin {
                Some(Builtin::Page) => self.check_root(parts.props, position, at),
                Some(Builtin::Form) => self.check_form(component, parts.props, &at.key("props")),
                Some(Builtin::Hook) => {
                    self.check_hook(parts.props, position, at);
                    enclosure = Enclosure::Hook;
                }
                Some(Builtin::Steps) | None => {}
            }
            self.check_bindings(component, parts.bindings, &at.key("bindings"));
            if !component.is_container && parts.children.has_items() {
                self.out.add(Code::NotAContainer, &at.key("children"), |_| {
                    (format!("{} cannot have children", component.name), "put it and them side by side in an ap:stack")
                });
            }
        } else {
            self.page.has_hook |= parts.props.entry("allowedComponents").is_some();
        }

        let children = at.key("children");
        for (index, child) in parts.children.items().enumerate() {
            let position = Position { depth: position.depth + 1, enclosure };
            self.check_node(child, position, &children.index(index));
        }
    }

    fn find_component(&mut self, node: Json, parts: &NodeParts, at: &Path) -> Option<&'a Component> {
        let at = at.key("component");
        let name = self.out.string(parts.component, &at)?;
        let component = self.catalog.get(name);
        if component.is_none() && !name.is_empty() {
            self.unknown_component(name, &at);
        } else if component.is_none() && !self.out.misspells(node, "component", |key| NodeParts::KEYS.contains(&key)) {
            self.out.add(Code::MissingValue, &at, |_| {
                ("the node names no component", "set one, such as \"ap:text\" (\"agentui catalog\" lists them)")
            });
        }
        component
    }

    pub(super) fn unknown_component(&mut self, name: &str, at: &Path) {
        let catalog = self.catalog;
        self.out.add(Code::UnknownComponent, at, |suggester| {
            if catalog.is_switched_off(name) {
                return (
                    format!("the component {} is switched off by a catalog file", quoted(name)),
                    "use another".into(),
                );
            }
            let fix = suggester.fix(name, catalog.names(), "\"agentui catalog\" lists the components");
            (format!("unknown component {}", quoted(name)), fix)
        });
    }

    fn check_node_keys(&mut self, node: Json, component: Option<&Component>, at: &Path) {
        for (key, _) in node.entries().filter(|(key, _)| !NodeParts::KEYS.contains(key)) {
            self.out.add(Code::UnknownField, &at.key(key), |suggester| {
                let fix = match component {
                    Some(component) if component.props.contains_key(key) => "move it under props".to_owned(),
                    _ if SPEC_KEYS.contains(&key) => "move it out of the page, to stand directly under spec".to_owned(),
                    _ => suggester.fix(key, NodeParts::KEYS.iter().copied(), "remove it"),
                };
                (format!("a node has no field {}", quoted(key)), fix)
            });
        }
    }

    fn check_root(&mut self, props: Json, position: Position, at: &Path) {
        let timeline = &self.page.timeline;
        if position.depth > 1 {
            self.out
                .add(Code::PageNotRoot, at, |_| ("oap:page can only be the root of spec.view", "use ap:stack here"));
        } else if props.get("layout").as_str() == Some("rail") && timeline.count == 0 && !timeline.ids_unknown {
            self.out.add(Code::RailWithoutSteps, &at.key("props").key("layout"), |_| {
                ("the rail has no ap:steps to show", "add one, or use the \"column\" layout")
            });
        }
    }
}
