#![no_main]

use agentui_webhook::internals::selector_fault;

/// The same grammar, written as a state machine.
fn is_selector(text: &str) -> bool {
    enum At {
        Start,
        Key,
        Open,
        Closed,
    }
    let end = text.chars().try_fold(At::Start, |at, character| match (at, character) {
        (At::Key | At::Closed, '.') => Some(At::Start),
        (At::Key, '[') => Some(At::Open),
        (At::Open, ']') => Some(At::Closed),
        (At::Start | At::Key, other) if !".[]".contains(other) => Some(At::Key),
        _ => None,
    });
    text.is_empty()
        || (matches!(end, Some(At::Key | At::Closed)) && text.len() <= 256 && text.matches('.').count() < 16)
}

libfuzzer_sys::fuzz_target!(|text: &str| assert_eq!(selector_fault(text).is_none(), is_selector(text)));
