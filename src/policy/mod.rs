//! Which terms a page is judged on: those of the flags, those of its namespace, and its own waivers.

mod namespaces;
mod read;

use std::sync::Arc;

use namespaces::NamespaceIndex;
use time::Date;

use crate::finding::{Enforcement, Levels, Terms, Waiver, WrongName};
use crate::resource::ObjectName;
use crate::value::Map;

/// What the flags say. An override may replace any part of it.
#[derive(Debug, Clone, Default)]
pub struct Flags {
    pub enforcement: Enforcement,
    pub deny: Vec<String>,
    pub allow: Vec<String>,
    pub has_ratchet: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Policy {
    flags: Flags,
    /// These hold wherever no override does.
    general: Terms,
    overrides: NamespaceIndex<Terms>,
    waivers: Map<ObjectName, Arc<Vec<Waiver>>>,
}

impl Flags {
    fn terms(&self) -> Result<Terms, WrongName> {
        let levels = Levels::new(&self.deny, &self.allow)?;
        Ok(Terms { enforcement: self.enforcement, levels, has_ratchet: self.has_ratchet, ..Terms::default() })
    }
}

impl Policy {
    /// Makes the policy of the flags alone. It fails on a wrong name in `deny` or `allow`.
    pub fn new(flags: Flags) -> Result<Policy, WrongName> {
        Ok(Policy { general: flags.terms()?, flags, ..Policy::default() })
    }

    pub fn general(&self) -> &Terms {
        &self.general
    }

    pub fn of_namespace(&self, namespace: &str) -> &Terms {
        self.overrides.first_match(namespace).unwrap_or(&self.general)
    }

    pub fn terms(&self, page: &ObjectName, today: Date) -> Terms {
        Terms { waivers: self.waivers.get(page).cloned(), today, ..*self.of_namespace(&page.namespace) }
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
    use crate::finding::{Code, Severity, Standing};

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
            let terms = policy.of_namespace(namespace);
            let severities =
                [Code::UnusedAction, Code::NoAction, Code::NullItem].map(|code| terms.levels.severity(code));
            (terms.enforcement, terms.has_ratchet, severities)
        };
        let (error, warning) = (Some(Severity::Error), Some(Severity::Warning));
        for namespace in ["payments", "prod-eu", "prod-"] {
            assert_eq!(summary(namespace), (Enforcement::Strict, false, [None, warning, error]));
        }
        assert_eq!(summary("legacy"), (Enforcement::Warn, true, [error, error, warning]));
        assert_eq!(summary("eu-sandbox"), (Enforcement::Warn, false, [None, error, warning]));
        assert_eq!(summary("prod"), (Enforcement::Warn, false, [error, error, warning]));
    }

    #[test]
    fn a_waiver_holds_through_its_last_day_for_its_page_and_codes_alone() {
        let policy = stored_sample(Flags::default());
        let (last, next) = (day(Month::January, 31), day(Month::February, 1));
        let standing = |page, today, code, standing| policy.terms(&page, today).rule(code, standing).unwrap().standing;
        let tickets = || page("support", "tickets");
        assert_eq!(standing(tickets(), last, Code::UnknownProp, Standing::Ordinary), Standing::Waived);
        assert_eq!(standing(tickets(), next, Code::UnknownProp, Standing::Ordinary), Standing::Ordinary);
        assert_eq!(standing(tickets(), last, Code::WrongType, Standing::Ordinary), Standing::Ordinary);
        assert_eq!(standing(page("sales", "tickets"), last, Code::UnknownProp, Standing::Ordinary), Standing::Ordinary);
        assert_eq!(standing(tickets(), last, Code::UnknownProp, Standing::RefusedBySchema), Standing::RefusedBySchema);
        assert_eq!([last, next].map(|today| policy.next_waiver_end(today)), [Some(last), None]);
    }
}
