//! What must hold for every fix.

use agentui_webhook::{Finding, Safety, Severity, check, fix, validate};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::conformance::cases;
use crate::harness::reviews::{page, to_yaml};
use crate::pages::{self, pointers};
use crate::properties::{CATALOG, config, holds_for_share};

/// Values that name something which the catalog or the page declares, by their key.
const REFERENCES: &str = "component allowedComponents action rowAction tool $param step source initialState \
    layout direction gap align variant trend severity state tone kind";

fn clean_specs() -> Vec<Value> {
    let specs = cases().into_iter().take(1000).map(|case| case.spec).filter(|spec| spec.to_string().len() < 3000);
    let is_clean =
        |spec: &Value| validate(spec, &CATALOG).findings().iter().all(|finding| finding.severity() == Severity::Note);
    specs.filter(|spec| is_clean(spec) && names(spec).len() >= 6).collect()
}

/// The pointer of each such name, and whether it is the key there. Keys of free data are the author's own.
fn names(spec: &Value) -> Vec<(String, bool)> {
    let mut names = Vec::new();
    for pointer in pointers(spec).into_iter().filter(|pointer| !pointer.is_empty()) {
        let (parent, last) = pointer.rsplit_once('/').unwrap();
        let is_index = last.parse::<usize>().is_ok();
        let is_data = ["/args/", "/rows/", "/data/"].iter().any(|free| pointer.contains(free));
        let key = if is_index { parent.rsplit('/').next().unwrap() } else { last };
        let refers = REFERENCES.split(' ').any(|known| known == key)
            || (key == "name" && parent.contains("/fields/"))
            || (key == "ref"
                && ["tool", "action"]
                    .map(|source| Some(json!(source)))
                    .contains(&spec.pointer(&format!("{parent}/source")).cloned()));
        let is_name = spec.pointer(&pointer).unwrap().as_str().is_some_and(|name| name.len() > 1);
        names.extend((refers && is_name && (!is_data || key == "$param")).then(|| (pointer.clone(), false)));
        names.extend((!is_index && !is_data).then_some((pointer, true)));
    }
    names
}

/// What is done to a name, at which letter, and with which other letter.
type Mistake = (Index, u8, Index, char);

fn mistake() -> impl Strategy<Value = Mistake> + Clone {
    (any::<Index>(), 0..4_u8, any::<Index>(), prop::char::range('a', 'z'))
}

fn misspelt(name: &str, (_, kind, place, letter): &Mistake) -> String {
    let mut letters: Vec<_> = name.chars().collect();
    let at = place.index(letters.len());
    match kind {
        0 => _ = letters.remove(at),
        1 if letters[at] != *letter => letters[at] = *letter,
        2 if letters.get(at + 1).is_some_and(|next| *next != letters[at]) => letters.swap(at, at + 1),
        _ => letters.insert(at, *letter),
    }
    letters.into_iter().collect()
}

/// Each mistake goes into another name. Deeper ones come first, so that the pointers of the rest still hold.
fn with_mistakes(spec: &Value, mistakes: &[Mistake], change: impl Fn(&str, &Mistake) -> String) -> Value {
    let mut names = names(spec);
    let mut spec = spec.clone();
    let mut chosen: Vec<_> =
        mistakes.iter().map(|mistake| (names.remove(mistake.0.index(names.len())), mistake)).collect();
    chosen.sort_by_key(|((pointer, is_key), _)| (std::cmp::Reverse(pointer.len()), *is_key));
    for ((pointer, is_key), mistake) in chosen {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        if is_key {
            let fields = spec.pointer_mut(parent).unwrap().as_object_mut().unwrap();
            let position = fields.keys().position(|other| other == key).unwrap();
            let value = fields.shift_remove(key).unwrap();
            fields.shift_insert(position, change(key, mistake), value);
        } else {
            let value = spec.pointer_mut(&pointer).unwrap();
            *value = change(value.as_str().unwrap(), mistake).into();
        }
    }
    spec
}

pub fn faulty_spec() -> impl Strategy<Value = Value> {
    let mistakes = (select(clean_specs()), prop::collection::vec(mistake(), 1..4));
    let typos = mistakes.clone().prop_map(|(spec, mistakes)| with_mistakes(&spec, &mistakes, misspelt));
    let shouts = mistakes.prop_map(|(spec, mistakes)| with_mistakes(&spec, &mistakes, |name, _| name.to_uppercase()));
    prop_oneof![pages::spec(), typos, shouts, retyped()]
}

