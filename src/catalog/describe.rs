//! The catalog in words, for `agentui catalog`, hover text and the reference page.

use super::{Limits, Prop, Props, Shape};
use crate::text::{QUOTE_LIMIT, escaped};

/// A row describes one prop, or one key inside a prop, such as `columns[].key`.
pub struct Row {
    pub name: String,
    pub kind: String,
    pub about: String,
    /// A rule on its text lets `""` pass.
    pub spares_empty: bool,
}

pub fn rows(props: &Props) -> Vec<Row> {
    let mut rows = Vec::new();
    for (name, prop) in props {
        add_rows(name.clone(), prop, &mut rows);
    }
    rows
}

fn add_rows(name: String, prop: &Prop, rows: &mut Vec<Row>) {
    rows.push(Row {
        name: name.clone(),
        kind: kind(prop),
        about: about(prop),
        spares_empty: prop.spares_empty(&prop.rules),
    });
    add_inner_rows(&name, prop, rows);
}

fn add_inner_rows(name: &str, prop: &Prop, rows: &mut Vec<Row>) {
    let (name, inner) = match &prop.shape {
        Shape::Record(props) => {
            return props.iter().for_each(|(key, prop)| add_rows(format!("{name}.{key}"), prop, rows));
        }
        Shape::List(item) => (format!("{name}[]"), item),
        Shape::Map(value) => (format!("{name}.*"), value),
        _ => return,
    };
    if about(inner).is_empty() { add_inner_rows(&name, inner, rows) } else { add_rows(name, inner, rows) }
}

fn kind(prop: &Prop) -> String {
    match &prop.shape {
        Shape::List(item) => format!("[{}]", kind(item)),
        shape => shape.type_name().unwrap_or("any").into(),
    }
}

/// Says what to do about a deprecated component or prop. One word is a name, and more are the advice itself.
pub fn instead(successor: &str) -> String {
    if successor.contains(' ') {
        successor.trim_end_matches('.').to_owned()
    } else {
        format!("use \"{successor}\" instead")
    }
}

/// The description, followed by what the prop must and should be.
pub fn about(prop: &Prop) -> String {
    let mut sentences = vec![prop.description.clone()];
    sentences.extend(prop.successor.as_ref().map(|successor| format!("Deprecated: {}.", instead(successor))));
    sentences.extend(prop.is_bindable.then(|| "Bindable.".into()));
    sentences.extend(prop.names_action.then(|| "Names an action.".into()));
    if !prop.parameter_suffixes.is_empty() {
        let keys: Vec<_> =
            prop.parameter_suffixes.iter().map(|suffix| format!("NAME{}", escaped(suffix, QUOTE_LIMIT))).collect();
        sentences.push(format!("Drives {}.", keys.join(" and ")));
    }
    for (title, limits) in [("Must be", &prop.rules), ("Should be", &prop.advice)] {
        let mut phrases = phrases(limits);
        if prop.spares_empty(limits)
            && let Some(values) = phrases.first_mut()
        {
            *values += ", or empty";
        }
        phrases.splice(..0, presence(limits).map(str::to_owned));
        sentences.extend((!phrases.is_empty()).then(|| format!("{title} {}.", phrases.join("; "))));
    }
    sentences.join(" ").trim().to_owned()
}

fn values(limits: &Limits) -> Option<String> {
    let wanted = limits.wanted(usize::MAX)?;
    let has_other_limit = !limits.one_of.is_empty() || limits.format.is_some();
    if has_other_limit && let Some(pattern) = limits.wanted_by_pattern() {
        return Some(format!("{wanted}, and {pattern}"));
    }
    Some(wanted)
}

fn presence(limits: &Limits) -> Option<&'static str> {
    match limits {
        Limits { not_blank: true, .. } => Some("set and not blank"),
        Limits { not_empty: true, .. } => Some("set and not empty"),
        Limits { required, .. } => required.then_some("set"),
    }
}

/// Returns what a value must be if it is there, starting with the values that pass.
fn phrases(limits: &Limits) -> Vec<String> {
    let phrases = [
        values(limits),
        limits.max_length.map(|limit| format!("at most {limit} characters")),
        limits.single_line.then(|| "one line".into()),
        limits.max_items.map(|limit| format!("at most {limit} items")),
        limits.unique_by.as_ref().map(|key| format!("unique by {key}")),
    ];
    phrases.into_iter().flatten().collect()
}

impl Prop {
    /// Returns the limits as a model is told them. A model is held to advice too, unless a rule is wider.
    pub fn limit_phrases(&self) -> Vec<String> {
        let mut all = phrases(&self.rules);
        let lead = if all.is_empty() { "" } else { "best " };
        all.extend(phrases(&self.advice).into_iter().map(|advice| format!("{lead}{advice}")));
        all
    }
}
