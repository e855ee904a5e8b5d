//! The terms on which one page is judged: what denies it, and which of its findings are waived.

use std::sync::Arc;

use time::Date;

use super::{Code, Group, Levels, Severity};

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

impl Enforcement {
    /// Returns `enforce` for `warn`, to tell what would be denied once a namespace is enforced.
    pub fn at_least_enforce(self) -> Enforcement {
        if self == Enforcement::Warn { Enforcement::Enforce } else { self }
    }

    /// Whether a finding denies a write. One of the group `bundle` never does, since objects are applied in any order.
    pub fn denies_write(self, ruling: Ruling) -> bool {
        ruling.code.group() != Some(Group::Bundle) && self.denies(ruling)
    }

    /// Whether a finding fails a file. A write that the apiserver itself would refuse fails under `warn` too.
    pub fn fails_file(self, ruling: Ruling) -> bool {
        ruling.standing == Standing::RefusedBySchema || self.denies(ruling)
    }

    fn denies(self, ruling: Ruling) -> bool {
        match self {
            _ if ruling.standing.is_excused() => false,
            Enforcement::Warn => false,
            Enforcement::Enforce => ruling.severity == Severity::Error,
            Enforcement::Strict => ruling.severity != Severity::Note,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Ordinary,
    /// The apiserver refuses this whatever we say, so it cannot be waived.
    RefusedBySchema,
    /// Part of the page is unchecked because of this, so it cannot be waived.
    HidesOthers,
    Waived,
    /// The stored page has the same fault, and the ratchet lets it stay.
    Inherited,
}

impl Standing {
    pub fn is_excused(self) -> bool {
        matches!(self, Standing::Waived | Standing::Inherited)
    }
}

/// What the terms make of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ruling {
    pub code: Code,
    pub severity: Severity,
    pub standing: Standing,
}

impl Ruling {
    /// An excused finding shows as a warning, or as the note that it was.
    pub fn excused(self, standing: Standing) -> Ruling {
        Ruling { severity: self.severity.max(Severity::Warning), standing, ..self }
    }
}

#[derive(Debug, Clone)]
pub struct Waiver {
    pub codes: Vec<Code>,
    /// It holds through this day, in UTC.
    pub until: Date,
    pub reason: String,
}

#[derive(Debug, Clone)]
pub struct Terms {
    pub enforcement: Enforcement,
    pub levels: Levels,
    pub has_ratchet: bool,
    /// These are the page's waivers, lapsed ones too.
    pub waivers: Option<Arc<Vec<Waiver>>>,
    pub today: Date,
}

impl Default for Terms {
    fn default() -> Self {
        let (enforcement, levels) = Default::default();
        Terms { enforcement, levels, has_ratchet: false, waivers: None, today: Date::MIN }
    }
}

impl Terms {
    /// Returns `None` for a code that is silenced.
    pub fn rule(&self, code: Code, standing: Standing) -> Option<Ruling> {
        let ruling = Ruling { code, severity: self.levels.severity(code)?, standing };
        let is_waived = self.waiver(ruling).is_some_and(|waiver| waiver.until >= self.today);
        Some(if is_waived { ruling.excused(Standing::Waived) } else { ruling })
    }

    /// Returns the words that follow a finding's help: why it is excused, or that it no longer is.
    pub fn remark(&self, ruling: Ruling) -> String {
        match (ruling.standing, self.waiver(ruling)) {
            (Standing::Inherited, _) => " (the stored page has this fault too)".into(),
            (Standing::Waived, Some(Waiver { until, reason, .. })) => format!(" (waived until {until}: {reason})"),
            (_, Some(Waiver { until, .. })) => format!(" (its waiver has lapsed; it ran until {until})"),
            (_, None) => String::new(),
        }
    }

    /// Returns the waiver that lasts longest, of those that name this finding's code.
    fn waiver(&self, ruling: Ruling) -> Option<&Waiver> {
        if matches!(ruling.standing, Standing::RefusedBySchema | Standing::HidesOthers) {
            return None;
        }
        let waivers = self.waivers.as_ref()?.iter().filter(|waiver| waiver.codes.contains(&ruling.code));
        waivers.max_by_key(|waiver| waiver.until)
    }
}
