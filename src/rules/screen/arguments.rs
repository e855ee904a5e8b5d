//! That a tool gets the arguments which the author meant.

use std::cell::LazyCell;

use serde_json::json;

use crate::catalog::Expected;
use crate::catalog::spec::PARAM;
use crate::finding::{Code, Findings};
use crate::page::{Action, Fires, Known, Node, Page, Placeholder, Source, lookalike};
use crate::rules::types;
use crate::text::quoted;
use crate::value::syntax::{innermost_braces, is_action_name};
use crate::value::{Json, Set, Value};

pub fn of_actions(page: &Page, out: &mut Findings) -> Known<()> {
    for (_, action) in page.actions.iter().filter(|(_, action)| action.fires == Ok(Fires::Tool)) {
        check(page, Some(action), action.source.get("args"), out);
    }
    Ok(())
}

pub fn of_bindings(node: Node, out: &mut Findings) -> Known<()> {
    for binding in node.bindings().filter(|binding| binding.reads == Ok(Source::Tool) && binding.is_bindable) {
        check(node.page, None, binding.args, out);
    }
    Ok(())
}

fn check(page: &Page, action: Option<&Action>, args: Json, out: &mut Findings) {
    let bare = Placeholder::of(args).and_then(|placeholder| placeholder.name);
    if bare.is_some() || !matches!(args.value(), Value::Null | Value::Object | Value::TooDeep(_)) {
        return out.add(Code::ToolArgsNotObject, args, |finding| {
            let example = bare
                .filter(|name| is_action_name(name))
                .map_or("id: 42".into(), |name| format!("{name}: {{$param: {name}}}"));
            types::decode(finding, args, Expected::Object)
                .problem(
                    "a tool takes named arguments, so this call is always denied, with a message about read-only data",
                )
                .help(format!("write key: value pairs, such as {{{example}}}"))
        });
    }
    let passed =
        LazyCell::new(|| args.descendants().filter_map(|value| Placeholder::of(value)?.name).collect::<Set<_>>());
    let holders = args.descendants().filter(|holder| !holder.is_scalar());
    for value in holders.flat_map(|holder| holder.items().chain(holder.entries().map(|(_, value)| value))) {
        if let Some(name) = lookalike(value).filter(|name| page.resolves(action, name) == Ok(true)) {
            out.add(Code::TemplateInArgs, value, |finding| {
                finding
                    .problem(format!("this is sent to the tool as it stands, and not the value of {}", quoted(name)))
                    .replace(format!("write {{$param: {}}}", quoted(name)), json!({PARAM: name}))
            });
        } else if let Some(text) = value.as_str().filter(|text| text.contains('{')) {
            has_no_template(page, action, value, text, &passed, out);
        }
    }
}

/// Other template languages fill in text. The platform replaces only whole `{$param: name}` objects.
/// A tool may fill in a template itself, with the names that are `passed` beside it.
fn has_no_template(
    page: &Page,
    action: Option<&Action>,
    value: Json,
    text: &str,
    passed: &Set<&str>,
    out: &mut Findings,
) {
    let is_known = |name: &&str| page.resolves(action, name) == Ok(true);
    let whole = text.trim().trim_start_matches('$').strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let doubled = whole.and_then(|inner| inner.strip_prefix('{')?.strip_suffix('}')).map(str::trim);
    // Of `row.id`, the last part may be the name.
    let meant = |expression: &'_ str| {
        [expression, expression.rsplit('.').next().unwrap_or_default()].into_iter().find(is_known).map(str::to_owned)
    };

    let name = doubled.and_then(meant).or(whole.filter(is_known).map(str::to_owned));
    let is_expression = doubled.is_some_and(|inner| is_action_name(inner) && !inner.starts_with('.'));
    // A brace that touches a word or ")" opens a block, as in a GraphQL query.
    let holds_name = || {
        let mut unpassed = innermost_braces(text).filter(|(_, inside)| !passed.contains(inside.trim()));
        unpassed.any(|(before, inside)| {
            if before.ends_with('{') {
                meant(inside.trim()).is_some() || inside.trim().starts_with("row.")
            } else {
                is_known(&inside) && !before.ends_with(|last: char| last.is_alphanumeric() || last == ')')
            }
        })
    };
    if name.is_some() || is_expression || holds_name() {
        out.add(Code::TemplateInArgs, value, |finding| {
            let finding = finding.problem(format!("{} is sent to the tool as it stands, braces and all", quoted(text)));
            match name {
                Some(name) => finding.replace(
                    format!("write {{$param: {}}}, or render the file first if this is for a template", quoted(&name)),
                    json!({PARAM: name}),
                ),
                None if is_expression => {
                    finding.help("write {$param: NAME}, where NAME is a parameter or an input of the action, or render the file first")
                }
                None => {
                    finding.help("only a whole value can be filled in, so give {$param: NAME} an argument of its own")
                }
            }
        });
    }
}
