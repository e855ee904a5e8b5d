#![no_main]

use std::sync::LazyLock;

use agentui_webhook::{Catalog, Safety, check, fix};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let is_readable = |text: &str| check(text, &CATALOG).iter().all(|found| found.finding().code() != "unreadable");
    for up_to in [Safety::Safe, Safety::Unsafe] {
        let fixed = fix(text, &CATALOG, up_to);
        assert_eq!(fixed.count == 0, fixed.text == text);
        assert_eq!(fix(&fixed.text, &CATALOG, up_to).text, fixed.text, "a second run changed it");
        assert!(fixed.text.matches(" # ").count() >= text.matches(" # ").count(), "a comment is lost:\n{}", fixed.text);
        assert!(is_readable(&fixed.text) || !is_readable(text), "{}", fixed.text);
    }
});
