//! Words such as `y` and `no`, which kubectl reads as booleans.

use crate::finding::{Code, Findings};
use crate::page::Page;
use crate::text::quoted;
use crate::value::yaml::scalar::is_bare_boolean;
use crate::value::{At, Json};

/// No type is known for an argument, so nothing else would tell that a tool gets `true` in place of `y`.
pub fn in_arguments(page: &Page, out: &mut Findings) {
    let of_actions = page.spec.value().get("actions").items().map(|action| action.get("args"));
    for args in of_actions.chain(page.bindings().map(|binding| binding.args)) {
        for container in args.descendants() {
            for (_, value) in container.entries() {
                warn_if_bare(value.key(), value.at_key(), out);
                warn_if_bare(value, value.into(), out);
            }
            for item in container.items() {
                warn_if_bare(item, item.into(), out);
            }
        }
    }
}

fn warn_if_bare(word: Json, at: At, out: &mut Findings) {
    if is_bare_boolean(word) {
        out.add(Code::BareBoolean, at, |finding| {
            let typed = quoted(word.source().unwrap_or_default());
            finding.problem(format!("{typed} has no quotes, so the tool gets a boolean in its place")).quote(word)
        });
    }
}
