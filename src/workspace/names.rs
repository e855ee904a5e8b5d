//! The names that an object declares and uses, each with its place.

use std::borrow::Cow;

use crate::catalog::{Kind, Prop, Shape};
use crate::page::{Action, Node, Page, Source, placeholders};
use crate::resource::NeighbourKind;
use crate::value::syntax::{Braces, placed_braces};
use crate::value::{Json, Span};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NameKind {
    Page,
    Server,
    Tool,
    Argument,
    Action,
    Input,
    Parameter,
    Hook,
    Step,
}

#[derive(Clone)]
pub struct Name<'a> {
    pub kind: NameKind,
    pub text: Cow<'a, str>,
    /// The tool of an argument, the action of an input, or the action that uses a parameter. Otherwise it is empty.
    pub owner: &'a str,
    pub is_declaration: bool,
    /// The string that holds the name. Where the name is a key, this is that key's value.
    pub value: Json<'a>,
    pub span: Span,
}

/// The names of one object.
#[derive(Default)]
pub struct NameTable<'a>(Vec<Name<'a>>);

impl<'a> NameTable<'a> {
    pub fn of_page(page: &'a Page<'a>) -> Self {
        let mut table = NameTable::default();
        table.declare(NameKind::Page, "", page.spec.reached.document().root().get("metadata").get("name"));
        for entry in page.spec.value().get("tools").items() {
            table.declare(NameKind::Tool, "", entry);
        }
        page.each_action(|action| table.add_action(action));
        for node in page.nodes() {
            table.add_node(node);
        }
        table
    }

    pub fn of_neighbour(kind: NeighbourKind, object: Json<'a>) -> Self {
        let mut table = NameTable::default();
        let spec = object.get("spec");
        if kind == NeighbourKind::Class {
            table.refer(NameKind::Page, "", spec.get("agentUI").get("ref"));
            for grant in spec.get("agentUI").get("grantedTools").items() {
                table.refer(NameKind::Tool, "", grant);
            }
            for entry in spec.get("mcpServers").items() {
                table.refer(NameKind::Server, "", entry.get("ref"));
            }
            return table;
        }
        table.declare(NameKind::Server, "", object.get("metadata").get("name"));
        for tool in spec.get("tools").items() {
            table.declare(NameKind::Tool, "", tool.get("name"));
            for field in tool.get("args").get("allowedFields").items() {
                table.declare(NameKind::Argument, text_of(tool.get("name")), field);
            }
        }
        table
    }

