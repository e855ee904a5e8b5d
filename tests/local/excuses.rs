//! A fault that a waiver or the ratchet excuses hides no other.

use agentui_webhook::internals::{Admission, Date, Enforcement, Flags, Policy, Route, observer_denies};
use agentui_webhook::validate;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::harness::reviews::{create, update};
use crate::pages;
use crate::properties::{CATALOG, holds_for_share};

fn policy(flags: Flags, waived: &[&str]) -> Policy {
    let waiver =
        json!({"namespace": "support", "page": "desk", "codes": waived, "until": "2999-01-01", "reason": "Old."});
    let waivers = if waived.is_empty() { json!([]) } else { json!([waiver]) };
    Policy::new(flags).unwrap().with_file(&json!({"waivers": waivers}).to_string()).unwrap()
}

fn admits(policy: &Policy, review: &Value) -> bool {
    let admission = Admission {
        catalog: CATALOG.clone(),
        policy: policy.clone().into(),
        defaults: Default::default(),
        stored: None,
    };
    let answer = admission.answer(Route::Validate, review.to_string().as_bytes(), Date::MIN, |_, _| ()).unwrap();
    serde_json::from_slice::<Value>(&answer).unwrap()["response"]["allowed"] == true
}

fn ratchet_admits(old: &Value, new: &Value) -> bool {
    admits(&policy(Flags { has_ratchet: true, ..Flags::default() }, &[]), &update(old, new))
}

fn stack(children: &[Value]) -> Value {
    json!({"view": {"component": "ap:stack", "children": children}})
}

#[test]
fn an_excused_fault_lets_no_new_one_in() {
    let mistyped = json!({"component": "ap:daterange", "props": {"param": 5}});
    let using = json!({"component": "ap:text", "bindings": {"text": {"source": "memory", "ref": "a", "args": {"a": {"$param": "new"}}}}});
    let old = stack(std::slice::from_ref(&mistyped));
    let new = stack(&[mistyped, using]);
    assert!(!ratchet_admits(&old, &new));
    let waived = policy(Flags::default(), &["wrong-type"]);
    assert!(admits(&waived, &create(&old)) && !admits(&waived, &create(&new)));

    let deep = |levels, leaf: Value| json!({"view": (1..levels).fold(leaf, |inner, _| json!({"component": "ap:stack", "children": [inner]}))});
    let text = json!({"component": "ap:text"});
    let tower = (0..200).fold(json!(0), |inner, _| json!([inner]));
    let with_tower = json!({"component": "ap:table", "props": {"rows": [{"a": tower}]}});
    assert!(ratchet_admits(&deep(34, text.clone()), &deep(33, text.clone())));
    for grown in [deep(34, text.clone()), deep(60, text.clone()), deep(33, with_tower.clone())] {
        assert!(!ratchet_admits(&deep(33, text.clone()), &grown));
    }
    assert!(!admits(&policy(Flags::default(), &["page-too-deep"]), &create(&deep(33, with_tower))));

    let sized = |component| stack(&[json!({"component": component, "props": {"size": 2}})]);
    assert!(!ratchet_admits(&sized("ap:text"), &sized("ap:badge")));
    assert!(ratchet_admits(&stack(&vec![text.clone(); 5000]), &stack(&vec![text; 600])));
}

#[test]
fn the_webhook_and_the_observer_agree_with_check_under_any_policy() {
    let enforcement = select(vec![Enforcement::Enforce, Enforcement::Strict]);
    let denied = select(vec![vec![], vec!["broken".to_owned()], vec!["unused-action".to_owned()]]);
    holds_for_share(0.2, (pages::spec(), enforcement, denied, any::<u8>()), |(spec, enforcement, deny, choice)| {
        let report = validate(&spec, &CATALOG);
        // The apiserver drops a field that its schema lacks, and refuses a wrong one, before the webhook is asked.
        if report
            .findings()
            .iter()
            .any(|finding| !finding.field().starts_with("spec.view.") && finding.code() == "unknown-field")
        {
            return Ok(false);
        }
        let codes = report
            .findings()
            .iter()
            .map(|finding| finding.code())
            .filter(|code| !["legacy-slots", "tool-name", "action-name"].contains(code));
        let waived: Vec<_> =
            codes.enumerate().filter(|(index, _)| choice % 4 != *index as u8 + 1).map(|(_, code)| code).collect();
        let policy = policy(Flags { enforcement, deny, ..Flags::default() }, &waived);
        let review = create(&spec);
        let mut object = review["request"]["object"].clone();
        object["metadata"] = json!({"name": "desk", "namespace": "support"});
        let is_denied = !admits(&policy, &review);
        prop_assert_eq!(observer_denies(&object.to_string(), &CATALOG, &policy), is_denied);
        prop_assert_eq!(agentui_webhook::internals::check_denies(&object.to_string(), &CATALOG, &policy), is_denied);
        Ok(!waived.is_empty())
    });
}

#[test]
fn an_update_that_the_ratchet_admits_is_valid_once_its_old_fault_is_fixed() {
    let valid =
        pages::spec().prop_filter("valid", |spec| validate(spec, &CATALOG).is_valid() && spec["view"].is_object());
    let edit = || (any::<Index>(), pages::json());
    holds_for_share(0.015, (valid, edit(), edit()), |(sound, (fault_at, fault), (change_at, change))| {
        let pointers: Vec<_> =
            pages::pointers(&sound).into_iter().filter(|pointer| pointer.starts_with("/view")).collect();
        let fault_at = fault_at.get(&pointers);
        let change_at = change_at.get(&pointers);
        if fault_at.starts_with(change_at.as_str()) || change_at.starts_with(fault_at.as_str()) {
            return Ok(false);
        }
        let with = |spec: &Value, pointer: &str, value: &Value| {
            let mut spec = spec.clone();
            *spec.pointer_mut(pointer).unwrap() = value.clone();
            spec
        };
        let old = with(&sound, fault_at, &fault);
        let new = with(&old, change_at, &change);
        if validate(&old, &CATALOG).is_valid() || !ratchet_admits(&old, &new) {
            return Ok(false);
        }
        let fixed = validate(&with(&sound, change_at, &change), &CATALOG);
        prop_assert!(fixed.is_valid(), "{old}\n{new}\n{:?}", fixed.findings());
        Ok(true)
    });
}
