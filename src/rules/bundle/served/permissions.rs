//! That a call gets through its tool's `permissionVariants`, `constraints` and resource id, in the platform's order.

#[cfg(feature = "authoring")]
use super::expression::evaluate;
use super::{Call, KnownValues};
use crate::bundle::{Permission, Permissions, ResourceId};
use crate::finding::{Code, Findings, ToEdit};
use crate::page::{Choice, Placeholder};
use crate::rules::bundle::fit::in_tool;
use crate::text::{one_line, quoted};
use crate::value::syntax::looks_unrendered;
use crate::value::{Json, Step};

/// A call is tried with this many combinations of its known values.
const MAX_COMBINATIONS: usize = 256;
const MAX_EXPRESSION_SHOWN: usize = 120;

/// An evaluation is what an expression gives.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(not(feature = "authoring"), expect(dead_code))]
pub enum Evaluation {
    Boolean(bool),
    Text(String),
    OtherType,
    /// The expression fails on the platform too, for this reason.
    Fails(String),
    /// The result depends on what the viewer types, or on the time.
    Unknown,
    /// We cannot run it, for this reason.
    CannotRun(String),
}

/// Which functions and variables an expression has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dialect {
    Permission,
    Constraint,
}

#[cfg(not(feature = "authoring"))]
fn evaluate(_: &str, _: Dialect, _: Json, _: &Choice) -> Evaluation {
    Evaluation::CannotRun("this build runs no CEL; the agentui of a release's archive does".into())
}

/// A selection says which of a tool's permissions applies to a call.
enum Selection<'r> {
    /// The tool's own permission has no `variant`.
    Selected {
        permission: &'r Permission,
        variant: Option<usize>,
    },
    /// The condition of this variant fails, so the platform denies the call.
    Fails {
        variant: usize,
        cause: String,
    },
    Unknown,
}

struct Denial {
    code: Code,
    field: ToEdit,
    cause: String,
}

/// A trial is one run through the rules, with some placeholders known.
struct Trial<'t, 'a> {
    call: &'t Call<'a>,
    choice: &'t Choice<'a>,
    /// The first expression that could not be run, and why.
    not_run: &'t mut Option<(ToEdit, String)>,
}

/// Returns whether some call is denied.
pub fn check<'a>(call: &Call<'a>, known: &KnownValues<'a>, out: &mut Findings) -> bool {
    let Some(details) = &call.offer.tool.details else { return false };
    if call.written.args().strings().any(looks_unrendered) {
        return false;
    }
    let mut not_run = None;
    for choice in choices(call, known) {
        let mut trial = Trial { call, choice: &choice, not_run: &mut not_run };
        if let Err(denial) = trial.run(&details.permissions) {
            report(call, &denial, &choice, out);
            return true;
        }
    }
    if let Some((field, cause)) = not_run {
        call.not_checked(&field.to_string(), &cause, out);
    }
    false
}

/// Whether the permission that these arguments select is known to be `readonly`, and no constraint denies them.
#[cfg(feature = "authoring")]
pub fn is_surely_read_only(offer: &crate::bundle::Offer, args: Json, choice: &Choice) -> bool {
    let Some(rules) = offer.tool.details.as_ref().map(|details| &details.permissions) else { return false };
    let denied = first_denying_constraint(rules, |_, source| evaluate(source, Dialect::Constraint, args, choice));
    if denied.is_some() {
        return false;
    }
    match select_permission(rules, |_, source| evaluate(source, Dialect::Permission, args, choice)) {
        Selection::Selected { permission, .. } => permission.impact == "readonly",
        Selection::Fails { .. } | Selection::Unknown => false,
    }
}

