//! Words the findings about keys that a call lacks, and keys that the server does not know.

use super::{Call, REFUSED};
use crate::bundle::Argument;
use crate::finding::suggest::is_misspelling;
use crate::finding::{Code, Edit, Findings};
use crate::page::Placeholder;
use crate::rules::bundle::fit::in_tool;
use crate::text::{listed, quoted};
use crate::value::{Id, Json, Map};

/// The keys of one object that are wrong.
#[derive(Default)]
pub struct WrongKeys<'a> {
    pub object: Json<'a>,
    pub missing: Vec<String>,
    /// The values of the keys that the schema does not know.
    pub unknown: Map<&'a str, Json<'a>>,
    /// The schema forbids unknown keys.
    pub is_closed: bool,
    /// The keys that the schema knows and the object lacks.
    unused: Vec<String>,
}

pub fn wrong_keys<'k, 'a>(keys: &'k mut Map<Id, WrongKeys<'a>>, object: Json<'a>) -> &'k mut WrongKeys<'a> {
    keys.entry(object.id()).or_insert(WrongKeys { object, ..WrongKeys::default() })
}

pub fn find_unknown_keys<'a>(value: Json<'a>, argument: &Argument, keys: &mut Map<Id, WrongKeys<'a>>) {
    if Placeholder::of(value).is_some() {
        return;
    }
    if value.has_items() {
        let item = argument.item();
        for inner in value.items() {
            find_unknown_keys(inner, &item, keys);
        }
    }
    let known = if value.is_object() { argument.keys() } else { return };
    for (key, inner) in value.entries() {
        if known.contains(key) {
            find_unknown_keys(inner, &argument.property(key), keys);
        } else if !argument.takes_other_keys() {
            wrong_keys(keys, value).unknown.insert(key, inner);
        }
    }
    if let Some(wrong) = keys.get_mut(&value.id()) {
        wrong.unused = known.into_iter().filter(|key| !value.get(key).is_present()).map(str::to_owned).collect();
    }
}

pub fn report_keys<'a>(call: &Call<'a>, wrong: &WrongKeys<'a>, out: &mut Findings) {
    let missing = wrong.missing.iter().map(String::as_str);
    let mut meant_as_missing = None;
    if !wrong.missing.is_empty() {
        let nearest = |(key, value): (&&str, &Json<'a>)| {
            let name = missing.clone().find(|name| is_misspelling(key, name))?;
            Some((*value, name))
        };
        // A lone unknown key is most likely meant for the missing one, unless it is near an optional one.
        let is_near_unused = |key: &str| wrong.unused.iter().any(|name| is_misspelling(key, name));
        let lone = match (wrong.unknown.first(), wrong.missing.as_slice()) {
            (Some((key, value)), [name]) if wrong.unknown.len() == 1 && !is_near_unused(key) => {
                Some((*value, name.as_str()))
            }
            _ => None,
        };
        let rename = wrong.unknown.iter().find_map(nearest).or(lone);
        meant_as_missing = rename.map(|(value, _)| value.id());
        let at = if wrong.object.is_object() { wrong.object } else { call.written.source() };
        call.report(Code::ArgumentMissing, at.into(), true, out, |finding| {
            let names = listed(missing.clone(), "and");
            let finding = finding.problem(format!("{} requires {names} here, {REFUSED}", call.tool()));
            let Some((value, name)) = rename else { return finding.help(add_advice(call, wrong)) };
            let written = quoted(value.key().as_str().unwrap_or_default());
            let help =
                format!("did you mean {} for {written}?{}", quoted(name), allow_advice(call, wrong.object, name));
            finding.fix(help, || Some(Edit::rename(value, name)))
        });
    }
    for (key, value) in wrong.unknown.iter().filter(|(_, value)| Some(value.id()) != meant_as_missing) {
        call.report(Code::ArgumentUnknown, value.at_key(), wrong.is_closed, out, |finding| {
            let effect = if wrong.is_closed { REFUSED } else { "so it likely has no effect" };
            let finding = finding.problem(format!("{} has no argument {} here, {effect}", call.tool(), quoted(key)));
            finding.guess_or(wrong.unused.iter().map(String::as_str), "remove it")
        });
    }
}

fn add_advice(call: &Call, wrong: &WrongKeys) -> String {
    let place = if wrong.object.is_object() { "" } else { " under args" };
    let pronoun = if wrong.missing.len() == 1 { "it" } else { "them" };
    let allow = wrong.missing.iter().map(|key| allow_advice(call, wrong.object, key)).find(|advice| !advice.is_empty());
    format!("add {pronoun}{place}{}", allow.map(|advice| format!(".{advice}")).unwrap_or_default())
}

/// Returns a further sentence where the MCPServer would deny the key that the advice adds.
fn allow_advice(call: &Call, object: Json, key: &str) -> String {
    if object.id() != call.written.args().id() || !call.offer.tool.refuses(key) {
        return String::new();
    }
    let field = in_tool(call.offer, &["args", "allowedFields"]);
    format!(" Add {} to {field} too", quoted(key))
}
