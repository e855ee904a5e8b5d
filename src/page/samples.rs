//! The file of `--data`: what each tool, memory and artifact would give.

use super::Source;
use crate::finding::suggest::question;
use crate::text::{listed, quoted};
use crate::value::file::{Fault, read_all_as};
use crate::value::json::Reader;
use crate::value::syntax::tool_key;
use crate::value::yaml::scalar::Scalars;
use crate::value::{Document, Json, Map};

const SOURCES: [Source; 3] = [Source::Tool, Source::Memory, Source::Artifact];
const FORM: &str = "write results by source and ref, as in tool: {desk_list: {tickets: []}}";

#[derive(Debug, Default)]
pub struct Samples {
    results: Map<(Source, String), Document<'static>>,
}

impl Samples {
    pub fn read(text: &str) -> Result<Samples, Fault> {
        let mut samples = Samples::default();
        for document in read_all_as(text, Scalars::AsJson)? {
            if !document.root().is_object() {
                return Err(fault(document.root(), "the data is not a mapping".into(), FORM));
            }
            for (source, results) in document.root().entries() {
                samples.add(source, results)?;
            }
        }
        Ok(samples)
    }

    fn add(&mut self, name: &str, results: Json) -> Result<(), Fault> {
        let Some(source) = SOURCES.into_iter().find(|source| source.as_str() == name) else {
            let names = SOURCES.map(Source::as_str);
            let help = question(name, names.into_iter()).unwrap_or_else(|| FORM.into());
            return Err(fault(results.key(), format!("{} is not {}", quoted(name), listed(names, "or")), &help));
        };
        if !results.is_object() && !results.is_null() {
            return Err(fault(results, format!("{name} is not a mapping"), FORM));
        }
        for (reference, result) in results.entries() {
            if source == Source::Memory && !result.is_list() {
                return Err(fault(result, "a memory gives a list of its entries' contents".into(), "write a list"));
            }
            self.results.insert(key(source, reference), parsed(result));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    pub fn get(&self, source: Source, reference: &str) -> Option<Json<'_>> {
        self.results.get(&key(source, reference)).map(Document::root)
    }

    /// Returns the results by source, and then by ref.
    pub fn to_json(&self) -> serde_json::Value {
        let mut data = serde_json::json!({});
        for ((source, reference), result) in &self.results {
            data[source.as_str()][reference] = result.root().to_value();
        }
        data
    }
}

/// The platform parses a result whose text is JSON.
fn parsed(result: Json) -> Document<'static> {
    match result.as_str().map(|text| Reader::new(text).document()) {
        Some(Ok(document)) => document.into_owned(),
        _ => Document::of_value(&result.to_value()),
    }
}

fn key(source: Source, reference: &str) -> (Source, String) {
    (source, if source == Source::Tool { tool_key(reference).into() } else { reference.into() })
}

fn fault(at: Json, problem: String, help: &str) -> Fault {
    let start = at.span().unwrap_or_default().start;
    Fault::new(&(start..start), problem, help)
}
