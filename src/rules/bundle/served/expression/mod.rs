//! Evaluates an author's CEL on arguments of which some strings are not known.
//!
//! The `cel` crate runs every part that reads only known values. This file joins the parts at `&&`, `||`, `!` and `?:`,
//! so that an unknown part leaves the outcome open only where it matters.

mod program;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cel::common::ast::{Expr, operators};
use cel::{Context, ExecutionError, IdedExpr, Value as Cel};
use program::{compile, environment, parts};

use super::permissions::{Dialect, Evaluation};
use crate::page::{Choice, Placeholder, names_in};
use crate::text::{one_line, quoted};
use crate::value::{Json, Value};

const ORDERINGS: [&str; 4] = [operators::LESS, operators::LESS_EQUALS, operators::GREATER, operators::GREATER_EQUALS];

pub fn evaluate(source: &str, dialect: Dialect, args: Json, choice: &Choice) -> Evaluation {
    let argument_bytes = args.strings().chain(choice.values().map(String::as_str)).map(str::len).sum::<usize>()
        + args.descendants().count();
    let program = match compile(source, argument_bytes) {
        Ok(program) => program,
        Err(cause) => return Evaluation::CannotRun(cause),
    };
    let run = || {
        let mut context = Context::with_env(environment(dialect));
        context.add_variable_from_value(
            "args",
            if args.is_null() { HashMap::<String, Cel>::new().into() } else { to_cel(args, choice) },
        );
        if dialect == Dialect::Permission {
            context.add_variable_from_value("result", Cel::Null);
            context.add_variable_from_value("item", Cel::Null);
        }
        Evaluator { context, args, choice }.evaluate(&program)
    };
    catch_unwind(AssertUnwindSafe(run)).unwrap_or(Evaluation::CannotRun("the evaluator failed on it".into()))
}

/// The platform gives CEL every number as a double.
fn to_cel(value: Json, choice: &Choice) -> Cel {
    if let Some(name) = Placeholder::name_of(value) {
        return choice.get(name).cloned().unwrap_or_default().into();
    }
    match value.value() {
        Value::Null | Value::TooDeep(_) => Cel::Null,
        Value::Boolean(flag) => flag.into(),
        Value::Integer(number) => (number as f64).into(),
        Value::Float(number) => number.into(),
        Value::String(text) => text.to_owned().into(),
        Value::List => value.items().map(|item| to_cel(item, choice)).collect::<Vec<_>>().into(),
        Value::Object => value
            .entries()
            .map(|(key, inner)| (key.to_owned(), to_cel(inner, choice)))
            .collect::<HashMap<_, _>>()
            .into(),
    }
}

struct Evaluator<'a> {
    context: Context<'a, 'a>,
    args: Json<'a>,
    choice: &'a Choice<'a>,
}

impl<'a> Evaluator<'a> {
    fn evaluate(&self, expression: &IdedExpr) -> Evaluation {
        let Expr::Call(call) = &expression.expr else { return self.evaluate_part(expression) };
        match (call.func_name.as_str(), call.args.as_slice()) {
            (operators::LOGICAL_AND, [left, right]) => self.join(left, right, false),
            (operators::LOGICAL_OR, [left, right]) => self.join(left, right, true),
            (operators::LOGICAL_NOT, [inner]) => match self.evaluate(inner) {
                Evaluation::Boolean(flag) => Evaluation::Boolean(!flag),
                other => require_boolean(other),
            },
            (operators::CONDITIONAL, [condition, then, otherwise]) => match self.evaluate(condition) {
                Evaluation::Boolean(flag) => self.evaluate(if flag { then } else { otherwise }),
                other => require_boolean(other),
            },
            (name, [left, right]) if ORDERINGS.contains(&name) && self.compares_text_with_number([left, right]) => {
                Evaluation::Fails("a placeholder is always a string, and this compares it with a number".into())
            }
            _ => self.evaluate_part(expression),
        }
    }

