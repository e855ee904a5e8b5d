//! What sort of event this is, and that every reader would agree on it.

use super::Refusal;
use super::verdict::REFUSED;
use crate::rules::event::NODE;
use crate::text::quoted;
use crate::value::json::Reader;
use crate::value::{Document, Json, MAX_NESTING, Set};

pub const UI: &str = "ui";
pub const NO_TYPE: &str = "the event has no \"type\" that is a string";

/// How the event types of the AG-UI protocol start.
const AG_UI_TYPES: [&str; 7] = [
    "RUN_STARTED",
    "STEP_STARTED",
    "TEXT_MESSAGE_",
    "TOOL_CALL_",
    "STATE_SNAPSHOT",
    "STATE_DELTA",
    "MESSAGES_SNAPSHOT",
];

#[derive(Clone, Copy)]
pub enum Input<'e> {
    Text(&'e str),
    Parsed(&'e serde_json::Value),
}

pub enum Event<'e> {
    Ui { document: Box<Document<'e>>, has_half_character: bool },
    AgUi,
    Other,
}

impl<'e> Input<'e> {
    /// `name` is the frame's `event:` field.
    pub fn read(self, name: Option<&str>) -> Result<Event<'e>, Refusal> {
        // Listeners get a frame with a name of its own by that name, so it needs no type.
        let has_own_name = name.is_some_and(|name| !["", "message", UI].contains(&name));
        if name == Some(REFUSED) {
            return Err(forged());
        }
        let (document, unheld) = match self {
            Input::Parsed(value) => (Document::of_value(value), Default::default()),
            Input::Text(text) if matches!(text.trim(), "" | "[DONE]") => return Ok(Event::Other),
            Input::Text(text) if has_own_name && is_prose(text) => return Ok(Event::Other),
            Input::Text(text) => {
                let mut reader = Reader::new(text);
                let document = reader.document().map_err(|_| {
                    Refusal::unreadable(format!("the frame is not JSON: {}", reader.explain()), "send one JSON object")
                })?;
                (document, reader.unheld)
            }
        };
        let event = document.root();
        if !event.is_object() {
            return Err(Refusal::unreadable("the frame is not a JSON object", "send one"));
        }
        refuse_repeated_keys(event)?;
        if let Some(key) = event.keys().find(|key| *key != "type" && key.eq_ignore_ascii_case("type")) {
            let problem = format!("some readers take the key {} for \"type\"", quoted(key));
            return Err(Refusal::unreadable(problem, "send only \"type\", in lower case"));
        }
        let [kind, component, node] = event.fields(["type", "component", NODE]);
        let component = if component.is_present() { component } else { node.get("component") };
        match kind.as_str() {
            None if !kind.is_present() && (name == Some("error") || (has_own_name && !component.is_present())) => {
                Ok(Event::Other)
            }
            None if kind.is_present() || !component.is_present() => Err(Refusal::unreadable(NO_TYPE, "add one")),
            Some(REFUSED) => Err(forged()),
            // A bare node is refused as a fill is, with a patch that makes it an event.
            Some(UI) | None => {
                if let Some(offset) = unheld.huge_number {
                    let problem = format!("the number at byte {} is too large", offset + 1);
                    return Err(Refusal::unreadable(problem, "send it as a string"));
                }
                if event.holds_too_deep() {
                    let problem = format!("the event nests more than {MAX_NESTING} levels deep");
                    return Err(Refusal::unreadable(problem, "flatten it"));
                }
                event.descendants().skip(1).filter(|inner| inner.is_object()).try_for_each(refuse_repeated_keys)?;
                Ok(Event::Ui { document: Box::new(document), has_half_character: unheld.half_surrogate.is_some() })
            }
            Some(other) if name == Some(UI) => {
                let problem = format!("the frame is named \"ui\" but its type is {}", quoted(other));
                Err(Refusal::unreadable(problem, "make the two agree"))
            }
            Some(other) if AG_UI_TYPES.iter().any(|start| other.starts_with(start)) => Ok(Event::AgUi),
            Some(_) => Ok(Event::Other),
        }
    }

    pub fn to_text(self) -> String {
        match self {
            Input::Text(text) => text.to_owned(),
            Input::Parsed(value) => value.to_string(),
        }
    }
}

/// No reader, however lenient, finds an object in this.
fn is_prose(text: &str) -> bool {
    !text.contains('{') || text.trim_start().starts_with(char::is_alphanumeric)
}

fn forged() -> Refusal {
    Refusal::unreadable(format!("only the gate may send \"{REFUSED}\""), "use another type")
}

fn refuse_repeated_keys(object: Json) -> Result<(), Refusal> {
    let mut keys = Set::default();
    object.keys().find(|key| !keys.insert(*key)).map_or(Ok(()), |key| {
        let problem = format!("the key {} is repeated, so readers could disagree on its value", quoted(key));
        Err(Refusal::unreadable(problem, "keep one"))
    })
}
