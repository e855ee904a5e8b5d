//! What each tool, memory and artifact would give: from the file of `--data`, and from recordings.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Answer, Binding, CallResult, Page, Source};
use crate::finding::suggest::question;
use crate::settings::Fields;
use crate::text::{listed, quoted};
use crate::value::file::{ReadError, read_all_as};
use crate::value::syntax::tool_key;
use crate::value::yaml::scalar::Scalars;
use crate::value::{Document, Json, Map, Span};

const SOURCES: [Source; 3] = [Source::Tool, Source::Memory, Source::Artifact];
const CALLS: &str = "calls";
const FORM: &str = "write results by source and ref, as in tool: {desk_list: {tickets: []}}";
const CALL_FORM: &str = "write a list, as in calls: [{tool: desk_list, args: {queue: billing}, result: {tickets: []}}]";

/// A source and a `ref`. A tool's `ref` is its key.
pub type SampleKey = (Source, String);

#[derive(Debug, Default, Clone)]
pub struct Samples {
    entries: Map<SampleKey, Entry>,
}

#[derive(Debug, Default, Clone)]
struct Entry {
    /// The data file first names the key at this span.
    span: Span,
    for_any_arguments: Option<Arc<Answer>>,
    by_arguments: Vec<Arc<CallResult>>,
}

/// A sample is what the data says about one binding.
pub enum Sample<'s> {
    Found(&'s Answer),
    /// The page calls the tool in several ways, and the data does not say which of them its result belongs to.
    Ambiguous,
    /// The tool has results, and none is for these arguments.
    OtherArguments,
    None,
}

impl Samples {
    pub fn read(text: &str) -> Result<Samples, ReadError> {
        let mut samples = Samples::default();
        for document in read_all_as(text, Scalars::AsJson)? {
            if !document.root().is_object() {
                return Err(fault(document.root(), "the data is not a mapping".into(), FORM));
            }
            for (name, results) in document.root().entries() {
                if name == CALLS {
                    samples.read_calls(results)?;
                } else {
                    samples.read_source(name, results)?;
                }
            }
        }
        Ok(samples)
    }

    fn read_source(&mut self, name: &str, results: Json) -> Result<(), ReadError> {
        let Some(source) = SOURCES.into_iter().find(|source| source.as_str() == name) else {
            let names = SOURCES.map(Source::as_str).into_iter().chain([CALLS]);
            let help = question(name, names.clone()).unwrap_or_else(|| FORM.into());
            return Err(fault(results.key(), format!("{} is not {}", quoted(name), listed(names, "or")), &help));
        };
        if !results.is_object() && !results.is_null() {
            return Err(fault(results, format!("{name} is not a mapping"), FORM));
        }
        for (reference, result) in results.entries() {
            if source == Source::Memory && !result.is_list() {
                return Err(fault(result, "a memory gives a list of its entries' contents".into(), "write a list"));
            }
            self.entry(source, reference, result.key()).for_any_arguments = Some(Answer::of_sample(result).into());
        }
        Ok(())
    }

    fn read_calls(&mut self, calls: Json) -> Result<(), ReadError> {
        if !calls.is_list() && !calls.is_null() {
            return Err(fault(calls, format!("{CALLS} is not a list"), CALL_FORM));
        }
        for call in calls.items() {
            let (tool, result) = read_call(call, Answer::of_sample)?;
            self.entry(Source::Tool, tool, call.get("tool")).by_arguments.push(result.into());
        }
        Ok(())
    }

    fn entry(&mut self, source: Source, reference: &str, written: Json) -> &mut Entry {
        let span = written.span().unwrap_or_default();
        self.entries.entry(sample_key(source, reference)).or_insert(Entry { span, ..Entry::default() })
    }

    /// Adds a tool's recorded results, unless the data file has its own for that tool.
    pub fn add_recorded(&mut self, tool: &str, results: &[Arc<CallResult>]) {
        let entry = Entry { by_arguments: results.to_vec(), ..Entry::default() };
        self.entries.entry(sample_key(Source::Tool, tool)).or_insert(entry);
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns each key with its place in the data file.
    pub fn keys(&self) -> impl Iterator<Item = (&SampleKey, &Span)> {
        self.entries.iter().map(|(key, entry)| (key, &entry.span))
    }

    /// Returns the data for a binding. Of several results that fit, the first one that is no error counts.
    pub fn of_binding(&self, page: &Page, binding: Binding) -> Sample<'_> {
        let Some(key) = binding.sample_key() else { return Sample::None };
        let Some(entry) = self.entries.get(&key) else { return Sample::None };
        let mut fitting = entry.by_arguments.iter().filter(|result| result.belongs_to(binding.args));
        let first = fitting.clone().next();
        if let Some(result) = fitting.find(|result| result.answer.value().is_some()).or(first) {
            return Sample::Found(&result.answer);
        }
        let Some(answer) = &entry.for_any_arguments else { return Sample::OtherArguments };
        let has_other_arguments = |other: Binding| {
            let are_both_empty = other.args.keys().chain(binding.args.keys()).next().is_none();
            other.sample_key().as_ref() == Some(&key) && other.args != binding.args && !are_both_empty
        };
        if key.0 == Source::Tool && page.bindings().take(super::MAX_NODES).any(has_other_arguments) {
            return Sample::Ambiguous;
        }
        Sample::Found(answer)
    }

    /// Returns the results by source and then by ref, and under `calls` those that belong to their arguments.
    pub fn to_json(&self) -> Value {
        let mut data = json!({});
        let mut calls = Vec::new();
        for ((source, reference), entry) in &self.entries {
            if let Some(answer) = &entry.for_any_arguments {
                data[source.as_str()][reference] = answer.to_json();
            }
            calls.extend(entry.by_arguments.iter().map(|result| result.to_json(reference)));
        }
        data[CALLS] = calls.into();
        data
    }
}

/// Reads one entry of `calls`, and returns the name of its tool too.
pub fn read_call<'a>(call: Json<'a>, read_result: fn(Json) -> Answer) -> Result<(&'a str, CallResult), ReadError> {
    let fields = Fields::of(call, "a call", &["tool", "args", "result", "error"])?;
    let tool = fields.read("tool", "the name of a tool", Json::as_str)?;
    let args = fields.read("args", "a mapping", |args| args.is_object().then(|| args.to_value()))?;
    let error = fields.read("error", "the text of the server's error", Json::as_str)?;
    let result = call.get("result");
    let Some(tool) = tool.filter(|_| result.is_present() != error.is_some()) else {
        return Err(fault(call, "a call needs a tool, and either a result or an error".into(), CALL_FORM));
    };
    let answer = error.map_or_else(|| read_result(result), |text| Answer::Error(text.into()));
    Ok((tool, CallResult { args: Document::of_value(&args.unwrap_or(json!({}))), answer }))
}

impl Binding<'_> {
    pub fn sample_key(self) -> Option<SampleKey> {
        Some(sample_key(self.reads.ok()?, self.reference.as_str()?))
    }
}

fn sample_key(source: Source, reference: &str) -> SampleKey {
    (source, if source == Source::Tool { tool_key(reference).into() } else { reference.into() })
}

fn fault(at: Json, problem: String, help: &str) -> ReadError {
    let start = at.span().unwrap_or_default().start;
    ReadError::new(&(start..start), problem, help)
}
