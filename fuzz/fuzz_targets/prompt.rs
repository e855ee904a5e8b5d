#![no_main]

use agentui_webhook::internals::{Braces, prompt_braces};

/// The same scan, from the other end: what follows the only `{` before each `}`.
fn placeholders(prompt: &str) -> Vec<&str> {
    let closed = prompt.split_inclusive('}').filter_map(|part| part.strip_suffix('}'));
    let names = closed.filter(|part| part.matches('{').count() == 1).filter_map(|part| part.rsplit('{').next());
    names.filter(|name| !name.is_empty()).collect()
}

libfuzzer_sys::fuzz_target!(|prompt: &str| {
    let found = prompt_braces(prompt).filter_map(|braces| match braces {
        Braces::Placeholder(name) => Some(name),
        Braces::Doubled(_) => None,
    });
    assert_eq!(found.collect::<Vec<_>>(), placeholders(prompt));
});
