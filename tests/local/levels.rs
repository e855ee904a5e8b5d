//! `--deny`, `--allow` and `agentui explain`

use serde_json::{Value, json};

use crate::check::{check, findings};
use crate::harness::assert_has;
use crate::harness::process::{agentui, run};
use crate::harness::reviews::{create, page, update};
use crate::harness::webhook::Webhook;

/// With two warnings of the group `broken`, and one outside it.
fn spec() -> Value {
    let children = json!([{"component": "ap:raw_html"}, {"component": "ap:daterange"}, {"component": "ap:button"}]);
    json!({"view": {"component": "ap:stack", "children": children}})
}

#[test]
fn a_name_denies_or_silences_and_a_code_beats_the_group() {
    let cases: [(&[&str], &str, i32); 7] = [
        (&[], "warning warning warning", 0),
        (&["--deny=broken"], "error error warning", 1),
        (&["--deny=no-action", "--deny", "raw-html-placeholder"], "error warning error", 1),
        (&["--deny=broken", "--allow=raw-html-placeholder"], "error warning", 1),
        (&["--allow=broken", "--deny=control-without-param"], "error warning", 1),
        (&["--strict", "--allow=broken"], "warning", 1),
        (&["--strict", "--allow=broken,no-action"], "", 0),
    ];
    let manifest = page("desk", &spec()).to_string();
    for (flags, severities, code) in cases {
        let found: Vec<_> =
            findings(flags, &manifest).iter().map(|found| found["severity"].as_str().unwrap().to_owned()).collect();
        assert_eq!((found.join(" ").as_str(), check(flags, &manifest).code), (severities, Some(code)), "{flags:?}");
    }
    assert_has(&check(&["--deny=broken"], manifest).stdout, "1 denied: 2 errors, 1 warning");
}

#[test]
fn the_webhook_denies_a_denied_warning_unless_it_must_admit() {
    let webhook = Webhook::start_with(|command| command.env("AGENTUI_DENY", "broken"));
    let denial = webhook.ask("validate", create(&spec()));
    assert_eq!(
        [&denial["status"]["details"]["causes"], &denial["warnings"]].map(|list| list.as_array().unwrap().len()),
        [3, 1]
    );
    assert_eq!(webhook.admin.metric(r#"agentui_findings_total{code="raw-html-placeholder",severity="error"}"#), 1.0);
    assert_eq!(webhook.ask("validate", update(&spec(), &spec()))["allowed"], true);
    assert_eq!(
        Webhook::start(&["--deny=broken", "--enforcement=warn"]).ask("validate", create(&spec()))["allowed"],
        true
    );

    let silent = Webhook::start(&["--enforcement=strict", "--allow=broken", "--allow=no-action"])
        .ask("validate", create(&spec()));
    assert_eq!((&silent["allowed"], &silent["warnings"]), (&json!(true), &Value::Null));
}

#[test]
fn a_wrong_name_stops_the_start() {
    let cases = [
        ("--deny=borken", r#"did you mean "broken"?"#),
        ("--allow=null-item-crash", r#"did you mean "null-item"?"#),
        ("--allow=unknown-prop", "is an error, which always denies"),
        ("--deny=legacy-slots", "is a note"),
    ];
    for command in ["serve", "check", "gate"] {
        for (flag, help) in cases {
            assert_has(&run(agentui().args([command, flag]), "").failed(), help);
        }
    }
    assert_has(&check(&["--deny=broken", "--allow=broken"], "").failed(), "both denied and allowed");
}

#[test]
fn an_allowed_warning_is_not_fixed() {
    let manifest = page("desk", &json!({"view": {"component": "ap:stack", "props": {"gap": "SM"}}})).to_string();
    assert_eq!(check(&["--fix"], &manifest).ok(), manifest.replace("SM", "sm"));
    assert_eq!(check(&["--fix", "--allow=unlisted-value"], &manifest).ok(), manifest);
}

#[test]
fn a_code_is_explained() {
    let explain = |args: &[&str]| run(agentui().arg("explain").args(args), "");
    insta::assert_snapshot!(explain(&["column-key-missing"]).ok());
    assert_eq!(explain(&["broken"]).ok().lines().count(), 37);
    assert_eq!(explain(&["bundle"]).ok().lines().count(), 20);
    assert_has(&explain(&[]).ok(), "\nunknown-prop ");
    assert_has(&explain(&["unknown-porp"]).failed(), "did you mean \"unknown-prop\"?");
}
