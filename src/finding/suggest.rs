//! Finds the name that an author most likely meant.

use super::opposites::is_opposite;
use crate::text::quoted_up_to;
use crate::value::{Id, Json, Map, Set};

/// Character comparisons that one report may spend, which is a few milliseconds. An honest page
/// needs a small part of it; a page built to be costly loses its later suggestions.
const BUDGET: usize = 2_000_000;

/// The longest name that is compared: that of a tool.
const LONGEST_NAME: usize = 128;

/// A mapping with no more keys than this is searched without an index.
const FEW_KEYS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Guess<'n> {
    None,
    One(&'n str),
    /// Two are equally near.
    Tie(&'n str, &'n str),
    /// More than two names are equally near, and this is the first.
    Many(&'n str),
}

impl Guess<'_> {
    pub fn question(self) -> Option<String> {
        let shown = |name| quoted_up_to(name, LONGEST_NAME);
        match self {
            Guess::None => None,
            Guess::One(name) => Some(format!("did you mean {}?", shown(name))),
            Guess::Tie(one, other) => Some(format!("did you mean {} or {}?", shown(one), shown(other))),
            Guess::Many(name) => Some(format!("did you mean {}, or a name like it?", shown(name))),
        }
    }
}

/// Names by their lower case, so that a mistake in case among many names costs one look-up.
pub struct CaseIndex<'n> {
    all: Vec<&'n str>,
    by_lower_case: Map<String, Vec<&'n str>>,
}

impl<'n> CaseIndex<'n> {
    pub fn of(names: impl Iterator<Item = &'n str>) -> Self {
        let mut index = CaseIndex { all: names.collect(), by_lower_case: Map::default() };
        for name in &index.all {
            index.by_lower_case.entry(name.to_ascii_lowercase()).or_default().push(name);
        }
        index
    }

    /// Returns the names that differ from `written` only in case, or else all of them.
    pub fn candidates(&self, written: &str) -> impl Iterator<Item = &'n str> + Clone + use<'_, 'n> {
        self.by_lower_case.get(&written.to_ascii_lowercase()).unwrap_or(&self.all).iter().copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'n str> + Clone + use<'_, 'n> {
        self.all.iter().copied()
    }
}

pub struct Suggester {
    budget: usize,
    /// A patient suggester serves every finding of one document, and not only the first few.
    is_patient: bool,
    /// The keys of the last large mapping that was asked about, since each of them may be misspelt.
    large_mapping: Option<(Id, Set<String>)>,
}

impl Default for Suggester {
    fn default() -> Self {
        Suggester { budget: BUDGET, is_patient: false, large_mapping: None }
    }
}

impl Suggester {
    /// Makes one for a run that fixes every finding, and that nobody's write waits for.
    pub fn patient() -> Self {
        Suggester { budget: 50 * BUDGET, is_patient: true, ..Suggester::default() }
    }

    /// Whether a mapping has this key.
    pub fn has_key(&mut self, mapping: Json, key: &str) -> bool {
        if mapping.keys().nth(FEW_KEYS).is_none() || !self.is_patient {
            return mapping.get(key).is_present();
        }
        self.large_mapping.take_if(|(id, _)| *id != mapping.id());
        let read = || (mapping.id(), mapping.keys().map(str::to_owned).collect());
        self.large_mapping.get_or_insert_with(read).1.contains(key)
    }

    /// Most mistakes are of one letter, and those are cheap to find even among thousands of names.
    pub fn nearest<'n>(&mut self, written: &str, names: impl Iterator<Item = &'n str> + Clone) -> Guess<'n> {
        if written.is_empty() || written.len() > LONGEST_NAME {
            return Guess::None;
        }
        match self.best(
            names.clone(),
            |_| 8 + written.len() / 4,
            |name| slight_distance(written, name).filter(|_| !is_opposite(written, name)),
        ) {
            Guess::None => {
                let cost = |name: &str| (written.len() + 8) * (name.len().min(LONGEST_NAME) + 8);
                self.best(names, cost, |name| distance(written, name).filter(|_| !is_opposite(written, name)))
            }
            found => found,
        }
    }

    /// Gives up when the budget ends, since the best of some names may not be the best of all.
    fn best<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        cost: impl Fn(&str) -> usize,
        distance: impl Fn(&str) -> Option<usize>,
    ) -> Guess<'n> {
        let mut least = usize::MAX;
        let mut best = Guess::None;
        for name in names {
            let Some(left) = self.budget.checked_sub(cost(name)) else { return Guess::None };
            self.budget = left;
            match (distance(name), best) {
                (Some(distance), _) if distance < least => (least, best) = (distance, Guess::One(name)),
                (_, Guess::One(same) | Guess::Tie(same, _) | Guess::Tie(_, same)) if same == name => {}
                (Some(distance), Guess::One(first)) if distance == least => best = Guess::Tie(first, name),
                (Some(distance), Guess::Tie(first, _)) if distance == least => best = Guess::Many(first),
                _ => {}
            }
        }
        best
    }
}

