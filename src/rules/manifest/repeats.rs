//! Keys that stand twice in one mapping. Only a file can show them: the apiserver never sees the first.

use crate::finding::{Code, Findings};
use crate::text::quoted;
use crate::value::Document;
use crate::value::yaml::scalar::is_retyped;

pub fn check(document: &Document, out: &mut Findings) {
    for (value, first) in document.repeated_keys() {
        out.add(Code::RepeatedKey, value.at_key(), |finding| {
            let key = value.key();
            let mapping = value.parent();
            let name = key.as_str().unwrap_or_default();
            let help = if is_retyped(key) {
                format!("put quotes around both keys: without them, YAML reads each as {name}")
            } else if mapping.parent().is_present() {
                "keep one, or start the second with \"- \" if it begins another item".into()
            } else {
                "keep one, or put \"---\" before the second if it begins another object".into()
            };
            finding
                .problem(format!("the key {} stands twice, so its first value is dropped", quoted(name)))
                .related_span("dropped", first)
                .help(help)
        });
    }
}
