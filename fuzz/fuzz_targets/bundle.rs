#![no_main]

use std::sync::LazyLock;

use agentui_webhook::internals::objects;
use agentui_webhook::{Catalog, Safety, Severity, check, fix};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

const PAGE: &str = "
apiVersion: agentprimitives.authzed.com/v1alpha1
kind: AgentUI
metadata: {name: tickets}
spec:
  tools: [desk_list, desk_close]
  actions: [{name: close, tool: desk_close, args: {ticket: a}}]
  view:
    component: ap:stack
    children:
      - {component: ap:text, bindings: {text: {source: tool, ref: desk_list, args: {queue: a}}}}
      - {component: ap:button, props: {label: Close, action: close}}
      - {component: oap:generative, props: {name: advice, allowedComponents: [ap:text]}}
---
";

// No class or server makes a sound page invalid, and no fix edits one.
libfuzzer_sys::fuzz_target!(|neighbours: &str| {
    let text = format!("{PAGE}{neighbours}");
    let Ok(before) = objects(&text) else { return };
    for found in check(&text, &CATALOG) {
        assert!(!found.to_string().contains(char::is_control));
        let is_in_page = found.line() < Some(PAGE.lines().count());
        assert!(!is_in_page || found.finding().severity() != Severity::Error || found.finding().code() == "unreadable");
    }
    let after = objects(&fix(&text, &CATALOG, Safety::Unsafe).text).unwrap();
    for (before, after) in before.iter().zip(&after) {
        if before["kind"] == "AgentClass" || before["kind"] == "MCPServer" {
            assert_eq!(before, after);
        }
    }
});
