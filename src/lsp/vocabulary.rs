//! Says which keys or values may stand at one place of an object.

use serde_json::Value;

use crate::bundle::{Argument, Lookup, Offer};
use crate::catalog::describe::about;
use crate::catalog::spec::{
    ACTION_KEYS, ANY_COMPONENT, BINDING_KEYS, MEMORY_KINDS, NODE_KEYS, PARAM, SOURCES, SPEC_KEYS,
};
use crate::catalog::{Catalog, Prop, Props, Shape};
use crate::manifest::objects::Role;
use crate::page::{Node, Origin, Page, Source, ToolCall};
use crate::resource::{NeighbourKind, ObjectName};
use crate::value::{Json, Map};
use crate::workspace::{Name, NameKind, NameTable, Unit};

pub struct Candidate {
    pub value: Value,
    /// A few words, such as a type.
    pub detail: String,
    pub about: String,
}

/// The place that is being completed.
pub struct Spot<'a> {
    /// The key or string that the cursor is in.
    pub token: Json<'a>,
    pub offset: usize,
    pub role: Role,
    pub unit: Option<&'a Unit>,
    /// The applied name of the page, or that of the page that the class refers to.
    pub page_name: &'a ObjectName,
}

impl Candidate {
    fn new(value: impl Into<Value>, detail: impl Into<String>, about: impl Into<String>) -> Candidate {
        Candidate { value: value.into(), detail: detail.into(), about: about.into() }
    }
}

fn plain<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<Candidate> {
    names.into_iter().map(|name| Candidate::new(name, "", "")).collect()
}

impl Spot<'_> {
    pub fn is_key(&self) -> bool {
        self.token.parent().is_object() && self.token.position().is_multiple_of(2)
    }

    pub fn candidates(&self, catalog: &Catalog) -> Vec<Candidate> {
        let root = self.token.document().root();
        let mut candidates = match self.role {
            Role::Neighbour(kind) => self.names(&NameTable::of_neighbour(kind, root)),
            _ => self.in_page(&Page::read(root, catalog, Origin::File)),
        };
        // No key is offered twice in a mapping, and no name twice in a list.
        let holder = self.token.parent();
        let taken: Vec<_> =
            if self.is_key() { holder.keys().collect() } else { holder.items().filter_map(Json::as_str).collect() };
        candidates.retain(|candidate| !candidate.value.as_str().is_some_and(|name| taken.contains(&name)));
        candidates
    }

    fn in_page(&self, page: &Page) -> Vec<Candidate> {
        let names = self.names(&NameTable::of_page(page));
        if !names.is_empty() {
            return names;
        }
        if let Some(call) = page.tool_calls().iter().find(|call| call.args().holds(self.token.id())) {
            return self.in_arguments(call);
        }
        if let Some(node) = page.nodes().filter(|node| node.source.holds(self.token.id())).last() {
            return self.in_node(node);
        }
        let spec = page.spec.value();
        let holder = self.token.parent();
        match self.is_key() {
            true if holder.id() == spec.id() => plain(SPEC_KEYS),
            true if holder.parent().id() == spec.get("actions").id() && holder.parent().is_list() => plain(ACTION_KEYS),
            _ => Vec::new(),
        }
    }

    /// Returns the names that the object or its unit declares, if the cursor is on a use of one.
    fn names(&self, table: &NameTable) -> Vec<Candidate> {
        let Some(name) = table.at(self.offset) else { return Vec::new() };
        let declared = |kind, owner: &str, detail: &str| -> Vec<Candidate> {
            table.declared(kind, owner).map(|name| Candidate::new(&*name.text, detail, "")).collect()
        };
        match name {
            Name { kind: NameKind::Tool, is_declaration: true, .. } if self.role == Role::Page => {
                self.tools(Vec::new())
            }
            Name { is_declaration: true, .. } => Vec::new(),
            Name { kind, owner, .. } => match kind {
                NameKind::Tool => self.tools(declared(NameKind::Tool, "", "")),
                NameKind::Action => declared(NameKind::Action, "", "action"),
                NameKind::Step => declared(NameKind::Step, "", "step"),
                NameKind::Input => declared(NameKind::Input, owner, "input"),
                NameKind::Parameter => {
                    let mut names = declared(NameKind::Input, owner, "input");
                    names.extend(declared(NameKind::Parameter, "", "parameter"));
                    names
                }
                NameKind::Page => self.objects(Role::Page),
                NameKind::Server => self.objects(Role::Neighbour(NeighbourKind::Server)),
                NameKind::Argument | NameKind::Hook => Vec::new(),
            },
        }
    }

    fn objects(&self, role: Role) -> Vec<Candidate> {
        let names = self.unit.into_iter().flat_map(|unit| unit.names_of(role));
        let beside = names.filter(|name| name.namespace == self.page_name.namespace);
        beside.map(|name| Candidate::new(name.name, role.kind().unwrap_or_default(), "")).collect()
    }

    /// Returns the tools that the page lists, and then the others that its servers offer to pages.
    fn tools(&self, listed: Vec<Candidate>) -> Vec<Candidate> {
        let mut tools: Map<_, _> = listed.into_iter().map(|tool| (tool.value.clone(), tool)).collect();
        let Some(bundle) = self.unit.map(|unit| unit.bundle(self.page_name)) else {
            return tools.into_values().collect();
        };
        let Lookup::Found(classes) = &bundle.classes else { return tools.into_values().collect() };
        for entry in classes.iter().flat_map(|class| &class.servers) {
            let Some(servers) = entry.server.as_ref().and_then(|name| bundle.server(name).found()) else { continue };
            for tool in servers.iter().flat_map(|server| &server.tools).filter(|tool| tool.is_app_only != Some(false)) {
                let detail =
                    if tool.is_surely_not_read_only() { "tool that may write" } else { "tool that only reads" };
                let intent = tool.details.as_ref().map_or("", |details| &details.intent);
                let candidate = Candidate::new(format!("{}_{}", entry.prefix, tool.key), detail, intent);
                tools.insert(candidate.value.clone(), candidate);
            }
        }
        tools.into_values().collect()
    }

    fn in_arguments(&self, call: &ToolCall) -> Vec<Candidate> {
        let Some(bundle) = self.unit.map(|unit| unit.bundle(self.page_name)) else { return Vec::new() };
        let Some(offer) = bundle.first_offer(&call.tool) else { return Vec::new() };
        let schema = bundle.input_schema(&offer);
        let described = |value| schema.as_ref().map(|schema| argument_at(schema.root(), call.args(), value));
        if !self.is_key() {
            let Some(argument) = described(self.token) else { return Vec::new() };
            let booleans = [true, false].map(Value::from).into_iter().filter(|_| argument.types().contains("boolean"));
            let values = argument.choices().into_iter().cloned().chain(booleans);
            return values.map(|value| Candidate::new(value, "", "")).collect();
        }
        let holder = self.token.parent();
        let mut candidates = described(holder).as_ref().map(recorded_keys).unwrap_or_default();
        if holder.id() == call.args().id() {
            keep_allowed(&mut candidates, &offer);
        } else if holder.keys().count() == 1 {
            candidates.push(Candidate::new(PARAM, "placeholder", "Is sent as the value of an input or a parameter."));
        }
        candidates
    }

    fn in_node(&self, node: Node) -> Vec<Candidate> {
        let catalog = node.page.catalog;
        let holder = self.token.parent();
        let is = |one: Json, other: Json| one.is_present() && one.id() == other.id();
        let components = |is_for_fill: bool| -> Vec<Candidate> {
            let all = catalog.components().filter(|component| !is_for_fill || !component.is_structural());
            all.map(|component| Candidate::new(component.name.as_str(), "component", &component.description)).collect()
        };
        let binding = node.bindings().find(|binding| is(holder, binding.written));
        let props = node.component.map(|component| &component.props);

        if self.is_key() {
            return match props {
                _ if is(holder, node.source) => plain(NODE_KEYS),
                _ if binding.is_some() => plain(BINDING_KEYS),
                Some(props) if is(holder, node.written.props) => described_props(props, |_| true),
                Some(props) if is(holder, node.written.bindings) => described_props(props, |prop| prop.is_bindable),
                _ => match prop_at(node, holder).map(|prop| &prop.shape) {
                    Some(Shape::Record(props)) => described_props(props, |_| true),
                    _ => Vec::new(),
                },
            };
        }
        match binding {
            _ if is(self.token, node.written.component) => components(false),
            Some(binding) if is(self.token, binding.source) => plain(SOURCES),
            Some(binding) if is(self.token, binding.reference) && binding.reads == Ok(Source::Memory) => {
                plain(MEMORY_KINDS)
            }
            _ if node.as_hook().is_some() && is(holder, node.written.props.get("allowedComponents")) => {
                components(true).into_iter().chain([Candidate::new(ANY_COMPONENT, "every component", "")]).collect()
            }
            _ => match prop_at(node, self.token) {
                Some(Prop { shape: Shape::Boolean, .. }) => {
                    [true, false].map(|flag| Candidate::new(flag, "", "")).into()
                }
                Some(prop) => plain(prop.rules.choices().chain(prop.advice.choices())),
                None => Vec::new(),
            },
        }
    }
}

