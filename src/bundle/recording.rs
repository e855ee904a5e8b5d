//! What a real server has said: its tool list, and the results of some calls.

use std::sync::Arc;

use super::InputSchema;
use crate::page::{Answer, CallResult, read_call};
use crate::settings::{fault, is_of_version};
use crate::value::file::{ReadError, read_all_as};
use crate::value::yaml::scalar::Scalars;
use crate::value::{Document, Json, Map, Set};

pub const RECORDING_VERSION: i64 = 1;

const FORM: &str = "save the result of tools/list, the output of oap tools mcp probe --json, or run agentui record";

#[derive(Debug, Default)]
pub struct Recording {
    /// The tools on the first page of the list, which is all that the platform reads.
    pub tools: Map<String, ServedTool>,
    pub past_first_page: Set<String>,
    /// The key is the tool's name on the server.
    pub results: Map<String, Vec<Arc<CallResult>>>,
}

#[derive(Debug)]
pub struct ServedTool {
    pub input: Arc<InputSchema>,
    pub read_only_hint: Option<bool>,
}

impl Recording {
    /// Reads a recording, a `tools/list` result with or without its JSON-RPC envelope, or a bare list of tools.
    pub fn read(text: &str) -> Result<Recording, ReadError> {
        let documents = read_all_as(text, Scalars::AsJson)?;
        let [document] = documents.as_slice() else {
            return Err(ReadError::new(&(0..0), "a tool list is one JSON value", FORM));
        };
        let root = document.root();
        is_of_version(root, "recording", RECORDING_VERSION)?;
        let lists = [root, root.get("tools"), root.get("result").get("tools")];
        let list = lists.into_iter().find(|list| list.is_list());
        let list = list.ok_or_else(|| fault(root, "this file holds no list of tools", FORM))?;

        let mut recording = Recording::default();
        for tool in list.items() {
            let name = tool.get("name").as_str().ok_or_else(|| fault(tool, "this tool has no name", FORM))?;
            let input = InputSchema::new(tool.get("inputSchema").to_value()).into();
            let read_only_hint = tool.get("annotations").get("readOnlyHint").to_value().as_bool();
            recording.tools.entry(name.into()).or_insert(ServedTool { input, read_only_hint });
        }
        recording.past_first_page = root.get("pastFirstPage").strings().map(str::to_owned).collect();
        for call in root.get("calls").items() {
            let (tool, result) = read_call(call, as_parsed)?;
            recording.results.entry(tool.into()).or_default().push(result.into());
        }
        Ok(recording)
    }
}

/// A recording holds each result as the platform has parsed it.
fn as_parsed(result: Json) -> Answer {
    Answer::Value(Document::of_value(&result.to_value()))
}
