//! What must hold for every page. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` explore further.

use std::cell::Cell;
use std::sync::LazyLock;

use agentui_webhook::internals::{Admission, Date, Enforcement, Flags, Policy, Route, migrate};
use agentui_webhook::{Catalog, Finding, Gate, Severity, check, validate};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::admission::patch_of;
use crate::harness::reviews::{create, page, to_yaml};
use crate::pages;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);

pub fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        (config.cases, config.rng_seed) = (1500, RngSeed::Fixed(1));
    }
    config
}

pub fn ask(route: Route, enforcement: Enforcement, spec: &Value) -> Value {
    let admission = Admission {
        catalog: CATALOG.clone(),
        policy: Policy::new(Flags { enforcement, ..Flags::default() }).unwrap().into(),
        defaults: "display-name,chrome,slots".parse().unwrap(),
        stored: None,
    };
    let answer = admission.answer(route, create(spec).to_string().as_bytes(), Date::MIN, |_, _| ()).unwrap();
    serde_json::from_slice::<Value>(&answer).unwrap()["response"].take()
}

pub fn any_spec() -> impl Strategy<Value = Value> {
    prop_oneof![4 => pages::spec(), 1 => pages::json(), 1 => pages::json().prop_map(|view| json!({"view": view}))]
}

/// Runs a property that says whether it had anything to check, and demands that of `share` of the cases.
#[track_caller]
pub fn holds_for_share<S: Strategy>(
    share: f64,
    strategy: S,
    property: impl Fn(S::Value) -> Result<bool, TestCaseError>,
) {
    let checked = Cell::new(0);
    let result = TestRunner::new(config())
        .run(&strategy, |case| property(case).map(|did| checked.update(|count| count + u32::from(did))));
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(f64::from(checked.get()) >= share * f64::from(config().cases), "only {} cases were checked", checked.get());
}

/// The apiserver would have dropped these before the webhook.
fn is_outside_the_crd(finding: &Finding) -> bool {
    let field = finding.field();
    let inside_a_node = |start: &str| field.strip_prefix(start).is_some_and(|rest| rest.starts_with(['.', '[']));
    let slot = field.split_inclusive(']').next().unwrap();
    finding.code() == "unknown-field" && !inside_a_node("spec.view") && !inside_a_node(&format!("{slot}.default"))
}

#[test]
fn check_and_the_webhook_agree() {
    holds_for_share(0.7, (any_spec(), any::<bool>()), |(spec, as_yaml)| {
        let manifest = page("desk", &spec);
        let found = check(&if as_yaml { to_yaml(&manifest) } else { format!("{manifest:#}") }, &CATALOG);
        let errors =
            || found.iter().map(|found| found.finding()).filter(|finding| finding.severity() == Severity::Error);
        if errors().any(is_outside_the_crd) || errors().count() >= 40 {
            return Ok(false);
        }
        let response = ask(Route::Validate, Enforcement::Enforce, &spec);
        let causes = response["status"]["details"]["causes"].as_array().into_iter().flatten();
        let causes = causes.filter(|cause| cause["field"] != "hint");
        let code = |cause: &Value| cause["message"].as_str().unwrap().rsplit('[').next().unwrap().to_owned();
        let mut theirs: Vec<_> =
            causes.map(|cause| format!("{} {}", cause["field"].as_str().unwrap(), code(cause))).collect();
        let mut ours: Vec<_> = errors().map(|error| format!("{} {}]", error.field(), error.code())).collect();
        theirs.sort();
        ours.sort();
        prop_assert_eq!(ours, theirs);
        Ok(true)
    });
}

#[test]
fn every_path_leads_to_the_fault_or_to_where_it_is_missing() {
    holds_for_share(0.5, any_spec(), |spec| {
        let report = validate(&spec, &CATALOG);
        let fields: Vec<_> =
            report.findings().iter().map(Finding::field).filter(|field| !field.contains('"')).collect();
        let manifest = json!({"spec": spec});
        for field in &fields {
            let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
            let holder = pointer.rsplit_once('/').unwrap().0;
            // A missing prop may lack its `props` too.
            let places = [&pointer, holder, holder.strip_suffix("/props").unwrap_or(holder)];
            let is_index = field.ends_with(']');
            prop_assert!(
                places.iter().take(if is_index { 1 } else { 3 }).any(|place| manifest.pointer(place).is_some()),
                "{field}"
            );
        }
        Ok(!fields.is_empty())
    });
}

#[test]
fn valid_slots_migrate_to_a_view_with_the_same_warnings_and_hooks() {
    holds_for_share(0.3, (pages::slots_spec(), 0..3), |(slots, style)| {
        let manifest = page("desk", &slots);
        let before = validate(&slots, &CATALOG);
        let old = [to_yaml(&manifest), format!("{manifest:#}"), manifest.to_string()][style as usize].clone();
        let migrated = migrate(&old, &CATALOG);
        prop_assert_eq!(migrated.is_some(), before.is_valid(), "{}", old);
        let Some(new) = migrated else { return Ok(false) };
        let after = check(&new, &CATALOG);
        prop_assert!(after.iter().all(|found| found.finding().severity() == Severity::Warning), "{:?}", after);
        prop_assert_eq!(after.len(), before.count(Severity::Warning));
        for hook in ["advice", "log"] {
            let has_hook = |text| Gate::for_hook(&CATALOG, text, hook).is_ok();
            prop_assert_eq!(has_hook(&old), has_hook(&new));
        }
        Ok(true)
    });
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
    fn a_patch_applies_is_idempotent_and_keeps_the_verdict(spec in any_spec()) {
        let mut object = page("desk", &spec);
        let patch: json_patch::Patch = serde_json::from_value(patch_of(&ask(Route::Mutate, Enforcement::Warn, &spec))).unwrap();
        prop_assert!(json_patch::patch(&mut object, &patch).is_ok());
        prop_assert_eq!(patch_of(&ask(Route::Mutate, Enforcement::Warn, &object["spec"])), json!([]));
        prop_assert_eq!(ask(Route::Validate, Enforcement::Strict, &object["spec"]), ask(Route::Validate, Enforcement::Strict, &spec));
    }
}
