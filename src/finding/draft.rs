//! A finding while a rule is wording it.

use serde_json::Value;

use super::suggest::{Guess, Suggester};
use super::{Code, Detail, Edit, Finding, Fix, Related, Safety};
use crate::text::{CHOICE_LIMIT, LIST_LIMIT, listed, listed_up_to, quoted};
use crate::value::yaml::scalar::is_retyped;
use crate::value::{At, Json, Path};

/// The first help and the first fix that it gets stay, so a rule lists them from best to last resort.
pub struct Draft<'a, 's> {
    finding: Finding,
    at: At<'a>,
    suggester: &'s mut Suggester,
    detail: Detail,
}

impl<'a, 's> Draft<'a, 's> {
    pub(super) fn new(code: Code, at: At<'a>, suggester: &'s mut Suggester, detail: Detail) -> Self {
        Draft { finding: Finding::new(code, Path::default(), "", ""), at, suggester, detail }
    }

    pub fn problem(mut self, problem: impl Into<String>) -> Self {
        self.finding.problem = problem.into();
        self
    }

    /// A problem whose subject is the field, as in "must be a string".
    pub fn predicate(mut self, predicate: impl Into<String>) -> Self {
        self.finding.is_predicate = true;
        self.problem(predicate)
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        if !self.has_help() {
            self.finding.help = help.into();
        }
        self
    }

    pub fn is_for_model(&self) -> bool {
        self.detail == Detail::Repairs
    }

    /// Help for a model, in place of what follows for an author.
    pub fn tell_model(self, help: &str) -> Self {
        if self.is_for_model() { self.help(help) } else { self }
    }

    /// Gives a model all of its choices, after a guess if there is one.
    pub fn offer_to_model<'n>(mut self, names: impl Iterator<Item = &'n str> + Clone, noun: &str) -> Self {
        if self.is_for_model() {
            let (help, count) = (&mut self.finding.help, names.clone().take(2).count());
            let names = listed_up_to(names, "or", CHOICE_LIMIT);
            match (help.as_str(), count) {
                ("", 0) => *help = format!("there is no {noun} to use here, so leave this out"),
                ("", _) => *help = format!("use {names}"),
                (_, 2..) => *help += &format!(" You may use {names}"),
                _ => {}
            }
        }
        self
    }

    /// Help that comes with the edits that follow it.
    pub fn fix<E: IntoIterator<Item = Edit>>(
        self,
        help: impl Into<String>,
        safety: Safety,
        edits: impl FnOnce() -> E,
    ) -> Self {
        self.shared_fix(help, || Fix::new(safety, edits()))
    }

    /// For a fix that several findings have in common.
    pub fn shared_fix(mut self, help: impl Into<String>, fix: impl FnOnce() -> Option<Fix>) -> Self {
        if !self.has_help() && self.detail != Detail::Messages {
            self.finding.fix = fix();
        }
        self.help(help)
    }

    /// Help whose fix is another value at the finding's place.
    pub fn replace(self, help: impl Into<String>, safety: Safety, value: impl Into<Value>) -> Self {
        let old = self.at.value();
        self.fix(help, safety, || old.is_present().then(|| Edit::replace(old, value.into())))
    }

    pub fn related(mut self, label: &'static str, at: impl Into<At<'a>>) -> Self {
        let at = at.into();
        // A fill and its page are two texts.
        let is_beside = std::ptr::eq(at.reached.document(), self.at.reached.document());
        self.finding.related = at.span().filter(|_| is_beside).map(|span| Related { label, span });
        self
    }

    pub fn has_help(&self) -> bool {
        !self.finding.help.is_empty()
    }

    pub fn nearest<'n>(&mut self, written: &str, names: impl Iterator<Item = &'n str> + Clone) -> Guess<'n> {
        if self.has_help() { Guess::None } else { self.suggester.nearest(written, names) }
    }

    /// "Did you mean" for the string or key at the finding's place, if one of `names` is near it.
    pub fn guess<'n>(mut self, names: impl Iterator<Item = &'n str> + Clone) -> Self {
        let (value, is_key) = (self.at.value(), self.at.is_key);
        let written = if is_key { value.key() } else { value }.as_str().unwrap_or_default();
        if is_key && is_retyped(value.key()) && names.clone().any(|name| Some(name) == value.key().source()) {
            return self.quote(value.key());
        }
        let guess = self.nearest(written, names);
        if !is_key {
            return self.offer(written, guess, |name| Some(Edit::replace(value, name.into())));
        }
        // Renaming a key to one that is taken would lose a value.
        let is_free = |name| !value.parent().get(name).is_present();
        let guess = match guess {
            Guess::Tie(free, taken) | Guess::Tie(taken, free) if is_free(free) && !is_free(taken) => Guess::One(free),
            other => other,
        };
        self.offer(written, guess, |name| is_free(name).then(|| Edit::rename(value, name)))
    }

    /// Turns a guess into help, and into a fix where it is the only good one.
    pub fn offer<'n, E: IntoIterator<Item = Edit>>(
        self,
        written: &str,
        guess: Guess<'n>,
        edits: impl FnOnce(&'n str) -> E,
    ) -> Self {
        match (guess, guess.question()) {
            (Guess::One(name), Some(question)) => {
                self.fix(question, Safety::of_respelling(written, name), || edits(name))
            }
            (_, Some(question)) => self.help(question),
            (_, None) => self,
        }
    }

    /// Lists `names` where they are few, and ends with `otherwise`.
    pub fn choices<'n>(self, names: impl Iterator<Item = &'n str> + Clone, otherwise: &str) -> Self {
        match names.clone().take(LIST_LIMIT + 1).count() {
            1..=LIST_LIMIT if !self.has_help() => self.help(format!("use {}, or {otherwise}", listed(names, "or"))),
            _ => self.help(otherwise),
        }
    }

    pub fn guess_or<'n>(self, names: impl Iterator<Item = &'n str> + Clone, otherwise: &str) -> Self {
        self.guess(names.clone()).choices(names, otherwise)
    }

    /// For a value or key that YAML read as a number or boolean.
    pub fn quote(self, value: Json) -> Self {
        let read_as = value.as_str().map_or_else(|| value.to_value().to_string(), str::to_owned);
        let typed = value.as_typed().unwrap_or(&read_as);
        let mut help = format!("quote it: {}", quoted(typed));
        if typed != read_as && !self.is_for_model() {
            help += &format!(" (without quotes, YAML reads it as {read_as})");
        }
        match self.at {
            At { is_key: true, reached, .. } => self.fix(help, Safety::Safe, || {
                (!reached.parent().get(typed).is_present()).then(|| Edit::rename(reached, typed))
            }),
            _ => self.replace(help, Safety::Safe, typed),
        }
    }

    pub(super) fn finish(self) -> Option<Finding> {
        let is_wanted = self.detail != Detail::EveryFix || self.finding.fix.is_some();
        is_wanted.then(|| Finding { path: self.at.path(), span: self.at.span(), ..self.finding })
    }
}
