//! The limit on how deep JSON may nest anywhere in a spec.

use crate::finding::{Code, Findings, Identity};
use crate::page::{Known, Page, Reading};
use crate::value::{Json, MAX_NESTING, Value};

/// A place that holds data past the limit.
#[derive(Clone, Copy)]
struct TooDeep<'a> {
    value: Json<'a>,
    /// The place is a prop or `args`. Anywhere else, the deep data may be nodes that were not read.
    is_plain_data: bool,
}

pub fn limit(page: &Page, out: &mut Findings) -> Known<()> {
    // A page of too many levels nests too deeply as well, which is no second fault.
    page.unless_explained(out.has(Code::PageTooDeep))?;
    let mut starts = Vec::new();
    if page.spec.value().holds_too_deep() {
        starts.push((page.spec.value(), 1));
    }
    for fill in page.nodes().filter(|node| node.is_in_fill && node.parent().is_some_and(|hook| !hook.is_in_fill)) {
        // In a view, a node lies two levels below its parent.
        starts.push((fill.source, 2 * fill.depth));
    }
    for (value, level) in starts {
        let mut places = Vec::new();
        find_too_deep(value, level, ["", ""], &mut places);
        if page.reading == Reading::Forgiving {
            places.truncate(1);
        }
        for TooDeep { value, is_plain_data } in places {
            let identity = if is_plain_data { Identity::Content(value) } else { Identity::Unread(0) };
            out.add_about(Code::NestingTooDeep, value, identity, |finding| {
                finding
                    .problem(format!("the data here nests more than {MAX_NESTING} levels deep, counting from spec"))
                    .help("flatten it")
            });
        }
    }
    Ok(())
}

/// Finds each `args` or prop that holds deep data, since a path of 100 steps helps nobody.
fn find_too_deep<'a>(value: Json<'a>, level: usize, last_keys: [&str; 2], places: &mut Vec<TooDeep<'a>>) {
    if level > MAX_NESTING {
        if matches!(value.value(), Value::List | Value::Object | Value::TooDeep(_)) {
            places.push(TooDeep { value, is_plain_data: false });
        }
        return;
    }
    let found_before = places.len();
    for (key, inner) in value.entries().chain(value.items().map(|item| ("", item))) {
        find_too_deep(inner, level + 1, [last_keys[1], key], places);
    }
    if places.len() > found_before && matches!(last_keys, [_, "args"] | ["props", _]) {
        places.truncate(found_before);
        places.push(TooDeep { value, is_plain_data: true });
    }
}
