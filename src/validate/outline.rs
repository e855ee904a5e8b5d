//! A first pass over the page for what other places refer to, wherever it stands.

use std::borrow::Cow;

use super::rules::declarations::SLOT_KEYS;
use super::rules::page::NodeParts;
use super::{Origin, Set};
use crate::catalog::{Builtin, Catalog, Component};
use crate::json::Json;

#[derive(Default)]
pub struct Outline<'a> {
    pub parameters: Set<Cow<'a, str>>,
    /// The `ap:steps` nodes of `view`, and those of `slots`.
    pub view_timeline: Timeline<'a>,
    pub slots_timeline: Timeline<'a>,
    /// Strings inside parts that have an error and cannot be understood. A reference to one of
    /// them may be right once that error is fixed, so it stays quiet.
    doubtful: Set<&'a str>,
    /// Some parameter's name cannot be read, so any reference may be right.
    parameters_unknown: bool,
}

#[derive(Default)]
pub struct Timeline<'a> {
    pub count: usize,
    pub is_bound: bool,
    pub ids: Set<&'a str>,
    pub ids_unknown: bool,
}

impl<'a> Outline<'a> {
    pub fn survey(spec: Json<'a>, catalog: &Catalog, origin: Origin) -> Self {
        let (view, slots) = (spec.get("view"), spec.get("slots"));
        let has_page = !view.is_null() || slots.has_items();
        let mut outline = Outline { parameters_unknown: origin == Origin::Fragment || !has_page, ..Outline::default() };
        let (mut in_view, mut in_slots) = Default::default();
        outline.visit(view, catalog, &mut in_view);
        for slot in slots.items() {
            if origin == Origin::File {
                outline.doubt_unknown_keys(slot, |key| SLOT_KEYS.contains(&key));
            }
            outline.visit(slot.get("default"), catalog, &mut in_slots);
        }
        Outline { view_timeline: in_view, slots_timeline: in_slots, ..outline }
    }

    pub fn is_doubtful(&self, name: &str) -> bool {
        self.doubtful.contains(name)
    }

    pub fn may_be_parameter(&self, name: &str) -> bool {
        self.parameters.contains(name)
            || self.parameters_unknown
            || self.is_doubtful(name)
            || name.rsplit_once('.').is_some_and(|(stem, _)| self.is_doubtful(stem))
    }

    fn visit(&mut self, node: Json<'a>, catalog: &Catalog, timeline: &mut Timeline<'a>) {
        if !node.is_object() {
            return self.doubt(node);
        }
        let parts = NodeParts::of(node);
        if parts.has_unknown_keys {
            self.doubt_unknown_keys(node, |key| NodeParts::KEYS.contains(&key));
        }
        match parts.component.as_str().and_then(|name| catalog.get(name)) {
            Some(component) if parts.props.is_object() || parts.props.is_null() => {
                if let Some(misplaced) =
                    parts.props.entry("children").filter(|_| !component.props.contains_key("children"))
                {
                    self.doubt(misplaced);
                }
                if component.drives_parameters {
                    self.note_parameters(component, parts.props);
                }
                if component.builtin == Some(Builtin::Steps) {
                    self.note_steps(component, &parts, timeline);
                }
            }
            Some(component) => {
                self.parameters_unknown |= component.drives_parameters;
                timeline.ids_unknown |= component.builtin == Some(Builtin::Steps);
            }
            None => {
                timeline.ids_unknown |= parts.props.entry("steps").is_some();
                self.doubt(parts.props);
            }
        }
        if !parts.children.is_list() {
            self.doubt(parts.children);
        }
        for child in parts.children.items() {
            self.visit(child, catalog, timeline);
        }
    }

    fn note_parameters(&mut self, component: &Component, props: Json<'a>) {
        self.doubt_unknown_keys(props, |key| component.props.contains_key(key));
        for (key, prop) in component.props.iter().filter(|(_, prop)| !prop.parameter_suffixes.is_empty()) {
            match props.get(key).str_or_empty() {
                None => self.parameters_unknown = true,
                Some("") => {}
                Some(name) => {
                    let keys = prop.parameter_suffixes.iter().map(|suffix| match suffix.as_str() {
                        "" => Cow::Borrowed(name),
                        suffix => Cow::Owned(format!("{name}{suffix}")),
                    });
                    self.parameters.extend(keys);
                }
            }
        }
    }

    fn note_steps(&mut self, component: &Component, parts: &NodeParts<'a>, timeline: &mut Timeline<'a>) {
        self.doubt_unknown_keys(parts.props, |key| component.props.contains_key(key));
        let steps = parts.props.get("steps");
        timeline.count += 1;
        timeline.is_bound |= parts.bindings.entry("steps").is_some();
        timeline.ids_unknown |= !steps.is_null() && !steps.is_list();
        let item_keys = component.props.get("steps").and_then(|steps| steps.item_props());
        let id_format = item_keys.and_then(|keys| keys.get("id")?.rules.format);
        for step in steps.items().filter(|step| !step.is_null()) {
            self.doubt_unknown_keys(step, |key| item_keys.is_none_or(|known| known.contains_key(key)));
            match step.get("id").str_or_empty().filter(|_| step.is_object()) {
                None => timeline.ids_unknown = true,
                Some("") => {}
                Some(id) if id_format.is_some_and(|format| !(format.accepts)(id)) => timeline.ids_unknown = true,
                Some(id) => drop(timeline.ids.insert(id)),
            }
        }
    }

    fn doubt_unknown_keys(&mut self, object: Json<'a>, is_known: impl Fn(&str) -> bool) {
        for (_, value) in object.entries().filter(|(key, _)| !is_known(key)) {
            self.doubt(value);
        }
    }

    fn doubt(&mut self, value: Json<'a>) {
        self.doubtful.extend(value.strings());
    }
}
