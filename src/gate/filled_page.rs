//! A page with the latest fill of each hook, applied as the platform applies them.

use serde_json::json;

use crate::catalog::spec::ANY_COMPONENT;
use crate::catalog::{Catalog, HOOK};
use crate::finding::{Code, Detail, Finding, Findings, Levels};
use crate::page::{Fill, Origin, Page};
use crate::rules;
use crate::value::{Document, Json, Path, Set, Step};

/// Earlier fills are kept under this key, so that a path tells them from the event.
const HOOKS: &str = "hooks";

#[derive(Debug, Clone)]
pub struct FilledPage<'c> {
    pub catalog: &'c Catalog,
    spec: Document<'static>,
    origin: Origin,
    /// In the order of the page.
    hooks: Vec<Hook>,
    /// The warnings that the page has without any fill, which are no news of an event.
    standing: Set<(Code, Path)>,
}

#[derive(Debug, Clone)]
struct Hook {
    name: String,
    /// Empty for a clear.
    latest: Option<Document<'static>>,
    /// False where an earlier hook's fill has made `latest` invalid.
    is_applied: bool,
}

/// A hook, by its place among the page's hooks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HookIndex(usize);

impl<'c> FilledPage<'c> {
    /// For a valid page.
    pub fn of(catalog: &'c Catalog, spec: Document<'static>) -> Self {
        FilledPage::new(catalog, spec, Origin::File)
    }

    /// Stands for any page: its one hook allows everything, and no name is known to be wrong.
    pub fn anywhere(catalog: &'c Catalog) -> (Self, HookIndex) {
        let spec =
            json!({"view": {"component": HOOK, "props": {"name": "fill", "allowedComponents": [ANY_COMPONENT]}}});
        (FilledPage::new(catalog, Document::of_spec(&spec), Origin::Fragment), HookIndex(0))
    }

    fn new(catalog: &'c Catalog, spec: Document<'static>, origin: Origin) -> Self {
        let page = Page::read(spec.root(), catalog, origin);
        let hooks =
            page.hooks().map(|hook| Hook { name: hook.name().into(), latest: None, is_applied: false }).collect();
        let warnings = rules::check(&page, Detail::Repairs, Levels::default()).findings;
        let standing = warnings.into_iter().map(|warning| (warning.code, warning.path)).collect();
        FilledPage { catalog, spec, origin, hooks, standing }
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

    /// The page with `node` in `hook` and the fills of earlier hooks in theirs. An absent node clears it.
    pub fn page_with<'a>(&'a self, hook: HookIndex, node: Json<'a>) -> Page<'a> {
        let earlier = self.hooks.iter().take(hook.0).filter_map(Hook::applied);
        let fills: Vec<_> = earlier.chain([Fill { hook: self.name(hook), node }]).collect();
        Page::with_fills(self.spec.root(), self.catalog, self.origin, &fills)
    }

    /// The page with every fill that still holds.
    pub fn page(&self) -> Page<'_> {
        let fills: Vec<_> = self.hooks.iter().filter_map(Hook::applied).collect();
        Page::with_fills(self.spec.root(), self.catalog, self.origin, &fills)
    }

    /// Keeps a fill that has passed, and names the later hooks whose fills it has made invalid.
    pub fn keep(&mut self, index: HookIndex, node: Document) -> Vec<String> {
        if let Some(hook) = self.hooks.get_mut(index.0) {
            hook.latest = None;
            (hook.latest, hook.is_applied) = (Some(node.into_owned().under(&hook.name).under(HOOKS)), true);
        }
        let mut displaced = Vec::new();
        for later in index.0 + 1..self.hooks.len() {
            let Some(fill) = self.hooks.get(later).and_then(Hook::latest) else { continue };
            let mut out = Findings::new(Detail::Messages, Levels::default());
            rules::apply(&self.page_with(HookIndex(later), fill.node), &mut out);
            if let Some(hook) = self.hooks.get_mut(later) {
                displaced.extend((hook.is_applied && out.has_errors()).then(|| hook.name.clone()));
                hook.is_applied = !out.has_errors();
            }
        }
        displaced
    }

    /// Whether a warning has come with the newest fill.
    pub fn is_news(&self, warning: &Finding) -> bool {
        !starts_with(&warning.path, HOOKS) && !self.standing.contains(&(warning.code, warning.path.clone()))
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
