//! Writes a decision in the shape that kubectl and Helm print well.

use base64::Engine;
use serde::Serialize;

use super::{Decision, Request, Subject, Verdict};
use crate::finding::{Finding, Judgement, MAX_SHOWN, Report, Severity};
use crate::resource::{GROUP, MAX_NAME, PAGE_KIND};
use crate::text::{counted, escaped, quoted_up_to};

/// Past 4,096 characters in all, the apiserver cuts every warning short. The rest is for the two
/// closing lines, without their prefix.
pub const WARNING_BYTES: usize = 4096 - 256;

/// Each cause is sent twice, so this keeps a response under 64 KiB.
const CAUSE_BYTES: usize = 24 * 1024;

const HINT: &str = "\"agentui check FILE\" shows the lines, and with --fix it fixes what it safely can";

/// The bytes that lines may still take.
struct Budget {
    left: usize,
    /// Each line takes this many bytes beside its own.
    prefix: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: Response<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit_annotations: Option<AuditAnnotations>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct AuditAnnotations {
    finding_codes: String,
}

#[derive(Serialize)]
struct Status {
    status: &'static str,
    code: u16,
    reason: &'static str,
    message: String,
    details: Details,
}

#[derive(Serialize)]
struct Details {
    name: String,
    group: &'static str,
    kind: &'static str,
    causes: Vec<Cause>,
}

#[derive(Serialize)]
struct Cause {
    reason: &'static str,
    field: String,
    message: String,
}

pub fn write(
    request: &Request,
    Decision { verdict, report, impact, patch, .. }: &Decision,
) -> serde_json::Result<Vec<u8>> {
    let is_denied = *verdict == Verdict::Denied;
    let patch =
        if patch.is_empty() { None } else { Some(base64::prelude::BASE64_STANDARD.encode(serde_json::to_vec(patch)?)) };
    let response = Response {
        uid: &request.uid,
        allowed: !is_denied,
        status: is_denied.then(|| denial(&request.name, report)),
        patch_type: patch.is_some().then_some("JSONPatch"),
        patch,
        warnings: warnings(request, report, *verdict, &impact.warnings),
        audit_annotations: (!report.counts.is_empty()).then(|| AuditAnnotations { finding_codes: report.codes() }),
    };
    let mut body = Vec::with_capacity(512);
    serde_json::to_writer(
        &mut body,
        &Review { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response },
    )?;
    Ok(body)
}

/// kubectl prints only the causes, and Helm only the message, so both hold every finding.
fn denial(name: &str, report: &Report) -> Status {
    let mut budget = Budget { left: CAUSE_BYTES, prefix: 0 };
    let (mut causes, more) = select(report, |judgement| judgement.blocks, &mut budget);
    causes.extend(more.map(|count| Cause::of(&Finding::more(count))));
    causes.push(Cause { reason: "FieldValueInvalid", field: "hint".into(), message: HINT.into() });
    let mut message = format!("{PAGE_KIND} {} is invalid:", quoted_up_to(name, MAX_NAME));
    for cause in &causes {
        message.extend(["\n* ", &cause.field, ": ", &cause.message]);
    }
    let details = Details { name: escaped(name, MAX_NAME).to_string(), group: GROUP, kind: PAGE_KIND, causes };
    Status { status: "Failure", code: 422, reason: "Invalid", message, details }
}

/// Names the object of a review. kubectl prints a warning only once, so no two objects may have the same one.
pub fn warning_prefix(request: &Request) -> String {
    let kind = match request.subject {
        Subject::Neighbour(kind) => kind.as_str(),
        Subject::Page | Subject::Other => PAGE_KIND,
    };
    let slash = if request.namespace.is_empty() { "" } else { "/" };
    let name = [&request.namespace, slash, &request.name].concat();
    format!("{kind} {}: ", quoted_up_to(&name, 2 * MAX_NAME))
}

fn warnings(request: &Request, report: &Report, verdict: Verdict, of_impact: &[String]) -> Vec<String> {
    if report.counts.is_empty() && of_impact.is_empty() {
        return Vec::new();
    }
    let prefix = warning_prefix(request);
    let mut budget = Budget { left: WARNING_BYTES.saturating_sub(2 * prefix.len()), prefix: prefix.len() };
    let of_page = page_warnings(report, verdict, &mut budget);
    of_page.iter().chain(of_impact).map(|line| format!("{prefix}{line}")).collect()
}

/// Returns a line for each finding that is not a cause of a denial.
fn page_warnings(report: &Report, verdict: Verdict, budget: &mut Budget) -> Vec<String> {
    // Notes take their room first, since nothing else would ever show them.
    let (notes, _) = select(report, |judgement| judgement.severity == Severity::Note, budget);
    let is_cause = |judgement: Judgement| verdict == Verdict::Denied && judgement.blocks;
    let is_warning = |judgement: Judgement| judgement.severity != Severity::Note && !is_cause(judgement);
    let (others, more) = select(report, is_warning, budget);
    let mut lines: Vec<_> =
        others.into_iter().chain(notes).map(|cause| [cause.field, cause.message].join(": ")).collect();
    lines.extend(more.map(|count| Finding::more(count).to_string()));
    let reason = match verdict {
        Verdict::Allowed => "it is set to warn",
        Verdict::Unchanged => "its spec is unchanged",
        Verdict::Denied => return lines,
    };
    if !report.is_valid() {
        let errors = counted(report.count(Severity::Error), "error");
        lines.push(format!("this page has {errors}, which the webhook lets pass because {reason}"));
    } else if report.platform_errors() > 0 {
        lines.push(
            "the policy admits this page, but the platform marks it invalid and its classes start no session".into(),
        );
    }
    lines
}

impl Cause {
    fn of(finding: &Finding) -> Cause {
        Cause { reason: "FieldValueInvalid", field: finding.field(), message: finding.coded_message() }
    }

    /// Returns the size of the line in JSON.
    fn bytes(&self) -> usize {
        let escapes = |text: &str| memchr::memchr2_iter(b'"', b'\\', text.as_bytes()).count();
        [&self.field, ": ", &self.message].iter().map(|part| part.len() + escapes(part)).sum()
    }
}

/// The wanted findings that fit, and how many do not.
fn select(report: &Report, wanted: impl Fn(Judgement) -> bool, budget: &mut Budget) -> (Vec<Cause>, Option<usize>) {
    let mut lines = Vec::new();
    for cause in report.findings().iter().filter(|finding| wanted(finding.judgement)).take(MAX_SHOWN).map(Cause::of) {
        if let Some(left) = budget.left.checked_sub(budget.prefix + cause.bytes()) {
            budget.left = left;
            lines.push(cause);
        }
    }
    let more = report.count_of(wanted).saturating_sub(lines.len());
    (lines, (more > 0).then_some(more))
}