fn described_props(props: &Props, is_wanted: impl Fn(&Prop) -> bool) -> Vec<Candidate> {
    let wanted = props.iter().filter(|(_, prop)| is_wanted(prop) && prop.successor.is_none());
    wanted
        .map(|(key, prop)| Candidate::new(key.as_str(), prop.shape.type_name().unwrap_or_default(), about(prop)))
        .collect()
}

/// Returns the catalog's description of a value inside a node's props.
fn prop_at<'a>(node: Node<'a>, value: Json) -> Option<&'a Prop> {
    let holder = Some(value.parent()).filter(|holder| holder.is_present())?;
    let key = value.key().as_str().unwrap_or_default();
    if holder.id() == node.written.props.id() {
        return node.component?.props.get(key);
    }
    match &prop_at(node, holder)?.shape {
        Shape::List(inner) | Shape::Map(inner) => Some(inner),
        Shape::Record(props) => props.get(key),
        _ => None,
    }
}

/// Returns the tool's description of a value inside `args`.
fn argument_at<'s>(root: Argument<'s>, args: Json, value: Json) -> Argument<'s> {
    if value.id() == args.id() || !value.is_present() {
        return root;
    }
    let outer = argument_at(root, args, value.parent());
    if value.parent().is_list() { outer.item() } else { outer.property(value.key().as_str().unwrap_or_default()) }
}

fn recorded_keys(object: &Argument) -> Vec<Candidate> {
    let describe = |(key, argument): (&str, Argument)| {
        let required = if object.requires(key) { ", required" } else { "" };
        Candidate::new(key, format!("{}{required}", argument.type_text()), argument.description().unwrap_or_default())
    };
    object.properties().into_iter().map(describe).collect()
}

/// Keeps the arguments that the MCPServer allows. Without a recording, those are all that is known.
fn keep_allowed(candidates: &mut Vec<Candidate>, offer: &Offer) {
    if candidates.is_empty() {
        *candidates = plain(offer.tool.allowed.iter().flat_map(|names| names.iter()));
    }
    candidates.retain(|candidate| !offer.tool.refuses(candidate.value.as_str().unwrap_or_default()));
}
