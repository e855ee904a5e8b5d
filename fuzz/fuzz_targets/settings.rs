#![no_main]

// An error in a settings file keeps that file's text inert.
libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(message) = agentui_webhook::internals::read_settings(text) {
        assert!(!message.contains(char::is_control));
    }
});
