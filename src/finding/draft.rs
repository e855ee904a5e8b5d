//! A finding while a rule is wording it.

use serde_json::Value;

use super::advice::{Advice, Audience, list_for_model};
use super::safety::as_text;
use super::suggest::{Guess, Suggester};
use super::{Code, Detail, Edit, Finding, Fix, Related, Safety, ToEdit};
use crate::text::{LIST_LIMIT, listed, quoted};
use crate::value::syntax::looks_unrendered;
use crate::value::yaml::scalar::is_retyped;
use crate::value::{At, Json, Path, Span};

const RENDER_FIRST: &str = "this looks like a placeholder, so render the file first and check the result";

/// The first help and the first fix that it gets stay, so a rule lists them from best to last resort.
pub struct Draft<'a, 's> {
    finding: Finding,
    at: At<'a>,
    suggester: &'s mut Suggester,
    detail: Detail,
}

impl<'a, 's> Draft<'a, 's> {
    pub(super) fn new(code: Code, at: At<'a>, suggester: &'s mut Suggester, detail: Detail) -> Self {
        let draft = Draft { finding: Finding::new(code, Path::default(), "", ""), at, suggester, detail };
        let is_unrendered = code.judges_whole_value() && looks_unrendered(draft.written());
        if is_unrendered { draft.render_first() } else { draft }
    }

    /// Returns the string or key at the finding's place.
    fn written(&self) -> &'a str {
        let value = self.at.value();
        if self.at.is_key { value.key() } else { value }.as_str().unwrap_or_default()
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

    fn audience(&self) -> Audience {
        if self.detail == Detail::Repairs { Audience::Model } else { Audience::Author }
    }

    /// Whether the reader may change the page's declarations, such as its tools and actions.
    pub fn can_edit_page(&self) -> bool {
        self.audience() == Audience::Author
    }

    /// Returns the words in which this reader gets a piece of advice.
    pub fn words(&self, advice: Advice) -> &'static str {
        advice.text(self.audience())
    }

    pub fn advise(self, advice: Advice) -> Self {
        let help = self.words(advice);
        self.help(help)
    }

    /// Gives help for text that a template tool is yet to fill in. Only a file can hold such text.
    pub fn render_first(self) -> Self {
        if self.audience() == Audience::Author { self.help(RENDER_FIRST) } else { self }
    }

    /// States every name that is valid here. `noun` says what they are, such as "action".
    pub fn valid_names<'n>(mut self, names: impl Iterator<Item = &'n str> + Clone, noun: &str) -> Self {
        if self.audience() == Audience::Model {
            list_for_model(&mut self.finding.help, names, noun);
        }
        self
    }

    /// Gives help that comes with the edits that follow it.
    pub fn fix<E: IntoIterator<Item = Edit>>(self, help: impl Into<String>, edits: impl FnOnce() -> E) -> Self {
        let at = self.at;
        self.shared_fix(help, || Fix::new(at, edits()))
    }

    /// Gives help whose fix several findings have in common.
    pub fn shared_fix(mut self, help: impl Into<String>, fix: impl FnOnce() -> Option<Fix>) -> Self {
        if self.wants_fix() {
            self.finding.fix = fix();
        }
        self.help(help)
    }

    pub fn wants_fix(&self) -> bool {
        !self.has_help() && self.detail != Detail::Messages
    }

    /// Gives help whose fix is another value at the finding's place.
    pub fn replace(self, help: impl Into<String>, value: impl Into<Value>) -> Self {
        let old = self.at.value();
        self.fix(help, || old.is_present().then(|| Edit::replace(old, value.into())))
    }

    /// Marks the fix so far as a guess. Sample data may be out of date, so nothing that rests on it is safe.
    pub fn rests_on_samples(mut self) -> Self {
        if let Some(fix) = &mut self.finding.fix {
            fix.safety = Safety::Unsafe;
        }
        self
    }

    pub fn related(self, label: &'static str, at: impl Into<At<'a>>) -> Self {
        let at = at.into();
        // A fill and its page are two texts.
        let is_same_text = std::ptr::eq(at.reached.document(), self.at.reached.document());
        match at.span() {
            Some(span) if is_same_text => self.related_span(label, span),
            _ => self,
        }
    }

    pub fn related_span(mut self, label: &'static str, span: Span) -> Self {
        self.finding.related = Some(Related { label, span });
        self
    }

    pub fn caused_by(mut self, field: &ToEdit) -> Self {
        self.finding.to_edit = Some(Box::new(field.clone()));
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
        let value = self.at.value();
        let written = self.written();
        if !self.at.is_key {
            let guess = self.nearest(written, names);
            return self.offer(guess, |name| Some(Edit::replace(value, name.into())));
        }
        if is_retyped(value.key()) && names.clone().any(|name| Some(name) == value.key().source()) {
            return self.quote(value.key());
        }
        let guess = match self.nearest(written, names) {
            Guess::Tie(one, other) => match (self.is_taken(one), self.is_taken(other)) {
                (false, true) => Guess::One(one),
                (true, false) => Guess::One(other),
                _ => Guess::Tie(one, other),
            },
            guess => guess,
        };
        let is_taken = matches!(guess, Guess::One(name) if self.is_taken(name));
        self.offer(guess, |name| (!is_taken).then(|| Edit::rename(value, name)))
    }

    /// Whether the mapping around the finding has this key. Renaming another key to it would lose a value.
    fn is_taken(&mut self, key: &str) -> bool {
        self.suggester.has_key(self.at.reached.parent(), key)
    }

    /// Turns a guess into help, and into a fix where it is the only good one.
    pub fn offer<'n, E: IntoIterator<Item = Edit>>(self, guess: Guess<'n>, edits: impl FnOnce(&'n str) -> E) -> Self {
        match (guess, guess.question()) {
            (Guess::One(name), Some(question)) => self.fix(question, || edits(name)),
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

    /// Tells the author to quote a value or key that YAML read as a number or boolean.
    pub fn quote(mut self, value: Json) -> Self {
        let read_as = value.as_str().map_or_else(|| value.to_value().to_string(), str::to_owned);
        let typed = as_text(value);
        let mut help = format!("quote it: {}", quoted(&typed));
        let is_author = self.audience() == Audience::Author;
        if is_author && value.as_typed().is_none() && matches!(value.to_value(), Value::Bool(_)) {
            help = "quote it, since YAML reads a bare yes, no, on or off as a boolean too".into();
        } else if is_author && typed != read_as {
            help += &format!(" (without quotes, YAML reads it as {read_as})");
        }
        if !self.at.is_key {
            return self.replace(help, typed);
        }
        let entry = self.at.reached;
        let is_taken = self.is_taken(&typed);
        self.fix(help, || (!is_taken).then(|| Edit::rename(entry, &typed)))
    }

    pub(super) fn finish(self) -> Option<Finding> {
        let is_wanted = self.detail != Detail::EveryFix || self.finding.fix.is_some();
        is_wanted.then(|| Finding { path: self.at.path(), span: self.at.span(), ..self.finding })
    }
}
