#![no_main]

use agentui_webhook::internals::{components, extended_catalog, prop_rows};
use agentui_webhook::validate;
use serde_json::{Value, json};

// Any catalog that loads must be usable, whatever a page then puts in its props.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(catalog) = extended_catalog(text) else { return };
    let values = [json!(null), json!(" "), json!(-1.5), json!([null, {}, "a"]), json!({"a": null})];
    for component in components(&catalog).filter(|component| text.contains(&component.name)) {
        assert!(prop_rows(&component.props).len() >= component.props.len());
        for value in &values {
            let props: Value = component.props.keys().map(|name| (name, value.clone())).collect();
            let report = validate(&json!({"view": {"component": component.name, "props": props}}), &catalog);
            assert!(report.findings().iter().all(|finding| !finding.to_string().contains(char::is_control)));
        }
    }
});
