//! That a binding picks something from its result, and something that its prop can show.
//!
//! Most of this can be told only with sample data.

use super::numbers;
use crate::finding::{Code, Draft, Edit, Findings, Guess};
use crate::page::select::{Cause, Miss, Selected, select};
use crate::page::{Binding, Known, Node, Sample, Source};
use crate::text::{listed, quoted};
use crate::value::{Json, Value};

const ERROR_BOX: &str = "so an error box shows";

pub fn fit_their_props(node: Node, out: &mut Findings) -> Known<()> {
    for binding in node.bindings() {
        let is_json_path =
            binding.select.as_str().is_some_and(|selector| selector == "$" || selector.starts_with("$."));
        if node.page.samples.is_none() && !is_json_path {
            continue;
        }
        let Ok((source, selector)) = node.sound_binding(binding) else { continue };
        // Any selector on these has a warning already.
        if matches!(source, Source::Memory | Source::Action) && !selector.is_empty() {
            continue;
        }
        let result = match node.page.sample(binding) {
            Sample::Found(answer) => answer.value(),
            Sample::Ambiguous => {
                not_checked(binding, "the page calls this tool in several ways, and the data has one result", out)
            }
            Sample::OtherArguments => {
                not_checked(binding, "the data has this tool's results only for other arguments", out)
            }
            Sample::None => None,
        };
        match result.map(|result| select(result, selector)) {
            Some(Ok(selected)) if node.component.is_some_and(|component| component.is_stock_prop(binding.prop)) => {
                has_shape_of_prop(binding, &selected, out);
            }
            None | Some(Err(Miss { segment: 0, .. })) if is_json_path => starts_like_json_path(binding, selector, out),
            Some(Err(miss)) => misses(binding, selector, &miss, out),
            Some(Ok(_)) | None => {}
        }
    }
    Ok(())
}

fn not_checked<'a>(binding: Binding, cause: &str, out: &mut Findings) -> Option<Json<'a>> {
    out.add(Code::DataNotChecked, binding.written, |finding| {
        finding
            .problem(format!("{cause}, so this binding was not checked against it"))
            .help("add a result with these args under calls in the data file, or run agentui record --results again")
    });
    None
}

fn starts_like_json_path(binding: Binding, selector: &str, out: &mut Findings) {
    out.add(Code::SelectorMisses, binding.select, |finding| {
        let finding = finding.problem(format!("select is not JSONPath: it looks for a key named \"$\", {ERROR_BOX}"));
        match selector.strip_prefix("$.") {
            Some(rest) => finding.replace(format!("write {}", quoted(rest)), rest),
            None => finding.help("remove select to take the whole result"),
        }
    });
}

fn misses(binding: Binding, selector: &str, miss: &Miss, out: &mut Findings) {
    out.add(Code::SelectorMisses, binding.select, |mut finding| {
        let key = quoted(miss.key);
        let found = describe(miss.found);
        match miss.cause {
            Cause::NotAList => finding
                .problem(format!("in the sample data, {key} is {found} and not a list, {ERROR_BOX}"))
                .help("remove the \"[]\" after it"),
            Cause::NotAnObject => {
                let help = match (miss.segment, miss.found.is_list()) {
                    (0, _) => "remove select to take the whole result",
                    (_, true) => "put \"[]\" after the key before it, to look in each item",
                    (_, false) => "end the selector before it",
                };
                finding.problem(format!("in the sample data, {key} is looked for in {found}, {ERROR_BOX}")).help(help)
            }
            Cause::NoSuchKey => {
                let guess = finding.nearest(miss.key, miss.found.keys());
                let finding = finding.problem(format!("the sample data has no key {key} there, {ERROR_BOX}"));
                let finding = finding.offer(guess, |near| {
                    let mut segments: Vec<_> = selector.split('.').map(str::to_owned).collect();
                    let segment = segments.get_mut(miss.segment)?;
                    *segment = segment.replacen(miss.key, near, 1);
                    is_one_segment(near).then(|| Edit::replace(binding.select, segments.join(".").into()))
                });
                let finding = finding.rests_on_samples();
                if guess == Guess::None && miss.found.keys().next().is_some() {
                    finding.help(format!("use {}", listed(miss.found.keys(), "or")))
                } else {
                    finding.help("add it to the data")
                }
            }
        }
    });
}

