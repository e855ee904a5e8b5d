//! The values that a page is known to put in a placeholder, and the arguments that result.

use serde_json::Value;

use super::{Page, Placeholder};
use crate::catalog::Kind;
use crate::value::{Json, Map, Set};

/// The value of each placeholder, by its name.
pub type Choice<'a> = Map<&'a str, String>;

impl Page<'_> {
    /// Returns the value that a parameter has before the viewer changes anything.
    pub fn default_value(&self, name: &str) -> Option<String> {
        let drivers = self.parameters.get(name)?;
        drivers.iter().rev().find_map(|driver| as_sent(self.default_of(driver).ok()??))
    }

    /// Returns the defaults, literal options and literal rows that can fill a name. `action` is the one that uses it.
    pub fn known_values(&self, action: Option<&str>, name: &str) -> Set<String> {
        let mut values: Set<_> = self.default_value(name).into_iter().collect();
        for control in self.parameters.get(name).into_iter().flatten().filter_map(|driver| self.control(driver)) {
            if control.stock_kind() == Kind::Select && control.is_bound("options") == Ok(false) {
                values.extend(options(control.written.props));
            }
        }
        for node in self.nodes().filter(|_| action.is_some()) {
            let props = node.written.props;
            match node.stock_kind() {
                Kind::Table if props.get("rowAction").as_str() == action && node.is_bound("rows") == Ok(false) => {
                    values.extend(props.get("rows").items().filter_map(|row| as_sent(row.get(name))));
                }
                Kind::Form if props.get("action").as_str() == action => {
                    values.extend(as_sent(props.get("values").get(name)).filter(|value| !value.is_empty()));
                }
                _ => {}
            }
        }
        values
    }
}

fn options(props: Json) -> impl Iterator<Item = String> {
    props.get("options").items().filter_map(|option| as_sent(option.get("value")))
}

/// The platform sends every value as a string.
fn as_sent(value: Json) -> Option<String> {
    value.is_scalar().then(|| value.as_str().map_or_else(|| value.to_value().to_string(), str::to_owned))
}

/// Returns arguments as the platform sends them. A placeholder that `choice` lacks becomes the empty string.
pub fn fill(args: Json, choice: &Choice) -> Value {
    if let Some(name) = Placeholder::name_of(args) {
        choice.get(name).cloned().unwrap_or_default().into()
    } else if args.is_object() {
        args.entries().map(|(key, value)| (key, fill(value, choice))).collect()
    } else if args.is_list() {
        args.items().map(|item| fill(item, choice)).collect()
    } else {
        args.to_value()
    }
}
