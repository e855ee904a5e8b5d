//! What one call of a tool gives, and how the platform reads that from an MCP result.

use serde_json::{Value, json};

use super::Placeholder;
use crate::value::json::Reader;
use crate::value::{Document, Json};

const MCP_RESULT_KEYS: [&str; 5] = ["content", "structuredContent", "isError", "resultType", "_meta"];

#[derive(Debug)]
pub enum Answer {
    Value(Document<'static>),
    /// The server has refused the call with this text.
    Error(String),
}

/// An answer, with the arguments that it belongs to.
#[derive(Debug)]
pub struct CallResult {
    pub args: Document<'static>,
    pub answer: Answer,
}

impl Answer {
    /// Reads a result as a data file holds it: as a raw MCP result, as the text of one, or as the parsed value.
    pub fn of_sample(result: Json) -> Answer {
        let blocks = result.get("content");
        let is_raw =
            blocks.is_list() && result.keys().all(|key| MCP_RESULT_KEYS.contains(&key)) && blocks.items().all(is_block);
        match result.as_str() {
            Some(text) => Answer::of_text(text),
            None if is_raw => Answer::of_mcp_result(result),
            None => Answer::Value(Document::of_value(&result.to_value())),
        }
    }

    /// The platform joins the blocks with line breaks, and never reads `structuredContent`.
    pub fn of_mcp_result(result: Json) -> Answer {
        let text_of = |block: Json| match block.get("type").as_str().unwrap_or_default() {
            "text" => block.get("text").as_str().unwrap_or_default().to_owned(),
            other => format!("[{other} content]"),
        };
        let text = result.get("content").items().map(text_of).collect::<Vec<_>>().join("\n");
        if result.get("isError").to_value() == true { Answer::Error(text) } else { Answer::of_text(&text) }
    }

    /// The platform parses a text that is JSON.
    pub fn of_text(text: &str) -> Answer {
        let parsed = Reader::new(text).document().map(Document::into_owned);
        Answer::Value(parsed.unwrap_or_else(|_| Document::of_value(&text.into())))
    }

    pub fn value(&self) -> Option<Json<'_>> {
        match self {
            Answer::Value(document) => Some(document.root()),
            Answer::Error(_) => None,
        }
    }

    /// Returns an object with either `result` or `error`.
    pub fn to_json(&self) -> Value {
        match self {
            Answer::Value(document) => json!({"result": document.root().to_value()}),
            Answer::Error(text) => json!({"error": text}),
        }
    }
}

fn is_block(block: Json) -> bool {
    matches!(block.get("type").as_str(), Some("text" | "image" | "audio" | "resource" | "resource_link"))
}

impl CallResult {
    /// Whether a call with these `args` can send the result's arguments. A placeholder can send any string.
    pub fn belongs_to(&self, args: Json) -> bool {
        let sent = self.args.root();
        if args.is_null() { sent.keys().next().is_none() } else { can_send(args, sent) }
    }

    /// Returns the form that data files and recordings share.
    pub fn to_json(&self, tool: &str) -> Value {
        let mut entry = json!({"tool": tool, "args": self.args.root().to_value()});
        for (key, value) in self.answer.to_json().as_object().into_iter().flatten() {
            entry[key] = value.clone();
        }
        entry
    }
}

fn can_send(written: Json, sent: Json) -> bool {
    if Placeholder::name_of(written).is_some() {
        sent.as_str().is_some()
    } else if written.is_object() && sent.is_object() {
        let fits = |(key, value)| sent.get(key).is_present() && can_send(value, sent.get(key));
        written.keys().count() == sent.keys().count() && written.entries().all(fits)
    } else if written.is_list() && sent.is_list() {
        written.items().count() == sent.items().count()
            && written.items().zip(sent.items()).all(|(written, sent)| can_send(written, sent))
    } else {
        written == sent
    }
}
