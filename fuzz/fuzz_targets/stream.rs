#![no_main]

use std::sync::LazyLock;

use agentui_webhook::{Catalog, Gate, Notice};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

/// What passes, and how many events do not.
fn gate(stream: &[u8]) -> (Vec<u8>, usize) {
    let (mut output, mut withheld) = (Vec::new(), 0);
    Gate::new(&CATALOG)
        .filter(stream, &mut output, |_, notice| withheld += usize::from(matches!(notice, Notice::Withheld(_))))
        .unwrap();
    (output, withheld)
}

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    let (output, _) = gate(stream);
    let text = str::from_utf8(&output).unwrap();
    assert!(!text.contains('\r') && (text.is_empty() || text.ends_with("\n\n")));

    // Read as a browser reads it, each ui event is one that the validator admits.
    for frame in text.split_terminator("\n\n") {
        let data: Vec<_> = frame.split('\n').filter_map(|line| line.strip_prefix("data: ")).collect();
        if let Ok(mut event) = serde_json::from_str::<serde_json::Value>(&data.join("\n"))
            && event.as_object_mut().unwrap().remove("type").unwrap() == "ui"
        {
            let report = agentui_webhook::validate(&serde_json::json!({"view": event}), &CATALOG);
            let mut errors =
                report.findings().iter().filter(|finding| finding.severity() == agentui_webhook::Severity::Error);
            assert!(errors.all(|error| error.code() == "unknown-action"), "{report:?}");
        }
    }
    assert_eq!(gate(&output).1, 0, "{text}");
});
