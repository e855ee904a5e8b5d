//! Runs the rules on a page, and applies the policy to what they find. Every caller enters here, so all agree.

mod apply;
mod context;

pub use apply::{Occasion, judge};
pub use context::Context;

use crate::bundle::Bundle;
use crate::finding::{Baseline, Detail, Findings, Report};
use crate::page::{Page, Reading};
use crate::policy::PagePolicy;
use crate::rules::bundle::Summary;
use crate::rules::{self, Input};
use crate::value::Document;

pub struct Checked<'a> {
    pub page: Page<'a>,
    pub report: Report,
}

pub fn check<'a>(input: Input<'a>, context: &Context<'a>, detail: Detail) -> Checked<'a> {
    check_against(&input, context, &Baseline::default(), detail)
}

/// Checks an update. `stored` gives the page as it was, and is called only where the ratchet could change the verdict.
pub fn check_update<'s>(input: Input, context: &Context, stored: impl FnOnce() -> Option<Document<'s>>) -> Report {
    let report = check_against(&input, context, &Baseline::default(), Detail::Messages).report;
    if !report.would_deny_if_enforced() || !context.policy_for(&input).settings.has_ratchet {
        return report;
    }
    let Some(stored) = stored() else { return report };
    let stored = Input::Stored { object: stored.root(), name: input.name() };
    let baseline = baseline_of(&stored, context);
    check_against(&input, context, &baseline, Detail::Messages).report
}

/// Returns all faults of a stored page, also those that another one explains.
fn baseline_of(stored: &Input, context: &Context) -> Baseline {
    let page = context.page_read_as(stored, Reading::Literal);
    rules::find(&page, stored, context.neighbours, Findings::new(Detail::Baseline)).baseline
}

fn check_against<'a>(input: &Input<'a>, context: &Context<'a>, baseline: &Baseline, detail: Detail) -> Checked<'a> {
    let policy = context.policy_for(input);
    let check = |reading| {
        let page = context.page_read_as(input, reading);
        let findings = rules::find(&page, input, context.neighbours, Findings::against(baseline.clone(), detail));
        Checked { report: judge(findings, &policy, occasion(input)), page }
    };
    let checked = check(Reading::Forgiving);
    // Rules stay quiet where they count on an error. If all errors are excused, they must speak after all.
    if checked.report.platform_errors() == 0 || checked.report.would_deny_if_enforced() {
        return checked;
    }
    drop(checked);
    check(Reading::Literal)
}

/// Checks a stored page against its bundle, from the summary that a cache keeps of the page.
pub fn check_summary(summary: &Summary, bundle: &Bundle, policy: &PagePolicy, detail: Detail) -> Report {
    let mut findings = Findings::new(detail);
    rules::bundle::summary_fits(summary, bundle, &mut findings);
    judge(findings, policy, Occasion::Write)
}

fn occasion(input: &Input) -> Occasion {
    match input {
        Input::Spec(_) | Input::Manifest { .. } => Occasion::File,
        Input::Stored { .. } => Occasion::Write,
        Input::Filled { .. } => Occasion::Fill,
    }
}
