//! What the viewer sees of a value that the catalog's own limits warn of.

use crate::catalog::{Kind, Limits};
use crate::page::Node;
use crate::value::{Json, Value};

const BLANK_TAB: &str = "the whole browser tab goes blank";
const RED_BOX: &str = "a red box replaces the component";

/// Completes "the item is null, so …".
pub fn of_null_item(node: Node, item: Json) -> &'static str {
    let has = |prop| node.has_content(prop) == Ok(true);
    let is_bound = |prop| node.is_bound(prop) == Ok(true);
    match (node.stock_kind(), item.parent().key().as_str().unwrap_or_default()) {
        (Kind::Select, "options") if !is_bound("options") || node.text("param") != Ok("") => BLANK_TAB,
        (_, prop) if is_bound(prop) => "it would break the page if this list were not bound",
        (Kind::Table, "rows") if has("columns") => BLANK_TAB,
        (Kind::Table, "columns") if has("rows") => "the whole browser tab goes blank once there are rows",
        (Kind::Form, "fields") => BLANK_TAB,
        (Kind::Tabs, "tabs") | (Kind::Steps, "steps") => RED_BOX,
        (Kind::Chart, "series") if has("data") => "a red box replaces the chart once there is data",
        (Kind::Chart, "data") => "the chart has a gap",
        (_, "choices" | "done" | "next") if node.component.is_some_and(|component| component.is_stock) => {
            "it is skipped"
        }
        _ => "it shows nothing",
    }
}

/// Completes "20 is out of range, so …".
pub fn of_number(kind: Kind, limits: &Limits, value: Json) -> Option<String> {
    let Value::Integer(number) = value.value() else { return None };
    let min = limits.min?;
    let max = limits.max?;
    match kind {
        Kind::Grid | Kind::Heading if number as f64 > max => Some(format!("it renders as {max}")),
        Kind::Heading if number < 0 => Some(format!("it renders as {min}")),
        Kind::Grid | Kind::Heading => Some("it renders as the default".into()),
        _ => None,
    }
}
