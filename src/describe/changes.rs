//! Finds what differs between two descriptions.

use std::collections::{BTreeMap, BTreeSet};

use super::output::{Line, Section};
use super::{Description, PageKey, Power, PowerKind};

/// Returns the new powers of every page, then the changed ones, then those that are gone.
pub fn changes(old: &Description, new: &Description) -> Vec<Section> {
    let nothing = BTreeSet::new();
    let mut old_pages: BTreeMap<_, _> = old.pages.iter().collect();
    let mut pairs = Vec::new();
    for (key, now) in &new.pages {
        let before = old_pages.remove(key).or_else(|| old_pages.remove(moved_from(key, old, new)?));
        pairs.push((new.title(key), before, Some(now)));
    }
    pairs.extend(old_pages.into_iter().map(|(key, before)| (old.title(key), Some(before), None)));

    let mut added = Vec::new();
    let mut changed = Vec::new();
    let mut removed = Vec::new();
    for (page, before, now) in pairs {
        let difference = Difference::of(before.unwrap_or(&nothing), now.unwrap_or(&nothing));
        let section = |heading, lines| Section { heading, name: Some(page.clone()), lines };
        if before.is_none() {
            added.push(section("New page", difference.added));
        } else if now.is_none() {
            removed.push(section("Removed page", difference.removed));
        } else {
            let keep = |section: Section| (!section.lines.is_empty()).then_some(section);
            added.extend(keep(section("New in page", difference.added)));
            changed.extend(keep(section("Changed in page", difference.changed)));
            removed.extend(keep(section("Gone from page", difference.removed)));
        }
    }
    let gaps = [Section::of_gaps("Not described", new), Section::of_gaps("Not described in the older tree", old)];
    added.into_iter().chain(changed).chain(removed).chain(gaps.into_iter().flatten()).collect()
}

/// Returns the old key of a page whose folder was renamed: the only one of its name that the new tree lacks.
fn moved_from<'o>(key: &PageKey, old: &'o Description, new: &Description) -> Option<&'o PageKey> {
    let gone: Vec<_> = old.namesakes(key).filter(|other| !new.pages.contains_key(other)).collect();
    if let [only] = gone.as_slice() { Some(only) } else { None }
}

#[derive(Default)]
struct Difference {
    added: Vec<Line>,
    changed: Vec<Line>,
    removed: Vec<Line>,
}

impl Difference {
    fn of(before: &BTreeSet<Power>, now: &BTreeSet<Power>) -> Difference {
        let mut gone = BTreeMap::<_, Vec<&Power>>::new();
        for power in before.difference(now) {
            gone.entry((power.kind, &power.subject)).or_default().push(power);
        }
        let mut difference = Difference::default();
        let mut new = Vec::new();
        for power in now.difference(before) {
            match gone.get_mut(&(power.kind, &power.subject)).and_then(Vec::pop) {
                Some(old) => difference.changed.push(Line { was: Some(old.text.clone()), ..Line::of(power) }),
                None => new.push(power),
            }
        }
        // A control that does the same under another label is no new power.
        let mut gone: Vec<_> = gone.into_values().flatten().collect();
        for power in new {
            let is_relabelled =
                |old: &&Power| old.kind == power.kind && old.text == power.text && power.kind < PowerKind::Hook;
            match gone.iter().position(is_relabelled) {
                Some(old) => {
                    difference.changed.push(Line { was: Some(gone.remove(old).subject.clone()), ..Line::of(power) })
                }
                None => difference.added.push(Line::of(power)),
            }
        }
        difference.removed = gone.into_iter().map(Line::of).collect();
        difference
    }
}
