#![no_main]

// Any bytes are a packed agent or an error, and never a panic.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = agentui_webhook::internals::packed_agents(bytes);
});
