//! Applies levels, waivers and the ratchet to findings. No other code knows what a policy means.

use crate::finding::{Code, Count, Excuse, Facts, Finding, Findings, Force, Group, Judgement, Report, Severity};
use crate::policy::{Enforcement, PagePolicy, Waiver};
use crate::resource::MAX_NAME;
use crate::text::quoted_up_to;
use crate::value::{Map, Set};

/// The occasion says what the page is being judged for. Only the findings of the group `bundle` depend on that.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    File,
    /// A write to a cluster is never denied for its bundle, since objects are applied in any order.
    Write,
    /// A fill is refused for a call that cannot work.
    Fill,
}

pub fn judge(findings: Findings, policy: &PagePolicy, occasion: Occasion) -> Report {
    let mut report = Report {
        dead_calls: findings.dead_calls,
        only_warns: policy.settings.enforcement == Enforcement::Warn && occasion != Occasion::Fill,
        ..Report::default()
    };
    for count in findings.counts {
        if let Some(judgement) = judgement(count.code, count.facts, policy, occasion) {
            report.counts.push(Count { judgement, ..count });
        }
    }
    let mut remarks = Map::default();
    for mut finding in findings.worded {
        let Some(judgement) = judgement(finding.code, finding.facts, policy, occasion) else { continue };
        finding.judgement = judgement;
        let sort = (finding.code, judgement.excuse, finding.facts.force);
        finding.remark = remarks.entry(sort).or_insert_with(|| remark(&finding, policy)).clone();
        report.findings.push(finding);
    }
    drop_covered_warnings(&mut report);
    report.findings.sort_by_key(|finding| (finding.severity(), finding.code.severity()));
    keep_first(&mut report.findings, findings.detail.limit());
    report
}

/// Returns what the policy makes of a finding, or `None` if it silences the finding.
fn judgement(code: Code, facts: Facts, policy: &PagePolicy, occasion: Occasion) -> Option<Judgement> {
    let is_of_bundle = code.group() == Some(Group::Bundle);
    let mut severity = policy.settings.levels.severity(code)?;
    let never_denies = code.depends_on_others() && occasion == Occasion::Write;
    if never_denies {
        severity = code.severity();
    }
    // A tool that only some classes grant may work in a fill, since the viewer's class is not known.
    if is_of_bundle && occasion == Occasion::Fill && code != Code::ClassLacksGrant {
        severity = Severity::Error;
    }
    let blocks = match severity {
        _ if never_denies => false,
        Severity::Error => true,
        Severity::Warning => policy.settings.enforcement == Enforcement::Strict && occasion != Occasion::Fill,
        Severity::Note => false,
    };
    let excuse = if waiver(code, facts, policy).is_some_and(|waiver| waiver.until >= policy.today) {
        Excuse::Waived
    } else if blocks && policy.settings.has_ratchet && facts.is_in_baseline && facts.force != Force::LeavesUnread {
        Excuse::Inherited
    } else {
        return Some(Judgement { severity, excuse: None, blocks });
    };
    let severity = if severity == Severity::Note { Severity::Note } else { Severity::Warning };
    Some(Judgement { severity, excuse: Some(excuse), blocks: false })
}

fn waiver<'p>(code: Code, facts: Facts, policy: &PagePolicy<'p>) -> Option<&'p Waiver> {
    if facts.force == Force::Ordinary { policy.waiver(code) } else { None }
}

/// Returns the words that follow a finding's help: why it is excused, or why a waiver does not excuse it.
fn remark(finding: &Finding, policy: &PagePolicy) -> String {
    match (finding.judgement.excuse, waiver(finding.code, finding.facts, policy)) {
        (Some(Excuse::Inherited), _) => " (the stored page has this fault too)".into(),
        (Some(Excuse::Waived), Some(Waiver { until, reason, .. })) => format!(" (waived until {until}: {reason})"),
        (_, Some(Waiver { until, .. })) => format!(" (its waiver has lapsed; it ran until {until})"),
        _ if finding.judgement.blocks
            && finding.facts.force == Force::Ordinary
            && let Some(page) = policy.similar_waived_page(finding.code) =>
        {
            let name = quoted_up_to(&page.name, MAX_NAME);
            let namespace = quoted_up_to(&page.namespace, MAX_NAME);
            format!(" (a waiver of this code names the page {name} in the namespace {namespace}, and not this one)")
        }
        _ => String::new(),
    }
}

/// Drops each warning whose place also has an error, which says more. An excused error drops none.
fn drop_covered_warnings(report: &mut Report) {
    let is_open_error =
        |finding: &&Finding| finding.code.severity() == Severity::Error && finding.judgement.excuse.is_none();
    // A value that a repeated key has dropped is a loss of its own, whatever is wrong with the one that stays.
    let can_be_covered =
        |finding: &Finding| finding.code.severity() == Severity::Warning && finding.code != Code::RepeatedKey;
    if !report.findings.iter().any(can_be_covered) {
        return;
    }
    let places: Set<_> = report.findings.iter().filter(is_open_error).map(|error| error.path.clone()).collect();
    for covered in report.findings.extract_if(.., |finding| can_be_covered(finding) && places.contains(&finding.path)) {
        let same_sort =
            report.counts.iter_mut().find(|count| count.code == covered.code && count.facts == covered.facts);
        if let Some(count) = same_sort {
            count.times -= 1;
        }
    }
    report.counts.retain(|count| count.times > 0);
}

/// Keeps `limit` findings of each severity. Denied warnings and excused errors have their own room, and crowd out nothing.
fn keep_first(findings: &mut Vec<Finding>, limit: usize) {
    if findings.len() <= limit {
        return;
    }
    let mut kept = Map::<_, usize>::default();
    findings.retain(|finding| {
        let sort = (finding.severity(), finding.code.severity(), finding.judgement.excuse.is_some());
        let count = kept.entry(sort).or_default();
        *count += 1;
        *count <= limit
    });
}