/// A clean spec in which one value has lost its list, its quotes or its `props`.
fn retyped() -> impl Strategy<Value = Value> {
    (select(clean_specs()), any::<Index>()).prop_map(|(mut spec, place)| {
        let pointer = place.get(&pointers(&spec)).clone();
        let value = spec.pointer_mut(&pointer).unwrap();
        *value = match value.take() {
            Value::Array(items) => items.into_iter().next().unwrap_or_default(),
            Value::String(_) => json!(1.5),
            Value::Object(mut node) => {
                let props = node.shift_remove("props").unwrap_or_default();
                node.into_iter().chain(props.as_object().cloned().unwrap_or_default()).collect()
            }
            other => other.to_string().into(),
        };
        spec
    })
}

fn in_style(manifest: &Value, style: u8) -> String {
    match style {
        0 => format!("{manifest:#}"),
        1 => to_yaml(manifest).replace('\n', "\r\n"),
        _ => to_yaml(manifest),
    }
}

fn same(one: &Finding, other: &Finding) -> bool {
    (one.code(), one.field(), one.message().split(';').next())
        == (other.code(), other.field(), other.message().split(';').next())
}

#[test]
fn a_patch_removes_its_finding_and_a_safe_one_adds_only_errors_that_it_hid() {
    holds_for_share(0.5, faulty_spec(), |spec| {
        let before = validate(&spec, &CATALOG);
        let fixable: Vec<_> = before.findings().iter().filter_map(|finding| Some((finding, finding.fix()?))).collect();
        for (finding, fix) in &fixable {
            let mut object = json!({"spec": spec});
            json_patch::patch(&mut object, &serde_json::from_value::<json_patch::Patch>(fix.patch()).unwrap()).unwrap();
            let after = validate(&object["spec"], &CATALOG);
            prop_assert!(!after.findings().iter().any(|left| same(left, finding)), "{finding}");

            let is_new = |error: &&Finding| {
                error.severity() == Severity::Error && !before.findings().iter().any(|old| old.field() == error.field())
            };
            for error in after.findings().iter().filter(|error| fix.is_safe() && is_new(error)) {
                // A fault hides what its object holds, and references to what that declares.
                let field = finding.field().to_lowercase();
                let holder = field.rsplit_once('.').unwrap().0;
                let is_reference = ["unknown-", "duplicate-name", "input-is-parameter"]
                    .iter()
                    .any(|start| error.code().starts_with(start));
                prop_assert!(
                    error.field().to_lowercase().starts_with(holder) || is_reference,
                    "{finding} led to {error}"
                );
            }
        }
        Ok(!fixable.is_empty())
    });
}

#[test]
fn every_fix_is_written_and_a_second_run_changes_nothing() {
    holds_for_share(0.5, (faulty_spec(), 0..3_u8), |(spec, style)| {
        let fixed = fix(&in_style(&page("desk", &spec), style), &CATALOG, Safety::Unsafe);
        let left: Vec<_> =
            check(&fixed.text, &CATALOG).into_iter().filter(|found| found.finding().fix().is_some()).collect();
        prop_assert!(left.is_empty(), "{}\n{}", left[0], fixed.text);
        prop_assert_eq!(&fix(&fixed.text, &CATALOG, Safety::Unsafe).text, &fixed.text);
        Ok(fixed.count > 0)
    });
}

#[test]
fn three_slips_are_nearly_always_undone_to_the_byte() {
    let strategy = (select(clean_specs()), [mistake(), mistake(), mistake()], 0..3_u8);
    let mut runner = TestRunner::new(config());
    let is_restored = |_: &u32| {
        let (spec, mistakes, style) = strategy.new_tree(&mut runner).unwrap().current();
        let [original, damaged] =
            [spec.clone(), with_mistakes(&spec, &mistakes, misspelt)].map(|spec| in_style(&page("desk", &spec), style));
        fix(&damaged, &CATALOG, Safety::Unsafe).text == original
    };
    let restored = (0..config().cases).filter(is_restored).count();
    let all = config().cases as usize;
    println!("{restored} of {all} pages restored");
    assert!(restored * 100 >= all * 95, "only {restored} of {all}");
}
