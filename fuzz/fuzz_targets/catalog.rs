#![no_main]

use std::sync::LazyLock;

use agentui_webhook::{Catalog, validate};
use serde_json::{Value, json};

static BUILTIN: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

// Any catalog that loads must be usable, whatever a page then puts in its props.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(catalog) = BUILTIN.clone().with(text) else { return };
    // The names of components and props are among the words that end in a colon.
    let names: Vec<_> = text.split_whitespace().filter_map(|word| word.strip_suffix(':')).take(24).collect();
    for value in [json!(null), json!(" "), json!(-1.5), json!([null, {}, "a"]), json!({"a": null})] {
        let props: Value = names.iter().map(|name| (*name, value.clone())).collect();
        for component in &names {
            let report = validate(&json!({"view": {"component": component, "props": props}}), &catalog);
            assert!(report.findings().iter().all(|finding| !finding.to_string().contains(char::is_control)));
        }
    }
});
