//! Gathers findings during the walk, and words only those that will be shown.

use super::code::{Code, Severity};
use super::finding::{Finding, Report};
use super::path::Path;
use super::suggest::{Suggester, is_misspelling};
use crate::json::{Json, Value};
use crate::text::quoted;

/// Findings kept of each severity. The rest are only counted.
pub const MAX_SHOWN: usize = 50;

/// Starts the fix for text that YAML turned into a number or boolean.
pub const QUOTE_IT: &str = "quote it";

#[derive(Default)]
pub struct Collector {
    report: Report,
    suggester: Suggester,
    /// Findings so far, by severity.
    found: [usize; 3],
}

impl Collector {
    /// `word` gives the problem and its fix.
    pub fn add<P: Into<String>, F: Into<String>>(
        &mut self,
        code: Code,
        at: &Path,
        word: impl FnOnce(&mut Suggester) -> (P, F),
    ) {
        let found = &mut self.found[code.severity() as usize];
        *found += 1;
        if *found > MAX_SHOWN {
            return self.report.tally(code, 1);
        }
        let (problem, fix) = word(&mut self.suggester);
        self.report.push(Finding::new(code, at, problem, fix));
    }

    pub fn errors(&self) -> usize {
        self.found[Severity::Error as usize]
    }

    pub fn has(&self, code: Code) -> bool {
        self.report.has(code)
    }

    /// Checks that a value is null or of the expected type. True only for the latter.
    pub fn optional(&mut self, value: Json, expected: Expected, at: &Path) -> bool {
        !value.is_null() && self.expect(value, expected, at)
    }

    pub fn expect(&mut self, value: Json, expected: Expected, at: &Path) -> bool {
        self.expect_with_fix(value, expected, at, || None)
    }

    /// `own_fix` may replace the fix that the type alone gives.
    pub fn expect_with_fix(
        &mut self,
        value: Json,
        expected: Expected,
        at: &Path,
        own_fix: impl FnOnce() -> Option<String>,
    ) -> bool {
        let found = value.value();
        let matches = expected.matches(found);
        // The nesting rule reports what lies too deep to be read.
        if !matches && !matches!(found, Value::TooDeep(_)) {
            self.add(Code::WrongType, at, |_| {
                let problem = format!("must be {}, not {}", expected.name(), describe(found, expected));
                (problem, own_fix().unwrap_or_else(|| expected.fix(found)))
            });
        }
        matches
    }

    /// The string, with null read as empty. Another type is reported and gives `None`.
    pub fn string<'a>(&mut self, value: Json<'a>, at: &Path) -> Option<&'a str> {
        self.optional(value, Expected::String, at);
        value.str_or_empty()
    }

    /// Reports each key of `object` that is not `known`. `owner` reads like "a binding".
    pub fn unknown_keys(&mut self, object: Json, known: &[&str], owner: &str, at: &Path) {
        for (key, _) in object.entries().filter(|(key, _)| !known.contains(key)) {
            self.add(Code::UnknownField, &at.key(key), |suggester| {
                let fix = suggester.fix(key, known.iter().copied(), "remove it");
                (format!("{owner} has no field {}", quoted(key)), fix)
            });
        }
    }

    /// Whether `object` lacks `key` only because an unknown key, an error itself, misspells it.
    /// Once errors are only counted, any unknown key will do, since comparing names is costly.
    pub fn misspells(&self, object: Json, key: &str, is_known: impl Fn(&str) -> bool) -> bool {
        let mut unknown = object.entries().map(|(written, _)| written).filter(|written| !is_known(written));
        unknown.any(|written| self.errors() > MAX_SHOWN || is_misspelling(written, key))
    }

    /// Drops each warning whose place also has an error, which says more.
    pub fn finish(self) -> Report {
        let Report { findings, mut counts } = self.report;
        let mut kept: Vec<Finding> = Vec::with_capacity(findings.len());
        for finding in findings {
            let covers = |error: &Finding| error.severity() == Severity::Error && error.field == finding.field;
            if finding.severity() != Severity::Warning || !kept.iter().any(covers) {
                kept.push(finding);
            } else if let Some((_, count)) = counts.iter_mut().find(|(code, _)| *code == finding.code) {
                *count -= 1;
            }
        }
        counts.retain(|(_, count)| *count > 0);
        Report { findings: kept, counts }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expected {
    String,
    Integer,
    Number,
    Boolean,
    List,
    Object,
    Node,
}

impl Expected {
    pub fn matches(self, found: Value) -> bool {
        matches!(
            (self, found),
            (Expected::String, Value::String(_))
                | (Expected::Integer | Expected::Number, Value::Integer(_))
                | (Expected::Number, Value::Float(_))
                | (Expected::Boolean, Value::Boolean(_))
                | (Expected::List, Value::List)
                | (Expected::Object | Expected::Node, Value::Object)
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Expected::String => "a string",
            Expected::Integer => "an integer",
            Expected::Number => "a number",
            Expected::Boolean => "a boolean",
            Expected::List => "a list",
            Expected::Object => "an object",
            Expected::Node => "a node",
        }
    }

    fn fix(self, found: Value) -> String {
        match (self, found) {
            (_, Value::Null) => "fill it in or remove it".into(),
            (Expected::String, Value::Integer(number)) => format!("{QUOTE_IT}: \"{number}\""),
            (Expected::String, Value::Float(number)) => format!("{QUOTE_IT}: \"{number:?}\""),
            (Expected::String, Value::Boolean(_)) => {
                format!("{QUOTE_IT}, since YAML reads a bare yes, no, on or off as a boolean too")
            }
            (Expected::String, Value::Object) => "write text, in quotes if it starts with \"{\" or holds \": \"".into(),
            (Expected::String, _) => "write text, in quotes if it starts with \"[\"".into(),
            (Expected::Integer, Value::Float(_)) => "use a whole number that fits 64 signed bits".into(),
            (Expected::Integer, Value::String(text)) if text.parse::<i64>().is_ok() => "remove the quotes".into(),
            (Expected::Number, Value::String(text)) if text.parse().is_ok_and(f64::is_finite) => {
                "remove the quotes".into()
            }
            (Expected::Integer, _) => "write a whole number, such as 2".into(),
            (Expected::Number, _) => "write a number, such as 42.5".into(),
            (Expected::Boolean, _) => "write true or false, without quotes".into(),
            (Expected::List, _) => "start each item with \"- \", or put the items in [ ]".into(),
            (Expected::Object, _) => "write it as key: value pairs".into(),
            (Expected::Node, Value::List) => "give one node, such as an ap:stack with these as its children".into(),
            (Expected::Node, _) => "write an object such as {component: \"ap:text\", props: {text: Hello}}".into(),
        }
    }
}

fn describe(found: Value, expected: Expected) -> String {
    match found {
        Value::Null => "null".into(),
        Value::Boolean(_) => "a boolean".into(),
        Value::Float(number) if expected == Expected::Integer => format!("{number:?}"),
        Value::Integer(_) | Value::Float(_) => "a number".into(),
        Value::String(text) => format!("the string {}", quoted(text)),
        Value::List => "a list".into(),
        Value::Object | Value::TooDeep(_) => "an object".into(),
    }
}
