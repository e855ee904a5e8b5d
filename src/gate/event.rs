//! Decides on one event, and makes sure that a browser reads it as we did.

use std::borrow::Cow;

use serde_json::Value;

use super::Target;
use crate::json::raw::RawEntries;
use crate::json::{Document, Json, MAX_NESTING};
use crate::text::quoted;
use crate::validate::Set;

const UI: &str = "ui";

/// The data to send on, or the reason to withhold it. `name` is the frame's `event:` field.
pub fn judge<'d>(data: &'d [u8], name: Option<&str>, target: &mut Target) -> Result<Cow<'d, str>, String> {
    let text = str::from_utf8(data).or(Err("the frame is not UTF-8, so it is not JSON"))?;
    match (event_type(text)?.as_str(), name) {
        (UI, _) => {}
        (other, Some(UI)) => return Err(format!("the frame is named \"ui\" but its type is {}", quoted(other))),
        _ => return Ok(text.into()),
    }

    let unreadable = |error| format!("the event cannot be read: {error}");
    let document: Document = serde_json::from_str(text).map_err(unreadable)?;
    if document.root().holds_too_deep() {
        return Err(format!("the event nests more than {MAX_NESTING} levels deep"));
    }
    refuse_repeated_keys(document.root())?;

    let sent: Value = serde_json::from_str(text).map_err(unreadable)?;
    let mut kept = target.admit(sent.clone())?;
    if let Some(fields) = kept.as_object_mut() {
        fields.shift_insert(0, "type".into(), UI.into());
    }
    Ok(if kept == sent { text.into() } else { kept.to_string().into() })
}

/// Reads only the top level, so that an event of another type may hold whatever a browser can parse.
fn event_type(text: &str) -> Result<String, String> {
    let RawEntries(entries) = serde_json::from_str(text).map_err(|error| match error.is_data() {
        true => "the frame is not a JSON object".to_owned(),
        false => format!("the frame is not JSON: {error}"),
    })?;
    let mut keys = Set::default();
    let mut kind = None;
    for (key, value) in entries {
        let key: String = serde_json::from_str(key.get()).or(Err("a key is not valid Unicode"))?;
        if key == "type" {
            kind = serde_json::from_str(value.get()).ok();
        }
        if let Some(key) = keys.replace(key) {
            return Err(repeated(&key));
        }
    }
    kind.ok_or_else(|| "the event has no \"type\" that is a string".into())
}

fn refuse_repeated_keys(value: Json) -> Result<(), String> {
    let mut keys = Set::default();
    if let Some((key, _)) = value.entries().find(|(key, _)| !keys.insert(*key)) {
        return Err(repeated(key));
    }
    value.entries().map(|(_, inner)| inner).chain(value.items()).try_for_each(refuse_repeated_keys)
}

fn repeated(key: &str) -> String {
    format!("the key {} is repeated, so readers could disagree on its value", quoted(key))
}
