//! The apiserver's rules for an object's names, labels and annotations.

use crate::catalog::Expected;
use crate::finding::{Code, Findings};
use crate::page::field;
use crate::rules::types;
use crate::text::quoted;
use crate::value::syntax::{is_label, is_subdomain};
use crate::value::{At, Json};

const KEYS: &[&str] = &[
    "name",
    "namespace",
    "generateName",
    "labels",
    "annotations",
    "finalizers",
    "ownerReferences",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "selfLink",
];
const OWNER_NAMES: [&str; 4] = ["apiVersion", "kind", "name", "uid"];
const MAX_LABEL_VALUE: usize = 63;
const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

const SUBDOMAIN: &str = "use at most 253 lower-case letters and digits, with \"-\" or \".\" between them";
const QUALIFIED_NAME: &str = "use at most 63 letters and digits, with \"-\", \"_\" or \".\" between them, \
    and optionally a lower-case domain and \"/\" before that";

pub fn check(at: At, out: &mut Findings) {
    let metadata = at.value();
    if !metadata.is_null() && !types::expect(metadata, Expected::Object, out) {
        return;
    }
    types::known_keys(metadata, KEYS, "metadata", out);
    names(at, out);
    labels(metadata.get("labels"), out);
    annotations(metadata.get("annotations"), out);
    finalizers(metadata.get("finalizers"), out);
    owners(metadata.get("ownerReferences"), out);
}

fn names(at: At, out: &mut Findings) {
    let metadata = at.value();
    let is_empty =
        |key| field(metadata, key, |key| KEYS.contains(&key)).is_ok_and(|name| name.str_or_empty() == Some(""));
    if is_empty("name") && is_empty("generateName") {
        out.add(Code::MissingValue, at.at("name"), |finding| {
            finding.problem("the AgentUI has no name").help("add one")
        });
    }
    let [name, prefix, namespace] = metadata.fields(["name", "generateName", "namespace"]);
    formatted(name, is_subdomain, "object name", SUBDOMAIN, out);
    let is_prefix = |text: &str| {
        is_subdomain(&text.strip_suffix('-').map_or(text.to_owned(), |start| format!("{start}a"))) && text != "-"
    };
    formatted(prefix, is_prefix, "start of an object name", SUBDOMAIN, out);
    let help = "use at most 63 lower-case letters and digits, with \"-\" between them";
    formatted(namespace, is_label, "namespace", help, out);
}

fn labels(labels: Json, out: &mut Findings) {
    types::optional(labels, Expected::Object, out);
    for (key, value) in labels.entries() {
        if !is_qualified_name(key) {
            malformed(value.at_key(), key, "label key", QUALIFIED_NAME, out);
        }
        let help =
            "use at most 63 letters and digits, with \"-\", \"_\" or \".\" between them, or make it an annotation";
        formatted(value, is_label_value, "label value", help, out);
    }
}

fn annotations(annotations: Json, out: &mut Findings) {
    types::optional(annotations, Expected::Object, out);
    let mut bytes = 0;
    for (key, value) in annotations.entries() {
        if !is_qualified_name(&key.to_lowercase()) {
            malformed(value.at_key(), key, "annotation key", QUALIFIED_NAME, out);
        }
        bytes += key.len() + types::string(value, out).unwrap_or_default().len();
    }
    if bytes > MAX_ANNOTATION_BYTES {
        out.add(Code::TooLong, annotations, |finding| {
            finding
                .problem(format!("the annotations are {bytes} bytes long, over the limit of {MAX_ANNOTATION_BYTES}"))
                .help(format!("shorten them by {}", bytes - MAX_ANNOTATION_BYTES))
        });
    }
}

fn finalizers(finalizers: Json, out: &mut Findings) {
    types::optional_list(finalizers, types::is_one_name, out);
    for finalizer in finalizers.items() {
        types::expect(finalizer, Expected::String, out);
        if let Some(name) = finalizer.as_str().filter(|name| !is_qualified_name(name)) {
            malformed(finalizer.into(), name, "finalizer", QUALIFIED_NAME, out);
        }
    }
}

fn owners(owners: Json, out: &mut Findings) {
    types::optional_list(owners, |owner| owner.is_object(), out);
    for owner in owners.items() {
        if !types::expect(owner, Expected::Object, out) {
            continue;
        }
        for key in OWNER_NAMES {
            if types::string(owner.get(key), out) == Some("") {
                out.add(Code::MissingValue, owner.at(key), |finding| {
                    finding.problem(format!("the owner has no {key}")).help("copy it from the owning object")
                });
            }
        }
    }
}

/// Checks the format of a string that may be absent or empty.
fn formatted(value: Json, is_valid: impl Fn(&str) -> bool, noun: &str, help: &str, out: &mut Findings) {
    if let Some(text) = types::string(value, out).filter(|text| !text.is_empty() && !is_valid(text)) {
        malformed(value.into(), text, noun, help, out);
    }
}

fn malformed(at: At, text: &str, noun: &str, help: &str, out: &mut Findings) {
    out.add(Code::InvalidFormat, at, |finding| {
        finding.problem(format!("{} is not a valid {noun}", quoted(text))).help(help)
    });
}

fn is_label_value(text: &str) -> bool {
    let is_alphanumeric = |character: char| character.is_ascii_alphanumeric();
    text.len() <= MAX_LABEL_VALUE
        && text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|character| is_alphanumeric(character) || "-_.".contains(character))
}

fn is_qualified_name(text: &str) -> bool {
    text.split_once('/').map_or(is_label_value(text), |(domain, name)| is_subdomain(domain) && is_label_value(name))
}
