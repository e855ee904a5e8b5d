//! Verdicts and patches, asked of the running server.

use base64::Engine;
use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::harness::reviews::{
    GROUP, HINT, SERDE_KEYS, UID, bad_spec, create, deep_spec, deepened, good_spec, update, with_key,
};
use crate::harness::webhook::Webhook;

fn untouched() -> Value {
    json!({"uid": UID, "allowed": true})
}

fn warning_spec() -> Value {
    json!({"view": {"component": "ap:button"}})
}

fn breaks_the_crd() -> Value {
    json!({"tools": ["widgets_createIssue"], "view": {"component": "ap:buton"}})
}

pub fn patch_of(response: &Value) -> Value {
    let Some(patch) = response["patch"].as_str() else { return json!([]) };
    assert_eq!(response["patchType"], "JSONPatch");
    serde_json::from_slice(&base64::prelude::BASE64_STANDARD.decode(patch).unwrap()).unwrap()
}

#[test]
fn a_denial_has_the_shape_that_kubectl_and_helm_print() {
    let message = r#"unknown component "ap:buton"; did you mean "ap:button"? [unknown-component]"#;
    let cause = json!({"reason": "FieldValueInvalid", "field": "spec.view.component", "message": message});
    let hint = json!({"reason": "FieldValueInvalid", "field": "hint", "message": HINT});
    let status = json!({
        "status": "Failure",
        "code": 422,
        "reason": "Invalid",
        "message": format!("AgentUI \"desk\" is invalid:\n* spec.view.component: {message}\n* hint: {HINT}"),
        "details": {"name": "desk", "group": GROUP, "kind": "AgentUI", "causes": [cause, hint]},
    });
    let expected = json!({"uid": UID, "allowed": false, "status": status, "auditAnnotations": {"finding-codes": "unknown-component"}});
    assert_eq!(Webhook::start(&[]).ask("validate", create(&bad_spec())), expected);
}

#[test]
fn enforcement_decides_what_denies() {
    let notes_only = json!({"slots": [{"name": "main"}]});
    for (mode, expected) in
        [("enforce", [false, true, true]), ("warn", [true, true, true]), ("strict", [false, false, true])]
    {
        let webhook = Webhook::start_with(|command| command.env("AGENTUI_ENFORCEMENT", mode));
        for (spec, is_allowed) in [bad_spec(), warning_spec(), notes_only.clone()].iter().zip(expected) {
            let response = webhook.ask("validate", create(spec));
            assert_eq!(response["allowed"], is_allowed, "{mode} {spec}");
            assert_eq!(response["warnings"].is_array(), is_allowed, "{mode} {response}");
        }
        let mutated = webhook.ask("mutate", create(&breaks_the_crd()));
        assert_eq!(mutated["allowed"], mode == "warn");
        assert_has(&mutated.to_string(), "widgets_createissue");
    }
}

#[test]
fn mutate_denies_only_what_the_crd_would_and_then_lists_everything() {
    let webhook = Webhook::start(&[]);
    let denial = webhook.ask("mutate", create(&breaks_the_crd()));
    assert_eq!(denial["auditAnnotations"]["finding-codes"], "tool-name,unknown-component");
    assert_eq!((&denial["allowed"], &denial["patch"]), (&json!(false), &Value::Null));
    assert_eq!(webhook.ask("mutate", create(&bad_spec()))["allowed"], true);
}

#[test]
fn an_unchanged_spec_is_admitted_and_not_patched() {
    let webhook = Webhook::start(&["--enforcement=strict"]);
    let with_nulls = json!({"view": null, "tools": null, "chrome": {"initialState": null}, "slots": [{"name": "a", "default": null}, {"name": "a"}]});
    let without = json!({"slots": [{"name": "a"}, {"agentWritable": null, "name": "a"}], "chrome": {}});
    let pairs = [
        (bad_spec(), bad_spec()),
        (breaks_the_crd(), breaks_the_crd()),
        (without, with_nulls),
        (Value::Null, json!({})),
        (deep_spec(), deep_spec()),
    ];
    for (old, new) in pairs {
        let review = deepened(&update(&old, &new), 10_000);
        let response = webhook.ask("validate", &review);
        assert_eq!(response["allowed"], true, "{new}");
        assert_has(&response["warnings"].to_string(), "its spec is unchanged");
        assert_eq!(webhook.ask("mutate", &review), untouched(), "{new}");
    }
}