/// Returns the permission of the first variant whose condition holds, or else the tool's own.
fn select_permission(rules: &Permissions, mut evaluate: impl FnMut(usize, &str) -> Evaluation) -> Selection<'_> {
    for (index, (when, permission)) in rules.variants.iter().enumerate() {
        match evaluate(index, when) {
            Evaluation::Boolean(false) => {}
            Evaluation::Boolean(true) => return Selection::Selected { permission, variant: Some(index) },
            Evaluation::Fails(cause) => {
                let cause = format!("the condition {} fails ({cause})", shown(when));
                return Selection::Fails { variant: index, cause };
            }
            _ => return Selection::Unknown,
        }
    }
    Selection::Selected { permission: &rules.otherwise, variant: None }
}

/// Returns the index of the first constraint that is known to deny a call, and why it does.
fn first_denying_constraint(
    rules: &Permissions,
    mut evaluate: impl FnMut(usize, &str) -> Evaluation,
) -> Option<(usize, String)> {
    for (index, constraint) in rules.constraints.iter().enumerate() {
        let outcome = match evaluate(index, constraint) {
            Evaluation::Boolean(false) => "is false".into(),
            Evaluation::Fails(cause) => format!("fails ({cause})"),
            _ => continue,
        };
        return Some((index, format!("the constraint {} {outcome}", shown(constraint))));
    }
    None
}

/// Returns no values at all, then each known value alone, and then some of their combinations.
fn choices<'a>(call: &Call<'a>, known: &KnownValues<'a>) -> Vec<Choice<'a>> {
    let mut choices = vec![Choice::default()];
    let mut combined = vec![Choice::default()];
    let size = call.written.args().descendants().count();
    for (&name, values) in known.iter().filter(|(_, values)| !values.is_empty()) {
        let with =
            |choice: &Choice<'a>, value: &String| choice.clone().into_iter().chain([(name, value.clone())]).collect();
        choices.extend(values.iter().map(|value| with(&Choice::default(), value)));
        if call.spend(size * combined.len()) {
            let all = combined.iter().flat_map(|choice| values.iter().map(|value| with(choice, value)));
            combined = all.take(MAX_COMBINATIONS).collect();
        }
    }
    choices.extend(combined.into_iter().filter(|choice| choice.len() > 1));
    choices
}

fn report(call: &Call, Denial { code, field, cause }: &Denial, choice: &Choice, out: &mut Findings) {
    call.report(*code, call.written.source().into(), choice.is_empty(), out, |finding| {
        let values: Vec<_> =
            choice.iter().map(|(name, value)| format!("{} is {}", quoted(name), quoted(value))).collect();
        let condition = if values.is_empty() { String::new() } else { format!("where {}, ", values.join(" and ")) };
        let effect = if call.written.binding.is_some() { "an error box shows" } else { "the action is denied" };
        let help = if finding.can_edit_page() {
            format!("change the arguments, or {field}")
        } else {
            "change the args".into()
        };
        finding.caused_by(field).problem(format!("{condition}{cause}, so {effect}")).help(help)
    });
}

impl Trial<'_, '_> {
    fn run(&mut self, rules: &Permissions) -> Result<(), Denial> {
        let permission = self.permission(rules)?;
        let denied = first_denying_constraint(rules, |index, source| {
            let field = self.constraint_field(index);
            self.evaluate(source, Dialect::Constraint, &field)
        });
        if let Some((index, cause)) = denied {
            return Err(Denial { code: Code::ConstraintFails, field: self.constraint_field(index), cause });
        }
        permission.map_or(Ok(()), |(permission, variant)| self.resource_id(permission, variant))
    }

