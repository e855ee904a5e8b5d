//! The part of a manifest around `spec`, which the apiserver checks before any webhook is called.

use super::metadata;
use crate::catalog::spec::SPEC_KEYS;
use crate::finding::suggest::is_misspelling;
use crate::finding::{Code, Edit, Findings};
use crate::page::{AlreadyReported, Known, field};
use crate::resource::{API_VERSION, PAGE_KIND};
use crate::text::quoted;
use crate::value::Json;

const KEYS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

/// Checks the envelope. There is no answer where a fault in it explains why there is no spec to check.
pub fn check(object: Json, is_typed_by_list: bool, out: &mut Findings) -> Known<()> {
    if object.is_list() {
        out.add(Code::WrongKind, object, |finding| {
            finding
                .problem("kubectl cannot apply a bare list of objects")
                .help("separate them with \"---\", or make them the items of a List")
        });
        return Err(AlreadyReported);
    }
    if !is_typed_by_list {
        let _ = names_our_type(object, "apiVersion", API_VERSION, out);
        let _ = names_our_type(object, "kind", PAGE_KIND, out);
    }
    for (key, value) in object.entries().filter(|(key, _)| !KEYS.contains(key)) {
        out.add(Code::UnknownField, value.at_key(), |finding| {
            if SPEC_KEYS.contains(&key) {
                finding.problem(format!("{key} stands beside spec")).help("indent it under spec")
            } else {
                finding
                    .problem(format!("an AgentUI has no field {}", quoted(key)))
                    .guess_or(KEYS.into_iter(), "remove it")
            }
        });
    }
    if known_field(object, "metadata").is_ok() {
        metadata::check(object.at("metadata"), out);
    }
    let is_misplaced = |key: &str| key != "spec" && (is_misspelling(key, "spec") || matches!(key, "view" | "slots"));
    if object.get("spec").is_null() && object.keys().any(is_misplaced) {
        return Err(AlreadyReported);
    }
    Ok(())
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
            let is_text = object.get(key).str_or_empty().is_some();
            let edit = || if is_text { Edit::set(object, key, wanted.into()) } else { None };
            finding.problem(problem).fix(format!("write \"{wanted}\""), edit)
        });
    }
    Ok(())
}
