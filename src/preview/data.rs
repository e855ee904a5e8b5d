//! The file of `--data`: what each tool, memory and artifact would give.

use serde_json::{Value, json};

use crate::files::source::Source;
use crate::finding::suggest::question;
use crate::manifest::Diagnostic;
use crate::text::{listed, quoted};
use crate::value::Json;
use crate::value::file::{Fault, read_all};
use crate::value::place::Places;
use crate::value::syntax::tool_key;

const SOURCES: [&str; 3] = ["tool", "memory", "artifact"];
const FORM: &str = "write results by source and ref, as in tool: {desk_list: {tickets: []}}";

/// Results by source and then by ref.
pub fn read(source: &Source) -> Result<Value, Box<Diagnostic>> {
    results(&source.text)
        .map_err(|fault| Diagnostic::of_fault(source.name.clone(), &Places::new(&source.text), fault).into())
}

fn results(text: &str) -> Result<Value, Fault> {
    let fault = |at: Json, problem: String, help: &str| {
        let start = at.span().unwrap_or_default().start;
        Err(Fault::new(&(start..start), problem, help))
    };
    let mut data = json!({});
    for document in read_all(text)? {
        if !document.root().is_object() {
            return fault(document.root(), "the data is not a mapping".into(), FORM);
        }
        for (source, by_ref) in document.root().entries() {
            if !SOURCES.contains(&source) {
                let help = question(source, SOURCES.into_iter()).unwrap_or_else(|| FORM.into());
                return fault(by_ref.key(), format!("{} is not {}", quoted(source), listed(SOURCES, "or")), &help);
            }
            if !by_ref.is_object() && !by_ref.is_null() {
                return fault(by_ref, format!("{source} is not a mapping"), FORM);
            }
            for (reference, result) in by_ref.entries() {
                if source == "memory" && !result.is_list() {
                    return fault(result, "a memory gives a list of its entries' contents".into(), "write a list");
                }
                let reference = if source == "tool" { tool_key(reference) } else { reference.into() };
                data[source][&*reference] = result.to_value();
            }
        }
    }
    Ok(data)
}
