//! That a page fits its classes and servers. Each finding lies in the page, and names the field to edit.
//!
//! These rules read only a page's [`Usage`], so they also run on the summary that a cache keeps of a stored page.

mod calls;
mod fit;
mod grants;
mod offers;
mod renames;
mod served;
mod tools;
mod unchecked;
mod usable;

use std::cell::LazyCell;
use std::sync::Arc;

use fit::{Fit, Source};
#[cfg(feature = "authoring")]
pub use served::is_surely_read_only;
pub use usable::{UsableTool, usable_tools};

use crate::bundle::{Bundle, Class, Lookup, Usage};
use crate::finding::{Findings, Report};
use crate::page::{Origin, Page};
use crate::value::Set;

const RULES: &[fn(&Fit, &mut Findings)] = &[
    grants::some_class_grants,
    grants::each_class_grants,
    offers::are_offered,
    offers::servers_exist,
    tools::servers_are_open,
    tools::are_app_only,
    tools::are_not_always_denied,
    calls::bindings_only_read,
    calls::arguments_are_allowed,
    grants::some_class_fills_hooks,
    served::check,
];

/// A cluster's caches fill by themselves, and a model can do nothing about a gap. So these run only on a page's file.
const IN_FILES: &[fn(&Fit, &mut Findings)] =
    &[unchecked::all_classes_are_checked, unchecked::tools_are_checked, unchecked::hooks_are_checked];

/// A stored page as a cache has it.
pub struct Summary<'a> {
    pub usage: &'a Usage,
    /// With a class set here, the page is checked against that class alone.
    pub class: Option<&'a Arc<Class>>,
    /// With an earlier report set here, only what has broken since is found.
    pub before: Option<&'a Report>,
}

impl<'a> Summary<'a> {
    pub fn whole(usage: &'a Usage) -> Self {
        Summary { usage, class: None, before: None }
    }
}

pub fn page_fits(page: &Page, bundle: &Bundle, out: &mut Findings) {
    if matches!(bundle.classes, Lookup::Unknown) {
        return unchecked::classes_are_known(page, bundle, out);
    }
    let calls = page.tool_calls();
    let usage = Usage::new(page.requested_tools(), &calls, page.has_hook() == Ok(true));
    if matches!(bundle.classes, Lookup::Absent) && usage.tools.is_empty() {
        return grants::no_class_has_strayed(page, bundle, out);
    }
    let source = Source { page, calls: &calls, bindable: None };
    run(&Summary::whole(&usage), bundle, Some(source), out);
}

/// A model can change only its own bindings. So only those are checked, and each finding lies in one of them.
pub fn fills_fit(page: &Page, bundle: &Bundle, out: &mut Findings) {
    if !matches!(bundle.classes, Lookup::Found(_)) {
        return;
    }
    let mut calls = page.tool_calls();
    calls.retain(|call| call.is_in_fill);
    let called: Set<_> = calls.iter().map(|call| call.tool.as_str()).collect();
    let mut tools = page.requested_tools();
    tools.retain(|tool| called.contains(tool.name.as_str()));
    let usage = Usage::new(tools, &calls, false);

    let usable = LazyCell::new(|| usable_tools(page, bundle));
    let bindable = || usable.iter().filter(|tool| tool.can_be_bound).map(|tool| tool.name.clone()).collect();
    let source = Source { page, calls: &calls, bindable: Some(&bindable) };
    run(&Summary::whole(&usage), bundle, Some(source), out);
}

pub fn summary_fits(summary: &Summary, bundle: &Bundle, out: &mut Findings) {
    run(summary, bundle, None, out);
}

fn run(summary: &Summary, bundle: &Bundle, source: Option<Source>, out: &mut Findings) {
    let classes = match &bundle.classes {
        Lookup::Found(classes) => classes.clone(),
        Lookup::Absent => Arc::default(),
        Lookup::Unknown => return,
    };
    let fit = Fit::new(summary, bundle, &classes, source);
    for rule in RULES {
        rule(&fit, out);
    }
    if source.is_some_and(|source| source.page.origin == Origin::File && source.bindable.is_none()) {
        for rule in IN_FILES {
            rule(&fit, out);
        }
    }
}
