//! An example of a fill, made from the catalog and tried on the gate.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, ClassBytes, Hir, HirKind};
use serde_json::{Value, json};

use super::Brief;
use crate::catalog::{Component, Kind, Prop, Props, Shape};

/// Each try costs a check of the whole example.
const MAX_LEFT_OUT: usize = 16;

impl Brief<'_> {
    /// The best that passes: one without a warning, then a leaf, since it shows something.
    pub fn example(&self) -> Option<Value> {
        let best_of = |component: &Component| {
            let passing = self.candidates(component).filter_map(|props| {
                let is_bare = props.as_object().is_some_and(|props| props.is_empty());
                let event = json!({"type": "ui", "component": component.name, "props": props});
                let remarks = self.gate.clone().admit_value(&event).ok()?.remarks().len();
                Some(((remarks, component.is_container, is_bare), event))
            });
            passing.min_by_key(|(rank, _)| *rank)
        };
        self.offered().filter_map(best_of).min_by_key(|(rank, _)| *rank).map(|(_, event)| event)
    }

    /// Every prop, then all but one, since two may exclude each other, and then only those that it needs.
    fn candidates(&self, component: &Component) -> impl Iterator<Item = Value> {
        let [full, least] = [true, false].map(|is_full| self.sample_record(&component.props, is_full));
        let all = full.clone();
        let without = move |name: &String| {
            let mut props = all.clone();
            props.as_object_mut().map(|props| props.shift_remove(name));
            props
        };
        [full].into_iter().chain(component.props.keys().take(MAX_LEFT_OUT).map(without)).chain([least])
    }

    fn sample_record(&self, props: &Props, is_full: bool) -> Value {
        let wanted = props.iter().filter(|(_, prop)| is_full || prop.minds_absence());
        wanted.map(|(name, prop)| (name, self.sample(name, prop, is_full))).collect()
    }

    fn sample(&self, name: &str, prop: &Prop, is_full: bool) -> Value {
        let limits = [&prop.rules, &prop.advice];
        let bound = |one: f64| {
            limits.iter().rev().fold(one, |number, limits| {
                number.max(limits.min.unwrap_or(number)).min(limits.max.unwrap_or(f64::MAX))
            })
        };
        match &prop.shape {
            Shape::String if prop.names_action => {
                self.action_names(Kind::Button).chain(self.action_names(Kind::Form)).next().unwrap_or(name).into()
            }
            Shape::String | Shape::Any => {
                let given = limits.iter().find_map(|limits| {
                    let named = limits.choices().next().or(limits.format.map(|format| format.example));
                    named.map(str::to_owned).or_else(|| matching(limits.pattern.as_ref()?.as_str()))
                });
                let room = limits.iter().filter_map(|limits| limits.max_length).min().unwrap_or(usize::MAX);
                given.unwrap_or_else(|| format!("Your {name}").chars().take(room).collect()).into()
            }
            Shape::Integer => (bound(2.0).ceil() as i64).into(),
            Shape::Number => bound(42.5).into(),
            Shape::Boolean => false.into(),
            Shape::List(item) => json!([self.sample(name, item, is_full)]),
            Shape::Record(props) => self.sample_record(props, is_full),
            Shape::Map(_) => json!({}),
            // A row or a point, with the key that a sample column or series names.
            Shape::Object => json!({"Your key": 42}),
        }
    }
}

/// A short text that the pattern is likely to match.
fn matching(pattern: &str) -> Option<String> {
    let parsed = ParserBuilder::new().unicode(false).utf8(false).build().parse(pattern).ok()?;
    String::from_utf8(bytes_of(&parsed)).ok()
}

fn bytes_of(part: &Hir) -> Vec<u8> {
    match part.kind() {
        HirKind::Literal(literal) => literal.0.to_vec(),
        HirKind::Class(Class::Bytes(class)) => plain_byte(class),
        HirKind::Class(Class::Unicode(class)) => class.to_byte_class().as_ref().map(plain_byte).unwrap_or_default(),
        HirKind::Repetition(repeated) => {
            bytes_of(&repeated.sub).repeat(repeated.min.max(1).min(repeated.max.unwrap_or(u32::MAX)) as usize)
        }
        HirKind::Capture(group) => bytes_of(&group.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(bytes_of).collect(),
        HirKind::Alternation(choices) => choices.first().map(bytes_of).unwrap_or_default(),
        HirKind::Empty | HirKind::Look(_) => Vec::new(),
    }
}

fn plain_byte(class: &ClassBytes) -> Vec<u8> {
    let has = |byte: &u8| class.iter().any(|range| (range.start()..=range.end()).contains(byte));
    (b'a'..=b'z').chain(b'1'..=b'~').chain(b' '..=b'0').find(has).into_iter().collect()
}
