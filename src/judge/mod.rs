//! Runs the rules on a page, and applies the policy to what they find. Every caller enters here, so all agree.

mod apply;
mod context;

pub use apply::{Occasion, judge};
pub use context::Context;

use crate::bundle::Bundle;
use crate::finding::{Detail, Findings, Report};
use crate::page::Page;
use crate::policy::PagePolicy;
use crate::rules::bundle::Summary;
use crate::rules::{self, Input};
use crate::value::Document;

pub struct Checked<'a> {
    pub page: Page<'a>,
    pub report: Report,
}

pub fn check<'a>(input: Input<'a>, context: &Context<'a>, detail: Detail) -> Checked<'a> {
    let page = context.page(&input);
    let findings = rules::find(&page, &input, context.neighbours, Findings::new(detail));
    let report = judge(findings, &context.policy_for(&input), occasion(&input));
    Checked { page, report }
}

/// Checks an update. `stored` gives the page as it was, and is called only where the ratchet could change the verdict.
pub fn check_update<'s>(input: Input, context: &Context, stored: impl FnOnce() -> Option<Document<'s>>) -> Report {
    let policy = context.policy_for(&input);
    let run = |input: &Input, out| rules::find(&input.page(context.catalog), input, context.neighbours, out);
    let report = judge(run(&input, Findings::new(Detail::Messages)), &policy, Occasion::Write);
    if !report.is_blocked() || !policy.settings.has_ratchet {
        return report;
    }
    let Some(stored) = stored() else { return report };
    let stored = Input::Stored { object: stored.root(), name: input.name() };
    let baseline = run(&stored, Findings::new(Detail::Baseline)).baseline;
    judge(run(&input, Findings::against(baseline, Detail::Messages)), &policy, Occasion::Write)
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
