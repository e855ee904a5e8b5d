//! Words the findings about a value that the server does not take.

use serde_json::{Value as Owned, json};

use super::mismatch::{Kind, Mismatch};
use super::{Call, REFUSED};
use crate::finding::{Code, Draft, Edit, Findings};
use crate::page::Placeholder;
use crate::text::{CHOICE_LIMIT, one_line};
use crate::value::{Json, Set, Value};

pub fn report_value<'a>(call: &Call<'a>, Mismatch { value, kind }: &Mismatch<'a>, out: &mut Findings) {
    let Kind::Type(types) = kind else {
        return call.report(Code::ArgumentBadValue, (*value).into(), true, out, |finding| {
            let finding = finding.predicate(format!("must {} for {}, {REFUSED}", requirement(kind), call.tool()));
            guess_choice(finding, kind).help("change the value")
        });
    };
    let wanted = types_in_words(types);
    let wants_scalar = ["integer", "number", "boolean"].iter().any(|name| types.contains(*name));
    let is_placeholder = Placeholder::name_of(*value).is_some();
    if is_placeholder && wants_scalar {
        return call.report(Code::ParamNotString, (*value).into(), false, out, |finding| {
            let start = format!("a placeholder is always sent as a string, and {} takes {wanted} here", call.tool());
            finding
                .problem(format!("{start}, so the server likely refuses the call"))
                .help("write a fixed value, or have the tool take a string")
        });
    }
    let converted = converted(*value, types);
    let is_likely = converted.is_some() && wants_scalar;
    call.report(Code::ArgumentWrongType, (*value).into(), !is_likely, out, |finding| {
        let effect = if is_likely { "so the server likely refuses the call" } else { REFUSED };
        let sent = if is_placeholder { ", and a placeholder is always a string" } else { "" };
        let finding = finding.predicate(format!("must be {wanted} for {}{sent}, {effect}", call.tool()));
        match converted {
            Some(converted) => finding.replace(format!("write {}", one_line(&converted.to_string(), 64)), converted),
            None if types.contains("string") && value.is_scalar() => finding.quote(*value),
            None if types.contains("array") && !value.is_null() => {
                finding.fix("put it in a list", || Edit::wrap(*value))
            }
            None if value.is_null() => finding.help("give it a value, or remove it"),
            None => finding.help("change the value"),
        }
    });
}

/// Returns what a lenient server would make of a value of the wrong type.
fn converted(value: Json, types: &Set<String>) -> Option<Owned> {
    let candidate = match value.value() {
        Value::String(text) => serde_json::from_str(text).ok()?,
        Value::Boolean(flag) => json!(u8::from(flag)),
        Value::Integer(number @ (0 | 1)) => json!(number == 1),
        _ => return None,
    };
    let fits = |name: &String| match name.as_str() {
        "integer" => candidate.is_i64(),
        "number" => candidate.is_number(),
        "boolean" => candidate.is_boolean(),
        _ => false,
    };
    types.iter().any(fits).then_some(candidate)
}

fn types_in_words(types: &Set<String>) -> String {
    let word = |name: &String| match name.as_str() {
        "array" => "a list".to_owned(),
        "integer" => "a whole number".into(),
        "object" => "an object".into(),
        "null" => "null".into(),
        name => format!("a {name}"),
    };
    types.iter().map(word).collect::<Vec<_>>().join(" or ")
}

/// Returns words that follow "must".
pub fn requirement(kind: &Kind) -> String {
    match kind {
        Kind::NotAmong(choices) => {
            let mut shown: Vec<_> =
                choices.iter().take(CHOICE_LIMIT).map(|choice| one_line(&choice.to_string(), 64)).collect();
            shown.extend((choices.len() > CHOICE_LIMIT).then(|| "another of its choices".into()));
            format!("be {}", shown.join(" or "))
        }
        Kind::Rule(rule) => rule.clone(),
        Kind::Type(types) => format!("be {}", types_in_words(types)),
        Kind::Missing(_) | Kind::NotAllowed(_) => "have other keys".into(),
    }
}

fn guess_choice<'a, 's>(finding: Draft<'a, 's>, kind: &Kind) -> Draft<'a, 's> {
    let Kind::NotAmong(choices) = kind else { return finding };
    finding.guess(choices.iter().filter_map(Owned::as_str)).rests_on_samples()
}
