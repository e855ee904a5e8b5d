//! Writes a value as people write YAML: in blocks and brackets, with all kinds of quotes, comments and mistakes.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

/// A string that starts with this is written as the rest of it stands, without quotes.
pub const RAW: &str = "RAW ";

pub struct Writer {
    random: TestRng,
    anchors: usize,
}

impl Writer {
    pub fn new(seed: [u8; 16]) -> Self {
        Writer { random: TestRng::from_seed(RngAlgorithm::XorShift, &seed), anchors: 0 }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Writes a mapping in block style. Its first line has no margin.
    pub fn block(&mut self, mapping: &Value, margin: &str) -> String {
        let mut lines = Vec::new();
        for (key, value) in mapping.as_object().unwrap() {
            let entry = format!("{}:{}", self.string(key, false), self.after_colon(value, margin));
            if margin.len() > 2 && self.one_in(150) {
                lines.push(format!("{}: dropped", self.string(key, false)));
            }
            lines.push(entry);
        }
        let separator = self.pick(&["\n", "\n", "\n", "\n\n", "\n# Between.\n"]);
        lines.join(&format!("{separator}{margin}"))
    }

    fn after_colon(&mut self, value: &Value, margin: &str) -> String {
        let inner = format!("{margin}{}", self.pick(&["  ", "    "]));
        match value {
            Value::Object(entries) if !entries.is_empty() && !self.one_in(4) => {
                format!("{}\n{inner}{}", self.comment(), self.block(value, &inner))
            }
            Value::Array(items) if !items.is_empty() && !self.one_in(4) => {
                let dash = if self.one_in(2) { margin } else { &inner };
                items.iter().map(|item| format!("\n{dash}- {}", self.item(item, &format!("{dash}  ")))).collect()
            }
            _ => format!(" {}", self.leaf(value, &inner)),
        }
    }

    fn item(&mut self, value: &Value, margin: &str) -> String {
        match value {
            Value::Object(entries) if !entries.is_empty() && !self.one_in(4) => self.block(value, margin),
            _ => self.leaf(value, margin),
        }
    }

    /// Writes a value that ends its line.
    fn leaf(&mut self, value: &Value, margin: &str) -> String {
        match value.as_str() {
            Some(text) if is_word(text) && self.one_in(12) => {
                format!("{}{}\n{margin}{text}", self.pick(&["|-", ">-"]), self.comment())
            }
            Some(text) if text.strip_suffix('\n').is_some_and(is_word) => {
                format!("{}{}\n{margin}{}", self.pick(&["|", "|+"]), self.comment(), text.trim_end())
            }
            Some(text) => format!("{}{}{}", self.properties(), self.string(text, false), self.comment()),
            None => self.flow(value, margin) + self.comment(),
        }
    }

    fn flow(&mut self, value: &Value, margin: &str) -> String {
        let comma = match self.below(12) {
            0 => format!(",\n{margin}"),
            1 => format!(", # Inside.\n{margin}"),
            2 => ",".into(),
            _ => ", ".into(),
        };
        match value {
            Value::String(text) => self.properties() + &self.string(text, true),
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.flow(item, margin)).collect::<Vec<_>>().join(&comma))
            }
            Value::Object(entries) => {
                let entry =
                    |(key, value): (&String, _)| format!("{}: {}", self.string(key, true), self.flow(value, margin));
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(&comma))
            }
            other => other.to_string(),
        }
    }

    fn string(&mut self, text: &str, is_in_flow: bool) -> String {
        if let Some(raw) = text.strip_prefix(RAW) {
            raw.into()
        } else if is_word(text) && !(is_in_flow && text.contains([',', '{', '}'])) && !self.one_in(5) {
            text.into()
        } else if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && self.one_in(2) {
            format!("'{}'", text.replace('\'', "''"))
        } else {
            let escape = |sign: char| {
                if sign.is_ascii_alphanumeric() || " _-:.".contains(sign) {
                    sign.into()
                } else {
                    format!("\\U{:08x}", u32::from(sign))
                }
            };
            format!("\"{}\"", text.chars().map(escape).collect::<String>())
        }
    }

    fn properties(&mut self) -> String {
        self.anchors += 1;
        match self.below(60) {
            0 => "!!str ".into(),
            1 => format!("&a{} ", self.anchors),
            _ => String::new(),
        }
    }

    fn comment(&mut self) -> &'static str {
        if self.one_in(8) { " # After." } else { "" }
    }
}

/// Whether YAML reads this as the same string without quotes, outside brackets.
fn is_word(text: &str) -> bool {
    text.len() > 3
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
        && !["null", "true", "false"].contains(&text.to_lowercase().as_str())
        && text.chars().all(|sign| sign.is_ascii_alphanumeric() || " _-.,:{}".contains(sign))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
}
