//! The props of the hook that a writable slot stands for.

use serde_json::{Value, json};

use crate::page::Node;

pub fn hook_props(node: Node) -> Value {
    let props = node
        .as_hook()
        .map(|hook| json!({"name": hook.name(), "allowedComponents": hook.allowed_components().collect::<Vec<_>>()}));
    props.unwrap_or_default()
}
