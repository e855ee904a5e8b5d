//! One node of a page, and a hook as a view of one.

use std::ops::{Deref, Range};

use super::select::select;
use super::{AlreadyReported, Binding, Known, Page, Reading, Record, Sample, Source, field};
use crate::catalog::spec::{ANY_COMPONENT, BINDING_KEYS, NODE_KEYS};
use crate::catalog::{Component, Kind};
use crate::value::syntax::selector_fault;
use crate::value::{At, Json};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub page: &'a Page<'a>,
    pub(super) data: &'a NodeData<'a>,
}

pub struct NodeData<'a> {
    /// The source is what the author wrote for the node, which may be no object at all.
    pub source: Json<'a>,
    pub form: Form,
    /// The component is `None` where the node names none, or one that the catalog lacks.
    pub component: Option<&'a Component>,
    /// The values of the node's four keys.
    pub written: Written<'a>,
    /// The root is 1.
    pub depth: usize,
    pub is_in_fill: bool,
    pub is_in_slots: bool,
    pub(super) reading: Reading,
    pub(super) index: usize,
    /// The index after its last descendant.
    pub(super) end: usize,
    pub(super) parent: Option<usize>,
    pub(super) enclosing_hook: Option<usize>,
    /// The positions of this node's bindings in the page's list of bindings.
    pub(super) bindings: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Written<'a> {
    pub component: Json<'a>,
    pub props: Json<'a>,
    pub bindings: Json<'a>,
    pub children: Json<'a>,
    pub has_unknown_keys: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Written,
    /// The `ap:stack` that slots are compiled into. Its source is the list.
    SlotsRoot,
    /// The hook that a writable slot stands for. Its source is the slot.
    SlotHook,
}

impl<'a> Deref for Node<'a> {
    type Target = NodeData<'a>;

    fn deref(&self) -> &NodeData<'a> {
        self.data
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> NodeData<'a> {
    pub fn is(&self, kind: Kind) -> bool {
        self.component.is_some_and(|component| component.kind == kind)
    }

    pub fn stock_kind(&self) -> Kind {
        self.component.map_or(Kind::Other, Component::stock_kind)
    }

    pub fn props(&self) -> Record<'a> {
        let keys = self.component.map(|component| &component.props);
        Record { source: self.written.props, keys, reading: self.reading }
    }

    pub fn unknown_entries(&self) -> impl Iterator<Item = (&'a str, Json<'a>)> + use<'a> {
        let source = if self.written.has_unknown_keys { self.source } else { Json::default() };
        source.entries().filter(|(key, _)| !NODE_KEYS.contains(key))
    }

    /// The name of a hook, as written.
    pub(super) fn hook_name(&self) -> Json<'a> {
        if self.form == Form::SlotHook { self.source.get("name") } else { self.written.props.get("name") }
    }
}

