//! That a value has the right type and an object only known keys, and how to get there from what was written.

use crate::catalog::Expected;
use crate::finding::{Advice, Code, Draft, Edit, Findings, spells};
use crate::text::{listed, quoted};
use crate::value::json::Reader;
use crate::value::syntax::looks_like_json;
use crate::value::yaml::scalar;
use crate::value::{Json, Set, Value};

/// Checks that a value is null or of the expected type. True only for the latter.
pub fn optional(value: Json, expected: Expected, out: &mut Findings) -> bool {
    !value.is_null() && expect(value, expected, out)
}

pub fn expect(value: Json, expected: Expected, out: &mut Findings) -> bool {
    expect_with(value, expected, out, |finding| finding)
}

/// A list that may be absent. One value that `is_item` accepts gets wrapped.
pub fn optional_list(value: Json, is_item: impl FnOnce(Json) -> bool, out: &mut Findings) -> bool {
    !value.is_null()
        && expect_with(
            value,
            Expected::List,
            out,
            |finding| if is_item(value) { wrap(finding, value) } else { finding },
        )
}

/// `advise` may give better help than the type alone does.
pub fn expect_with<'a>(
    value: Json<'a>,
    expected: Expected,
    out: &mut Findings,
    advise: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
) -> bool {
    let matches = expected.matches(value.value());
    // The nesting rule reports what lies too deep to be read.
    if !matches && !matches!(value.value(), Value::TooDeep(_)) {
        out.add(Code::WrongType, value, |finding| {
            let found = value.value();
            let finding = finding.predicate(format!("must be {}, not {}", expected.name(), describe(found, expected)));
            advise_by_type(advise(decode(finding, value, expected)), value, expected)
        });
    }
    matches
}

/// The string, with null read as empty. Another type is reported and gives `None`.
pub fn string<'a>(value: Json<'a>, out: &mut Findings) -> Option<&'a str> {
    optional(value, Expected::String, out);
    value.str_or_empty()
}

/// Reports each key of `object` that is not `known`. `owner` reads like "a binding".
pub fn known_keys(object: Json, known: &[&str], owner: &str, out: &mut Findings) {
    for (key, value) in object.entries().filter(|(key, _)| !known.contains(key)) {
        out.add(Code::UnknownField, value.at_key(), |finding| {
            finding
                .problem(format!("{owner} has no field {}", quoted(key)))
                .guess_or(known.iter().copied(), "remove it")
        });
    }
}

/// A comma or a second line suggests that several values were meant, which a list of one would join for good.
pub fn is_one_string(value: Json) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty() && !text.contains([',', '\n']))
        && !value.source().is_some_and(|typed| typed.contains(['\n', '\r']))
}

/// Whether a string is a single name. A comma separates names, and so does a space.
pub fn is_one_name(value: Json) -> bool {
    is_one_string(value) && !value.as_str().is_some_and(|text| text.contains(char::is_whitespace))
}

pub fn wrap<'a, 's>(finding: Draft<'a, 's>, value: Json) -> Draft<'a, 's> {
    let help = finding.words(Advice::WriteList);
    finding.fix(help, || Edit::wrap(value))
}

/// Offers the list or object that a string spells, where that was sent as JSON text.
pub fn decode<'a, 's>(finding: Draft<'a, 's>, value: Json, expected: Expected) -> Draft<'a, 's> {
    let Some(text) = value.as_str().filter(|text| looks_like_json(text)) else { return finding };
    let mut reader = Reader::new(text);
    let Ok(document) = reader.document() else { return finding };
    let decoded = document.root();
    if !expected.matches(decoded.value()) {
        return finding;
    }
    let help =
        format!("write the {} itself, and not text that holds it", if decoded.is_list() { "list" } else { "object" });
    let has_repeats = decoded.descendants().any(|inner| inner.keys().collect::<Set<_>>().len() < inner.keys().count());
    let is_whole = reader.unheld.huge_number.or(reader.unheld.half_surrogate).is_none() && !decoded.holds_too_deep();
    if is_whole && !has_repeats { finding.replace(help, decoded.to_value()) } else { finding.help(help) }
}

