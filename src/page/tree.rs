//! Reads the nodes of `view` or `slots` into a page, with what they declare and use.

use std::borrow::Cow;
use std::ops::Range;

use super::binding::BindingData;
use super::node::{NodeData, Written};
use super::{
    AlreadyReported, CannotBeKnown, Driver, Fill, Form, MAX_NODES, Origin, Page, Reading, Record, Source, Tree,
};
use crate::catalog::spec::SLOT_KEYS;
use crate::catalog::{Component, HOOK, Kind, Prop, STACK, Shape};
use crate::value::Json;

/// A page with more nodes is denied for that, so the rest are only counted. This bounds a page's memory.
pub const MAX_READ: usize = 8 * MAX_NODES;

pub fn build<'a>(page: &mut Page<'a>, fills: &[Fill<'a>]) {
    let [view, slots] = page.spec.value().fields(["view", "slots"]);
    if page.origin == Origin::Fragment {
        page.parameters.mark_incomplete(CannotBeKnown);
    } else if view.is_null() && !slots.has_items() {
        page.parameters.mark_incomplete(AlreadyReported);
    }
    for (source, is_slots, is_set) in [(slots, true, slots.has_items()), (view, false, !view.is_null())] {
        if is_set {
            let mut builder = Builder { page, fills, is_slots, count: 0 };
            let root = Position { depth: 1, parent: None, hook: None, is_in_fill: false };
            if is_slots {
                builder.slots(source, root)
            } else {
                builder.node(source, root)
            }
            let nodes = builder.count;
            page.trees.push(Tree { source, is_slots, nodes });
        }
    }
}

struct Builder<'p, 'a> {
    page: &'p mut Page<'a>,
    fills: &'p [Fill<'a>],
    is_slots: bool,
    count: usize,
}

#[derive(Clone, Copy)]
struct Position {
    depth: usize,
    parent: Option<usize>,
    hook: Option<usize>,
    is_in_fill: bool,
}

