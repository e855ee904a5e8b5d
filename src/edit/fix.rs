//! Writes fixes into a manifest's text, round after round, and keeps only what reads back as intended.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::catalog::Catalog;
use crate::finding::{Change, Edit, Finding, Fix, Holder, Safety};
use crate::judge::Context;
use crate::manifest::layout::{self, Layout, Splice};
use crate::manifest::objects::{self, FileObject, Role};
use crate::text::without_mark;
use crate::value::{Map, Path, Set, Span};
use crate::workspace::{File, Unit};

/// One fix can uncover another, as a node's key does its component and that its props, 32 nodes deep.
const MAX_ROUNDS: usize = 200;

/// Layouts that cannot be edited are known before the text is read back, so a fix that fails there is rare.
/// One round may spend this many readings on finding such fixes, and as many more as make up [`TRIAL_BYTES`].
const MIN_TRIALS: usize = 64;
const TRIAL_BYTES: usize = 32 << 20;

/// A manifest after [`fix`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fixed {
    /// Every byte outside an edit is as it was.
    pub text: String,
    /// How many fixes were written.
    pub count: usize,
}

/// Applies every fix that is at least as safe as `up_to`, until nothing changes.
///
/// ```
/// use agentui_webhook::{Catalog, Safety, fix};
///
/// let manifest = "
/// apiVersion: agentprimitives.authzed.com/v1alpha1
/// kind: AgentUI
/// metadata: {name: desk}
/// spec:
///   view: {component: ap:txet, props: {text: 1.10}}  # The version.
/// ";
/// let fixed = fix(manifest, &Catalog::builtin(), Safety::Unsafe);
/// assert!(fixed.text.ends_with("{component: ap:text, props: {text: \"1.10\"}}  # The version.\n"));
/// ```
pub fn fix(text: &str, catalog: &Catalog, up_to: Safety) -> Fixed {
    let (unit, file) = Unit::of_text(text);
    let mut fixed = fix_in_units(&file, &[&unit], Context::new(catalog), up_to);
    fixed.text.insert_str(0, text.strip_suffix(without_mark(text)).unwrap_or_default());
    fixed
}

/// Fixes a source file where every unit that uses it has the same finding. Silenced warnings are left alone.
pub fn fix_in_units(file: &File, units: &[&Unit], context: Context, up_to: Safety) -> Fixed {
    let mut fixed = Fixed { text: file.text().to_owned(), count: 0 };
    let fixes_of = |position: usize, page: &FileObject| {
        let mut fixes = agreed_fixes(units.iter().flat_map(|unit| unit.fixable(file, position, page, context)));
        fixes.retain(|fix| fix.safety <= up_to && fix.obstacle.is_none());
        fixes
    };
    // A renderer reads its sources in its own way, so what kubectl could not read is no fault there.
    let respells = units.iter().all(|unit| unit.parts.origins.is_none());
    for _ in (0..MAX_ROUNDS).take_while(|_| !file.is_template()) {
        let Some(next) = round(&fixed.text, &fixes_of, respells) else { break };
        fixed = Fixed { text: next.text, count: fixed.count + next.count };
    }
    fixed
}

/// Returns the changes of a text that write the fix of the finding at `place`, if they read back as intended.
pub fn splices_of_one_fix(text: &str, place: &Span, fix: &Fix) -> Option<Vec<Splice>> {
    let (objects, unportable) = objects::read_all(text).ok()?;
    let plan = if fix.edits.is_empty() {
        let fault = unportable.iter().find(|fault| fault.span == *place)?;
        PlannedFix { splices: vec![Splice::new(place.clone(), fault.repair.clone()?)], change: None }
    } else {
        let holds = |object: &FileObject| object.document.root().span().is_some_and(|span| span.contains(&place.start));
        let (index, object) = objects.iter().enumerate().find(|(_, object)| holds(object))?;
        PlannedFix { splices: Layout::of(text).splices(&object.document, fix)?, change: Some((index, fix.clone())) }
    };
    let trial =
        Trial { text, objects: &objects, faults: unportable.len(), accepted: vec![&plan], result: None, left: 0 };
    trial.read_back().map(|_| plan.splices.clone())
}

/// Returns the fixes that each application of a page has.
fn agreed_fixes(mut applications: impl Iterator<Item = Vec<Finding>>) -> Vec<Fix> {
    let mut agreed = applications.next().unwrap_or_default();
    for findings in applications {
        let theirs: Map<_, _> = findings.iter().map(|finding| ((finding.code, &finding.path), &finding.fix)).collect();
        agreed.retain(|finding| theirs.get(&(finding.code, &finding.path.clone())) == Some(&&finding.fix));
    }
    agreed.into_iter().filter_map(|finding| finding.fix).collect()
}

/// A planned fix is one fix as text. `change` is `None` for a fix that only respells.
struct PlannedFix {
    splices: Vec<Splice>,
    change: Option<(usize, Fix)>,
}

