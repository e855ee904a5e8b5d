//! The part of a manifest around `spec`, which the apiserver checks before any webhook is called.

use serde_json::Value;

use crate::json::{Document, Json};
use crate::resource::{API_VERSION, GROUP, PAGE_KIND};
use crate::source::{Content, Node};
use crate::text::quoted;
use crate::validate::SPEC_KEYS;
use crate::validate::code::Code;
use crate::validate::collector::{Collector, Expected};
use crate::validate::finding::Report;
use crate::validate::path::Path;
use crate::validate::suggest::is_misspelling;
use crate::validate::syntax::{is_dns_part, is_label};

const KEYS: &[&str] = &["apiVersion", "kind", "metadata", "spec", "status"];
const METADATA_KEYS: &[&str] = &[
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
const MAX_NAME: usize = 253;

/// True for an AgentUI, and for a near miss that would otherwise be skipped in silence.
pub fn is_meant_as_page(object: &Node) -> bool {
    match object.get("kind").and_then(Node::as_str) {
        // One edit at most, since the platform has kinds with similar names.
        Some(kind) if kind.len() <= 2 * PAGE_KIND.len() => {
            let kind = kind.to_lowercase().replace(['-', '_', ' '], "");
            kind == "aui" || strsim::osa_distance(&kind, &PAGE_KIND.to_lowercase()) <= 1
        }
        Some(_) => false,
        None => object.get("apiVersion").and_then(Node::as_str).is_some_and(|version| version.starts_with(GROUP)),
    }
}

/// Whether a fault of the envelope explains why there is no spec to check.
pub fn hides_spec(object: &Node) -> bool {
    let is_misplaced = |key: &str| is_misspelling(key, "spec") || matches!(key, "view" | "slots");
    let has_no_spec = object.get("spec").is_none_or(Node::is_null);
    !object.items().is_empty()
        || (has_no_spec && object.entries().iter().any(|entry| entry.key != "spec" && is_misplaced(&entry.key)))
}

pub fn check(object: &Node) -> Report {
    let mut out = Collector::default();
    if matches!(object.content, Content::List(_)) {
        out.add(Code::WrongKind, &Path::Root, |_| {
            (
                "kubectl cannot apply a bare list of objects",
                "separate them with \"---\", or make them the items of a List",
            )
        });
        return out.finish();
    }
    // Only the outer levels matter here, and spec or managedFields may be large.
    let outline = outer_levels(object, 4);
    let document = Document::of(&outline);
    let object = document.root();

    for (key, wanted) in [("apiVersion", API_VERSION), ("kind", PAGE_KIND)] {
        let written = object.get(key).as_str();
        if written != Some(wanted) && !(written.is_none() && out.misspells(object, key, |key| KEYS.contains(&key))) {
            out.add(Code::WrongKind, &Path::Root.key(key), |_| {
                let problem = written.map_or(format!("{key} is missing or not a string"), |text| {
                    format!("{} is not the {key} of an AgentUI", quoted(text))
                });
                (problem, format!("write \"{wanted}\""))
            });
        }
    }
    out.unknown_keys(object, &[KEYS, SPEC_KEYS].concat(), "an AgentUI", &Path::Root);
    for key in SPEC_KEYS.iter().filter(|key| object.entry(key).is_some()) {
        out.add(Code::UnknownField, &Path::Root.key(key), |_| {
            (format!("{key} stands beside spec"), "indent it under spec")
        });
    }
    if !out.misspells(object, "metadata", |key| KEYS.contains(&key)) {
        check_metadata(object.get("metadata"), &Path::Root.key("metadata"), &mut out);
    }
    out.finish()
}

fn outer_levels(node: &Node, levels: usize) -> Value {
    match &node.content {
        Content::Mapping(entries) => {
            let inner = |key: &str| if key == "spec" { 1 } else { levels - 1 };
            let shown = entries.iter().filter(|_| levels > 1);
            shown.map(|entry| (entry.key.to_string(), outer_levels(&entry.value, inner(&entry.key)))).collect()
        }
        Content::List(_) => Value::Array(Vec::new()),
        _ => serde_json::to_value(node).unwrap_or_default(),
    }
}

fn check_metadata(metadata: Json, at: &Path, out: &mut Collector) {
    if !metadata.is_null() && !out.expect(metadata, Expected::Object, at) {
        return;
    }
    out.unknown_keys(metadata, METADATA_KEYS, "metadata", at);
    let is_excused =
        !metadata.get("generateName").is_null() || out.misspells(metadata, "name", |key| METADATA_KEYS.contains(&key));
    match out.string(metadata.get("name"), &at.key("name")) {
        Some("") if !is_excused => {
            out.add(Code::MissingValue, &at.key("name"), |_| ("the AgentUI has no name", "add one"))
        }
        Some(name) if !name.is_empty() && (name.len() > MAX_NAME || !name.split('.').all(is_dns_part)) => {
            out.add(Code::InvalidFormat, &at.key("name"), |_| {
                let fix =
                    format!("use at most {MAX_NAME} lower-case letters and digits, with \"-\" or \".\" between them");
                (format!("{} is not a valid object name", quoted(name)), fix)
            });
        }
        _ => {}
    }
    if let Some(namespace) = out.string(metadata.get("namespace"), &at.key("namespace"))
        && !namespace.is_empty()
        && !is_label(namespace)
    {
        out.add(Code::InvalidFormat, &at.key("namespace"), |_| {
            (
                format!("{} is not a valid namespace", quoted(namespace)),
                "use at most 63 lower-case letters and digits, with \"-\" between them",
            )
        });
    }
    for key in ["labels", "annotations"] {
        let (map, at) = (metadata.get(key), at.key(key));
        out.optional(map, Expected::Object, &at);
        for (key, value) in map.entries() {
            out.optional(value, Expected::String, &at.key(key));
        }
    }
}