#[test]
fn a_changed_spec_is_checked_whole() {
    let webhook = Webhook::start(&[]);
    let mut terminating = update(&bad_spec(), &json!({"displayName": "Desk", "view": bad_spec()["view"]}));
    terminating["request"]["object"]["metadata"]["deletionTimestamp"] = "2026-01-05T08:00:00Z".into();
    let null_inside_a_node = update(&bad_spec(), &json!({"view": {"component": "ap:buton", "props": null}}));
    let far_down = deepened(&update(&deep_spec(), &deep_spec()), 10_000).replacen("[]", "[1]", 1);
    for review in [terminating.to_string(), null_inside_a_node.to_string(), far_down] {
        assert_eq!(webhook.ask("validate", review)["allowed"], false);
    }
}

#[test]
fn a_broken_old_object_never_blocks_a_repair() {
    let webhook = Webhook::start(&[]);
    for old in [json!("text"), json!([]), json!({"metadata": 1, "spec": "DEEP"}), json!({"spec": "HUGE"}), Value::Null]
    {
        for (spec, is_allowed) in [(good_spec(), true), (bad_spec(), false)] {
            let mut review = update(&Value::Null, &spec);
            review["request"]["oldObject"] = old.clone();
            review["request"]["object"]["metadata"]["managedFields"] = "DEEP".into();
            let response = webhook.ask("validate", deepened(&review, 10_000).replace("\"HUGE\"", "1e999"));
            assert_eq!(response["allowed"], is_allowed, "{old}");
        }
    }
}

#[test]
fn deletes_subresources_and_other_kinds_pass_untouched() {
    let webhook = Webhook::start(&[]);
    let changes = [
        json!({"operation": "DELETE", "object": null}),
        json!({"subResource": "status"}),
        json!({"kind": {"kind": "AgentClass"}}),
        json!({"kind": {"group": ""}, "object": 1}),
    ];
    for change in changes {
        let mut review = create(&breaks_the_crd());
        json_patch::merge(&mut review["request"], &change);
        assert_eq!(
            [webhook.ask("validate", &review), webhook.ask("mutate", &review)],
            [untouched(), untouched()],
            "{change}"
        );
    }
}

#[test]
fn a_field_of_a_newer_crd_is_no_fault() {
    let spec = json!({"view": good_spec()["view"], "theme": "dark", "chrome": {"width": 3}});
    assert_eq!(Webhook::start(&[]).ask("validate", create(&spec)), untouched());
}

