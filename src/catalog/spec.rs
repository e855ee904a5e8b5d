//! The fixed part of the vocabulary: the keys and words of a spec, around its components.

pub const SPEC_KEYS: [&str; 6] = ["displayName", "chrome", "view", "slots", "tools", "actions"];
pub const CHROME_KEYS: [&str; 1] = ["initialState"];
pub const SLOT_KEYS: [&str; 3] = ["name", "agentWritable", "default"];
pub const ACTION_KEYS: [&str; 5] = ["name", "tool", "prompt", "inputs", "args"];
pub const NODE_KEYS: [&str; 4] = ["component", "props", "bindings", "children"];
pub const BINDING_KEYS: [&str; 4] = ["source", "ref", "args", "select"];

pub const CHROME_STATES: [&str; 2] = ["expanded", "collapsed"];
pub const SOURCES: [&str; 4] = ["tool", "memory", "artifact", "action"];

/// In `allowedComponents`, this name stands for every component that is not structural.
pub const ANY_COMPONENT: &str = "*";

/// The only key of a placeholder in `args`.
pub const PARAM: &str = "$param";

/// The `ref` of a binding to memory must be one of these kinds.
pub const MEMORY_KINDS: [&str; 17] = [
    "artifact",
    "artifact_revision",
    "authz_session_config",
    "channel_msg_ref",
    "cold_start_task",
    "extracted_entity",
    "extraction_state",
    "kg_ingestion",
    "label",
    "lineage",
    "metaagent_thread",
    "parked_prompt",
    "session_scope",
    "ui_action",
    "ui_view_model",
    "ui_view_params",
    "user_preference",
];
