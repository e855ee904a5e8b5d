//! The limit on how deep JSON may nest anywhere in a spec.

use crate::json::{Json, MAX_NESTING};
use crate::validate::code::Code;
use crate::validate::collector::Collector;
use crate::validate::path::Path;

pub fn check(spec: Json, out: &mut Collector) {
    // A page of too many levels nests too deeply as well, which is no second fault.
    if spec.holds_too_deep() && !out.has(Code::PageTooDeep) {
        descend(spec, &Path::SPEC, out);
    }
}

/// Stops at the `args` or prop that holds the deep data: a path of 100 steps helps nobody.
fn descend(value: Json, at: &Path, out: &mut Collector) {
    if !matches!(at, Path::Key(_, "args") | Path::Key(Path::Key(_, "props"), _)) {
        if let Some((key, inner)) = value.entries().find(|(_, inner)| inner.holds_too_deep()) {
            return descend(inner, &at.key(key), out);
        }
        if let Some((index, inner)) = value.items().enumerate().find(|(_, inner)| inner.holds_too_deep()) {
            return descend(inner, &at.index(index), out);
        }
    }
    out.add(Code::NestingTooDeep, at, |_| {
        (format!("the data here nests more than {MAX_NESTING} levels deep, counting from spec"), "flatten it")
    });
}
