//! `--policy` and `--ratchet`, in the webhook and in `check`.

use std::fs;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::check::check;
use crate::harness::process::{agentui, run};
use crate::harness::reviews::{create, page, update};
use crate::harness::webhook::Webhook;
use crate::harness::{assert_has, project_file};

const POLICY: &str = "
overrides:
  - {namespaces: [payments, prod-*], enforcement: strict, allow: [unused-action]}
  - {namespaces: [sandbox, prod-test], enforcement: warn}
  - {namespaces: [shop], deny: [broken]}
  - {namespaces: [legacy], ratchet: true}
waivers:
  - {namespace: support, page: desk, codes: [unknown-prop, wrong-type], until: 2999-01-31, reason: Waiting for the table.}
  - {namespace: payments, page: desk, codes: [no-action], until: 2998-01-31, reason: Not wired yet.}
  - {namespace: sales, page: desk, codes: [unknown-prop], until: 2020-02-29, reason: Long ago.}
";

fn file_with(text: &str) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let flag = format!("--policy={}", file.path().display());
    (file, flag)
}

fn stack(children: &[Value]) -> Value {
    json!({"view": {"component": "ap:stack", "children": children}})
}

fn text_with(prop: &str) -> Value {
    json!({"component": "ap:text", "props": {prop: "x"}})
}

fn in_namespace(mut review: Value, namespace: &str) -> Value {
    review["request"]["namespace"] = namespace.into();
    review["request"]["object"]["metadata"]["name"] = "desk".into();
    review
}

#[test]
fn check_and_the_webhook_give_one_verdict_in_every_namespace() {
    let (_file, flag) = file_with(POLICY);
    let webhook = Webhook::start(&[&flag]);
    let unused = json!({"actions": [{"name": "go", "prompt": "Go."}], "view": {"component": "ap:text"}});
    let specs = [
        stack(&[text_with("size")]),
        stack(&[json!({"component": "ap:button"})]),
        stack(&[json!({"component": "ap:raw_html"})]),
        unused,
    ];
    let admitted = [
        ("default", [false, true, true, true]),
        ("prod-test", [false, false, false, true]),
        ("payments", [false, true, false, true]),
        ("sandbox", [true, true, true, true]),
        ("shop", [false, true, false, true]),
        ("legacy", [false, true, true, true]),
        ("support", [true, true, true, true]),
        ("sales", [false, true, true, true]),
    ];
    for (namespace, verdicts) in admitted {
        for (spec, is_admitted) in specs.iter().zip(verdicts) {
            let answer = webhook.ask("validate", in_namespace(create(spec), namespace));
            let mut manifest = page("desk", spec);
            let by_flag = check(&[&flag, "--namespace", namespace], manifest.to_string()).succeeded();
            manifest["metadata"]["namespace"] = namespace.into();
            let by_field = check(&[&flag, "--namespace=sandbox"], manifest.to_string()).succeeded();
            assert_eq!([answer["allowed"] == true, by_flag, by_field], [is_admitted; 3], "{namespace}: {spec}");
        }
    }
}

