//! The policy for a page: the settings of the flags or of its namespace, and its own waivers.

mod levels;
mod pattern;
mod read;

pub use levels::{Levels, WrongName};
use pattern::Pattern;
use time::Date;

use crate::finding::Code;
use crate::finding::suggest::is_misspelling;
use crate::resource::{DEFAULT_NAMESPACE, ObjectName};
use crate::value::Map;
use crate::value::file::ReadError;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Enforcement {
    /// Deny on errors
    #[default]
    Enforce,
    /// Admit everything, with errors as warnings
    Warn,
    /// Deny on errors and on warnings
    Strict,
}

/// The settings as they are written, in flags or in an override.
#[derive(Debug, Clone, Default)]
pub struct Flags {
    pub enforcement: Enforcement,
    pub deny: Vec<String>,
    pub allow: Vec<String>,
    pub has_ratchet: bool,
}

/// The settings for one namespace.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub enforcement: Enforcement,
    pub levels: Levels,
    pub has_ratchet: bool,
}

#[derive(Debug, Clone)]
pub struct Waiver {
    pub codes: Vec<Code>,
    /// The waiver holds through this day, in UTC.
    pub until: Date,
    pub reason: String,
}

#[derive(Debug, Clone)]
struct Override {
    namespaces: Vec<Pattern>,
    settings: Settings,
}

#[derive(Debug, Clone, Default)]
pub struct Policy {
    flags: Flags,
    /// The general settings hold wherever no override does.
    general: Settings,
    overrides: Vec<Override>,
    waivers: Map<ObjectName, Vec<Waiver>>,
    /// The notes say what is odd in the policy's file, and does not keep it from loading.
    pub(crate) notes: Vec<ReadError>,
}

/// The part of a policy that applies to one page on one day.
pub struct PagePolicy<'p> {
    pub settings: &'p Settings,
    pub today: Date,
    /// The page is `None` where no waiver can apply.
    page: Option<ObjectName>,
    waivers: &'p Map<ObjectName, Vec<Waiver>>,
}

impl Flags {
    fn settings(&self) -> Result<Settings, WrongName> {
        let levels = Levels::new(&self.deny, &self.allow)?;
        Ok(Settings { enforcement: self.enforcement, levels, has_ratchet: self.has_ratchet })
    }
}

impl<'p> PagePolicy<'p> {
    /// Returns the page's waiver of this code that lasts longest. It may have lapsed.
    pub fn waiver(&self, code: Code) -> Option<&'p Waiver> {
        let waivers = self.waivers.get(self.page.as_ref()?)?.iter();
        waivers.filter(|waiver| waiver.codes.contains(&code)).max_by_key(|waiver| waiver.until)
    }

    /// Returns a page of nearly this one's name, for which this code is waived.
    pub fn similar_waived_page(&self, code: Code) -> Option<&'p ObjectName> {
        let page = self.page.as_ref()?;
        let is_waived = |waivers: &[Waiver]| {
            waivers.iter().any(|waiver| waiver.codes.contains(&code) && waiver.until >= self.today)
        };
        let is_similar = |other: &ObjectName| {
            if other.name == page.name {
                // A page that names no namespace is in the default one, and that is often an oversight.
                page.namespace == DEFAULT_NAMESPACE || is_misspelling(&other.namespace, &page.namespace)
            } else {
                other.namespace == page.namespace && is_misspelling(&other.name, &page.name)
            }
        };
        self.waivers.iter().find(|(other, waivers)| is_waived(waivers) && is_similar(other)).map(|(other, _)| other)
    }
}

impl Policy {
    /// Makes the policy of the flags alone. It fails on a wrong name in `deny` or `allow`.
    pub fn new(flags: Flags) -> Result<Policy, WrongName> {
        Ok(Policy { general: flags.settings()?, flags, ..Policy::default() })
    }

