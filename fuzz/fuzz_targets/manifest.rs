#![no_main]

use std::sync::LazyLock;

use agentui_webhook::Catalog;
use agentui_webhook::internals::{check_manifest, to_yaml};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (object, findings) in check_manifest(text, &CATALOG).unwrap_or_default() {
        assert!(findings.iter().all(|finding| !finding.to_string().contains(char::is_control)));
        // What migrate would print of a page must read back as the same page.
        if object["kind"] == "AgentUI" && findings.is_empty() {
            let printed = to_yaml(&object).unwrap();
            assert_eq!(check_manifest(&printed, &CATALOG).unwrap()[0].0, object, "{printed}");
        }
    }
});
