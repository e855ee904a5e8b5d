//! The status that a page should have. Pure: the observer does the I/O.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::finding::{Code, Detail, Levels, Severity};
use crate::page::{Origin, Page, RequestedTool};
use crate::rules;
use crate::rules::grants::Coverage;
use crate::text::listed;
use crate::value::Document;

/// Bytes of faults in a condition's message, and so in memory for each invalid page.
const FAULT_BYTES: usize = 4096;

/// A condition's message may be 32,768 long.
const TOOL_LIST_BYTES: usize = 32_000;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub hooks: Vec<HookStatus>,
    pub eligible_tools: Vec<String>,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HookStatus {
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    intent: String,
    allowed_components: Vec<String>,
}

/// All that status needs from a spec, so that the spec itself need not be kept.
#[derive(Debug, Clone, Default)]
pub struct Digest {
    pub tools: Vec<RequestedTool>,
    /// How often each code was found.
    pub findings: Vec<(Code, usize)>,
    hooks: Vec<HookStatus>,
    fault: Option<Outcome>,
}

#[derive(Debug, Clone)]
struct Outcome {
    status: &'static str,
    reason: &'static str,
    message: String,
}

impl Outcome {
    fn new(status: &'static str, reason: &'static str, message: impl Into<String>) -> Self {
        Outcome { status, reason, message: message.into() }
    }
}

impl Digest {
    pub fn of(object: &Document, catalog: &Catalog) -> Digest {
        let page = Page::read(object.root(), catalog, Origin::Apiserver);
        // Status follows the platform, which knows nothing of the warnings that an operator denies.
        let (report, tools) = (rules::check(&page, Detail::Messages, Levels::default()), page.requested_tools());
        let findings = report.counts.iter().map(|count| (count.code, count.times)).collect();
        if !report.is_valid() {
            let reason = if page.lacks_tool_of_action() { "ActionToolNotRequested" } else { "InvalidDefault" };
            let message =
                joined(report.errors().map(ToString::to_string), report.count(Severity::Error), "\n", FAULT_BYTES);
            return Digest { tools, findings, hooks: Vec::new(), fault: Some(Outcome::new("False", reason, message)) };
        }
        let hooks = page.hooks().map(|hook| HookStatus {
            name: hook.name().to_owned(),
            intent: hook.intent().to_owned(),
            allowed_components: hook.allowed_components().map(str::to_owned).collect(),
        });
        Digest { hooks: hooks.collect(), tools, findings, fault: None }
    }

    /// Whatever is granted.
    pub fn is_valid(&self) -> bool {
        self.fault.is_none()
    }
}

impl Status {
    /// `coverage` is `None` when the classes cannot be read. Others' conditions are kept.
    pub fn observed(
        &self,
        digest: &Digest,
        coverage: Option<&Coverage>,
        generation: Option<i64>,
        now: &Time,
    ) -> Status {
        let mut next = self.clone();
        let Some(coverage) = coverage else {
            let unknown =
                Outcome::new("Unknown", "GrantUnresolved", "AgentClasses cannot be read, so grants are unknown");
            next.set("Valid", unknown, generation, now);
            return next;
        };
        let valid = digest.fault.clone().unwrap_or_else(|| match listed(coverage.blocking(), "and").as_str() {
            "" => Outcome::new("True", "SpecOK", "the page is valid"),
            tools => Outcome::new(
                "False",
                "InvalidDefault",
                format!("the page uses {tools}, which no AgentClass grants; edit spec.agentUI.grantedTools of one that refers to it"),
            ),
        });
        let missing = coverage.missing.iter().map(|tool| tool.name.clone());
        let granted = match coverage.missing.len() {
            0 => Outcome::new("True", "AllGranted", "every requested tool is granted"),
            count => Outcome::new(
                "False",
                "PartiallyGranted",
                format!("not granted: {}", joined(missing, count, ", ", TOOL_LIST_BYTES)),
            ),
        };
        next.hooks = if valid.status == "True" { digest.hooks.clone() } else { Vec::new() };
        next.eligible_tools = coverage.eligible.iter().map(|tool| (*tool).to_owned()).collect();
        next.set("Valid", valid, generation, now);
        next.set("ToolsGranted", granted, generation, now);
        next
    }

    fn set(&mut self, kind: &str, Outcome { status, reason, message }: Outcome, generation: Option<i64>, now: &Time) {
        let old = self.conditions.iter_mut().find(|condition| condition.type_ == kind);
        let since = old.as_ref().filter(|old| old.status == status).map_or(now, |old| &old.last_transition_time);
        let new = Condition {
            type_: kind.into(),
            status: status.into(),
            reason: reason.into(),
            message,
            observed_generation: generation,
            last_transition_time: since.clone(),
        };
        match old {
            Some(old) => *old = new,
            None => self.conditions.push(new),
        }
    }
}

/// As many of `total` parts as fit in `limit` bytes, and then how many more there are.
fn joined(parts: impl Iterator<Item = String>, total: usize, separator: &str, limit: usize) -> String {
    let mut length = 0;
    let fits = |part: &String| {
        length += part.len() + separator.len();
        length <= limit
    };
    let mut shown: Vec<_> = parts.take_while(fits).collect();
    if shown.len() < total {
        shown.push(format!("and {} more", total - shown.len()));
    }
    shown.join(separator)
}
