//! That a call's arguments fit the `inputSchema` of the real server's tool.

use serde_json::{Value as Owned, json};

use super::keys::{WrongKeys, find_unknown_keys, report_keys, wrong_keys};
use super::mismatch::{Kind, Mismatch};
#[cfg(feature = "authoring")]
use super::schema::mismatches;
use super::values::{report_value, requirement};
use super::{Call, KnownValues};
use crate::bundle::InputSchema;
use crate::finding::{Code, Edit, Findings};
use crate::page::{Choice, Placeholder, lookalike};
use crate::text::quoted;
use crate::value::syntax::looks_unrendered;
use crate::value::{Id, Json, Map, Set};

#[cfg(not(feature = "authoring"))]
fn mismatches<'a>(_: &InputSchema, _: Json<'a>, _: &Choice) -> Result<Vec<Mismatch<'a>>, String> {
    Err("this build reads no schema; the agentui of a release's archive does".into())
}

/// Returns whether the server is sure to refuse some call. With `is_denied`, the top-level keys have a finding already.
pub fn check(call: &Call, known: &KnownValues, is_denied: bool, out: &mut Findings) -> bool {
    let Some(schema) = call.fit.bundle.input_schema(call.offer) else { return false };
    let args = call.written.args();
    let found = match &schema.json {
        Owned::Null => Err("the tool list gives none".into()),
        _ => mismatches(&schema, args, &Choice::default()),
    };
    let found = found.inspect_err(|cause| call.not_checked("the tool's schema", cause, out));
    let Ok(found) = found else { return false };
    let mut is_refused = !found.is_empty();

    let mut keys = Map::<Id, WrongKeys>::default();
    find_unknown_keys(args, &schema.root(), &mut keys);
    let mut values = Map::<Id, Mismatch>::default();
    for mismatch in found {
        let Mismatch { value, kind } = &mismatch;
        match kind {
            Kind::Missing(key) => wrong_keys(&mut keys, *value).missing.push(key.clone()),
            Kind::NotAllowed(key) => {
                let wrong = wrong_keys(&mut keys, *value);
                wrong.is_closed = true;
                wrong.unknown.extend(value.entries().filter(|(own, _)| own == key));
            }
            // A wrong type explains every other mismatch of its value.
            Kind::Type(_) => _ = values.insert(value.id(), mismatch),
            Kind::NotAmong(_) | Kind::Rule(_) => _ = values.entry(value.id()).or_insert(mismatch),
        }
    }
    for wrong in keys.values().filter(|wrong| !is_denied || wrong.object.id() != args.id()) {
        report_keys(call, wrong, out);
    }
    for mismatch in values.values().filter(|mismatch| !has_own_finding(call, mismatch.value)) {
        report_value(call, mismatch, out);
    }
    if args.is_null() && !is_refused {
        call.report(Code::ArgsAbsent, call.written.source().into(), false, out, |finding| {
            finding
                .problem("a call without args sends null, which a server on the TypeScript SDK likely refuses")
                .fix("add args: {}", || Edit::set(call.written.source(), "args", json!({})))
        });
    }
    is_refused |= check_known_values(call, &schema, known, &values, out);
    is_refused
}

/// Text that is yet to be rendered may become anything, and a mistyped placeholder has a warning of its own.
fn has_own_finding(call: &Call, value: Json) -> bool {
    let action = call.written.action().and_then(|name| call.page.actions.get(name));
    value.as_str().is_some_and(looks_unrendered)
        || lookalike(value).is_some_and(|name| call.page.resolves(action, name) == Ok(true))
}

/// Reports the first option, default or row that the server refuses, for each placeholder. Returns whether any is.
fn check_known_values<'a>(
    call: &Call<'a>,
    schema: &InputSchema,
    known: &KnownValues,
    reported: &Map<Id, Mismatch>,
    out: &mut Findings,
) -> bool {
    let args = call.written.args();
    let mut refused = Set::default();
    for (&name, values) in known {
        for known in values {
            let choice = Choice::from_iter([(name, known.clone())]);
            for Mismatch { value, kind } in mismatches(schema, args, &choice).unwrap_or_default() {
                let is_new = Placeholder::name_of(value) == Some(name) && !reported.contains_key(&value.id());
                if !is_new || !refused.insert(value.id()) {
                    continue;
                }
                call.report(Code::OptionNotAccepted, value.into(), false, out, |mut finding| {
                    let choices = if let Kind::NotAmong(choices) = &kind { choices.as_slice() } else { &[] };
                    let guess = finding.nearest(known, choices.iter().filter_map(Owned::as_str));
                    let start = format!("{} can be {}, but must {}", quoted(name), quoted(known), requirement(&kind));
                    finding
                        .problem(format!("{start} for {}, so the server refuses that choice", call.tool()))
                        .help(guess.question().unwrap_or("change or remove that option, default or row".into()))
                });
            }
        }
    }
    !refused.is_empty()
}
