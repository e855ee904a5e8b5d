#![no_main]

use std::sync::LazyLock;

use agentui_webhook::internals::migrate;
use agentui_webhook::{Catalog, Severity, check};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = check(text, &CATALOG);
    assert!(found.iter().all(|found| !found.to_string().contains(char::is_control)));
    let is_valid = found.iter().all(|found| found.finding().severity() != Severity::Error);
    if let Some(migrated) = migrate(text, &CATALOG)
        && is_valid
    {
        let left = check(&migrated, &CATALOG);
        let mut findings = left.iter().map(|found| found.finding());
        assert!(
            findings.all(|finding| finding.severity() != Severity::Error && finding.code() != "legacy-slots"),
            "{migrated}"
        );
    }
});
