//! Rewrites legacy `slots` as the view that they stand for.

use serde_json::{Value, json};

use crate::catalog::{HOOK, STACK};
use crate::validate::ANY_COMPONENT;

/// Rewrites a valid spec in place. Returns the names of the slots that are not writable, which a
/// view has no place for; or `None` when there were no slots.
pub fn slots_to_view(spec: &mut Value) -> Option<Vec<String>> {
    let fields = spec.as_object_mut()?;
    let slots = fields.get("slots")?.as_array().filter(|slots| !slots.is_empty())?;
    let mut lost_names = Vec::new();
    let mut children = Vec::new();
    for slot in slots {
        let default = Some(&slot["default"]).filter(|default| !default.is_null());
        if slot["agentWritable"] == true {
            let mut hook =
                json!({"component": HOOK, "props": {"name": slot["name"], "allowedComponents": [ANY_COMPONENT]}});
            if let Some(default) = default {
                hook["children"] = json!([default]);
            }
            children.push(hook);
        } else {
            lost_names.extend(slot["name"].as_str().map(str::to_owned));
            children.extend(default.cloned());
        }
    }
    fields.shift_remove("view");
    let position = fields.keys().position(|key| key == "slots")?;
    fields.shift_remove("slots");
    fields.shift_insert(position, "view".into(), json!({"component": STACK, "children": children}));
    Some(lost_names)
}

pub fn to_yaml(object: &Value) -> anyhow::Result<String> {
    Ok(serde_saphyr::to_string(object)?)
}
