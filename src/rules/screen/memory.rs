//! That a binding to memory makes a query which the platform can run.

use crate::catalog::spec::MEMORY_KINDS;
use crate::catalog::{Expected, Kind};
use crate::finding::{Code, Draft, Edit, Findings};
use crate::page::{Known, Node, Page, Placeholder, Source};
use crate::rules::types;
use crate::text::{CHOICE_LIMIT, listed_up_to, quoted};
use crate::value::syntax::{is_any_rfc_3339, is_date_or_timestamp};
use crate::value::{At, Json, Map, Value};

const KEYS: [&str; 5] = ["tags", "ids", "since", "until", "limit"];
const EFFECT: &str = "so an error box about an invalid query always shows";
const TIME_HELP: &str = "use a time such as \"2026-01-05T08:00:00Z\"";

fn placeholder_name(value: Json<'_>) -> Option<&str> {
    Placeholder::of(value)?.name
}

pub fn kinds_exist(node: Node, out: &mut Findings) -> Known<()> {
    for binding in node.bindings() {
        let Some(kind) = binding.reference_to(Source::Memory).filter(|kind| !MEMORY_KINDS.contains(kind)) else {
            continue;
        };
        if node.sound_binding(binding).is_err() {
            continue;
        }
        out.add(Code::UnknownMemoryKind, binding.reference, |finding| {
            finding
                .problem(format!("{} is not a kind of memory, so an error box always shows", quoted(kind)))
                .guess(MEMORY_KINDS.into_iter())
                .help(format!("bind a tool, or use {}", listed_up_to(MEMORY_KINDS, "or", CHOICE_LIMIT)))
        });
    }
    Ok(())
}

/// Whether memory would take these arguments. Each one that it would refuse is reported.
pub fn args_are_valid(args: Json, out: &mut Findings) -> bool {
    let mut is_valid = true;
    let mut fault = |at: At, problem: &str, advise: &dyn for<'a, 's> Fn(Draft<'a, 's>) -> Draft<'a, 's>| {
        is_valid = false;
        out.add(Code::MemoryArgsInvalid, at, |finding| advise(finding.problem(format!("{problem}, {EFFECT}"))));
    };
    if !args.is_null() && (!args.is_object() || Placeholder::of(args).is_some()) {
        fault(args.into(), "memory takes named arguments", &|finding| {
            types::decode(finding, args, Expected::Object).help("write key: value pairs, such as {limit: 20}")
        });
        return false;
    }
    let is_text = |item: Json| item.is_null() || item.as_str().is_some() || placeholder_name(item).is_some();
    for (key, value) in args.entries() {
        match (KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key)), value.value()) {
            (None, _) => fault(value.at_key(), &format!("memory has no argument {}", quoted(key)), &|finding| {
                finding.guess_or(KEYS.into_iter(), "remove it")
            }),
            (_, Value::Null) | (Some("limit"), Value::Integer(_)) => {}
            (Some("tags" | "ids"), Value::List) => {
                for item in value.items().filter(|item| !is_text(*item)) {
                    fault(item.into(), "this is neither a string nor a placeholder", &|finding| {
                        if item.is_scalar() { finding.quote(item) } else { finding.help("write one of those") }
                    });
                }
            }
            (Some("tags" | "ids"), _) => fault(value.into(), "this is not a list", &|finding| {
                let finding = types::decode(finding, value, Expected::List);
                let is_item = types::is_one_name(value) || placeholder_name(value).is_some();
                if is_item { types::wrap(finding, value) } else { finding.help("write a list of strings") }
            }),
            (Some("limit"), _) => fault(value.into(), "this is not a whole number", &|finding| match value
                .as_str()
                .and_then(|text| text.parse::<i64>().ok().filter(|number| number.to_string() == text))
            {
                Some(number) => finding.replace("remove the quotes", number),
                None => finding.help("write one, such as 20: a placeholder always gives a string"),
            }),
            _ if placeholder_name(value).is_some() || value.as_str().is_some_and(is_any_rfc_3339) => {}
            _ => fault(value.into(), "this is not an RFC 3339 time", &|finding| as_time(finding, value)),
        }
    }
    is_valid
}

fn as_time<'a, 's>(finding: Draft<'a, 's>, value: Json) -> Draft<'a, 's> {
    match value.as_str().filter(|text| is_date_or_timestamp(text)).map(|date| format!("{date}T00:00:00Z")) {
        Some(time) => finding.fix(format!("write \"{time}\""), || [Edit::replace(value, time.into())]),
        None => finding.help(TIME_HELP),
    }
}

pub fn parameters_are_times(page: &Page, out: &mut Findings) -> Known<()> {
    let mut offers = Map::default();
    let bounds = page
        .bindings()
        .filter(|binding| binding.reads == Ok(Source::Memory))
        .flat_map(|binding| binding.args.entries());
    for (_, value) in bounds.filter(|(key, _)| ["since", "until"].iter().any(|bound| bound.eq_ignore_ascii_case(key))) {
        let Some(name) = placeholder_name(value) else { continue };
        let Some((kind, offered)) = *offers.entry(name).or_insert_with(|| first_non_time(page, name)) else { continue };
        out.add(Code::MemoryTimeParam, value, |finding| {
            let name = quoted(name);
            let text = quoted(offered.as_str().unwrap_or_default());
            let finding = finding
                .problem(format!(
                    "{name} can be {text}, which is not an RFC 3339 time, so an error box shows while it is"
                ))
                .related("offered here", offered);
            match kind {
                Kind::DateRange => as_time(finding, offered),
                _ => finding.help(format!("in the select's value and in each option, {TIME_HELP}")),
            }
        });
    }
    Ok(())
}

/// The first value that a control offers for this key and memory would refuse.
fn first_non_time<'a>(page: &'a Page, key: &str) -> Option<(Kind, Json<'a>)> {
    page.parameters.get(key)?.iter().find_map(|driver| {
        let control = page.control(driver)?;
        let default = page.default_of(driver).ok().flatten();
        let options =
            if control.stock_kind() == Kind::Select { control.literal_items("options").ok().flatten() } else { None };
        let mut offered =
            default.into_iter().chain(options.into_iter().flatten().filter_map(|option| option.get("value").ok()));
        Some((control.stock_kind(), offered.find(|value| value.as_str().is_some_and(|text| !is_any_rfc_3339(text)))?))
    })
}
