#![no_main]

use std::sync::LazyLock;

use agentui_webhook::Catalog;
use agentui_webhook::internals::{Admission, Date, Policy, Route};
use serde_json::{Value, json};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

// Any policy that loads must admit a sound page, and keep its own text inert in the answer to a faulty one.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let policy = match Policy::default().with_file(text) {
        Ok(policy) => policy,
        Err(fault) => return assert!(!fault.problem.contains(char::is_control)),
    };
    let defaults = "none".parse().unwrap();
    let admission = Admission { catalog: CATALOG.clone(), policy: policy.into(), defaults, stored: None };
    let answer = |namespace: &str, props: Value| {
        let review = json!({"request": {
            "uid": "u", "operation": "CREATE", "namespace": namespace, "name": "tickets",
            "kind": {"group": "agentprimitives.authzed.com", "version": "v1alpha1", "kind": "AgentUI"},
            "object": {"spec": {"view": {"component": "ap:text", "props": props}}},
        }});
        let answer = admission.answer(Route::Validate, review.to_string().as_bytes(), Date::MIN, |_, _| ()).unwrap();
        serde_json::from_slice::<Value>(&answer).unwrap()["response"].take()
    };
    for namespace in ["support", "payments", "prod-eu", ""] {
        assert_eq!(answer(namespace, json!({"text": "a"}))["allowed"], true);
        let faulty = answer(namespace, json!({"text": "a", "colour": "red"}));
        let warnings: String = faulty["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        assert!(faulty["allowed"] == false || warnings.contains("[unknown-prop]"), "{faulty}");
        assert!(!warnings.contains(char::is_control));
    }
});
