#![no_main]

use std::sync::LazyLock;

use agentui_webhook::Catalog;
use agentui_webhook::internals::{Admission, Date, Flags, Policy, Route};

static ADMISSION: LazyLock<Admission> = LazyLock::new(|| Admission {
    catalog: Catalog::builtin(),
    policy: Policy::new(Flags { has_ratchet: true, ..Flags::default() }).unwrap().into(),
    defaults: "display-name,chrome,slots".parse().unwrap(),
    stored: None,
});

// libFuzzer aborts on a panic before the webhook's own guard can catch it.
libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let responses = [Route::Validate, Route::Mutate].map(|route| {
        let answer = ADMISSION.answer(route, body, Date::MIN, |_, _| ()).ok()?;
        Some(serde_json::from_slice::<serde_json::Value>(&answer).unwrap()["response"].take())
    });
    let [Some(validated), Some(mutated)] = &responses else { return assert_eq!(responses, [None, None]) };
    assert!(validated["uid"].is_string() && validated["patch"].is_null());
    assert!(mutated["allowed"] == true || validated["allowed"] == false);
    let warnings: String =
        validated["warnings"].as_array().into_iter().flatten().filter_map(|text| text.as_str()).collect();
    assert!(warnings.len() <= 4096 && !warnings.contains(char::is_control));
});
