//! A page with the latest fill of each hook, applied as the platform applies them.

use std::sync::Arc;

use serde_json::json;

use crate::catalog::HOOK;
use crate::catalog::spec::ANY_COMPONENT;
use crate::finding::{Code, Detail, Finding};
use crate::judge::{self, Context};
use crate::page::{Fill, Origin};
use crate::rules::Input;
use crate::value::{Document, Json, Path, Set, Step};
use crate::workspace::Unit;

/// Earlier fills are kept under this key, so that a path tells them from the event.
const HOOKS: &str = "hooks";

#[derive(Debug, Clone)]
pub struct FilledPage<'c> {
    context: Context<'c>,
    /// The unit whose classes and servers the page has.
    unit: Option<Arc<Unit>>,
    spec: Document<'static>,
    origin: Origin,
    /// The hooks are in the order of the page.
    hooks: Vec<Hook>,
    /// The warnings that the page has without any fill, which are no news of an event.
    old_warnings: Set<(Code, Path)>,
}

#[derive(Debug, Clone)]
struct Hook {
    name: String,
    /// Empty for a clear.
    latest: Option<Document<'static>>,
    /// `latest` is not applied where an earlier hook's fill has made it invalid.
    is_applied: bool,
}

/// A hook, by its place among the page's hooks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HookIndex(usize);

impl<'c> FilledPage<'c> {
    /// `spec` must be that of a valid page.
    pub fn of(context: Context<'c>, unit: Arc<Unit>, spec: Document<'static>) -> Self {
        FilledPage::new(context, Some(unit), spec, Origin::File)
    }

    /// Stands for any page: its one hook allows everything, and no name is known to be wrong.
    pub fn anywhere(context: Context<'c>) -> (Self, HookIndex) {
        let spec =
            json!({"view": {"component": HOOK, "props": {"name": "fill", "allowedComponents": [ANY_COMPONENT]}}});
        (FilledPage::new(context, None, Document::of_spec(&spec), Origin::Fragment), HookIndex(0))
    }

    fn new(context: Context<'c>, unit: Option<Arc<Unit>>, spec: Document<'static>, origin: Origin) -> Self {
        let input = Input::Filled { object: spec.root(), origin, fills: Vec::new(), rest: Json::default() };
        let own = unit.as_ref().map_or(context, |unit| unit.context(context));
        let checked = judge::check(input, &own.without_policy(), Detail::Repairs);
        let hooks = checked
            .page
            .hooks()
            .map(|hook| Hook { name: hook.name().into(), latest: None, is_applied: false })
            .collect();
        let warnings = checked.report.findings;
        let old_warnings = warnings.into_iter().map(|warning| (warning.code, warning.path)).collect();
        FilledPage { context, unit, spec, origin, hooks, old_warnings }
    }

    pub fn context(&self) -> Context<'_> {
        self.unit.as_ref().map_or(self.context, |unit| unit.context(self.context))
    }

    pub fn knows_page(&self) -> bool {
        self.origin != Origin::Fragment
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.hooks.iter().map(|hook| hook.name.as_str())
    }

    pub fn find(&self, name: &str) -> Option<HookIndex> {
        self.names().position(|known| known == name).map(HookIndex)
    }

    pub fn only_hook(&self) -> Option<HookIndex> {
        (self.hooks.len() == 1).then_some(HookIndex(0))
    }

    pub fn name(&self, hook: HookIndex) -> &str {
        self.names().nth(hook.0).unwrap_or_default()
    }

    /// Returns the page with `node` in `hook` and the fills of earlier hooks in theirs. An absent node clears it.
    pub fn with<'a>(&'a self, hook: HookIndex, node: Json<'a>) -> Input<'a> {
        self.input(self.fills_up_to(hook, node), Json::default())
    }

    /// Returns the same for an event that is no node itself. `rest` is that event without its envelope.
    pub fn with_rest<'a>(&'a self, hook: HookIndex, node: Json<'a>, rest: Json<'a>) -> Input<'a> {
        self.input(self.fills_up_to(hook, node), rest)
    }

    /// Returns the page with every fill that still holds.
    pub fn current(&self) -> Input<'_> {
        self.input(self.hooks.iter().filter_map(Hook::applied).collect(), Json::default())
    }

    fn fills_up_to<'a>(&'a self, hook: HookIndex, node: Json<'a>) -> Vec<Fill<'a>> {
        let earlier = self.hooks.iter().take(hook.0).filter_map(Hook::applied);
        earlier.chain([Fill { hook: self.name(hook), node }]).collect()
    }

    fn input<'a>(&'a self, fills: Vec<Fill<'a>>, rest: Json<'a>) -> Input<'a> {
        Input::Filled { object: self.spec.root(), origin: self.origin, fills, rest }
    }

    /// Keeps a fill that has passed, and names the later hooks whose fills it has made invalid.
    pub fn keep(&mut self, index: HookIndex, node: Document) -> Vec<String> {
        if let Some(hook) = self.hooks.get_mut(index.0) {
            hook.latest = None;
            hook.latest = Some(node.into_owned().under(&hook.name).under(HOOKS));
            hook.is_applied = true;
        }
        let mut displaced = Vec::new();
        for later in index.0 + 1..self.hooks.len() {
            let Some(fill) = self.hooks.get(later).and_then(Hook::latest) else { continue };
            let input = self.with(HookIndex(later), fill.node);
            let platform = Context::new(self.context.catalog);
            let is_valid = judge::check(input, &platform, Detail::Messages).report.is_valid();
            if let Some(hook) = self.hooks.get_mut(later) {
                if hook.is_applied && !is_valid {
                    displaced.push(hook.name.clone());
                }
                hook.is_applied = is_valid;
            }
        }
        displaced
    }

    /// Whether a warning has come with the newest fill.
    pub fn is_news(&self, warning: &Finding) -> bool {
        !starts_with(&warning.path, HOOKS) && !self.old_warnings.contains(&(warning.code, warning.path.clone()))
    }
}

impl Hook {
    fn latest(&self) -> Option<Fill<'_>> {
        let node = self.latest.as_ref()?.root().get(HOOKS).get(&self.name);
        Some(Fill { hook: &self.name, node: if node.keys().next().is_some() { node } else { Json::default() } })
    }

    fn applied(&self) -> Option<Fill<'_>> {
        if self.is_applied { self.latest() } else { None }
    }
}

/// Whether a path leads into the page or another hook's fill. No rule looks into an event's own key of such a name.
pub fn is_outside_event(path: &Path) -> bool {
    starts_with(path, "spec") || starts_with(path, HOOKS)
}

fn starts_with(path: &Path, root: &str) -> bool {
    matches!(&path.0[..], [Step::Key(key), _, ..] if key == root)
}