#[test]
fn a_waived_finding_is_shown_logged_and_counted_and_a_lapsed_waiver_is_named() {
    let (_file, flag) = file_with(POLICY);
    let webhook = Webhook::start(&[&flag]);
    let spec = stack(&[text_with("size")]);
    let warnings = webhook.ask("validate", in_namespace(create(&spec), "support"))["warnings"].to_string();
    assert_has(&warnings, "(waived until 2999-01-31: Waiting for the table.) [unknown-prop]");
    assert_has(&warnings, "the platform marks it invalid");
    webhook.daemon.wait_for_log("waived=unknown-prop");
    assert_eq!(webhook.admin.metric(r#"agentui_waived_findings_total{code="unknown-prop"}"#), 1.0);
    // That is the midnight after 2998-01-31.
    assert_eq!(webhook.admin.metric("agentui_next_waiver_end_timestamp_seconds"), 32_443_286_400.0);

    let denial = webhook.ask("validate", in_namespace(create(&spec), "sales"));
    assert_has(denial["status"]["message"].as_str().unwrap(), "its waiver has lapsed; it ran until 2020-02-29");
    let printed = check(&[&flag, "--strict", "-n", "support"], page("desk", &spec).to_string()).ok();
    assert_has(&printed, "warning[unknown-prop]");
}

#[test]
fn many_waived_findings_hide_no_other_and_the_schemas_faults_are_never_waived() {
    let (_file, flag) = file_with(POLICY);
    let webhook = Webhook::start(&[&flag]);
    let crowded = stack(&[vec![text_with("size"); 200], vec![json!({"component": "ap:buton"})]].concat());
    let denial = webhook.ask("validate", in_namespace(create(&crowded), "support"));
    let [cause, _hint] = &denial["status"]["details"]["causes"].as_array().unwrap()[..] else { panic!("{denial}") };
    assert_has(cause["message"].as_str().unwrap(), "[unknown-component]");

    let mistyped = json!({"displayName": 2027, "view": {"component": "ap:text"}});
    assert_eq!(webhook.ask("mutate", in_namespace(create(&mistyped), "support"))["allowed"], false);
    for namespace in ["support", "sandbox"] {
        assert_eq!(check(&[&flag, "-n", namespace], page("desk", &mistyped).to_string()).code, Some(1));
    }
}

#[test]
fn the_ratchet_admits_an_update_that_adds_no_fault() {
    let size = text_with("size");
    let sound = text_with("text");
    let unknown = json!({"component": "ap:buton"});
    let untitled = json!({"component": "ap:collapsible"});
    let card = |child: &Value| json!({"component": "ap:card", "children": [child]});
    let old = stack(&[size.clone(), unknown.clone(), untitled.clone()]);
    let mut retitled = old.clone();
    retitled["displayName"] = "Another title".into();
    let edits = [
        (retitled.clone(), true),
        (stack(&[sound.clone(), card(&untitled), card(&unknown), size.clone()]), true),
        (stack(&[sound, unknown.clone()]), true),
        (json!({"view": unknown}), true),
        (stack(&[size.clone(), size.clone()]), false),
        (stack(&[text_with("colour"), unknown.clone()]), false),
        (stack(&[json!({"component": "ap:tabel"})]), false),
        (stack(&[untitled.clone(), untitled]), false),
        (stack(&[json!({"component": "ap:notice"})]), false),
    ];
    let (_file, flag) = file_with(POLICY);
    let by_policy = Webhook::start(&[&flag]);
    let by_flag = Webhook::start(&["--ratchet"]);
    for (new, is_admitted) in edits {
        for webhook in [&by_policy, &by_flag] {
            assert_eq!(
                webhook.ask("validate", in_namespace(update(&old, &new), "legacy"))["allowed"],
                is_admitted,
                "{new}"
            );
        }
    }
    assert_eq!(by_policy.ask("validate", in_namespace(update(&old, &retitled), "default"))["allowed"], false);
    assert_eq!(by_flag.ask("validate", create(&old))["allowed"], false);

    let answer = by_flag.ask("validate", update(&old, &stack(&[size, text_with("colour")])));
    assert_has(&answer["warnings"].to_string(), "(the stored page has this fault too)");
    assert_eq!(answer["status"]["details"]["causes"][0]["field"], "spec.view.children[1].props.colour");
}

#[test]
fn the_ratchet_counts_faults_past_those_that_are_shown_and_warnings_under_strict() {
    let webhook = Webhook::start(&["--ratchet", "--enforcement=strict"]);
    for node in [text_with("size"), json!({"component": "ap:button"})] {
        let [fewer, old, more] = [119, 120, 121].map(|count| stack(&vec![node.clone(); count]));
        assert_eq!(
            [fewer, more].map(|new| webhook.ask("validate", update(&old, &new))["allowed"].take()),
            [true, false]
        );
    }
}

#[test]
fn a_faulty_file_stops_the_start_with_its_place_and_its_fix() {
    let sample = project_file("tests/fixtures/policy-format-1.yaml");
    let mistakes = [
        ("version: 1", "version: 2", ":2:10", "upgrade agentui"),
        ("overrides:", "overides:", ":3:1", "did you mean \"overrides\"?"),
        ("[payments,", "[Payments,", ":4:18", "matches no namespace"),
        ("[legacy, prod-eu]", "legacy", ":8:17", "use a list"),
        ("[legacy, prod-eu]", "[]", ":8:5", "names no namespace"),
        ("strict", "strikt", ":5:18", "\"enforce\", \"warn\" or \"strict\""),
        ("[broken]", "[borken]", ":6:12", "did you mean \"broken\"?"),
        ("[broken]", "[unused-action]", ":7:12", "both denied and allowed"),
        ("ratchet: true", "ratchet: true\n    ratchet: false", ":10:5", "stands twice"),
        ("page: tickets", "page: \"*\"", ":14:11", "one AgentUI"),
        ("[unknown-prop]", "[unknown-props]", ":15:13", "did you mean \"unknown-prop\"?"),
        ("[unknown-prop]", "[tool-name]", ":15:13", "cannot be waived"),
        ("[unknown-prop]", "[broken]", ":15:13", "name each code"),
        ("2027-01-31", "2027-02-30", ":16:12", "a day such as"),
        ("2027-01-31", "2027-01-31T00:00:00Z", ":16:12", "a day such as"),
        ("    until: 2027-01-31\n", "", ":13:5", "this waiver has no until"),
        ("Waiting for the new table.", "\" \"", ":17:13", "says why"),
    ];
    for (right, wrong, place, words) in mistakes {
        let (_file, flag) = file_with(&sample.replacen(right, wrong, 1));
        let outcome = check(&[&flag], "");
        assert_eq!(outcome.code, Some(2), "{wrong}");
        assert_has(&outcome.stderr, place);
        assert_has(&outcome.stderr, words);
    }
    let (_file, flag) = file_with("# Nothing yet.\n");
    for command in [&["serve", "--dev"][..], &["observe"], &["preview"]] {
        assert_has(&run(agentui().args(command).arg(&flag), "").failed(), "the policy is empty");
    }
}

#[test]
fn under_the_ratchet_what_is_over_a_limit_may_shrink_and_not_grow() {
    let texts = |count| stack(&vec![json!({"component": "ap:text"}); count]);
    let prompt = |text| json!({"actions": [{"name": "go", "prompt": text}], "view": {"component": "ap:button", "props": {"action": "go"}}});
    let summary =
        |length| stack(&[json!({"component": "ap:steps", "props": {"steps": [{"summary": "x".repeat(length)}]}})]);
    let mistyped = |component, prop: &str| stack(&[json!({"component": component, "props": {prop: true}})]);
    let edits = [
        (texts(600), texts(550), true),
        (texts(600), texts(601), false),
        (texts(5000), texts(4999), false),
        (summary(90), summary(70), true),
        (summary(70), summary(90), false),
        (prompt("Do {x} {y}"), prompt("Please do {x}"), true),
        (prompt("Do {x}"), prompt("Do {y}"), false),
        (mistyped("ap:text", "text"), mistyped("ap:table", "columns"), false),
    ];
    let webhook = Webhook::start(&["--ratchet"]);
    for (index, (old, new, is_admitted)) in edits.iter().enumerate() {
        assert_eq!(webhook.ask("validate", create(old))["allowed"], false, "{index}");
        assert_eq!(webhook.ask("validate", update(old, new))["allowed"], *is_admitted, "{index}");
    }

    let (_file, flag) = file_with(&POLICY.replace("wrong-type", "too-many-nodes"));
    let passes = |count| check(&[&flag, "-n", "support"], page("desk", &texts(count)).to_string()).succeeded();
    assert_eq!([600, 5000].map(passes), [true, false]);
}

#[test]
fn a_shadowed_override_and_utf16_are_named_and_the_file_still_loads() {
    let (file, flag) = file_with(POLICY);
    let shadowed = "overrides[0]";
    let findings = || check(&["--format=concise", &flag], page("desk", &stack(&[text_with("text")])).to_string()).ok();
    assert_has(&findings(), &format!(r#"never applies to "prod-test", since "prod-*" in {shadowed} matches first"#));
    Webhook::start(&[&flag]).daemon.wait_for_log("never applies to \"prod-test\"");

    let utf16: Vec<_> = "\u{feff}waivers: []".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&file, utf16).unwrap();
    assert_has(&findings(), "this file is UTF-16, which the chart cannot take; save it as UTF-8 [policy-file]");
}
