//! Reads a policy file. Every fault has a place and a fix.

use time::Date;
use time::format_description::well_known::Iso8601;

use super::{Enforcement, Flags, Levels, Override, Pattern, Policy, Waiver};
use crate::finding::suggest::question;
use crate::finding::{Code, Group, Severity};
use crate::resource::ObjectName;
use crate::settings::{Fields, fault, has_no_repeated_key, is_of_version};
use crate::text::{one_line, quoted};
use crate::value::Json;
use crate::value::file::{ReadError, read_all};
use crate::value::syntax::{MAX_LABEL, is_label, is_subdomain};

const FORMAT_VERSION: i64 = 1;

/// A reason is repeated in each warning, and all warnings of a write share 4,096 characters.
const MAX_REASON: usize = 200;

const WAIVER_KEYS: [&str; 5] = ["namespace", "page", "codes", "until", "reason"];
const ENFORCEMENTS: [(&str, Enforcement); 3] =
    [("enforce", Enforcement::Enforce), ("warn", Enforcement::Warn), ("strict", Enforcement::Strict)];

impl Policy {
    /// Adds the overrides and waivers of a policy file to what the flags say.
    pub fn with_file(mut self, text: &str) -> Result<Policy, ReadError> {
        let documents = read_all(text)?;
        let document = match documents.as_slice() {
            [document] => document,
            [] => return Err(ReadError::new(&(0..0), "the policy is empty", "start it with \"version: 1\"")),
            [_, second, ..] => {
                return Err(fault(second.root(), "a policy is one document", "merge this into the first"));
            }
        };
        is_of_version(document.root(), "policy", FORMAT_VERSION)?;
        has_no_repeated_key(document)?;
        let file = Fields::of(document.root(), "a policy", &["version", "overrides", "waivers"])?;
        for entry in list(file, "overrides")?.unwrap_or_default() {
            self.add_override(entry)?;
        }
        for entry in list(file, "waivers")?.unwrap_or_default() {
            let (page, waiver) = read_waiver(entry)?;
            self.waivers.entry(page).or_default().push(waiver);
        }
        Ok(self)
    }

    fn add_override(&mut self, entry: Json) -> Result<(), ReadError> {
        let fields = Fields::of(entry, "an override", &["namespaces", "enforcement", "deny", "allow", "ratchet"])?;
        let namespaces = list(fields, "namespaces")?.unwrap_or_default();
        if namespaces.is_empty() {
            return Err(fault(entry, "this override names no namespace", "add namespaces: [NAME], or [\"*\"] for all"));
        }
        let mut patterns = Vec::new();
        for written in namespaces {
            let text = pattern(written)?;
            self.notes.extend(self.note_if_shadowed(written, text));
            patterns.push(Pattern::new(text));
        }
        let enforcement = fields.read("enforcement", "\"enforce\", \"warn\" or \"strict\"", |value| {
            ENFORCEMENTS.into_iter().find(|(name, _)| value.as_str() == Some(name)).map(|(_, enforcement)| enforcement)
        })?;
        let deny = level_names(fields, "deny")?;
        let allow = level_names(fields, "allow")?;
        let flags = Flags {
            enforcement: enforcement.unwrap_or(self.flags.enforcement),
            has_ratchet: fields.boolean("ratchet")?.unwrap_or(self.flags.has_ratchet),
            deny: deny.clone().unwrap_or_else(|| without(&self.flags.deny, allow.as_deref())),
            allow: allow.unwrap_or_else(|| without(&self.flags.allow, deny.as_deref())),
        };
        let settings = flags.settings().map_err(|wrong| fault(entry.get("allow"), wrong.problem, wrong.help))?;
        self.overrides.push(Override { namespaces: patterns, settings });
        Ok(())
    }

    /// The first override that matches counts, so a pattern that an earlier one covers has no effect.
    fn note_if_shadowed(&self, written: Json, text: &str) -> Option<ReadError> {
        for (position, earlier) in self.overrides.iter().enumerate() {
            if let Some(pattern) = earlier.namespaces.iter().find(|pattern| pattern.matches(text)) {
                let problem = format!(
                    "this override never applies to {}, since {} in overrides[{position}] matches first",
                    quoted(text),
                    quoted(&pattern.text())
                );
                return Some(fault(written, problem, format!("move it above overrides[{position}]")));
            }
        }
        None
    }
}

