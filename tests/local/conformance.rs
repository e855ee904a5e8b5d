//! The validator against verdicts measured on the platform.

use agentui_webhook::internals::{Enforcement, Route};
use agentui_webhook::{Catalog, Severity, validate};
use serde::Deserialize;
use serde_json::Value;

use crate::properties::ask;

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub spec: Value,
    pub allowed: bool,
    at: Option<String>,
    #[serde(default)]
    schema: bool,
    #[serde(default)]
    warns: bool,
}

/// Returns the cases in the repository. Seeded properties start from these, and so are the same everywhere.
pub fn cases() -> Vec<Case> {
    read(include_str!("../fixtures/conformance.jsonl"))
}

fn read(lines: &str) -> Vec<Case> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_case_agrees_on_verdict_place_and_warnings() {
    assert_agree(&cases());
}

#[test]
#[ignore = "needs more cases: make test-conformance CONFORMANCE_CASES=FILE"]
fn we_agree_with_the_extra_cases() {
    let path = std::env::var_os("CONFORMANCE_CASES").expect("CONFORMANCE_CASES names a file");
    assert_agree(&read(&std::fs::read_to_string(path).unwrap()));
}

fn assert_agree(cases: &[Case]) {
    assert!(!cases.is_empty());
    let catalog = Catalog::builtin();
    for Case { name, spec, allowed, at, schema, warns } in cases {
        let report = validate(spec, &catalog);
        let context = format!("{name}: {:#?}", report.findings());
        assert_eq!(report.is_valid(), *allowed, "{context}");
        assert_eq!(ask(Route::Mutate, Enforcement::Enforce, spec)["allowed"], !schema, "{context}");
        assert!(!warns || report.count(Severity::Warning) > 0, "{context}");
        if let Some(at) = at {
            let errors = report.findings().iter().filter(|finding| finding.severity() == Severity::Error);
            let mut fields = errors.map(|error| error.field().replace("[\"", ".").replace("\"]", ""));
            let is_at = |field: String| {
                field.strip_prefix(at).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            assert!(fields.any(is_at), "expected at {at}, {context}");
        }
    }
    println!("{} cases agree", cases.len());
}

#[test]
fn a_well_written_use_of_each_component_draws_no_warning() {
    let catalog = Catalog::builtin();
    let examples: Vec<_> = cases().into_iter().filter(|case| case.name.starts_with("component/")).collect();
    assert_eq!(examples.len(), 32);
    for case in examples {
        let codes: Vec<_> = validate(&case.spec, &catalog).findings().iter().map(|finding| finding.code()).collect();
        // No use of this one works.
        assert_eq!(
            codes,
            &["raw-html-placeholder"][..usize::from(case.name == "component/ap:raw_html")],
            "{}",
            case.name
        );
    }
}
