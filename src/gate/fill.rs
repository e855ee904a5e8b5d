//! Holds a `ui` event to the catalog, by validating a page with the event in place as a fill.

use serde_json::{Value, json};

use crate::catalog::{Catalog, HOOK, Prop, Props, Shape};
use crate::json::Document;
use crate::migrate::slots_to_view;
use crate::text::{listed, quoted};
use crate::validate::code::Severity;
use crate::validate::finding::Finding;
use crate::validate::path::{Field, Step};
use crate::validate::suggest::Suggester;
use crate::validate::{ANY_COMPONENT, Origin, analyze};

/// Faults named for one event.
const MAX_REASONS: usize = 5;

/// The hook that events fill, in its page.
pub struct Target<'c> {
    catalog: &'c Catalog,
    spec: Value,
    origin: Origin,
    /// The index of each child on the way from the view to the hook.
    way: Vec<usize>,
    allowed: Vec<String>,
}

impl<'c> Target<'c> {
    /// With no page, any component may come, and name any action.
    pub fn anywhere(catalog: &'c Catalog) -> Self {
        let spec =
            json!({"view": {"component": HOOK, "props": {"name": "fill", "allowedComponents": [ANY_COMPONENT]}}});
        Target { catalog, spec, origin: Origin::Fragment, way: Vec::new(), allowed: vec![ANY_COMPONENT.into()] }
    }

    /// `spec` must be valid.
    pub fn hook(catalog: &'c Catalog, mut spec: Value, name: &str) -> Result<Self, String> {
        slots_to_view(&mut spec);
        let document = Document::of(&spec);
        let hooks = analyze(document.root(), catalog, Origin::File).hooks;
        let Some((hook, way)) = hooks.iter().find(|hook| hook.name == name).zip(way_to_hook(&spec["view"], name))
        else {
            let fix = Suggester::default().fix(name, hooks.iter().map(|hook| hook.name), "add one to the page");
            return Err(format!("the page has no hook named {}; {fix}", quoted(name)));
        };
        let allowed = hook.allowed_components().into_iter().map(str::to_owned).collect();
        Ok(Target { catalog, spec, origin: Origin::File, way, allowed })
    }

    /// The event as a node, without what the catalog does not know; or why it is refused.
    pub(super) fn admit(&mut self, mut node: Value) -> Result<Value, String> {
        self.prune_node(&mut node)?;
        *self.hook_children() = Value::Array(vec![node]);
        let report = analyze(Document::of(&self.spec).root(), self.catalog, self.origin).report;
        let node = self.hook_children()[0].take();
        if report.is_valid() {
            return Ok(node);
        }
        let errors = report.findings().iter().filter(|finding| finding.severity() == Severity::Error);
        let mut reasons: Vec<_> = errors.take(MAX_REASONS).map(|error| self.word(error)).collect();
        let more = report.count(Severity::Error) - reasons.len();
        reasons.extend((more > 0).then(|| format!("and {more} more")));
        let component = node["component"].as_str().and_then(|name| self.catalog.get(name));
        Err(component.map(|component| format!("{}: ", component.name)).unwrap_or_default() + &reasons.join(" | "))
    }

    fn hook_children(&mut self) -> &mut Value {
        &mut self.way.iter().fold(&mut self.spec["view"], |node, index| &mut node["children"][index])["children"]
    }

    /// A fault inside the event gets a path from the event, not from the page.
    fn word(&self, error: &Finding) -> String {
        let key = |key: &str| Step::Key(key.into());
        let down = self.way.iter().chain(&[0]).flat_map(|index| [key("children"), Step::Index(*index)]);
        let prefix: Vec<_> = [key("spec"), key("view")].into_iter().chain(down).collect();
        match error.field.0.strip_prefix(prefix.as_slice()) {
            Some(inside) if !inside.is_empty() => {
                Finding { field: Field(inside.to_vec()), ..error.clone() }.to_string()
            }
            _ => format!("with it in place, the page is invalid at {error}"),
        }
    }

    /// What is malformed is left as it is, for the validator to name.
    fn prune_node(&self, node: &mut Value) -> Result<(), String> {
        let Some(fields) = node.as_object_mut() else { return Ok(()) };
        fields.retain(|key, _| matches!(key.as_str(), "component" | "props" | "children"));
        if let Some(component) = fields.get("component").and_then(Value::as_str).and_then(|name| self.catalog.get(name))
        {
            if component.is_structural() {
                return Err(format!("{} is structural, so no fill can hold it", component.name));
            }
            if !self.allowed.iter().any(|allowed| allowed == ANY_COMPONENT || *allowed == component.name) {
                let allowed = listed(self.allowed.iter().map(String::as_str), "and");
                return Err(format!("{} is not in the hook's allowedComponents, which are {allowed}", component.name));
            }
            if let Some(props) = fields.get_mut("props") {
                prune_record(props, &component.props);
            }
        }
        let children = fields.get_mut("children").and_then(Value::as_array_mut);
        children.into_iter().flatten().try_for_each(|child| self.prune_node(child))
    }
}

fn prune_record(value: &mut Value, known: &Props) {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|key, inner| known.get(key).map(|prop| prune_value(inner, prop)).is_some());
    }
}

fn prune_value(value: &mut Value, prop: &Prop) {
    match (&prop.shape, value) {
        (Shape::Record(known), value) => prune_record(value, known),
        (Shape::List(item), Value::Array(items)) => items.iter_mut().for_each(|value| prune_value(value, item)),
        (Shape::Map(inner), Value::Object(values)) => values.values_mut().for_each(|value| prune_value(value, inner)),
        _ => {}
    }
}

fn way_to_hook(node: &Value, name: &str) -> Option<Vec<usize>> {
    if node["component"] == HOOK && node["props"]["name"] == name {
        return Some(Vec::new());
    }
    let mut children = node["children"].as_array()?.iter().enumerate();
    children.find_map(|(index, child)| Some([vec![index], way_to_hook(child, name)?].concat()))
}