/// A name in an override's own list beats the same name in the flags' other list.
fn without(inherited: &[String], own: Option<&[String]>) -> Vec<String> {
    inherited.iter().filter(|name| !own.unwrap_or_default().contains(name)).cloned().collect()
}

fn list<'a>(fields: Fields<'a>, key: &str) -> Result<Option<Vec<Json<'a>>>, ReadError> {
    fields.read(key, "a list, in [ ] or with \"- \" before each item", |value| {
        value.is_list().then(|| value.items().collect())
    })
}

fn text(value: Json<'_>) -> Result<&str, ReadError> {
    value
        .as_str()
        .ok_or_else(|| fault(value, "this must be a string", "write one name, in quotes if it is a number, yes or no"))
}

fn pattern(value: Json<'_>) -> Result<&str, ReadError> {
    let pattern = text(value)?;
    if !is_label(&pattern.replace('*', "x")) {
        let help = format!("use up to {MAX_LABEL} lower-case letters, digits and \"-\", with \"*\" for any text");
        return Err(fault(value, format!("{} matches no namespace", quoted(pattern)), help));
    }
    Ok(pattern)
}

fn level_names(fields: Fields, key: &str) -> Result<Option<Vec<String>>, ReadError> {
    let read = |item| {
        let name = text(item)?.to_owned();
        Levels::new(std::slice::from_ref(&name), &[])
            .map(|_| name)
            .map_err(|wrong| fault(item, wrong.problem, wrong.help))
    };
    list(fields, key)?.map(|items| items.into_iter().map(read).collect()).transpose()
}

fn read_waiver(entry: Json) -> Result<(ObjectName, Waiver), ReadError> {
    let fields = Fields::of(entry, "a waiver", &WAIVER_KEYS)?;
    let missing =
        |key| fault(entry, format!("this waiver has no {key}"), "give it namespace, page, codes, until and reason");
    let name = |key, wanted, is_valid: fn(&str) -> bool| {
        let name = fields.read(key, wanted, |value| value.as_str().filter(|name| is_valid(name)))?;
        name.map(str::to_owned).ok_or_else(|| missing(key))
    };
    let page = ObjectName {
        namespace: name("namespace", "the name of one namespace, without \"*\"", is_label)?,
        name: name("page", "the name of one AgentUI, without \"*\"", is_subdomain)?,
    };
    let codes = list(fields, "codes")?.filter(|codes| !codes.is_empty()).ok_or_else(|| missing("codes"))?;
    let waiver = Waiver {
        codes: codes.into_iter().map(waivable_code).collect::<Result<_, _>>()?,
        until: fields.read("until", "a day such as 2027-01-31", date)?.ok_or_else(|| missing("until"))?,
        reason: one_line(
            name("reason", "a sentence that says why", |text| !text.trim().is_empty())?.trim(),
            MAX_REASON,
        ),
    };
    Ok((page, waiver))
}

fn date(value: Json) -> Option<Date> {
    let text = value.as_str()?;
    // ISO 8601 also has forms with weeks, and with a time.
    Date::parse(text, &Iso8601::DATE).ok().filter(|date| date.to_string() == text)
}

fn waivable_code(value: Json) -> Result<Code, ReadError> {
    let name = text(value)?;
    let refuse = |problem: &str, help: &str| Err(fault(value, format!("{} {problem}", quoted(name)), help));
    match Code::named(name) {
        Some(Code::ToolName | Code::ActionName | Code::WrongKind | Code::Unreadable) => {
            refuse("cannot be waived, since the apiserver itself refuses such a page", "remove it, and fix the page")
        }
        Some(Code::InternalError) => refuse("cannot be waived, since such a page has not been checked", "remove it"),
        Some(code) if code.severity() == Severity::Note && !code.has_level() => refuse("never denies", "remove it"),
        Some(code) => Ok(code),
        None if Group::named(name).is_some() => refuse("is a group", "name each code that is waived"),
        None => {
            let help = question(name, Code::ALL.iter().map(|code| code.as_str()));
            refuse("is not a code", &help.unwrap_or("use the one in brackets at the end of the finding".into()))
        }
    }
}