/// Writes every fix that does not depend on another. Returns `None` when nothing changes.
///
/// `fixes_of` is given each page, with its position among the file's pages, classes and servers.
fn round(text: &str, fixes_of: &dyn Fn(usize, &FileObject) -> Vec<Fix>, respells: bool) -> Option<Fixed> {
    let (objects, unportable) = objects::read_all(text).ok()?;
    let layout = Layout::of(text);
    let faults = unportable.len();
    let mut claims = Claims::default();
    let mut plans = Vec::new();
    let repairs = unportable.into_iter().filter_map(|fault| Some(Splice::new(fault.span, fault.repair?)));
    for splice in repairs.filter(|_| respells) {
        plans.extend(claims.claim(PlannedFix { splices: vec![splice], change: None }));
    }
    let ours = objects.iter().enumerate().filter(|(_, object)| object.role.kind().is_some());
    for (position, (index, object)) in ours.enumerate().filter(|(_, (_, object))| object.role == Role::Page) {
        // Many findings may share one fix of many edits.
        let mut seen = Set::default();
        for fix in &fixes_of(position, object) {
            let is_new = seen.insert(Arc::as_ptr(&fix.edits));
            if is_new
                && !claims.has_any(index, fix)
                && let Some(splices) = layout.splices(&object.document, fix)
            {
                plans.extend(claims.claim(PlannedFix { splices, change: Some((index, fix.clone())) }));
            }
        }
    }
    let left = MIN_TRIALS + TRIAL_BYTES / text.len().max(1);
    let mut trial = Trial { text, objects: &objects, faults, accepted: Vec::new(), result: None, left };
    trial.accept(&plans);
    Some(Fixed { text: trial.result.filter(|result| result != text)?, count: trial.accepted.len() })
}

/// The claims are what this round's fixes change. A fix that wants the same waits for the next round.
#[derive(Default)]
struct Claims {
    places: Set<(usize, Path)>,
    /// The end of each span of text, by its start.
    spans: BTreeMap<usize, usize>,
}

impl Claims {
    fn has_any(&self, object: usize, fix: &Fix) -> bool {
        fix.edits.iter().flat_map(destinations).any(|path| self.places.contains(&(object, path)))
    }

    /// Reserves the text that a plan changes, and returns the plan unless another has reserved some of it.
    fn claim(&mut self, plan: PlannedFix) -> Option<PlannedFix> {
        let overlaps = |Splice { span, .. }: &Splice| {
            self.spans.range(..span.end).next_back().is_some_and(|(_, end)| *end > span.start)
        };
        if plan.splices.iter().any(overlaps) {
            return None;
        }
        for Splice { span, .. } in &plan.splices {
            self.spans.entry(span.start).and_modify(|end| *end = span.end.max(*end)).or_insert(span.end);
        }
        if let Some((object, fix)) = &plan.change {
            self.places.extend(fix.edits.iter().flat_map(destinations).map(|path| (*object, path)));
        }
        Some(plan)
    }
}

/// Returns where an edit puts something. If two edits put something in one place, one value would be lost.
fn destinations(edit: &Edit) -> Vec<Path> {
    match &edit.change {
        Change::Replace { .. } | Change::Wrap(_) => vec![edit.path.clone()],
        Change::Rename(key) => vec![edit.beside(key)],
        Change::Append(items) => items.iter().map(|item| edit.below(&[item])).collect(),
        Change::Insert(key, _) | Change::Nest { under: key, holder: Holder::Needed, .. } => vec![edit.below(&[key])],
        Change::Nest { keys, under, .. } => keys.iter().map(|key| edit.below(&[under, key])).collect(),
    }
}

struct Trial<'t> {
    text: &'t str,
    objects: &'t [FileObject<'t>],
    /// How many places in `text` kubectl cannot read.
    faults: usize,
    accepted: Vec<&'t PlannedFix>,
    result: Option<String>,
    left: usize,
}

impl<'t> Trial<'t> {
    /// Takes all of `plans` if they read back, and else looks for the sound ones in each half.
    fn accept(&mut self, plans: &'t [PlannedFix]) {
        if plans.is_empty() || self.left == 0 {
            return;
        }
        self.left -= 1;
        let before = self.accepted.len();
        self.accepted.extend(plans);
        if let Some(result) = self.read_back() {
            self.result = Some(result);
            return;
        }
        self.accepted.truncate(before);
        if plans.len() > 1 {
            let (first, second) = plans.split_at(plans.len() / 2);
            self.accept(first);
            self.accept(second);
        }
    }

    fn read_back(&self) -> Option<String> {
        let mut fixes: Vec<_> = self.accepted.iter().filter_map(|plan| plan.change.as_ref()).collect();
        // A patch names the keys that stand now, so what lies below a key changes before that is renamed.
        fixes.sort_by_key(|(_, fix)| {
            fix.edits.first().map(|edit| (Reverse(edit.path.0.len()), matches!(edit.change, Change::Rename(_))))
        });
        let mut intended = Map::default();
        for (index, fix) in fixes {
            let object = self.objects.get(*index)?;
            let value = intended.entry(*index).or_insert_with(|| object.document.root().to_value());
            json_patch::patch(value, &serde_json::from_value::<json_patch::Patch>(fix.patch()).ok()?).ok()?;
        }
        let result = layout::apply(self.text, self.accepted.iter().flat_map(|plan| &plan.splices))?;
        reads_as(&result, self.objects, &intended, self.faults).then_some(result)
    }
}

/// Whether `text` holds `objects`, with the values of `intended` in place of those at its indices.
///
/// It may have `faults` places that kubectl cannot read, as the text before it had, and no more.
pub fn reads_as(text: &str, objects: &[FileObject], intended: &Map<usize, Value>, faults: usize) -> bool {
    let mut count = 0;
    let mut is_same = true;
    let result = objects::read(text, &mut |new| {
        is_same &= match intended.get(&count) {
            Some(value) => new.document.root().to_value() == *value,
            None => objects.get(count).is_some_and(|old| old.document.root() == new.document.root()),
        };
        count += 1;
    });
    result.is_ok_and(|left| left.len() <= faults) && is_same && count == objects.len()
}