#[test]
fn a_page_that_cannot_be_read_is_answered_with_its_uid() {
    let webhook = Webhook::start(&[]);
    let with = |literal| create(&json!({"view": "ODD"})).to_string().replace("\"ODD\"", literal);
    let reviews = [
        with("1e999"),
        with(r#""\ud800""#),
        json!({"request": {"uid": UID, "operation": 5}}).to_string(),
        json!({"request": {"uid": UID, "object": 5}}).to_string(),
    ];
    for review in reviews {
        assert_eq!(webhook.ask("validate", &review)["auditAnnotations"]["finding-codes"], "unreadable", "{review}");
        assert_eq!(webhook.ask("validate", &review)["allowed"], false);
        assert_eq!(webhook.ask("mutate", &review), untouched());
    }
    let unchanged = update(&json!("ODD"), &json!("ODD")).to_string().replace("\"ODD\"", "1e999");
    assert_eq!(webhook.ask("validate", unchanged)["allowed"], true);
    let deep = webhook.ask("validate", deepened(&create(&deep_spec()), 10_000));
    assert_eq!(deep["status"]["details"]["causes"][0]["field"], "spec.view.props.rows");
}

#[test]
fn defaults_fill_only_what_is_absent_or_null() {
    let add = |path: &str, value: Value| json!({"op": "add", "path": path, "value": value});
    let chrome = json!({"initialState": "expanded"});
    let webhook = Webhook::start(&[]);
    let cases = [
        (
            json!({"slots": [{"name": "a"}]}),
            json!([add("/spec/displayName", json!("desk")), add("/spec/chrome", chrome.clone())]),
        ),
        (
            json!({"displayName": "", "chrome": {"initialState": null}}),
            json!([add("/spec/chrome/initialState", json!("expanded"))]),
        ),
        (
            json!({"displayName": null, "chrome": {"initialState": "collapsed"}}),
            json!([add("/spec/displayName", json!("desk"))]),
        ),
        (Value::Null, json!([add("/spec", json!({"displayName": "desk", "chrome": chrome}))])),
    ];
    for (spec, patch) in cases {
        assert_eq!(patch_of(&webhook.ask("mutate", create(&spec))), patch);
    }

    let slots = json!({"slots": [{"name": "a", "agentWritable": true}, {"name": "b"}]});
    let patch = patch_of(&Webhook::start(&["--defaults=slots"]).ask("mutate", create(&slots)));
    assert_eq!(patch, json!([add("/spec/slots/1/agentWritable", json!(false))]));
    let crowd = json!({"slots": (0..600).map(|index| json!({"name": format!("s{index}")})).collect::<Vec<_>>()});
    let patch = patch_of(&Webhook::start(&["--defaults=slots"]).ask("mutate", create(&crowd)));
    assert_eq!(patch.as_array().unwrap().len(), 512);
    assert_eq!(Webhook::start(&["--defaults=none"]).ask("mutate", create(&slots)), untouched());
}

#[test]
fn reviews_captured_from_an_apiserver_are_understood() {
    let webhook = Webhook::start(&[]);
    let ask = |route, review| webhook.connect().post(route, review).unwrap().json()["response"].take();
    assert_eq!(ask("/validate", include_str!("../fixtures/review-update.json"))["allowed"], true);
    let unnamed = ask("/mutate", include_str!("../fixtures/review-generate-name.json"));
    assert_eq!(
        patch_of(&unnamed),
        json!([{"op": "add", "path": "/spec/chrome", "value": {"initialState": "expanded"}}])
    );
}

#[test]
fn answers_stay_within_the_apiservers_limits_whatever_the_page_says() {
    let key = |index: usize| format!("{index}{}", "\"\u{1}\u{10ffff}".repeat(200));
    let args = (0..8).fold(json!({"$param": key(0)}), |inner, level| json!({key(level): inner}));
    let actions: Vec<_> = (0..200).map(|index| json!({"name": key(index), "prompt": "Go", "args": args})).collect();
    let review = create(&json!({"actions": actions, "view": good_spec()["view"]}));
    for mode in ["--enforcement=strict", "--enforcement=warn"] {
        let response = Webhook::start(&[mode]).ask("validate", &review);
        assert!(response.to_string().len() < 64 * 1024);
        assert_has(&response.to_string(), "more findings not shown");
        let warnings: String =
            response["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        assert!(warnings.chars().count() <= 4096 && !warnings.contains(char::is_control));
    }
}

#[test]
fn a_page_with_one_of_serdes_keys_can_be_stored_kept_and_repaired() {
    let webhook = Webhook::start(&[]);
    for spec in SERDE_KEYS.map(with_key) {
        for review in [create(&spec), update(&spec, &spec), update(&spec, &good_spec())] {
            assert_eq!(webhook.ask("validate", review), untouched());
        }
    }
}
