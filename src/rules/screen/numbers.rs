//! That a whole number reaches the viewer as it was written. A browser holds numbers exactly only up to 2^53.

use crate::finding::{Code, Findings};
use crate::page::{Binding, Known, Node};
use crate::value::{Json, Value};

const EXACT_UP_TO: u64 = 1 << f64::MANTISSA_DIGITS;

pub fn in_rows(table: Node, out: &mut Findings) -> Known<()> {
    for (value, written, shown) in in_literal_list(table, "rows")? {
        out.add(Code::RoundedInteger, value, |finding| {
            finding.problem(format!("a browser rounds {written}, so it shows and sends {shown}")).quote(value)
        });
    }
    Ok(())
}

pub fn in_chart(chart: Node, out: &mut Findings) -> Known<()> {
    for (value, written, shown) in in_literal_list(chart, "data")? {
        // There is no fix, since quotes could keep a series from being drawn.
        out.add(Code::RoundedInteger, value, |finding| {
            finding
                .problem(format!("a browser rounds {written}, so it shows {shown}"))
                .help("quote it if it is a label, and round it yourself if it is drawn")
        });
    }
    Ok(())
}

pub fn in_sample(binding: Binding, values: &[Json], out: &mut Findings) {
    let mut large = values.iter().flat_map(|value| value.descendants()).filter(|value| is_past_exact(*value));
    if let Some((_, written, shown)) = large.find_map(rounded) {
        out.add(Code::RoundedInteger, binding.written, |finding| {
            finding
                .problem(format!("the sample data has {written}, which a browser rounds to {shown}"))
                .help("have the tool give it as a string")
        });
    }
}

fn in_literal_list<'a>(node: Node<'a>, key: &str) -> Known<impl Iterator<Item = (Json<'a>, String, String)> + use<'a>> {
    let list = if node.is_bound(key)? { Json::default() } else { node.prop(key)? };
    Ok(list.descendants().filter(|value| is_past_exact(*value)).filter_map(rounded))
}

fn is_past_exact(value: Json) -> bool {
    match value.value() {
        Value::Integer(number) => number.unsigned_abs() > EXACT_UP_TO,
        Value::Float(number) => number.abs() > EXACT_UP_TO as f64,
        _ => false,
    }
}

/// Returns a number that changes, its digits, and the digits that a browser shows.
fn rounded(value: Json<'_>) -> Option<(Json<'_>, String, String)> {
    let (written, number) = match value.value() {
        Value::Integer(number) => (number.to_string(), number as f64),
        // Past 64 bits, only a file still has the digits.
        Value::Float(number) => (value.as_typed().filter(|typed| typed.parse::<i128>().is_ok())?.to_owned(), number),
        _ => return None,
    };
    let shown = number.to_string();
    (shown != written).then_some((value, written, shown))
}
