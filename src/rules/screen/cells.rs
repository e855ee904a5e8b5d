//! That a table's cells and a chart's series hold values that can be shown.

use crate::finding::{Code, Findings};
use crate::page::{Known, Node};
use crate::text::quoted;
use crate::value::{Json, Map, Set, Value};

pub fn hold_no_objects(table: Node, out: &mut Findings) -> Known<()> {
    let rows = items_of(table, "rows")?;
    let shows_as_object = |cell: Json| cell.is_object() || cell.items().any(Json::is_object);
    let mut keys_with_objects = Set::default();
    for row in rows {
        keys_with_objects.extend(row.entries().filter(|(_, cell)| shows_as_object(*cell)).map(|(key, _)| key));
    }
    for key in table.items("columns")?.filter_map(|column| column.get("key").ok()) {
        let Some(name) = key.as_str().filter(|name| keys_with_objects.contains(name)) else { continue };
        out.add(Code::ObjectInCell, key, |finding| {
            finding
                .problem(format!("a row has an object under {}, so its cell shows \"[object Object]\"", quoted(name)))
                .help("give the rows the text to show under a key of its own, or remove the column")
        });
    }
    Ok(())
}

pub fn series_hold_numbers(chart: Node, out: &mut Findings) -> Known<()> {
    let mut first_other = Map::default();
    for point in items_of(chart, "data")? {
        for (key, value) in point.entries().filter(|(_, value)| !can_be_drawn(*value)) {
            first_other.entry(key).or_insert(value);
        }
    }
    for key in chart.items("series")?.filter_map(|series| series.get("key").ok()) {
        let Some(value) = key.as_str().and_then(|name| first_other.get(name)) else { continue };
        out.add(Code::SeriesNotNumbers, key, |finding| {
            let shown = value.as_str().map_or("a value".into(), |text| quoted(text).to_string());
            finding
                .problem(format!("this series has {shown}, which is no number, so that point is not drawn"))
                .help("give it plain numbers, with no separator or unit")
        });
    }
    Ok(())
}

/// Returns the items of a literal list, or those that sample data gives for a bound one.
fn items_of<'a>(node: Node<'a>, list: &str) -> Known<impl Iterator<Item = Json<'a>> + use<'a>> {
    // A literal list may have millions of items, so it is not collected.
    let literal = node.literal_items(list)?;
    let samples = if literal.is_none() { node.sample_items(list).unwrap_or_default() } else { Vec::new() };
    Ok(literal.into_iter().flatten().map(|item| item.source).chain(samples))
}

/// Whether a chart can draw a value. Null and empty text leave a gap on purpose.
fn can_be_drawn(value: Json) -> bool {
    match value.as_str().map(str::trim) {
        Some(text) => text.is_empty() || text.parse().is_ok_and(f64::is_finite),
        None => !value.is_list() && !value.is_object() && !matches!(value.value(), Value::Boolean(_)),
    }
}