    /// Returns the policy without its overrides and waivers.
    pub fn of_flags(&self) -> PagePolicy<'_> {
        PagePolicy { settings: &self.general, today: Date::MIN, page: None, waivers: &self.waivers }
    }

    pub fn of_page(&self, page: ObjectName, today: Date) -> PagePolicy<'_> {
        PagePolicy { settings: self.of_namespace(&page.namespace), today, page: Some(page), waivers: &self.waivers }
    }

    /// Returns the policy for a namespace, without waivers.
    pub fn without_waivers(&self, namespace: &str) -> PagePolicy<'_> {
        PagePolicy { settings: self.of_namespace(namespace), ..self.of_flags() }
    }

    fn of_namespace(&self, namespace: &str) -> &Settings {
        let matches = |entry: &&Override| entry.namespaces.iter().any(|pattern| pattern.matches(namespace));
        self.overrides.iter().find(matches).map_or(&self.general, |entry| &entry.settings)
    }

    /// Returns the last day of the waiver that ends next.
    pub fn next_waiver_end(&self, today: Date) -> Option<Date> {
        let ends = self.waivers.values().flat_map(|waivers| waivers.iter()).map(|waiver| waiver.until);
        ends.filter(|until| *until >= today).min()
    }
}

#[cfg(test)]
mod tests {
    use time::Month;

    use super::*;
    use crate::finding::Severity;

    fn page(namespace: &str, name: &str) -> ObjectName {
        ObjectName { namespace: namespace.into(), name: name.into() }
    }

    fn day(month: Month, day: u8) -> Date {
        Date::from_calendar_date(2027, month, day).unwrap()
    }

    fn stored_sample(flags: Flags) -> Policy {
        Policy::new(flags).unwrap().with_file(include_str!("../../tests/fixtures/policy-format-1.yaml")).unwrap()
    }

    #[test]
    fn the_first_override_counts_and_the_flags_fill_its_gaps() {
        let deny = vec!["unused-action".into(), "no-action".into()];
        let policy = stored_sample(Flags { enforcement: Enforcement::Warn, deny, ..Flags::default() });
        let summary = |namespace| {
            let settings = policy.of_namespace(namespace);
            let severities =
                [Code::UnusedAction, Code::NoAction, Code::NullItem].map(|code| settings.levels.severity(code));
            (settings.enforcement, settings.has_ratchet, severities)
        };
        let error = Some(Severity::Error);
        let warning = Some(Severity::Warning);
        for namespace in ["payments", "prod-eu", "prod-"] {
            assert_eq!(summary(namespace), (Enforcement::Strict, false, [None, warning, error]));
        }
        assert_eq!(summary("legacy"), (Enforcement::Warn, true, [error, error, warning]));
        assert_eq!(summary("eu-sandbox"), (Enforcement::Warn, false, [None, error, warning]));
        assert_eq!(summary("prod"), (Enforcement::Warn, false, [error, error, warning]));
    }

    #[test]
    fn a_waiver_is_for_its_page_and_codes_alone_and_is_named_to_a_similar_page() {
        let policy = stored_sample(Flags::default());
        let last = day(Month::January, 31);
        let of = |namespace, name| policy.of_page(page(namespace, name), last);
        assert_eq!(of("support", "tickets").waiver(Code::UnknownProp).unwrap().until, last);
        assert!(of("support", "tickets").waiver(Code::WrongType).is_none());
        assert!(of("sales", "tickets").waiver(Code::UnknownProp).is_none());
        assert_eq!([last, day(Month::February, 1)].map(|today| policy.next_waiver_end(today)), [Some(last), None]);

        let is_named = |namespace, name| of(namespace, name).similar_waived_page(Code::UnknownProp).is_some();
        assert!(is_named("support", "ticket") && is_named("suport", "tickets") && is_named("default", "tickets"));
        assert!(!is_named("support", "orders") && !is_named("sales", "tickets") && !is_named("sales", "ticket"));
    }
}
