//! What must hold for every page. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` explore further.

use std::sync::LazyLock;

use agentui_webhook::internals::{
    Enforcement, Policy, Route, Step, check_manifest, hook_names, slots_to_view, steps, to_yaml,
};
use agentui_webhook::{Catalog, Finding, Severity, validate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::admission::patch_of;
use crate::harness::reviews::{create, page};
use crate::pages;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        (config.cases, config.rng_seed) = (1500, RngSeed::Fixed(1));
    }
    config
}

fn ask(route: Route, enforcement: Enforcement, spec: &Value) -> Value {
    let policy = Policy {
        catalog: CATALOG.clone(),
        enforcement,
        defaults: "display-name,chrome,slots".parse().unwrap(),
        grant_notes: None,
    };
    let answer = policy.answer(route, create(spec).to_string().as_bytes(), |_, _| ()).unwrap();
    serde_json::from_slice::<Value>(&answer).unwrap()["response"].take()
}

fn any_spec() -> impl Strategy<Value = Value> {
    prop_oneof![4 => pages::spec(), 1 => pages::json(), 1 => pages::json().prop_map(|view| json!({"view": view}))]
}

/// The apiserver would have dropped these before the webhook.
fn is_outside_the_crd(finding: &Finding) -> bool {
    let inside_a_node = |step: &Step| matches!(step, Step::Key(key) if key == "view" || key == "default");
    finding.code() == "unknown-field" && !steps(finding).iter().rev().skip(1).any(inside_a_node)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_json_gives_findings_that_are_one_line_each(spec in any_spec()) {
        for finding in validate(&spec, &CATALOG).findings() {
            prop_assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
    }

    #[test]
    fn every_path_leads_to_the_fault_or_to_where_it_is_missing(spec in any_spec()) {
        let manifest = json!({"spec": spec});
        for finding in validate(&spec, &CATALOG).findings() {
            let mut path = steps(finding).iter();
            let mut value = &manifest;
            while let Some(step) = path.next() {
                let next = match step {
                    Step::Key(key) => value.as_object().and_then(|fields| fields.get(key).or_else(|| {
                        let is_cut = key.chars().count() > 128;
                        fields.iter().find(|(whole, _)| is_cut && whole.starts_with(key.as_str())).map(|(_, inner)| inner)
                    })),
                    Step::Index(index) => value.get(index),
                };
                let Some(next) = next else {
                    // A missing prop may lack its `props` too.
                    let may_remain = usize::from(*step == Step::Key("props".into()));
                    prop_assert!(value.is_object() || value.is_null(), "{finding}");
                    prop_assert!(matches!(step, Step::Key(_)) && path.len() <= may_remain, "{finding}");
                    break;
                };
                value = next;
            }
        }
    }

    #[test]
    fn a_patch_applies_is_idempotent_and_keeps_the_verdict(spec in any_spec()) {
        let mut object = page("desk", &spec);
        let patch: json_patch::Patch = serde_json::from_value(patch_of(&ask(Route::Mutate, Enforcement::Warn, &spec))).unwrap();
        prop_assert!(json_patch::patch(&mut object, &patch).is_ok());
        prop_assert_eq!(patch_of(&ask(Route::Mutate, Enforcement::Warn, &object["spec"])), json!([]));
        prop_assert_eq!(ask(Route::Validate, Enforcement::Strict, &object["spec"]), ask(Route::Validate, Enforcement::Strict, &spec));
    }

    #[test]
    fn check_and_the_webhook_agree(spec in any_spec(), as_yaml: bool) {
        let manifest = page("desk", &spec);
        let text = if as_yaml { to_yaml(&manifest).unwrap() } else { format!("{manifest:#}") };
        let (_, findings) = check_manifest(&text, &CATALOG).unwrap().remove(0);
        let errors = || findings.iter().filter(|finding| finding.severity() == Severity::Error);
        if !errors().any(is_outside_the_crd) && errors().count() < 40 {
            let response = ask(Route::Validate, Enforcement::Enforce, &spec);
            let causes = response["status"]["details"]["causes"].as_array().into_iter().flatten();
            let code = |cause: &Value| cause["message"].as_str().unwrap().rsplit('[').next().unwrap().to_owned();
            let mut theirs: Vec<_> = causes.map(|cause| format!("{} {}", cause["field"].as_str().unwrap(), code(cause))).collect();
            let mut ours: Vec<_> = errors().map(|error| format!("{} {}]", error.field(), error.code())).collect();
            theirs.sort();
            ours.sort();
            prop_assert_eq!(ours, theirs);
        }
    }

    #[test]
    fn slots_and_their_view_have_the_same_verdict_and_hooks(slots in pages::slots_spec()) {
        let mut view = slots.clone();
        prop_assert!(slots_to_view(&mut view).is_some());
        let (before, after) = (validate(&slots, &CATALOG), validate(&view, &CATALOG));
        prop_assert_eq!(before.is_valid(), after.is_valid(), "{:?}\n{:?}", before, after);
        if before.is_valid() {
            prop_assert_eq!(hook_names(&slots, &CATALOG), hook_names(&view, &CATALOG));
            prop_assert_eq!(before.count(Severity::Warning), after.count(Severity::Warning));
        }
    }

    #[test]
    fn what_migrate_prints_reads_back_the_same(data in pages::json()) {
        let object = json!({"data": data});
        let text = to_yaml(&object).unwrap();
        prop_assert_eq!(check_manifest(&text, &CATALOG).map(|mut objects| objects.remove(0).0), Some(object), "{}", text);
    }
}
