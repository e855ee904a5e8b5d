//! That each call gets through the permission rules of its MCPServer, and that the real server takes it.
//!
//! A cluster's cache keeps neither those rules nor a tool list, so nothing here ever runs in the webhook.

mod arguments;
#[cfg(feature = "authoring")]
mod expression;
mod keys;
mod mismatch;
mod permissions;
#[cfg(feature = "authoring")]
mod schema;
mod tool_list;
mod values;

use std::cell::Cell;
use std::sync::Arc;

#[cfg(feature = "authoring")]
pub use permissions::is_surely_read_only;

use super::fit::Fit;
use crate::bundle::{Class, Offer, Offers};
use crate::finding::{Code, DeadCall, Draft, Findings, Target};
use crate::page::{Origin, Page, ToolCall, names_in};
use crate::text::one_line;
use crate::value::{At, Map, Set};

const REFUSED: &str = "so the server refuses the call";
const MAX_CAUSE: usize = 200;

/// Each known value costs one pass over a call's arguments. This bounds the size of all those passes in one page.
const MAX_WORK: usize = 200_000;

/// The values that each placeholder is known to take, by its name.
type KnownValues<'a> = Map<&'a str, Set<String>>;

/// A call of a page is checked together with the tool that it reaches.
struct Call<'a> {
    fit: &'a Fit<'a>,
    page: &'a Page<'a>,
    written: &'a ToolCall<'a>,
    target: Target,
    class: &'a Class,
    offer: &'a Offer,
    /// All of a page's calls share one budget of work.
    work_left: &'a Cell<usize>,
}

pub fn check(fit: &Fit, out: &mut Findings) {
    if fit.source.is_some_and(|source| source.page.origin == Origin::Apiserver) {
        return;
    }
    tool_list::has_every_tool(fit, out);
    let Some(source) = fit.source else { return };
    let dead: Map<_, _> = out.dead_calls.iter().map(|dead| ((dead.target.tool, dead.target.call), dead.code)).collect();
    let work_left = &Cell::new(MAX_WORK);
    for tool in fit.tools() {
        if dead.get(&(tool, None)).is_some_and(|code| !matches!(code, Code::MissingGrant | Code::ClassLacksGrant)) {
            continue;
        }
        for (class, offer) in distinct_offers(fit, tool) {
            tool_list::agrees_on_read_only(fit, tool, offer, out);
            for position in fit.calls_of(tool) {
                let Some(written) = fit.call(*position) else { continue };
                let target = Target { tool, call: Some(*position), argument: None };
                let call = Call { fit, page: source.page, written, target, class, offer, work_left };
                call.check(dead.contains_key(&(tool, Some(*position))), out);
            }
        }
    }
}

/// Returns each tool that the name surely stands for under some class.
fn distinct_offers<'f>(fit: &'f Fit, tool: usize) -> Vec<(&'f Class, &'f Offer)> {
    let mut seen = Set::default();
    let mut distinct = Vec::new();
    for under in fit.under_classes(tool) {
        if let Offers::Found(offers) = &under.offers
            && let [offer] = offers.as_slice()
            && seen.insert(Arc::as_ptr(&offer.tool))
        {
            distinct.push((under.class, offer));
        }
    }
    distinct
}

impl<'a> Call<'a> {
    /// One mistake gives one finding, so each step runs only where the earlier ones have found nothing.
    fn check(&self, is_denied: bool, out: &mut Findings) {
        let args = self.written.args();
        let has_other_error = !args.is_null() && (!args.is_object() || args.get("$param").is_present());
        if has_other_error || args.holds_too_deep() {
            return;
        }
        let has_rules = self.offer.tool.details.as_ref().is_some_and(|details| details.permissions.can_deny());
        if !has_rules && self.fit.bundle.input_schema(self.offer).is_none() {
            return;
        }
        let known = self.known_values(out);
        let has_mismatch = arguments::check(self, &known, is_denied, out);
        if !is_denied && !has_mismatch && !permissions::check(self, &known, out) {
            tool_list::has_not_refused(self, out);
        }
    }

    /// Returns the values that each placeholder is known to take, as far as the limit on work allows.
    fn known_values(&self, out: &mut Findings) -> KnownValues<'a> {
        let args = self.written.args();
        let size = args.descendants().count();
        let mut known = KnownValues::default();
        for name in names_in(args).collect::<Set<_>>() {
            let values = (self.work_left.get() > 0).then(|| self.page.known_values(self.written.action(), name));
            let Some(values) = values.filter(|values| self.spend(size * values.len())) else {
                self.not_checked("all its options and rows", "the page has too many", out);
                break;
            };
            known.insert(name, values);
        }
        known
    }

    /// Returns false once the page has used up its work.
    fn spend(&self, work: usize) -> bool {
        self.work_left.update(|left| left.saturating_sub(work));
        self.work_left.get() > 0
    }

    fn tool(&self) -> String {
        self.fit.quoted_tool(self.target.tool)
    }

    /// Adds a finding. With `fails_always`, it also records that the call is dead.
    fn report(
        &self,
        code: Code,
        at: At<'a>,
        fails_always: bool,
        out: &mut Findings,
        word: impl for<'s> FnOnce(Draft<'a, 's>) -> Draft<'a, 's>,
    ) {
        out.add_dead(code, at, fails_always.then(|| DeadCall::new(code, self.target)), word);
    }

    /// Only the commands say what they could not check. A model, for one, can do nothing about it.
    fn not_checked(&self, what: &str, cause: &str, out: &mut Findings) {
        if self.fit.bundle.neighbours.expects_classes() && !self.written.is_in_fill {
            out.add(Code::CallNotChecked, self.written.source(), |finding| {
                finding
                    .problem(format!("this call was not checked against {what}: {}", one_line(cause, MAX_CAUSE)))
                    .help("try the call on the platform, and then silence this with --allow call-not-checked")
            });
        }
    }
}
