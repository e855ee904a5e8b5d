//! The description of one prop, or of one value inside it.

use regex_lite::Regex;

use super::format::Format;
use crate::text::{listed_up_to, prose};
use crate::value::{Map, Set, Value};

pub type Props = Map<String, Prop>;

#[derive(Debug, Clone, Default)]
pub struct Prop {
    pub description: String,
    pub shape: Shape,
    pub is_bindable: bool,
    /// The prop's value is the name of an action, unless it is empty.
    pub names_action: bool,
    /// The value, with each of these appended, is a parameter key of the page.
    pub parameter_suffixes: Vec<String>,
    /// A breach is an error.
    pub rules: Limits,
    /// A breach is a warning.
    pub advice: Limits,
    /// Most props have no limits, and a review is spared looking through them.
    pub has_limits: bool,
    /// A deprecated prop has the name of the one to use instead, or a few words on what to do.
    pub successor: Option<String>,
    /// A catalog file has added it to a component, so it is not known how it renders.
    pub is_added: bool,
}

#[derive(Debug, Clone, Default)]
pub enum Shape {
    #[default]
    Any,
    String,
    Integer,
    Number,
    Boolean,
    List(Box<Prop>),
    /// An object with these keys only.
    Record(Props),
    /// An object with any keys, whose values are all alike.
    Map(Box<Prop>),
    /// An object that may hold anything.
    Object,
}

#[derive(Debug, Clone, Default)]
pub struct Limits {
    pub required: bool,
    pub not_empty: bool,
    pub not_blank: bool,
    pub one_of: Set<String>,
    pub format: Option<&'static Format>,
    /// The pattern may match anywhere in the string, as in JSON Schema.
    pub pattern: Option<Regex>,
    pub max_length: Option<usize>,
    pub single_line: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub max_items: Option<usize>,
    pub unique_by: Option<String>,
}

impl Limits {
    pub fn needs_value(&self) -> bool {
        self.required || self.not_empty || self.not_blank
    }

    pub fn choices(&self) -> impl Iterator<Item = &str> + Clone {
        self.one_of.iter().map(String::as_str)
    }

    /// The values that pass, as the end of a sentence that starts with "use". It names at most `most` choices.
    pub fn wanted(&self, most: usize) -> Option<String> {
        match (self.format, self.min, self.max) {
            _ if !self.one_of.is_empty() => Some(listed_up_to(self.choices(), "or", most)),
            (Some(format), ..) => Some(format.hint.to_owned()),
            _ if self.pattern.is_some() => self.wanted_by_pattern(),
            (_, Some(min), Some(max)) => Some(format!("{min} to {max}")),
            (_, Some(min), None) => Some(format!("{min} or more")),
            (_, None, Some(max)) => Some(format!("{max} or less")),
            (None, None, None) => None,
        }
    }

    pub fn wanted_by_pattern(&self) -> Option<String> {
        self.pattern.as_ref().map(|pattern| format!("text that matches {}", prose(pattern.as_str(), usize::MAX)))
    }

    /// Whether it says what a string must look like. None of these limits applies to `""`.
    pub fn limits_text(&self) -> bool {
        !self.one_of.is_empty() || self.format.is_some() || self.pattern.is_some()
    }
}

/// A type, as a message names it.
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
}

impl Shape {
    /// Returns its `type` in a catalog file.
    pub fn type_name(&self) -> Option<&'static str> {
        Some(match self {
            Shape::Any => return None,
            Shape::String => "string",
            Shape::Integer => "integer",
            Shape::Number => "number",
            Shape::Boolean => "boolean",
            Shape::List(_) => "list",
            Shape::Record(_) | Shape::Map(_) | Shape::Object => "object",
        })
    }

    pub fn expected(&self) -> Option<Expected> {
        Some(match self {
            Shape::Any => return None,
            Shape::String => Expected::String,
            Shape::Integer => Expected::Integer,
            Shape::Number => Expected::Number,
            Shape::Boolean => Expected::Boolean,
            Shape::List(_) => Expected::List,
            Shape::Record(_) | Shape::Map(_) | Shape::Object => Expected::Object,
        })
    }
}

impl Prop {
    pub fn minds_absence(&self) -> bool {
        self.has_limits && (self.rules.needs_value() || self.advice.needs_value())
    }

    /// Whether it drives a parameter or names an action.
    pub fn has_references(&self) -> bool {
        !self.parameter_suffixes.is_empty() || self.holds_action()
    }

    /// Whether `""` passes these limits of its, although they say what the text must look like.
    pub fn spares_empty(&self, limits: &Limits) -> bool {
        limits.limits_text() && [limits, &self.rules].iter().all(|limits| !limits.not_empty && !limits.not_blank)
    }

    /// Whether it, or anything inside it, names an action.
    pub fn holds_action(&self) -> bool {
        match &self.shape {
            Shape::List(inner) | Shape::Map(inner) => inner.holds_action(),
            Shape::Record(props) => props.values().any(Prop::holds_action),
            _ => self.names_action,
        }
    }

    /// Whether a list's item breaks a rule when everything in it is empty.
    pub fn refuses_null_item(&self) -> bool {
        let needs_a_key =
            matches!(&self.shape, Shape::Record(props) if props.values().any(|prop| prop.rules.needs_value()));
        needs_a_key || self.rules.needs_value()
    }

    /// The keys of each item, where this is a list of records.
    pub fn item_props(&self) -> Option<&Props> {
        match &self.shape {
            Shape::List(item) => match &item.shape {
                Shape::Record(props) => Some(props),
                _ => None,
            },
            _ => None,
        }
    }
}
