//! Joins several manifests into one stream, from which kubectl reads every object.

use crate::manifest::layout::{self, Splice};
use crate::manifest::objects::read_with_all_faults;
use crate::value::json::{self, is_json};
use crate::value::yaml::write::double_quoted;

/// Returns `None` where the stream would not read back as the same objects.
pub fn join(texts: &[&str]) -> Option<String> {
    let is_all_json = texts.iter().all(|text| is_json(text));
    let mut stream = String::new();
    for text in texts {
        if is_all_json {
            stream += text;
        } else if is_json(text) {
            for value in json::values(text) {
                stream.extend(["---\n", &as_yaml(value)?, "\n"]);
            }
        } else {
            stream.extend(["---\n", text]);
        }
        if !stream.ends_with('\n') {
            stream.push('\n');
        }
    }
    holds_the_same(&stream, texts).then_some(stream)
}

/// After `---`, kubectl reads JSON as YAML, which lacks some of JSON's escapes and wants a key's colon on its line.
fn as_yaml(value: &str) -> Option<String> {
    let document = json::Reader::new(value).document().ok()?;
    let mut splices = Vec::new();
    for string in document.root().descendants() {
        let (Some(text), Some(span)) = (string.as_str(), string.span()) else { continue };
        let rest = value.get(span.end..)?.trim_start();
        let end = if rest.starts_with(':') { value.len() - rest.len() } else { span.end };
        splices.push(Splice::new(span.start..end, double_quoted(text)));
    }
    Some(layout::apply(value, splices.iter())?.replace('\t', "  "))
}

fn holds_the_same(stream: &str, texts: &[&str]) -> bool {
    let mut expected = Vec::new();
    let mut unportable = 0;
    for text in texts {
        let faults = read_with_all_faults(text, &mut |object| expected.push(object.document));
        if !faults.syntax_errors.is_empty() {
            return false;
        }
        unportable += faults.unportable.len();
    }
    let mut expected = expected.iter();
    let mut is_same = true;
    let faults = read_with_all_faults(stream, &mut |object| {
        is_same &= expected.next().is_some_and(|document| document.root() == object.document.root());
    });
    faults.syntax_errors.is_empty() && faults.unportable.len() <= unportable && is_same && expected.next().is_none()
}
