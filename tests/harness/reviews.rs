//! Manifests and AdmissionReviews around a spec.

use serde_json::{Value, json};

pub const GROUP: &str = "agentprimitives.authzed.com";
pub const API_VERSION: &str = "agentprimitives.authzed.com/v1alpha1";
pub const UID: &str = "0f7d6c1e-5a42-4b0e-9d3a-7c1b2e8f4a65";

/// The last cause of every denial has the field `hint` and this message.
pub const HINT: &str = r#""agentui check FILE" shows the lines, and with --fix it fixes what it safely can"#;

pub fn good_spec() -> Value {
    json!({"view": {"component": "ap:text", "props": {"text": "Hello"}}})
}

pub fn bad_spec() -> Value {
    json!({"view": {"component": "ap:buton"}})
}

/// Returns the spec of a page that shows what one tool gives.
pub fn reads(tool: &str) -> Value {
    let binding = json!({"source": "tool", "ref": tool, "args": {"queue": "a"}});
    json!({"tools": [tool], "view": {"component": "ap:text", "bindings": {"text": binding}}})
}

pub fn page(name: &str, spec: &Value) -> Value {
    json!({"apiVersion": API_VERSION, "kind": "AgentUI", "metadata": {"name": name}, "spec": spec})
}

/// Returns a class that fills hooks, and takes the tools of the server `desk-api` under the prefix `desk`.
pub fn class(name: &str, page: &str, tools: &[&str]) -> Value {
    let spec = json!({
        "mcpServers": [{"name": "desk", "ref": "desk-api"}],
        "agentUI": {"ref": page, "grantedTools": tools},
        "capabilities": {"update_view": {}},
    });
    json!({"apiVersion": API_VERSION, "kind": "AgentClass", "metadata": {"name": name}, "spec": spec})
}

/// Returns a server whose tools a page may bind, with the arguments `queue`, `since` and `subject`.
pub fn server(name: &str, tools: &[&str]) -> Value {
    let tool = |name: &&str| {
        json!({
            "name": name,
            "intent": format!("Does {name}."),
            "visibility": ["app"],
            "args": {"allowedFields": ["queue", "since", "subject"]},
            "effects": {"readOnly": true},
            "permission": {"stateImpact": "readonly"},
        })
    };
    let spec = json!({
        "server": {"url": "https://desk.example.com/mcp"},
        "mcpUiAppTools": {"enabled": true},
        "tools": tools.iter().map(tool).collect::<Value>(),
    });
    json!({"apiVersion": API_VERSION, "kind": "MCPServer", "metadata": {"name": name}, "spec": spec})
}

pub fn create(spec: &Value) -> Value {
    let request = json!({
        "uid": UID,
        "kind": {"group": GROUP, "version": "v1alpha1", "kind": "AgentUI"},
        "name": "desk",
        "namespace": "support",
        "operation": "CREATE",
        "object": page("desk", spec),
        "oldObject": null,
    });
    json!({"kind": "AdmissionReview", "apiVersion": "admission.k8s.io/v1", "request": request})
}

pub fn update(old: &Value, new: &Value) -> Value {
    let mut review = create(new);
    review["request"]["operation"] = "UPDATE".into();
    review["request"]["oldObject"] = page("desk", old);
    review
}

/// As text, with each `"DEEP"` replaced by lists nested `levels` deep, which no `Value` could hold.
pub fn deepened(value: &Value, levels: usize) -> String {
    value.to_string().replace("\"DEEP\"", &format!("{}{}", "[".repeat(levels), "]".repeat(levels)))
}

pub fn deep_spec() -> Value {
    json!({"view": {"component": "ap:table", "props": {"columns": [{"key": "cell"}], "rows": [{"cell": "DEEP"}]}}})
}

/// In block style, by another writer than ours.
pub fn to_yaml(value: &Value) -> String {
    serde_saphyr::to_string(value).unwrap()
}

/// Under some of its features, serde_json takes an object that starts with one of these for something else.
pub const SERDE_KEYS: [&str; 2] = ["$serde_json::private::RawValue", "$serde_json::private::Number"];

pub fn with_key(key: &str) -> Value {
    json!({"view": {"component": "ap:table", "props": {"columns": [{"key": key}], "rows": [{key: "1"}]}}})
}
