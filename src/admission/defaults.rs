//! The defaults that /mutate fills in.

use std::str::FromStr;

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, Patch, PatchOperation};
use serde_json::{Value, json};

use crate::page::MAX_NODES;
use crate::text::quoted;
use crate::value::Json;

#[derive(Debug, Clone, Copy, Default)]
pub struct Defaults {
    display_name: bool,
    chrome: bool,
    slots: bool,
}

impl FromStr for Defaults {
    type Err = String;

    fn from_str(names: &str) -> Result<Self, String> {
        let mut defaults = Defaults::default();
        for name in names.split(',').map(str::trim) {
            match name {
                "display-name" => defaults.display_name = true,
                "chrome" => defaults.chrome = true,
                "slots" => defaults.slots = true,
                "" | "none" => {}
                _ => return Err(format!("{} is not one of display-name, chrome, slots and none", quoted(name))),
            }
        }
        Ok(defaults)
    }
}

impl Defaults {
    /// Fills only what is absent or null, and only under a parent that exists: the apiserver
    /// fails the write when a patch does not apply.
    pub(super) fn patch(self, name: &str, spec: Json) -> Patch {
        let mut fields = Vec::new();
        if self.display_name && !name.is_empty() && spec.get("displayName").is_null() {
            fields.push(("displayName", json!(name)));
        }
        let chrome = spec.get("chrome");
        if self.chrome && chrome.is_null() {
            fields.push(("chrome", json!({"initialState": "expanded"})));
        }

        let mut operations = Vec::new();
        let mut add = |path: &[&str], value| {
            operations
                .push(PatchOperation::Add(AddOperation { path: PointerBuf::from_tokens(path.iter().copied()), value }));
        };
        if spec.is_object() {
            for (key, value) in fields {
                add(&["spec", key], value);
            }
        } else if spec.is_null() && !fields.is_empty() {
            add(&["spec"], Value::from_iter(fields));
        }
        if self.chrome && chrome.is_object() && chrome.get("initialState").is_null() {
            add(&["spec", "chrome", "initialState"], json!("expanded"));
        }
        if self.slots {
            // An operation is fifty times the size of an empty slot, so their number needs a bound.
            for (index, slot) in spec.get("slots").items().enumerate().take(MAX_NODES) {
                if slot.is_object() && slot.get("agentWritable").is_null() {
                    add(&["spec", "slots", &index.to_string(), "agentWritable"], json!(false));
                }
            }
        }
        Patch(operations)
    }
}
