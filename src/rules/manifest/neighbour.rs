//! Mistakes in a class or server that would keep its page from being checked against it.
//!
//! None has a fix, since an edit of a class or server could widen access.

use crate::finding::{Code, Findings};
use crate::resource::{API_VERSION, NeighbourKind};
use crate::text::quoted;
use crate::value::Json;
use crate::value::yaml::scalar::is_bare_boolean;

/// The fields that we read as text. `[]` stands for each item of a list.
const CLASS_TEXTS: &[&str] = &["agentUI.ref", "agentUI.grantedTools.[]", "mcpServers.[].name", "mcpServers.[].ref"];
const SERVER_TEXTS: &[&str] = &["tools.[].name", "tools.[].visibility.[]", "tools.[].args.allowedFields.[]"];

pub fn check(object: Json, kind: NeighbourKind, is_typed_by_list: bool, out: &mut Findings) {
    if !is_typed_by_list {
        names_its_type(object, "apiVersion", API_VERSION, kind, out);
        names_its_type(object, "kind", kind.as_str(), kind, out);
    }
    let paths = match kind {
        NeighbourKind::Class => CLASS_TEXTS,
        NeighbourKind::Server => SERVER_TEXTS,
    };
    let mut texts = values_at(object, "metadata.name");
    for path in paths {
        texts.extend(values_at(object.get("spec"), path));
    }
    for value in texts.into_iter().filter(|value| is_bare_boolean(*value)) {
        out.add(Code::WrongType, value, |finding| {
            let typed = quoted(value.source().unwrap_or_default());
            finding
                .predicate("must be a string, not a boolean")
                .help(format!("quote it: {typed} (without quotes, YAML reads it as {})", value.to_value()))
        });
    }
}

fn names_its_type(object: Json, key: &'static str, wanted: &str, kind: NeighbourKind, out: &mut Findings) {
    let written = object.get(key).as_str();
    if written != Some(wanted) {
        out.add(Code::WrongKind, object.at(key), |finding| {
            let problem = match written {
                Some(text) => format!("{} is not the {key} of an {}", quoted(text), kind.as_str()),
                None => format!("{key} is missing or not a string"),
            };
            finding.problem(problem).help(format!("write \"{wanted}\""))
        });
    }
}

fn values_at<'a>(start: Json<'a>, path: &str) -> Vec<Json<'a>> {
    let mut values = vec![start];
    for step in path.split('.') {
        values = match step {
            "[]" => values.into_iter().flat_map(Json::items).collect(),
            key => values.into_iter().map(|value| value.get(key)).collect(),
        };
    }
    values
}
