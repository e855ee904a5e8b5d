//! Validates arguments against an `inputSchema`, where some of their strings are not known.

use std::panic::AssertUnwindSafe;

use jsonschema::error::{TypeKind, ValidationErrorKind as Error};
use jsonschema::{PatternOptions, ValidationError};
use serde_json::json;

use super::mismatch::{Kind, Mismatch};
use crate::bundle::InputSchema;
use crate::page::{Choice, Placeholder, fill, names_in};
use crate::text::{counted, quoted};
use crate::value::{Json, Set};

const MAX_BACKTRACKS: usize = 100_000;

/// A call with more errors than this shows the rest once these are fixed.
const MAX_ERRORS: usize = 100;

/// Returns what is wrong whatever the placeholders outside `choice` hold, or why the schema cannot be used.
pub fn mismatches<'a>(schema: &InputSchema, args: Json<'a>, choice: &Choice) -> Result<Vec<Mismatch<'a>>, String> {
    let validator = schema.validator.get_or_init(|| {
        let patterns = PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKS);
        let options = jsonschema::options().offline().should_validate_formats(false).with_pattern_options(patterns);
        options.build(&schema.json).map(AssertUnwindSafe).map_err(|error| error.to_string())
    });
    let validator = validator.as_ref().map_err(String::clone)?;
    let sent = if args.is_null() { json!({}) } else { fill(args, choice) };
    let translator = Translator { args, choice };
    Ok(validator.iter_errors(&sent).take(MAX_ERRORS).flat_map(|error| translator.translate(&error)).collect())
}

struct Translator<'a, 'c> {
    args: Json<'a>,
    choice: &'c Choice<'c>,
}

impl<'a> Translator<'a, '_> {
    fn translate(&self, error: &ValidationError) -> Vec<Mismatch<'a>> {
        let value = follow(self.args, error.instance_path().as_str());
        let is_conditional = error.evaluation_path().as_str().split('/').any(|step| matches!(step, "then" | "else"));
        if is_conditional && self.holds_unknown(self.args) {
            return Vec::new();
        }
        let is_unknown = self.holds_unknown(value);
        let is_placeholder = Placeholder::name_of(value).is_some();
        let kinds = match error.kind() {
            Error::AnyOf { context } | Error::OneOfNotValid { context } => return self.best_branch(value, context),
            Error::Required { property } => vec![Kind::Missing(property.as_str().unwrap_or_default().into())],
            Error::AdditionalProperties { unexpected } | Error::UnevaluatedProperties { unexpected } => {
                unexpected.iter().cloned().map(Kind::NotAllowed).collect()
            }
            Error::Type { kind: TypeKind::Single(name) } => vec![Kind::Type(Set::from_iter([name.to_string()]))],
            Error::Type { kind: TypeKind::Multiple(names) } => {
                vec![Kind::Type(names.iter().map(|name| name.to_string()).collect())]
            }
            Error::Enum { options } => {
                among(options.as_array().cloned().unwrap_or_default(), is_placeholder, is_unknown)
            }
            Error::Constant { expected_value } => among(vec![(**expected_value).clone()], is_placeholder, is_unknown),
            other => {
                let counts_members = matches!(other, Error::MinItems { .. } | Error::MaxItems { .. });
                rule(other).filter(|_| counts_members || !is_unknown).map(Kind::Rule).into_iter().collect()
            }
        };
        kinds.into_iter().map(|kind| Mismatch { value, kind }).collect()
    }

    fn holds_unknown(&self, value: Json) -> bool {
        names_in(value).any(|name| !self.choice.contains_key(name))
    }

    /// Returns the mismatches of the branch that the author most likely meant. One branch that fits is enough.
    fn best_branch(&self, value: Json<'a>, branches: &[Vec<ValidationError>]) -> Vec<Mismatch<'a>> {
        let mut types = Set::default();
        let mut choices = Vec::new();
        let mut of_right_type = Vec::new();
        for errors in branches {
            let found: Vec<_> = errors.iter().flat_map(|error| self.translate(error)).collect();
            let mut here =
                found.iter().filter(|mismatch| mismatch.value.id() == value.id()).map(|mismatch| &mismatch.kind);
            if let Some(Kind::Type(names)) = here.clone().find(|kind| matches!(kind, Kind::Type(_))) {
                types.extend(names.iter().cloned());
            } else if let Some(Kind::NotAmong(values)) = here.next() {
                choices.extend(values.iter().cloned());
            } else {
                of_right_type.push(found);
            }
        }
        // A branch whose fixed value differs, such as a `kind`, is another branch than the one that was meant.
        let distance =
            |found: &Vec<Mismatch>| (found.iter().any(|one| matches!(one.kind, Kind::NotAmong(_))), found.len());
        let otherwise = if choices.is_empty() { Kind::Type(types) } else { Kind::NotAmong(choices) };
        of_right_type.into_iter().min_by_key(distance).unwrap_or(vec![Mismatch { value, kind: otherwise }])
    }
}

/// Returns the mismatch of a value that is none of `choices`. An unknown string may be any string among them.
fn among(choices: Vec<serde_json::Value>, is_placeholder: bool, is_unknown: bool) -> Vec<Kind> {
    if is_placeholder && !choices.iter().any(serde_json::Value::is_string) {
        let type_of = |choice| jsonschema::JsonType::from(choice).to_string();
        return vec![Kind::Type(choices.iter().map(type_of).collect())];
    }
    if is_unknown { Vec::new() } else { vec![Kind::NotAmong(choices)] }
}

fn rule(error: &Error) -> Option<String> {
    let count = |limit: &u64, noun| counted(*limit as usize, noun);
    Some(match error {
        Error::Minimum { limit } => format!("be at least {limit}"),
        Error::Maximum { limit } => format!("be at most {limit}"),
        Error::ExclusiveMinimum { limit } => format!("be over {limit}"),
        Error::ExclusiveMaximum { limit } => format!("be under {limit}"),
        Error::MultipleOf { multiple_of } => format!("be a multiple of {multiple_of}"),
        Error::MinLength { limit } => format!("have at least {}", count(limit, "character")),
        Error::MaxLength { limit } => format!("have at most {}", count(limit, "character")),
        Error::MinItems { limit } => format!("have at least {}", count(limit, "item")),
        Error::MaxItems { limit } => format!("have at most {}", count(limit, "item")),
        Error::MinProperties { limit } => format!("have at least {}", count(limit, "key")),
        Error::MaxProperties { limit } => format!("have at most {}", count(limit, "key")),
        Error::Pattern { pattern } => format!("match the pattern {}", quoted(pattern)),
        Error::UniqueItems => "have no item twice".into(),
        Error::FalseSchema => "be left out".into(),
        Error::BacktrackLimitExceeded { .. } | Error::Referencing(_) => return None,
        other => format!("fit the schema's {}", quoted(other.keyword())),
    })
}

fn follow<'a>(mut value: Json<'a>, pointer: &str) -> Json<'a> {
    for step in pointer.split('/').skip(1) {
        value = match step.parse() {
            Ok(index) if value.is_list() => value.items().nth(index).unwrap_or_default(),
            _ => value.get(&step.replace("~1", "/").replace("~0", "~")),
        };
    }
    value
}