    pub fn iter(&self) -> impl Iterator<Item = &Name<'a>> {
        self.0.iter()
    }

    /// Returns the name that stands at an offset, or that ends there.
    pub fn at(&self, offset: usize) -> Option<&Name<'a>> {
        self.iter().find(|name| (name.span.start..=name.span.end).contains(&offset))
    }

    pub fn declared(&self, kind: NameKind, owner: &str) -> impl Iterator<Item = &Name<'a>> {
        self.iter().filter(move |name| name.is_declaration && name.kind == kind && name.owner == owner)
    }

    /// Returns the declarations in this object that a use refers to.
    pub fn declarations_of(&self, used: &Name) -> impl Iterator<Item = &Name<'a>> {
        let owner = if matches!(used.kind, NameKind::Input | NameKind::Argument) { used.owner } else { "" };
        self.declared(used.kind, owner).filter(|declared| declared.text == used.text)
    }

    fn add_action(&mut self, action: &Action<'a>) {
        let [name, tool, prompt, inputs, args] = action.source.fields(["name", "tool", "prompt", "inputs", "args"]);
        let owner = text_of(name);
        self.declare(NameKind::Action, "", name);
        for input in inputs.items() {
            self.declare(NameKind::Input, owner, input);
        }
        self.add_call(tool, args);

        let kind_of =
            |name: &str| if action.inputs.get(name).is_some() { NameKind::Input } else { NameKind::Parameter };
        for value in placeholder_values(args) {
            self.refer(kind_of(text_of(value)), owner, value);
        }
        let start = prompt.span().unwrap_or_default().start;
        for (braces, span) in placed_braces(prompt.source().unwrap_or_default()) {
            if let Braces::Placeholder(name) = braces {
                let span = start + span.start + 1..start + span.end - 1;
                let kind = kind_of(name);
                self.0.push(Name { kind, text: name.into(), owner, is_declaration: false, value: prompt, span });
            }
        }
    }

    fn add_call(&mut self, tool: Json<'a>, args: Json<'a>) {
        self.refer(NameKind::Tool, "", tool);
        for (_, value) in args.entries() {
            self.refer_by_key(NameKind::Argument, text_of(tool), value);
        }
    }

    fn add_node(&mut self, node: Node<'a>) {
        let props = node.written.props;
        for (key, prop) in node.component.iter().flat_map(|component| &component.props) {
            self.add_prop(prop, props.get(key));
        }
        if let Some(hook) = node.as_hook() {
            self.declare(NameKind::Hook, "", hook.name_at().value());
            self.refer(NameKind::Step, "", props.get("step"));
        } else if node.is(Kind::Steps) {
            for step in props.get("steps").items() {
                self.declare(NameKind::Step, "", step.get("id"));
            }
        } else if node.is(Kind::Form) {
            let action = text_of(props.get("action"));
            for field in props.get("fields").items() {
                self.refer(NameKind::Input, action, field.get("name"));
            }
            for (_, value) in props.get("values").entries() {
                self.refer_by_key(NameKind::Input, action, value);
            }
        }
        for binding in node.bindings() {
            match binding.reads {
                Ok(Source::Tool) => self.add_call(binding.reference, binding.args),
                Ok(Source::Action) => self.refer(NameKind::Action, "", binding.reference),
                _ => {}
            }
            for value in placeholder_values(binding.args) {
                self.refer(NameKind::Parameter, "", value);
            }
        }
    }

    fn add_prop(&mut self, prop: &Prop, value: Json<'a>) {
        if prop.names_action {
            self.refer(NameKind::Action, "", value);
        }
        for suffix in &prop.parameter_suffixes {
            let with_suffix = |name: Name<'a>| Name { text: format!("{}{suffix}", name.text).into(), ..name };
            self.0.extend(Name::of(NameKind::Parameter, "", value).map(with_suffix));
        }
        let inner: Vec<(&Prop, Json)> = match &prop.shape {
            _ if !prop.holds_action() => return,
            Shape::List(item) => value.items().map(|value| (&**item, value)).collect(),
            Shape::Map(entry) => value.entries().map(|(_, value)| (&**entry, value)).collect(),
            Shape::Record(props) => props.iter().map(|(key, prop)| (prop, value.get(key))).collect(),
            _ => return,
        };
        for (prop, value) in inner {
            self.add_prop(prop, value);
        }
    }

    fn declare(&mut self, kind: NameKind, owner: &'a str, value: Json<'a>) {
        self.0.extend(Name::of(kind, owner, value));
    }

    fn refer(&mut self, kind: NameKind, owner: &'a str, value: Json<'a>) {
        self.0.extend(Name::of(kind, owner, value).map(|name| Name { is_declaration: false, ..name }));
    }

    fn refer_by_key(&mut self, kind: NameKind, owner: &'a str, value: Json<'a>) {
        self.0.extend(Name::of(kind, owner, value.key()).map(|name| Name { is_declaration: false, value, ..name }));
    }
}

impl<'a> Name<'a> {
    /// Returns the declaration that a string makes, unless the string is empty.
    fn of(kind: NameKind, owner: &'a str, value: Json<'a>) -> Option<Self> {
        let text = value.as_str().filter(|text| !text.is_empty())?;
        Some(Name { kind, text: text.into(), owner, is_declaration: true, value, span: value.span()? })
    }
}

fn placeholder_values(args: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    placeholders(args).map(|placeholder| placeholder.source.get(crate::catalog::spec::PARAM))
}

fn text_of(value: Json<'_>) -> &str {
    value.as_str().unwrap_or_default()
}
