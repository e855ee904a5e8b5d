//! Whether an update leaves the spec as it was.

use crate::value::{Json, sorted_entries};

/// Compares two specs. In the fields that the CRD describes, null equals absent. Inside a node it does not.
pub fn same_spec(new: Json, old: Json) -> bool {
    let is_empty =
        |spec: Json| (spec.is_null() || spec.is_object()) && spec.entries().all(|(_, value)| value.is_null());
    (is_empty(new) && is_empty(old))
        || same_fields(new, old, |key, new, old| match key {
            "chrome" => same_fields(new, old, same_value),
            "slots" | "actions" if new.is_list() && old.is_list() => {
                new.items().count() == old.items().count()
                    && new.items().zip(old.items()).all(|(new, old)| same_fields(new, old, same_value))
            }
            _ => new == old,
        })
}

fn same_value(_key: &str, new: Json, old: Json) -> bool {
    new == old
}

fn same_fields(new: Json, old: Json, same: impl Fn(&str, Json, Json) -> bool) -> bool {
    if !new.is_object() || !old.is_object() {
        return new == old;
    }
    let mut new = sorted_entries(new);
    let mut old = sorted_entries(old);
    new.retain(|(_, value)| !value.is_null());
    old.retain(|(_, value)| !value.is_null());
    new.len() == old.len() && new.iter().zip(&old).all(|(new, old)| new.0 == old.0 && same(new.0, new.1, old.1))
}