/// Returns what the author of a value with the wrong type most likely meant: other quotes, or a list's only item.
pub fn meant<'a>(value: Json<'a>, expected: Expected) -> Option<Value<'a>> {
    match (expected, value.value()) {
        (Expected::String, Value::Integer(_) | Value::Float(_) | Value::Boolean(_)) => {
            value.as_typed().map(Value::String)
        }
        (Expected::Integer | Expected::Number | Expected::Boolean, Value::String(text)) => {
            scalar::resolve(text).ok().flatten().filter(|unquoted| expected.matches(*unquoted))
        }
        (_, Value::List) => only_item(value, expected).map(Json::value),
        _ => None,
    }
}

fn only_item(list: Json<'_>, expected: Expected) -> Option<Json<'_>> {
    let mut items = list.items();
    items.next().filter(|item| item.is_scalar() && expected.matches(item.value()) && items.next().is_none())
}

fn advise_by_type<'a, 's>(finding: Draft<'a, 's>, value: Json<'a>, expected: Expected) -> Draft<'a, 's> {
    if let Some(item) = only_item(value, expected) {
        let shown = item.as_str().map_or_else(|| item.to_value().to_string(), |text| quoted(text).to_string());
        return finding.replace(format!("write {shown} alone, not in a list"), item.to_value());
    }
    let help = match (expected, value.value(), meant(value, expected)) {
        (_, Value::Null, _) => "fill it in or remove it",
        (Expected::String, Value::Integer(_) | Value::Float(_) | Value::Boolean(_), _) => return finding.quote(value),
        (_, Value::String(_), Some(Value::Boolean(flag))) => {
            return finding.replace("remove the quotes", flag);
        }
        (_, Value::String(text), Some(Value::Integer(number))) if spells(text, &number.into()) => {
            return finding.replace("remove the quotes", number);
        }
        (_, Value::String(text), Some(Value::Float(number))) if spells(text, &number.into()) => {
            return finding.replace("remove the quotes", number);
        }
        (Expected::String, Value::Object, _) => finding.words(Advice::WriteTextNotObject),
        (Expected::String, ..) => finding.words(Advice::WriteTextNotList),
        (Expected::Integer, Value::Float(_), _) => "use a whole number that fits 64 signed bits",
        (Expected::Integer, ..) => "write a whole number, such as 2",
        (Expected::Number, ..) => "write a number, such as 42.5",
        (Expected::Boolean, ..) => "write true or false, without quotes",
        (Expected::List, ..) => finding.words(Advice::WriteList),
        (Expected::Object, ..) => "write it as key: value pairs",
        (Expected::Node, Value::List, _) => "give one node, such as an ap:stack with these as its children",
        (Expected::Node, ..) => finding.words(Advice::WriteNode),
    };
    finding.help(help)
}

fn describe(found: Value, expected: Expected) -> String {
    match found {
        Value::Null => "null".into(),
        Value::Boolean(_) => "a boolean".into(),
        Value::Float(number) if expected == Expected::Integer => format!("{number:?}"),
        Value::Integer(_) | Value::Float(_) => "a number".into(),
        Value::String(text) => format!("the string {}", quoted(text)),
        Value::List => "a list".into(),
        Value::Object | Value::TooDeep(_) => "an object".into(),
    }
}

/// Checks a value that must be one of a few words.
pub fn word(value: Json, words: &[&str], noun: &str, out: &mut Findings) {
    let choices = || format!("use {}", listed(words.iter().copied(), "or"));
    let is_meant = matches!(meant(value, Expected::String), Some(Value::String(text)) if words.contains(&text));
    expect_with(value, Expected::String, out, |finding| if is_meant { finding } else { finding.help(choices()) });
    if let Some(text) = value.as_str().filter(|text| !words.contains(text)) {
        out.add(Code::InvalidValue, value, |finding| {
            finding.problem(format!("{} is not {noun}", quoted(text))).guess(words.iter().copied()).help(choices())
        });
    }
}