fn is_one_segment(key: &str) -> bool {
    !key.is_empty() && !key.contains(['.', '[', ']'])
}

fn has_shape_of_prop<'a>(binding: Binding, selected: &Selected<'a>, out: &mut Findings) {
    let mut wrong = |problem: String, found: Json<'a>, is_wanted: fn(Json<'a>) -> bool| {
        let at = if binding.select.is_present() { binding.select } else { binding.written };
        out.add(Code::WrongShape, at, |finding| {
            select_deeper(finding.problem(format!("in the sample data, {problem}")), binding, found, is_wanted)
        });
    };
    // Without sample data, other rules know already what a list from "[]" or memory does to a prop.
    let is_known_list = selected.one().is_none() || binding.reads == Ok(Source::Memory);
    let prop = binding.prop;
    let value = selected.one().unwrap_or_default();
    if !matches!(prop, "rows" | "data" | "options" | "steps") {
        if !is_known_list && (value.is_list() || value.is_object()) {
            let effect = if prop == "disabled" { "the button is always disabled" } else { "it shows no text" };
            return wrong(format!("{prop} gets {}, so {effect}", describe(value)), value, Json::is_scalar);
        }
        return numbers::in_sample(binding, &[value], out);
    }
    let Some(items) = selected.items() else {
        if !value.is_null() {
            wrong(
                format!("{prop} gets {} and not a list, so it shows no items", describe(value)),
                value,
                Json::is_list,
            );
        }
        return;
    };
    let needed = match prop {
        "options" => Some("value"),
        "steps" => Some("label"),
        _ => None,
    };
    if let Some(item) = items.iter().find(|item| !item.is_object()) {
        let problem = format!("an item of {prop} is {} and not an object, so it cannot be shown", describe(*item));
        wrong(problem, Json::default(), Json::is_list);
    } else if let Some(key) = needed
        && !items.is_empty()
        && !items.iter().any(|item| item.get(key).is_present())
    {
        wrong(format!("no item of {prop} has {}, so each is blank", quoted(key)), Json::default(), Json::is_list);
    } else {
        numbers::in_sample(binding, &items, out);
    }
}

/// Points to the keys of `found` that hold a value of the right shape.
fn select_deeper<'a, 's, 'r>(
    finding: Draft<'a, 's>,
    binding: Binding,
    found: Json<'r>,
    is_wanted: fn(Json<'r>) -> bool,
) -> Draft<'a, 's> {
    let keys = found.entries().filter(|(key, value)| is_wanted(*value) && is_one_segment(key));
    let selectors: Vec<_> = match binding.select.str_or_empty().unwrap_or_default() {
        "" => keys.map(|(key, _)| key.to_owned()).collect(),
        start => keys.map(|(key, _)| format!("{start}.{key}")).collect(),
    };
    let help = format!("set select to {}", listed(selectors.iter().map(String::as_str), "or"));
    match selectors.as_slice() {
        [] => finding.help("select another part of the result, or change what the tool gives"),
        [only] => finding.fix(help, || Edit::set(binding.written, "select", only.as_str().into())).rests_on_samples(),
        _ => finding.help(help),
    }
}

fn describe(value: Json) -> &'static str {
    match value.value() {
        Value::Null => "null",
        Value::Boolean(_) => "a boolean",
        Value::Integer(_) | Value::Float(_) => "a number",
        Value::String(_) => "text",
        Value::List => "a list",
        Value::Object | Value::TooDeep(_) => "an object",
    }
}