    /// Returns the permission that applies and the index of its variant, or `None` where that cannot be told.
    fn permission<'r>(&mut self, rules: &'r Permissions) -> Result<Option<(&'r Permission, Option<usize>)>, Denial> {
        let code = Code::VariantNotReadOnly;
        let selection = select_permission(rules, |index, source| {
            let field = self.condition_field(index);
            self.evaluate(source, Dialect::Permission, &field)
        });
        let (permission, variant) = match selection {
            Selection::Selected { permission, variant } => (permission, variant),
            Selection::Fails { variant, cause } => {
                return Err(Denial { code, field: self.condition_field(variant), cause });
            }
            Selection::Unknown => return Ok(None),
        };
        let is_writing = permission.impact != "readonly" && !looks_unrendered(&permission.impact);
        if self.call.written.binding.is_some() && !rules.variants.is_empty() && is_writing {
            let cause = format!("these arguments select a permission of {} that is not readonly", self.call.tool());
            return Err(Denial { code, field: self.field(&["permissionVariants"], variant, &[]), cause });
        }
        Ok(Some((permission, variant)))
    }

    fn resource_id(&mut self, permission: &Permission, variant: Option<usize>) -> Result<(), Denial> {
        let is_enforced = self.call.class.enforces_checks || permission.is_always_enforced;
        let needs_id = is_enforced && matches!(permission.impact.as_str(), "readonly" | "readwrite");
        let Some(id) = permission.resource_id.as_ref().filter(|_| needs_id) else { return Ok(()) };
        let key = if matches!(id, ResourceId::Template(_)) { "resourceIDTemplate" } else { "resourceIDExpr" };
        let field = match variant {
            Some(_) => self.field(&["permissionVariants"], variant, &["check", "check", key]),
            None => self.field(&["permission", "check", key], None, &[]),
        };
        let (source, result) = match id {
            ResourceId::Template(template) => (template, self.fill_template(template)),
            ResourceId::Expression(source) => (source, self.evaluate(source, Dialect::Permission, &field)),
        };
        let cause = match result {
            Evaluation::Text(id) if id.is_empty() => "is empty".into(),
            Evaluation::Boolean(_) | Evaluation::OtherType => "is no string".into(),
            Evaluation::Fails(cause) => format!("fails ({cause})"),
            _ => return Ok(()),
        };
        Err(Denial {
            code: Code::ResourceIdMissing,
            field,
            cause: format!("the resource id {} {cause}", shown(source)),
        })
    }

    fn fill_template(&self, template: &str) -> Evaluation {
        if looks_unrendered(&template.replace("{{", "")) {
            return Evaluation::Unknown;
        }
        let without_escapes = template.replace("{{", "(");
        let mut parts = without_escapes.split('{');
        let mut is_empty = parts.next().is_none_or(str::is_empty);
        for (key, rest) in parts.filter_map(|part| part.split_once('}')) {
            let value = self.call.written.args().get(key);
            if !value.is_present() {
                return Evaluation::Fails(format!("the call has no argument {}", quoted(key)));
            }
            let text =
                Placeholder::name_of(value).map_or(value.as_str(), |name| self.choice.get(name).map(String::as_str));
            is_empty &= rest.is_empty() && text == Some("");
        }
        if is_empty { Evaluation::Text(String::new()) } else { Evaluation::Unknown }
    }

    fn evaluate(&mut self, source: &str, dialect: Dialect, field: &ToEdit) -> Evaluation {
        let args = self.call.written.args();
        let result = evaluate(source, dialect, args, self.choice);
        if let Evaluation::CannotRun(cause) = &result {
            self.not_run.get_or_insert((field.clone(), cause.clone()));
        }
        result
    }

    fn constraint_field(&self, index: usize) -> ToEdit {
        self.field(&["args", "constraints"], Some(index), &["cel"])
    }

    fn condition_field(&self, index: usize) -> ToEdit {
        self.field(&["permissionVariants"], Some(index), &["when"])
    }

    fn field(&self, before: &[&str], index: Option<usize>, after: &[&str]) -> ToEdit {
        let mut field = in_tool(self.call.offer, before);
        field.path.0.extend(index.map(Step::Index));
        field.path.0.extend(after.iter().map(|key| Step::Key((*key).into())));
        field
    }
}

fn shown(expression: &str) -> String {
    format!("`{}`", one_line(expression, MAX_EXPRESSION_SHOWN))
}
