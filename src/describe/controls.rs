//! Describes what each control sends, and what each binding reads.

use super::{Power, PowerKind, quote, quote_all};
use crate::catalog::Kind;
use crate::page::{Action, Binding, Fires, Node, Page, Placeholder};
use crate::value::{Json, Set, sorted_entries};
use crate::workspace::{NameKind, NameTable};

/// The inputs are what a control gives to its action.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    Nothing,
    Row,
    /// A form's props hold its fields and their first values.
    Form(Json<'a>),
    /// The control is one of a catalog file, or one that a fill may bring.
    Unknown,
}

pub fn powers(page: &Page, names: &NameTable) -> Vec<Power> {
    let mut powers = Vec::new();
    for (node, reference) in firing_controls(page, names) {
        let name = reference.as_str().unwrap_or_default();
        let inputs = match node.stock_kind() {
            Kind::Table => Inputs::Row,
            Kind::Form => Inputs::Form(node.written.props),
            Kind::Button | Kind::Notice => Inputs::Nothing,
            _ => Inputs::Unknown,
        };
        let mut text = match page.actions.get(name) {
            Some(action) => what_it_sends(action, inputs),
            None => format!("fires {}, which is no action of the page", quote(name)),
        };
        if node.written.props.get("disabled").to_value() == true {
            text += "; it is disabled";
        }
        powers.push(Power::new(PowerKind::Control, subject(node, reference.parent()), text));
    }
    for node in page.nodes() {
        powers.extend(
            without_action(node).map(|text| Power::new(PowerKind::Control, subject(node, node.written.props), text)),
        );
        // A table's only label is that of its button, which has nothing to do with its rows.
        let holder = if node.is(Kind::Table) { Json::default() } else { node.written.props };
        for binding in node.bindings() {
            let subject = format!("{} of {}", quote(binding.prop), subject(node, holder));
            powers.push(Power::new(PowerKind::Binding, subject, what_it_reads(binding)));
        }
    }
    powers
}

/// Returns each control that fires an action, with the value that names the action.
pub fn firing_controls<'a>(page: &'a Page, names: &NameTable<'a>) -> Vec<(Node<'a>, Json<'a>)> {
    let uses = names.iter().filter(|name| name.kind == NameKind::Action && !name.is_declaration);
    let ids: Set<_> = uses.map(|name| name.value.id()).collect();
    let mut controls = Vec::new();
    for node in page.nodes().filter(|node| node.component.is_some_and(|component| component.has_references)) {
        let references = node.written.props.descendants().filter(|value| ids.contains(&value.id()));
        controls.extend(references.map(|reference| (node, reference)));
    }
    controls
}

pub fn what_it_sends(action: &Action, inputs: Inputs) -> String {
    let [tool, prompt, args] = action.source.fields(["tool", "prompt", "args"]);
    let source_of = |name: &str| if action.inputs.get(name).is_some() { input(name, inputs) } else { parameter(name) };
    if action.fires != Ok(Fires::Prompt) {
        return format!("calls {} with {}", quote(tool.as_str().unwrap_or_default()), arguments(args, &source_of));
    }
    let mut text = format!("asks the agent {}", quote(prompt.as_str().unwrap_or_default().trim_end()));
    let filled: std::collections::BTreeSet<_> = action.filled_names().collect();
    for name in filled.into_iter().filter(|name| action.inputs.get(name).is_some()) {
        text += &format!(", where {} is {}", quote(name), source_of(name));
    }
    text
}

fn input(name: &str, inputs: Inputs) -> String {
    match inputs {
        Inputs::Row => format!("<the row's {}>", quote(name)),
        Inputs::Form(props) if props.get("fields").items().any(|field| field.get("name").as_str() == Some(name)) => {
            let first = props.get("values").get(name).as_str().map(|value| format!(", at first {}", quote(value)));
            format!("<the field {}{}>", quote(name), first.unwrap_or_default())
        }
        Inputs::Form(_) | Inputs::Nothing => "<nothing>".into(),
        Inputs::Unknown => format!("<the input {}>", quote(name)),
    }
}

fn parameter(name: &str) -> String {
    format!("<the parameter {}>", quote(name))
}

fn arguments(args: Json, source_of: &dyn Fn(&str) -> String) -> String {
    if args.is_null() { "no arguments".into() } else { value(args, source_of) }
}

/// Writes a value as JSON with sorted keys, and each placeholder as the source of its value.
fn value(json: Json, source_of: &dyn Fn(&str) -> String) -> String {
    if let Some(name) = Placeholder::name_of(json) {
        source_of(name)
    } else if json.is_object() {
        let entries =
            sorted_entries(json).into_iter().map(|(key, inner)| format!("{}: {}", quote(key), value(inner, source_of)));
        format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
    } else if json.is_list() {
        format!("[{}]", json.items().map(|item| value(item, source_of)).collect::<Vec<_>>().join(", "))
    } else {
        json.as_str().map_or_else(|| json.to_value().to_string(), quote)
    }
}

fn what_it_reads(binding: Binding) -> String {
    let source = binding.reads.map_or("unknown source", |source| source.as_str());
    let mut text = format!("reads the {source} {}", quote(binding.reference.as_str().unwrap_or_default()));
    if !binding.args.is_null() {
        text += &format!(" with {}", value(binding.args, &parameter));
    }
    if let Some(selector) = binding.select.as_str().filter(|selector| !selector.is_empty()) {
        text += &format!(", and selects {}", quote(selector));
    }
    text
}

/// Describes a control that fires no action: one that sets a parameter, or that speaks to an agent.
fn without_action(node: Node) -> Option<String> {
    let props = node.written.props;
    let text = |key| props.get(key).as_str().unwrap_or_default();
    let values = |key| quote_all(props.get(key).items().filter_map(|item| item.get("value").as_str()), "or");
    let at_first = |key| if text(key).is_empty() { "unset".into() } else { quote(text(key)) };
    Some(match node.stock_kind() {
        Kind::Select if node.is_bound("options") == Ok(true) => {
            format!("sets its parameter to a bound option, at first {}", at_first("value"))
        }
        Kind::Select => format!("sets its parameter to {}, at first {}", values("options"), at_first("value")),
        Kind::DateRange => {
            format!("sets its parameters to any dates, at first {} to {}", at_first("from"), at_first("to"))
        }
        Kind::Question if text("kind") == "choice" => format!("answers the agent with {}", values("choices")),
        Kind::Question => "answers the agent with any text".into(),
        _ if node.component?.name == "ap:agentlink" => {
            let class = quote(&format!("{}/{}", text("namespace"), text("agentClass")));
            format!("opens the agent {class} with the message {}", quote(text("prompt").trim_end()))
        }
        _ if node.component?.name == "ap:chat" => format!("writes to the session {}", quote(text("sessionRef"))),
        _ => return None,
    })
}

/// Names a node by its component, and by the label that `holder` gives it.
fn subject(node: Node, holder: Json) -> String {
    let component = crate::text::file_name(node.written.component.as_str().unwrap_or_default());
    let keys = ["rowActionLabel", "label", "submitLabel", "param", "title", "prompt"];
    match keys.iter().find_map(|key| holder.get(key).as_str().filter(|label| !label.is_empty())) {
        Some(label) => format!("{component} {}", quote(label)),
        None => component.to_string(),
    }
}
