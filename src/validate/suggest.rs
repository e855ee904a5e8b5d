//! Finds the name that an author most likely meant.

use crate::text::{listed, quoted_up_to};

/// Character comparisons that one report may spend, which is a few milliseconds. An honest page
/// needs a small part of it; a page built to be costly loses its later suggestions.
const BUDGET: usize = 2_000_000;

/// The longest name that is compared: that of a tool.
const LONGEST_NAME: usize = 128;

/// With no near name, this many choices or fewer are listed.
const FEW: usize = 8;

pub struct Suggester {
    budget: usize,
}

impl Default for Suggester {
    fn default() -> Self {
        Suggester { budget: BUDGET }
    }
}

impl Suggester {
    /// The first of the nearest names, if one is near enough to be meant.
    pub fn nearest<'n>(&mut self, written: &str, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        let mut best: Option<(usize, &str)> = None;
        for name in names {
            let cost = (written.len().min(LONGEST_NAME) + 8) * (name.len().min(LONGEST_NAME) + 8);
            let Some(left) = self.budget.checked_sub(cost) else { break };
            self.budget = left;
            if let Some(distance) = distance(written, name)
                && best.is_none_or(|(least, _)| distance < least)
            {
                best = Some((distance, name));
            }
        }
        best.map(|(_, name)| name)
    }

    /// "Did you mean" where a name is near; else the few choices there are, and `otherwise`.
    pub fn fix<'n>(&mut self, written: &str, names: impl Iterator<Item = &'n str> + Clone, otherwise: &str) -> String {
        if let Some(name) = self.nearest(written, names.clone()) {
            return did_you_mean(name);
        }
        match names.clone().take(FEW + 1).count() {
            1..=FEW => format!("use {}, or {otherwise}", listed(names, "or")),
            _ => otherwise.to_owned(),
        }
    }
}

pub fn did_you_mean(name: &str) -> String {
    format!("did you mean {}?", quoted_up_to(name, LONGEST_NAME))
}

pub fn is_misspelling(written: &str, name: &str) -> bool {
    distance(written, name).is_some()
}

/// Edits between two names, or `None` when they are too far apart. Letter case and a prefix
/// such as `ap:` cost nothing, so `Button` finds `ap:button`.
fn distance(written: &str, name: &str) -> Option<usize> {
    if written.len().max(name.len()) > LONGEST_NAME {
        return None;
    }
    let (written, name) = (without_prefix(written), without_prefix(name));
    let allowed = written.len().max(name.len()).div_ceil(4).max(name.len() / 3).min(4);
    if written.is_empty() || written.len().abs_diff(name.len()) > allowed {
        return None;
    }
    let distance = strsim::osa_distance(&written.to_lowercase(), &name.to_lowercase());
    // Two edits turn most short words into one another.
    let keeps_most = 2 * distance < name.len() || (distance == 1 && name.len() == 2);
    (distance <= allowed && keeps_most).then_some(distance)
}

fn without_prefix(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_found_and_far_ones_are_not() {
        let names = ["ap:badge", "ap:button", "ap:table", "ap:tabs", "oap:page"];
        let nearest = |written| Suggester::default().nearest(written, names);
        assert_eq!(nearest("ap:buton"), Some("ap:button"));
        assert_eq!(nearest("ap:bagde"), Some("ap:badge"));
        assert_eq!(nearest("Button"), Some("ap:button"));
        assert_eq!(nearest("ap:page"), Some("oap:page"));
        assert_eq!(nearest("iframe"), None);
        assert_eq!(nearest("ap:image"), None);
        assert_eq!(nearest(""), None);
    }
}