impl<'a> Node<'a> {
    pub fn parent(self) -> Option<Node<'a>> {
        self.page.node(self.data.parent?)
    }

    /// Returns the node's children. With a fill in place, a hook's children are that fill.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let inside = move |index| if index < self.end { self.page.node(index) } else { None };
        std::iter::successors(inside(self.index + 1), move |child| inside(child.end))
    }

    /// Returns this node, and every node below it.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> + Clone {
        (self.index..self.end).filter_map(move |index| self.page.node(index))
    }

    pub fn as_hook(self) -> Option<Hook<'a>> {
        self.is(Kind::Hook).then_some(Hook { node: self })
    }

    pub fn enclosing_hook(self) -> Option<Hook<'a>> {
        self.page.node(self.data.enclosing_hook?)?.as_hook()
    }

    /// There is no answer when it has the wrong type, or is absent while something misplaced or unknown may be meant for it.
    pub fn prop(self, key: &str) -> Known<Json<'a>> {
        let value = self.props().get(key)?;
        self.page.unless_explained(value.is_null() && self.written.has_unknown_keys)?;
        Ok(value)
    }

    /// Returns the prop's text, or "" if the prop is absent.
    pub fn text(self, key: &str) -> Known<&'a str> {
        self.prop(key)?.str_or_empty().ok_or(AlreadyReported)
    }

    /// The items of a list of objects, null ones too.
    pub fn items(self, key: &str) -> Known<impl Iterator<Item = Record<'a>> + Clone + use<'a>> {
        let list = self.prop(key)?;
        if !list.is_null() && !list.is_list() {
            return Err(AlreadyReported);
        }
        let keys = self.component.and_then(|component| component.props.get(key)?.item_props());
        Ok(list.items().map(move |source| Record { source, keys, reading: self.reading }))
    }

    /// Returns the items of a list prop, or `None` where a binding replaces the list.
    pub fn literal_items(self, key: &str) -> Known<Option<impl Iterator<Item = Record<'a>> + Clone + use<'a>>> {
        if self.is_bound(key)? { Ok(None) } else { self.items(key).map(Some) }
    }

    /// Returns the items that sample data gives for a bound list, if all of them are objects.
    pub fn sample_items(self, key: &str) -> Option<Vec<Json<'a>>> {
        self.page.samples?;
        let binding = self.bindings().find(|binding| binding.prop == key)?;
        let (_, selector) = self.sound_binding(binding).ok()?;
        let Sample::Found(answer) = self.page.sample(binding) else { return None };
        let items = select(answer.value()?, selector).ok()?.items()?;
        items.iter().all(|item| item.is_object()).then_some(items)
    }

    /// Whether a list is bound, or not empty.
    pub fn has_content(self, key: &str) -> Known<bool> {
        Ok(self.is_bound(key)? || self.prop(key)?.has_items())
    }

    pub fn is_bound(self, key: &str) -> Known<bool> {
        let bindings = self.written.bindings;
        let is_bound = bindings.get(key).is_present();
        let has_stray = || self.written.has_unknown_keys || bindings.keys().any(|prop| !self.is_bindable(prop));
        let has_error = if is_bound {
            !self.is_bindable(key)
        } else {
            self.is_bindable(key) && (has_stray() || !(bindings.is_null() || bindings.is_object()))
        };
        if has_error { Err(AlreadyReported) } else { Ok(is_bound) }
    }

    /// How many the author wrote, unless some may stand in the wrong place.
    pub fn written_children(self) -> Known<usize> {
        let children = self.written.children;
        let may_be_elsewhere = self.written.has_unknown_keys || self.written.props.get("children").is_present();
        if !children.is_list() && (!children.is_null() || may_be_elsewhere) {
            return Err(AlreadyReported);
        }
        Ok(children.items().count())
    }

    /// The source and the selector of one of its bindings, if that has no error which would change its value.
    pub fn sound_binding(self, binding: Binding<'a>) -> Known<(Source, &'a str)> {
        let selector = binding
            .select
            .str_or_empty()
            .filter(|selector| selector_fault(selector).is_none())
            .ok_or(AlreadyReported)?;
        if !binding.is_bindable || binding.written.keys().any(|key| !BINDING_KEYS.contains(&key)) {
            return Err(AlreadyReported);
        }
        Ok((binding.reads?, selector))
    }

    /// Whether a prop has neither a value nor a binding. There is no answer when props stand in the wrong place.
    pub fn lacks(self, key: &str) -> Known<bool> {
        let is_prop = |key: &str| self.component.is_some_and(|component| component.props.contains_key(key));
        if self.written.has_unknown_keys {
            if self.unknown_entries().any(|(key, _)| is_prop(key)) {
                return Err(AlreadyReported);
            }
            self.field("props")?;
            if self.is_bindable(key) {
                self.field("bindings")?;
            }
        }
        Ok(!self.written.bindings.get(key).is_present() && self.props().lacks(key)?)
    }

    /// Returns the value of one of a node's four keys, unless the key is misspelt.
    pub fn field(self, key: &str) -> Known<Json<'a>> {
        field(self.source, key, |written| NODE_KEYS.contains(&written))
    }

    /// Returns the unknown entry that names the component of a node without `component`, as in `type: ap:text`.
    pub fn misplaced_component(self) -> Option<Json<'a>> {
        if self.written.component.is_present() {
            return None;
        }
        let names_one = |value: &Json| {
            value.as_str().is_some_and(|name| self.page.catalog.get(name).is_some() || name.starts_with("ap:"))
        };
        self.unknown_entries().map(|(_, value)| value).find(names_one)
    }

    pub fn at(self, prop: &'a str) -> At<'a> {
        self.source.at("props").at(prop)
    }

    /// Returns the node's bindings. Those of an unknown component are read only under [`Reading::Literal`].
    pub fn bindings(self) -> impl Iterator<Item = Binding<'a>> + Clone {
        let kept = self.page.bindings.get(self.data.bindings.clone()).unwrap_or_default();
        kept.iter().map(move |binding| binding.within(self.data.written.bindings.document()))
    }

    fn is_bindable(self, prop: &str) -> bool {
        self.component.is_some_and(|component| component.can_bind(prop))
    }
}

/// A region that an agent may fill.
#[derive(Clone, Copy)]
pub struct Hook<'a> {
    pub node: Node<'a>,
}

impl<'a> Hook<'a> {
    pub fn name(self) -> &'a str {
        self.node.hook_name().as_str().unwrap_or_default()
    }

    pub fn name_at(self) -> At<'a> {
        self.node.hook_name().into()
    }

    pub fn intent(self) -> &'a str {
        self.node.written.props.get("intent").as_str().unwrap_or_default()
    }

    pub fn allowed_components(self) -> impl Iterator<Item = &'a str> + Clone {
        let any = (self.node.form == Form::SlotHook).then_some(ANY_COMPONENT);
        self.node.written.props.get("allowedComponents").items().filter_map(Json::as_str).chain(any)
    }

    pub fn allows(self, component: &Component) -> bool {
        !component.is_structural()
            && self.allowed_components().any(|name| name == ANY_COMPONENT || name == component.name)
    }
}