/// "Did you mean", for the commands and files that are no page.
pub fn question<'n>(written: &str, names: impl Iterator<Item = &'n str> + Clone) -> Option<String> {
    Suggester::default().nearest(written, names).question()
}

pub fn is_misspelling(written: &str, name: &str) -> bool {
    !written.is_empty() && slight_distance(written, name).or_else(|| distance(written, name)).is_some()
}

/// Letter case is nearest, then a missing or wrong prefix such as `ap:`, then one mistake.
fn slight_distance(written: &str, name: &str) -> Option<usize> {
    if written.eq_ignore_ascii_case(name) {
        Some(0)
    } else if without_prefix(written).eq_ignore_ascii_case(without_prefix(name)) {
        Some(1)
    } else {
        (name.len() > 1 && is_one_slip(written.as_bytes(), name.as_bytes())).then_some(2)
    }
}

/// A letter is added, left out, replaced or swapped with the next.
fn is_one_slip(one: &[u8], other: &[u8]) -> bool {
    let same = one.iter().zip(other).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count();
    let match_after = |ours: usize, theirs: usize| {
        one.get(same + ours..)
            .zip(other.get(same + theirs..))
            .is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    };
    let is_swap = || match (one.get(same..), other.get(same..)) {
        (Some([first, second, ..]), Some([third, fourth, ..])) => {
            [*second, *first].eq_ignore_ascii_case(&[*third, *fourth])
        }
        _ => false,
    };
    match_after(1, 1) || match_after(1, 0) || match_after(0, 1) || (match_after(2, 2) && is_swap())
}

/// Edits between two names without their prefixes, or `None` when they are too far apart.
fn distance(written: &str, name: &str) -> Option<usize> {
    if written.len().max(name.len()) > LONGEST_NAME {
        return None;
    }
    let written = without_prefix(written);
    let name = without_prefix(name);
    let allowed = written.len().max(name.len()).div_ceil(4).max(name.len() / 3).min(4);
    let is_foreign = |letter: &u8| !name.bytes().any(|known| known.eq_ignore_ascii_case(letter));
    let least = written.len().abs_diff(name.len()).max(written.bytes().filter(u8::is_ascii).filter(is_foreign).count());
    if written.is_empty() || least > allowed {
        return None;
    }
    let distance = strsim::osa_distance(&written.to_lowercase(), &name.to_lowercase());
    // Two edits turn most short words into one another.
    let keeps_most = 2 * distance < name.len() || (distance == 1 && name.len() == 2);
    (distance <= allowed && keeps_most).then_some(distance)
}

fn without_prefix(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').and_then(|colon| name.get(colon + 1..)).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_found_and_far_ones_are_not() {
        let names = ["ap:badge", "ap:button", "ap:table", "ap:tabs", "oap:page"];
        let nearest = |written| Suggester::default().nearest(written, names.into_iter());
        for mistake in ["ap:buton", "Button", "buton", "apbutton", "aq:button", "ap:butten_"] {
            assert_eq!(nearest(mistake), Guess::One("ap:button"), "{mistake}");
        }
        assert_eq!(nearest("ap:bagde"), Guess::One("ap:badge"));
        assert_eq!(nearest("ap:page"), Guess::One("oap:page"));
        assert_eq!(nearest("ap:tabl"), Guess::Tie("ap:table", "ap:tabs"));
        assert_eq!(["iframe", "ap:image", ""].map(nearest), [Guess::None; 3]);
    }
}