impl<'a> Builder<'_, 'a> {
    fn slots(&mut self, list: Json<'a>, position: Position) {
        let stack = self.page.catalog.get(STACK);
        self.add(list, Form::SlotsRoot, stack, Written::default(), position, |builder, position| {
            for source in list.items() {
                builder.slot(source, position);
            }
        });
    }

    fn slot(&mut self, source: Json<'a>, position: Position) {
        if self.page.origin == Origin::File {
            source
                .entries()
                .filter(|(key, _)| !SLOT_KEYS.contains(key))
                .for_each(|(_, value)| self.leave_unread(value));
        }
        let slot = self.page.slot(source);
        let default = |builder: &mut Self, position| {
            if !slot.default.is_null() {
                builder.node(slot.default, position);
            }
        };
        match slot.is_writable {
            Ok(true) => {
                self.add(source, Form::SlotHook, self.page.catalog.get(HOOK), Written::default(), position, default)
            }
            Ok(false) => default(self, position),
            Err(_) => {
                self.doubt_hooks();
                default(self, position);
            }
        }
    }

    fn node(&mut self, source: Json<'a>, position: Position) {
        let mut written = Written::default();
        for (key, value) in source.entries() {
            match key {
                "component" => written.component = value,
                "props" => written.props = value,
                "bindings" => written.bindings = value,
                "children" => written.children = value,
                _ => {
                    written.has_unknown_keys = true;
                    self.leave_unread(value);
                }
            }
        }
        for (part, is_sound) in [(source, source.is_object()), (written.children, written.children.is_list())] {
            if !is_sound && !part.is_null() {
                self.leave_unread(part);
            }
        }
        let component = written.component.as_str().and_then(|name| self.page.catalog.get(name));
        self.add(source, Form::Written, component, written, position, |builder, position| {
            written.children.items().for_each(|child| builder.node(child, position));
        });
    }

    fn add(
        &mut self,
        source: Json<'a>,
        form: Form,
        component: Option<&'a Component>,
        written: Written<'a>,
        Position { depth, parent, hook, is_in_fill }: Position,
        children: impl FnOnce(&mut Self, Position),
    ) {
        self.count += 1;
        let index = self.page.nodes.len();
        let mut inside = Position { depth: depth + 1, parent: Some(index), hook, is_in_fill };
        if self.count > MAX_READ {
            self.page.parameters.mark_incomplete(AlreadyReported);
            self.page.steps.mark_incomplete(AlreadyReported);
            self.doubt_hooks();
            return children(self, inside);
        }
        let reading = self.page.reading;
        let reads_bindings = component.is_some() || reading == Reading::Literal;
        let node = NodeData {
            source,
            form,
            component,
            written,
            depth,
            is_in_fill,
            is_in_slots: self.is_slots,
            reading,
            index,
            end: index + 1,
            parent,
            enclosing_hook: hook,
            bindings: if reads_bindings { self.bindings(component, written.bindings) } else { 0..0 },
        };
        self.declare(&node);
        let mut fill = None;
        if node.is(Kind::Hook) && !is_in_fill {
            inside.hook = Some(index);
            fill = self.fills.iter().find(|fill| node.hook_name().as_str() == Some(fill.hook));
        }
        self.page.nodes.push(node);
        match fill {
            Some(fill) if !fill.node.is_present() => {}
            Some(fill) => self.node(fill.node, Position { is_in_fill: true, ..inside }),
            None => children(self, inside),
        }
        let end = self.page.nodes.len();
        if let Some(node) = self.page.nodes.get_mut(index) {
            node.end = end;
        }
    }

    fn declare(&mut self, node: &NodeData<'a>) {
        let props = node.written.props;
        let Some(component) = node.component else {
            if props.get("steps").is_present() {
                self.page.steps.mark_incomplete(AlreadyReported);
            }
            if props.get("allowedComponents").is_present() {
                self.doubt_hooks();
            }
            return self.leave_unread(props);
        };
        let misplaced = props.get("children");
        if misplaced.is_present() && !component.props.contains_key("children") {
            self.leave_unread(misplaced);
        }
        match component.kind {
            Kind::Hook => self.declare_hook(node),
            Kind::Steps => self.declare_steps(node, component),
            _ => {}
        }
        if component.has_references {
            self.declare_references(node, component);
        }
    }

    /// Reads a node's bindings, and returns their positions in the page's list of bindings.
    fn bindings(&mut self, component: Option<&Component>, bindings: Json<'a>) -> Range<usize> {
        let start = self.page.bindings.len();
        for (prop, written) in bindings.entries() {
            let kept = BindingData::read(written, component.is_none_or(|component| component.can_bind(prop)));
            let binding = kept.within(written.document());
            if let Some(tool) = binding.reference_to(Source::Tool) {
                self.page.use_tool(tool);
            }
            if let Some(action) = binding.reference_to(Source::Action) {
                self.use_action(action);
            }
            self.page.bindings.push(kept);
        }
        start..self.page.bindings.len()
    }

    fn declare_hook(&mut self, node: &NodeData<'a>) {
        self.page.has_hook = Ok(true);
        if let Some(name) = node.hook_name().as_str().filter(|name| !name.is_empty()) {
            self.page.hooks.entry(name).or_insert(node.index);
        }
    }

    fn declare_steps(&mut self, node: &NodeData<'a>, component: &'a Component) {
        self.page.timelines.count += 1;
        self.page.timelines.is_bound |= node.written.bindings.get("steps").is_present();
        let keys = component.props.get("steps").and_then(Prop::item_props);
        let format = keys.and_then(|keys| keys.get("id")?.rules.format);
        let steps = self.understood(node.props(), "steps");
        if !steps.is_some_and(|steps| steps.is_null() || steps.is_list()) {
            self.page.steps.mark_incomplete(AlreadyReported);
        }
        for source in steps.unwrap_or_default().items() {
            let id = self.understood(Record { source, keys, reading: node.reading }, "id").and_then(Json::str_or_empty);
            let id = id.filter(|id| id.is_empty() || format.is_none_or(|format| (format.accepts)(id)));
            if let Some(id) = self.page.steps.note(id.ok_or(AlreadyReported)).filter(|id| !id.is_empty()) {
                self.page.steps.declare(id, || ());
            }
        }
    }

    fn declare_references(&mut self, node: &NodeData<'a>, component: &'a Component) {
        for (key, prop) in &component.props {
            if prop.holds_action() {
                self.use_actions(prop, node.written.props.get(key));
            }
            if prop.parameter_suffixes.is_empty() {
                continue;
            }
            let name = self.understood(node.props(), key).and_then(Json::str_or_empty);
            let Some(name) = self.page.parameters.note(name.ok_or(AlreadyReported)).filter(|name| !name.is_empty())
            else {
                continue;
            };
            for suffix in &prop.parameter_suffixes {
                let key = if suffix.is_empty() { Cow::Borrowed(name) } else { Cow::Owned(format!("{name}{suffix}")) };
                self.page.parameters.declare(key, Vec::new).push(Driver { node: node.index, suffix });
            }
        }
    }

    fn use_actions(&mut self, prop: &Prop, value: Json) {
        match &prop.shape {
            Shape::List(inner) => value.items().for_each(|item| self.use_actions(inner, item)),
            Shape::Map(inner) => value.entries().for_each(|(_, value)| self.use_actions(inner, value)),
            Shape::Record(props) => props.iter().for_each(|(key, inner)| self.use_actions(inner, value.get(key))),
            _ => {
                if prop.names_action
                    && let Some(name) = value.as_str()
                {
                    self.use_action(name);
                }
            }
        }
    }

    fn use_action(&mut self, name: &str) {
        if let Some(action) = self.page.actions.get_mut(name) {
            action.is_used = true;
        }
    }

    /// The value of a key that declares a name, or `None` if the record is no object. Unknown keys may hide more names.
    fn understood(&mut self, record: Record<'a>, key: &str) -> Option<Json<'a>> {
        record.unknown_entries().for_each(|(_, value)| self.leave_unread(value));
        (record.source.is_object() || record.source.is_null()).then(|| record.source.get(key))
    }

    fn leave_unread(&mut self, part: Json<'a>) {
        match self.page.reading {
            Reading::Forgiving => self.page.unread.extend(part.strings()),
            // A component that only a newer platform knows may well drive a parameter, or declare a step.
            Reading::Literal => {
                let names = part.descendants().flat_map(|inner| inner.fields(["param", "id"]));
                self.page.unread.extend(names.filter_map(Json::as_str));
            }
        }
    }

    fn doubt_hooks(&mut self) {
        if self.page.has_hook == Ok(false) {
            self.page.has_hook = Err(AlreadyReported);
        }
    }
}
