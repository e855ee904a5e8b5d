#![no_main]

use std::sync::LazyLock;

use agentui_webhook::internals::check_with_tool_list;
use agentui_webhook::{Catalog, Severity};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

const BUNDLE: &str = concat!(
    include_str!("../../tests/fixtures/desk/page.yaml"),
    "---\n",
    include_str!("../../tests/fixtures/desk/class.yaml"),
    "---\n",
    include_str!("../../tests/fixtures/desk/server.yaml"),
);

// No tool list makes a sound page invalid, and its text stays inert in every finding.
libfuzzer_sys::fuzz_target!(|list: &str| {
    for found in check_with_tool_list(BUNDLE, "desk-api", list, &CATALOG) {
        assert!(!found.to_string().contains(char::is_control));
        assert_ne!(found.finding().severity(), Severity::Error);
    }
});
