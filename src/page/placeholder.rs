//! `{"$param": name}` in arguments and `{name}` in prompts, and what they refer to.

use super::{Action, AlreadyReported, Fires, Known, Page};
use crate::catalog::spec::{ACTION_KEYS, PARAM};
use crate::value::syntax::{Braces, innermost_braces, prompt_braces};
use crate::value::{Json, Set};

/// An object that has a `$param` key.
#[derive(Clone, Copy)]
pub struct Placeholder<'a> {
    pub source: Json<'a>,
    /// The name is `None` where the key has siblings or no string, so that the object is sent as it stands.
    pub name: Option<&'a str>,
}

impl<'a> Placeholder<'a> {
    /// Returns the name, if the value is a placeholder that the platform fills.
    pub fn name_of(value: Json<'a>) -> Option<&'a str> {
        Placeholder::of(value)?.name
    }

    pub fn of(source: Json<'a>) -> Option<Self> {
        let param = Some(source.get(PARAM)).filter(|param| param.is_present())?;
        let has_other_keys = source.entries().nth(1).is_some();
        Some(Placeholder { source, name: if has_other_keys { None } else { param.as_str() } })
    }
}

/// Returns the name in `{param: name}` or `"$name"`, which look like a placeholder and are sent as they stand.
pub fn lookalike(value: Json<'_>) -> Option<&str> {
    if let Some(text) = value.as_str() {
        return text.strip_prefix('$');
    }
    if value.keys().eq(["param"]) { value.get("param").as_str() } else { None }
}

/// Returns the placeholders at any depth.
pub fn placeholders(args: Json<'_>) -> impl Iterator<Item = Placeholder<'_>> {
    args.descendants().filter(|value| value.is_object()).filter_map(Placeholder::of)
}

pub fn names_in(args: Json<'_>) -> impl Iterator<Item = &str> {
    placeholders(args).filter_map(|placeholder| placeholder.name)
}

impl<'a> Action<'a> {
    /// The names that are filled in when it fires.
    pub fn filled_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let [prompt, args] = self.source.fields(["prompt", "args"]);
        let args = if self.fires == Ok(Fires::Prompt) { Json::default() } else { args };
        names_in(args).chain(innermost_braces(prompt.as_str().unwrap_or_default()).map(|(_, name)| name))
    }
}

impl<'a> Page<'a> {
    /// Whether a name is an input of the action or a parameter of the page. In a binding there is no action.
    pub fn resolves(&self, action: Option<&Action>, name: &str) -> Known<bool> {
        let as_input = action.map_or(Ok(false), |action| Ok(action.inputs.find(name)?.is_some()));
        if as_input == Ok(true) {
            return as_input;
        }
        Ok(self.parameter(name)?.is_some() || as_input?)
    }

    /// Every name that a binding or an action has filled in.
    pub fn used_names(&self) -> Set<&str> {
        let fired = self.actions.iter().flat_map(|(_, action)| action.filled_names().map(|name| -> &str { name }));
        self.bindings().flat_map(|binding| names_in(binding.args)).chain(fired).collect()
    }

    pub(super) fn find_used_inputs(&mut self) {
        let used: Vec<_> = self.actions.iter().map(|(_, action)| self.used_inputs(action)).collect();
        self.actions.values_mut().zip(used).for_each(|(action, used)| action.used_inputs = used);
    }

    fn used_inputs(&self, action: &Action<'a>) -> Known<Set<&'a str>> {
        if action.inputs.all()?.names().next().is_none() {
            return Ok(Set::default());
        }
        action.fires?;
        let prompt = action.source.get("prompt").as_str().unwrap_or_default();
        let in_prompt = prompt_braces(prompt)
            .filter_map(|braces| if let Braces::Placeholder(name) = braces { Some(name) } else { None });
        // A name that leads nowhere may be meant for an input, and an input that is a parameter too is an error.
        let mut checked = names_in(self.crd_field(action.source, "args", &ACTION_KEYS)?).chain(in_prompt);
        if checked.any(|name| self.resolves(Some(action), name) != Ok(true)) {
            return Err(AlreadyReported);
        }
        let is_input = |name: &&str| action.inputs.get(name).is_some();
        if action.inputs.names().any(|name| self.parameters.get(name).is_some()) {
            return Err(AlreadyReported);
        }
        // An input in a lookalike is meant to be used, and the lookalike has a warning of its own.
        let meant = action.source.get("args").descendants().skip(1).filter_map(lookalike);
        Ok(action.filled_names().chain(meant).filter(is_input).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::Reader;

    #[test]
    fn the_names_that_are_filled_in_are_those_of_the_renderer() {
        for line in include_str!("../../tests/fixtures/placeholders.jsonl").lines() {
            let case = Reader::new(line).document().unwrap();
            let [args, prompt, names] = case.root().fields(["args", "prompt", "names"]);
            let in_prompt = innermost_braces(prompt.as_str().unwrap_or_default()).map(|(_, name)| name);
            assert!(names_in(args).chain(in_prompt).eq(names.strings()), "{line}");
        }
    }
}