    /// Evaluates `&&`, which false decides, or `||`, which true decides.
    ///
    /// The side with the lowest rank is the result. So the deciding value beats an unknown one, and that beats an error.
    fn join(&self, left: &IdedExpr, right: &IdedExpr, deciding: bool) -> Evaluation {
        let rank = |side: &Evaluation| match side {
            Evaluation::Boolean(flag) if *flag == deciding => 0,
            Evaluation::Unknown => 1,
            Evaluation::CannotRun(_) => 2,
            Evaluation::Fails(_) | Evaluation::Text(_) | Evaluation::OtherType => 3,
            Evaluation::Boolean(_) => 4,
        };
        require_boolean(std::cmp::min_by_key(self.evaluate(left), self.evaluate(right), rank))
    }

    fn compares_text_with_number(&self, sides: [&IdedExpr; 2]) -> bool {
        let is_placeholder = |side: &&IdedExpr| self.argument(side).and_then(Placeholder::name_of).is_some();
        let is_number = |side: &&IdedExpr| {
            !self.reads_unknown(side)
                && matches!(self.context.resolve(side), Ok(Cel::Int(_) | Cel::UInt(_) | Cel::Float(_)))
        };
        sides.iter().any(is_placeholder) && sides.iter().any(is_number)
    }

    fn evaluate_part(&self, expression: &IdedExpr) -> Evaluation {
        if self.reads_unknown(expression) {
            return Evaluation::Unknown;
        }
        match self.context.resolve(expression) {
            Ok(Cel::Bool(flag)) => Evaluation::Boolean(flag),
            Ok(Cel::String(text)) => Evaluation::Text(text.to_string()),
            Ok(_) => Evaluation::OtherType,
            Err(error) => of_error(&error),
        }
    }

    /// Returns the value that an expression such as `args.a.b` names. It is absent where the arguments lack it.
    fn argument(&self, expression: &IdedExpr) -> Option<Json<'a>> {
        match &expression.expr {
            Expr::Ident(name) if name == "args" => Some(self.args),
            Expr::Select(select) if !select.test => Some(self.argument(&select.operand)?.get(&select.field)),
            _ => None,
        }
    }

    fn reads_unknown(&self, expression: &IdedExpr) -> bool {
        if let Some(value) = self.argument(expression) {
            return names_in(value).any(|name| !self.choice.contains_key(name));
        }
        match &expression.expr {
            Expr::Ident(name) => name == "now",
            // `has()` and `in` ask only for a key, and the keys are always known.
            Expr::Select(select) if select.test && self.argument(&select.operand).is_some() => false,
            Expr::Call(call)
                if let (operators::IN, [key, object]) = (call.func_name.as_str(), call.args.as_slice())
                    && self.argument(object).is_some_and(Json::is_object) =>
            {
                self.reads_unknown(key)
            }
            _ => parts(expression).into_iter().any(|part| self.reads_unknown(part)),
        }
    }
}

/// Turns a value that stands where a boolean must into a failure.
fn require_boolean(result: Evaluation) -> Evaluation {
    match result {
        Evaluation::Text(_) | Evaluation::OtherType => Evaluation::Fails("a condition is no boolean".into()),
        other => other,
    }
}

/// Only errors that CEL itself defines are sure to happen on the platform too.
fn of_error(error: &ExecutionError) -> Evaluation {
    use ExecutionError::*;
    match error {
        NoSuchKey(key) => Evaluation::Fails(format!("there is no key {}", quoted(key))),
        NoSuchOverload(_) | ValuesNotComparable(..) | UnsupportedBinaryOperator(..) => {
            Evaluation::Fails("a value has the wrong type".into())
        }
        FunctionError { function, .. } if matches!(function.as_str(), "int" | "uint" | "double") => {
            Evaluation::Fails(format!("{function}() cannot convert its value"))
        }
        DivisionByZero(_) | RemainderByZero(_) => Evaluation::Fails("it divides by zero".into()),
        IndexOutOfBounds(_) => Evaluation::Fails("a list is too short".into()),
        UndeclaredReference(name) => Evaluation::CannotRun(format!("only the platform has {}", quoted(name))),
        other => Evaluation::CannotRun(one_line(&other.to_string(), 120)),
    }
}
