//! The part of a manifest around `spec`, which the apiserver checks before any webhook is called.

use super::metadata;
use super::objects::Object;
use crate::catalog::spec::SPEC_KEYS;
use crate::finding::suggest::is_misspelling;
use crate::finding::{Code, Edit, Findings};
use crate::page::{Known, field, unless_broken};
use crate::resource::{API_VERSION, PAGE_KIND};
use crate::text::quoted;
use crate::value::Json;

const KEYS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

/// Broken where a fault of the envelope explains why there is no spec to check.
pub fn check(Object { document, is_typed_by_list, .. }: &Object, out: &mut Findings) -> Known<()> {
    let object = document.root();
    if object.is_list() {
        out.add(Code::WrongKind, object, |finding| {
            finding
                .problem("kubectl cannot apply a bare list of objects")
                .help("separate them with \"---\", or make them the items of a List")
        });
        return unless_broken(true);
    }
    for (key, wanted) in [("apiVersion", API_VERSION), ("kind", PAGE_KIND)].into_iter().filter(|_| !is_typed_by_list) {
        let _ = names_our_type(object, key, wanted, out);
    }
    for (key, value) in object.entries().filter(|(key, _)| !KEYS.contains(key)) {
        out.add(Code::UnknownField, value.at_key(), |finding| match SPEC_KEYS.contains(&key) {
            true => finding.problem(format!("{key} stands beside spec")).help("indent it under spec"),
            false => finding
                .problem(format!("an AgentUI has no field {}", quoted(key)))
                .guess_or(KEYS.into_iter(), "remove it"),
        });
    }
    if known_field(object, "metadata").is_ok() {
        metadata::check(object.at("metadata"), out);
    }
    let is_misplaced = |key: &str| key != "spec" && (is_misspelling(key, "spec") || matches!(key, "view" | "slots"));
    unless_broken(object.get("spec").is_null() && object.keys().any(is_misplaced))
}

fn known_field<'a>(object: Json<'a>, key: &str) -> Known<Json<'a>> {
    field(object, key, |key| KEYS.contains(&key))
}

fn names_our_type(object: Json, key: &'static str, wanted: &str, out: &mut Findings) -> Known<()> {
    let written = known_field(object, key)?.as_str();
    if written != Some(wanted) {
        out.add(Code::WrongKind, object.at(key), |finding| {
            let problem = written.map_or(format!("{key} is missing or not a string"), |text| {
                format!("{} is not the {key} of an AgentUI", quoted(text))
            });
            let edit = || Edit::set(object, key, wanted.into()).filter(|_| object.get(key).str_or_empty().is_some());
            finding.problem(problem).fix(format!("write \"{wanted}\""), edit)
        });
    }
    Ok(())
}
