//! The limit on how deep JSON may nest anywhere in a spec.

use crate::finding::{Code, Findings};
use crate::page::{AlreadyReported, Known, Page};
use crate::value::{Json, MAX_NESTING, Value};

pub fn limit(page: &Page, out: &mut Findings) -> Known<()> {
    // A page of too many levels nests too deeply as well, which is no second fault.
    if out.has(Code::PageTooDeep) {
        return Err(AlreadyReported);
    }
    let spec = Some(page.spec.value()).filter(|spec| spec.holds_too_deep()).map(|spec| (spec, 1));
    // In a view, a node lies two levels below its parent.
    let fills = page.nodes().filter(|node| node.is_in_fill && node.parent().is_some_and(|hook| !hook.is_in_fill));
    let fills = fills.map(|fill| (fill.source, 2 * fill.depth));
    for place in spec.into_iter().chain(fills).filter_map(|(value, level)| first_too_deep(value, level, ["", ""])) {
        out.add(Code::NestingTooDeep, place, |finding| {
            finding
                .problem(format!("the data here nests more than {MAX_NESTING} levels deep, counting from spec"))
                .help("flatten it")
        });
    }
    Ok(())
}

/// Gives the `args` or prop that holds the deep data: a path of 100 steps helps nobody.
fn first_too_deep<'a>(value: Json<'a>, level: usize, last_keys: [&str; 2]) -> Option<Json<'a>> {
    if level > MAX_NESTING {
        return matches!(value.value(), Value::List | Value::Object | Value::TooDeep(_)).then_some(value);
    }
    let mut inside = value.entries().chain(value.items().map(|item| ("", item)));
    let deepest = inside.find_map(|(key, inner)| first_too_deep(inner, level + 1, [last_keys[1], key]))?;
    Some(if matches!(last_keys, [_, "args"] | ["props", _]) { value } else { deepest })
}
