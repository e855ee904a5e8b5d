//! What the policy makes of a stored page today, with its classes and servers as they are now. It is pure.

use super::status::Digest;
use crate::bundle::{Classes, FaultGroup, Neighbours, Problem, review};
use crate::finding::{Count, Ruling, Standing, Terms};
use crate::resource::ObjectName;
use crate::value::Set;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Allowed,
    /// A write of it would be admitted, and yet the platform marks it invalid.
    Invalid,
    Denied,
}

impl Verdict {
    pub const ALL: [Verdict; 3] = [Verdict::Allowed, Verdict::Invalid, Verdict::Denied];

    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Allowed => "allowed",
            Verdict::Invalid => "invalid",
            Verdict::Denied => "denied",
        }
    }
}

pub struct Assessment<'p> {
    pub digest: &'p Digest,
    pub terms: Terms,
    /// These are the faults of its bundle, silenced ones too.
    pub bundle: Vec<FaultGroup>,
    lacks_grant: bool,
}

impl<'p> Assessment<'p> {
    /// `classes` is `None` where grants are unknown.
    pub fn of(
        name: &ObjectName,
        digest: &'p Digest,
        classes: Option<&Classes>,
        neighbours: &dyn Neighbours,
        terms: Terms,
    ) -> Self {
        // Under `warn` nothing is denied, and the operator needs to know what would be.
        let enforcement = terms.enforcement.at_least_enforce();
        Assessment {
            digest,
            terms: Terms { enforcement, levels: terms.levels.for_admission(), ..terms },
            bundle: review(&digest.usage, name, neighbours),
            lacks_grant: classes.is_some_and(|classes| digest.ungranted(classes).next().is_some()),
        }
    }

    /// Returns how often each ruling is given. Silenced findings are left out.
    pub fn counts(&self) -> impl Iterator<Item = Count> {
        let own = self.digest.counts.iter().filter_map(|Count { ruling, times }| {
            Some(Count { ruling: self.terms.rule(ruling.code, ruling.standing)?, times: *times })
        });
        own.chain(self.bundle.iter().filter_map(|group| Some(Count { ruling: self.rule_on(group)?, times: 1 })))
    }

    pub fn rule_on(&self, group: &FaultGroup) -> Option<Ruling> {
        self.terms.rule(group.first.problem.code(), Standing::Ordinary)
    }

    pub fn verdict(&self) -> Verdict {
        if self.counts().any(|count| self.terms.enforcement.denies_write(count.ruling)) {
            Verdict::Denied
        } else if self.lacks_grant || !self.digest.is_valid() {
            Verdict::Invalid
        } else {
            Verdict::Allowed
        }
    }

    /// Returns how many of the page's tools are known to fail in some call, under some class.
    pub fn dead_tools(&self) -> usize {
        let is_dead = |group: &&FaultGroup| {
            !matches!(group.first.problem, Problem::HooksNeverFilled | Problem::ServerUnknown { .. })
        };
        self.bundle.iter().filter(is_dead).flat_map(|group| &group.tools).collect::<Set<_>>().len()
    }
}
