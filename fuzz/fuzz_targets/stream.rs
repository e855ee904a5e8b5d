#![no_main]

use std::sync::LazyLock;

use agentui_webhook::{Catalog, Gate};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

/// What passes, and how many events do not.
fn gate(stream: &[u8], chunk: usize) -> (String, usize) {
    let mut gate = Gate::new(&CATALOG);
    let mut verdicts: Vec<_> = stream.chunks(chunk).flat_map(|bytes| gate.feed(bytes)).collect();
    verdicts.extend(gate.finish());
    let withheld = verdicts.iter().filter(|verdict| verdict.is_err()).count();
    (verdicts.iter().flatten().map(|passed| passed.frame()).collect(), withheld)
}

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    let (text, withheld) = gate(stream, usize::MAX);
    assert_eq!(gate(stream, 3), (text.clone(), withheld));
    assert!(!text.contains('\r') && (text.is_empty() || text.ends_with("\n\n")));

    // Read as a browser reads it, each ui event is one that the validator admits.
    for frame in text.split_terminator("\n\n") {
        let data: Vec<_> = frame.split('\n').filter_map(|line| line.strip_prefix("data: ")).collect();
        if let Ok(mut event) = serde_json::from_str::<serde_json::Value>(&data.join("\n"))
            && event["type"] == "ui"
        {
            event.as_object_mut().unwrap().retain(|key, _| !["type", "id", "runId", "hook"].contains(&key.as_str()));
            let report = agentui_webhook::validate(&serde_json::json!({"view": event}), &CATALOG);
            let mut errors =
                report.findings().iter().filter(|finding| finding.severity() == agentui_webhook::Severity::Error);
            assert!(errors.all(|error| error.code() == "unknown-action"), "{report:?}");
        }
    }
    let mut again = Gate::new(&CATALOG);
    for data in text.split_terminator("\n\n").filter_map(|frame| frame.strip_prefix("data: ")) {
        assert!(again.admit(&data.replace("\ndata: ", "\n")).is_ok(), "{text}");
    }
});
