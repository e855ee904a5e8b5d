//! How a form's fields agree with its action and its initial values.

use std::cell::LazyCell;

use crate::finding::{CaseIndex, Code, Edit, Findings};
use crate::page::{Action, DoesNotApply, Fires, Known, Node};
use crate::text::{QUOTE_LIMIT, escaped, quoted};
use crate::value::syntax::{has_line_break, is_action_name};
use crate::value::{At, Map, Set};

/// A stray field is compared with this many inputs more than its form has fields, so many forms cost no more than one.
const MAX_SPARE_INPUTS: usize = 1000;

pub fn fields_are_inputs(form: Node, out: &mut Findings) -> Known<()> {
    let (action_name, action) = action_of(form)?;
    let fields = form.items("fields")?;
    let spare_inputs = LazyCell::new(|| {
        let taken: Set<_> = fields.clone().filter_map(|field| field.text("name").ok()).collect();
        CaseIndex::of(action.inputs.names().filter(|input| !taken.contains(input)).take(taken.len() + MAX_SPARE_INPUTS))
    });
    let filled = LazyCell::new(|| action.filled_names().collect::<Set<_>>());
    for field in fields.clone() {
        let Some(name) = field.text("name").ok().filter(|name| action.inputs.get(name).is_none()) else { continue };
        let at = if field.source.is_null() { At::from(field.source) } else { field.at("name") };
        out.add(Code::UnknownInput, at, |finding| {
            let shown = quoted(action_name);
            let free = spare_inputs.names();
            if name.is_empty() {
                let problem = format!("the field has no name, so it is no input of the action {shown}");
                let help = free
                    .clone()
                    .next()
                    .map(|input| format!("write {{name: {}}}, or remove the field", escaped(input, QUOTE_LIMIT)));
                return finding.problem(problem).help(help.unwrap_or("remove the field".into()));
            }
            let finding = finding
                .problem(format!("{} is not an input of the action {shown}", quoted(name)))
                .guess(spare_inputs.candidates(name));
            // A fill cannot change an action, and no input may have a parameter's name.
            if form.is_in_fill || !is_action_name(name) || form.page.parameters.get(name).is_some() {
                return finding
                    .valid_names(free.clone(), "input of that action")
                    .choices(free, "rename the field after an input of that action");
            }
            let add = || Edit::append(action.source, "inputs", [name]);
            let also = match action.fires {
                _ if filled.contains(name) => String::new(),
                Ok(Fires::Prompt) => format!(", and put {{{name}}} in its prompt"),
                _ => format!(", and put {{$param: {name}}} in its args"),
            };
            finding.fix(format!("add it to that action's inputs{also}"), add)
        });
    }
    Ok(())
}

pub fn values_name_fields(form: Node, out: &mut Findings) -> Known<()> {
    let values = form.written.props.get("values");
    if !values.is_object() {
        return Ok(());
    }
    // Of two fields with one name, the last counts.
    let takes_lines = form
        .items("fields")?
        .map(|field| Ok((field.text("name")?, field.text("kind").map_or(true, |kind| kind == "textarea"))));
    let takes_lines = takes_lines.collect::<Known<Map<_, _>>>()?;
    // A value for an input may be for a field whose name is wrong.
    let stray =
        action_of(form).ok().filter(|(_, action)| takes_lines.keys().any(|name| action.inputs.get(name).is_none()));
    let names = LazyCell::new(|| CaseIndex::of(takes_lines.keys().copied().filter(|name| !name.is_empty())));
    for (key, value) in values.entries() {
        match takes_lines.get(key) {
            None if stray.is_some_and(|(_, action)| action.inputs.get(key).is_some()) => {}
            None => out.add(Code::UnknownFormField, value.at_key(), |finding| {
                let typed = value.key().as_typed().unwrap_or(key);
                let finding = finding.problem(format!("the form has no field named {}", quoted(key)));
                finding.guess(names.candidates(typed)).choices(names.names(), "remove it")
            }),
            Some(false) if value.as_str().is_some_and(has_line_break) => out.add(Code::LineBreak, value, |finding| {
                finding
                    .predicate("holds a line break, but its field is one line")
                    .help("remove the break, or give the field kind: textarea")
            }),
            Some(_) => {}
        }
    }
    Ok(())
}

/// Returns the action that a form fires and its name, if all of the action's inputs can be read.
fn action_of<'a>(form: Node<'a>) -> Known<(&'a str, &'a Action<'a>)> {
    let name = form.written.props.get("action").as_str().ok_or(DoesNotApply)?;
    let action = form.page.fired_action(name)?;
    action.inputs.all().map(|_| (name, action))
}
