//! The status that a page should have. Pure: the observer does the I/O.

use std::hash::Hash;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use serde::{Deserialize, Serialize};

use crate::bundle::{Classes, Grant, Usage};
use crate::finding::Severity;
use crate::heap;
use crate::judge::Checked;
use crate::page::Page;
use crate::text::listed;
use crate::value::Json;

/// etcd stores 1.5 MiB of an object. Annotations may take 256 KiB of that, and the rest of status 64 KiB.
const SPEC_AND_HOOKS_BYTES: usize = (1536 - 256 - 64) * 1024;

/// Hooks that take no more than this are written without measuring the spec.
const SMALL_HOOKS_BYTES: usize = 16 * 1024;

/// A condition's message has this many bytes of findings, and so has the memory for each invalid page.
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

#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HookStatus {
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    intent: String,
    allowed_components: Vec<String>,
}

/// The part of a page's status that follows from its spec alone, so that the spec itself need not be kept.
#[derive(Debug, Default)]
pub struct OwnStatus {
    hooks: Vec<HookStatus>,
    /// A page that has errors gets this as its condition `Valid`.
    invalid: Option<NewCondition>,
}

#[derive(Debug, Clone)]
struct NewCondition {
    status: &'static str,
    reason: &'static str,
    message: String,
}

impl NewCondition {
    fn new(status: &'static str, reason: &'static str, message: impl Into<String>) -> Self {
        NewCondition { status, reason, message: message.into() }
    }
}

impl OwnStatus {
    pub fn valid(page: &Page, object: Json) -> OwnStatus {
        let hooks = page.hooks().map(|hook| HookStatus {
            name: hook.name().to_owned(),
            intent: hook.intent().to_owned(),
            allowed_components: hook.allowed_components().map(str::to_owned).collect(),
        });
        OwnStatus { hooks: fitted(hooks.collect(), object), invalid: None }
    }

    pub fn invalid(Checked { page, report }: &Checked) -> OwnStatus {
        let reason = if page.lacks_tool_of_action() { "ActionToolNotRequested" } else { "InvalidDefault" };
        let errors = report.errors().map(ToString::to_string);
        let message = joined(errors, report.count(Severity::Error), "\n", FAULT_BYTES);
        OwnStatus { hooks: Vec::new(), invalid: Some(NewCondition::new("False", reason, message)) }
    }

    /// Whether the page is free of errors. Grants are not considered.
    pub fn is_valid(&self) -> bool {
        self.invalid.is_none()
    }

    /// Returns the memory that this points to.
    pub fn bytes(&self) -> usize {
        bytes_of_hooks(&self.hooks) + self.invalid.as_ref().map_or(0, |condition| heap::text(&condition.message))
    }
}

/// Returns the tools that a page uses and none of its classes grants.
pub fn ungranted<'u>(usage: &'u Usage, classes: &'u Classes) -> impl Iterator<Item = &'u str> {
    let used = usage.tools.iter().filter(|tool| tool.is_used).map(|tool| tool.name.as_str());
    used.filter(|name| classes.grant(name) != Grant::Given)
}

fn bytes_of_hooks(hooks: &Vec<HookStatus>) -> usize {
    let of_hook =
        |hook: &HookStatus| heap::text(&hook.name) + heap::text(&hook.intent) + heap::texts(&hook.allowed_components);
    heap::vector(hooks) + hooks.iter().map(of_hook).sum::<usize>()
}

/// Returns as much of the hooks as can be stored beside the spec: all, all without their intents, or none.
fn fitted(mut hooks: Vec<HookStatus>, object: Json) -> Vec<HookStatus> {
    if stored_bytes(&hooks) <= SMALL_HOOKS_BYTES {
        return hooks;
    }
    let room = SPEC_AND_HOOKS_BYTES.saturating_sub(stored_bytes(&object.to_value())).max(SMALL_HOOKS_BYTES);
    if stored_bytes(&hooks) > room {
        for hook in &mut hooks {
            hook.intent = String::new();
        }
    }
    if stored_bytes(&hooks) > room { Vec::new() } else { hooks }
}

/// Returns the length of a value in JSON as Go writes it, with six bytes for each `<`, `>` and `&`.
fn stored_bytes(value: &impl Serialize) -> usize {
    let text = serde_json::to_string(value).unwrap_or_default();
    text.len() + 5 * text.matches(['<', '>', '&']).count()
}

impl Status {
    /// Returns this status brought up to date. `classes` is `None` when they cannot be read. Others' conditions are kept.
    pub fn observed(
        &self,
        own: &OwnStatus,
        usage: &Usage,
        classes: Option<&Classes>,
        generation: Option<i64>,
        now: &Time,
    ) -> Status {
        let mut next = self.clone();
        let Some(classes) = classes else {
            let unknown =
                NewCondition::new("Unknown", "GrantUnresolved", "AgentClasses cannot be read, so grants are unknown");
            next.set("Valid", unknown, generation, now);
            return next;
        };
        let (eligible, missing): (Vec<_>, Vec<_>) =
            usage.tools.iter().partition(|tool| classes.grant(&tool.name) == Grant::Given);
        let blocking = ungranted(usage, classes);
        let valid = own.invalid.clone().unwrap_or_else(|| match listed(blocking, "and").as_str() {
            "" => NewCondition::new("True", "SpecOK", "the page is valid"),
            tools => NewCondition::new(
                "False",
                "InvalidDefault",
                format!("the page uses {tools}, which no AgentClass grants; edit spec.agentUI.grantedTools of one that refers to it"),
            ),
        });
        let names = missing.iter().map(|tool| tool.name.clone());
        let granted = match missing.len() {
            0 => NewCondition::new("True", "AllGranted", "every requested tool is granted"),
            count => NewCondition::new(
                "False",
                "PartiallyGranted",
                format!("not granted: {}", joined(names, count, ", ", TOOL_LIST_BYTES)),
            ),
        };
        next.hooks = if valid.status == "True" { own.hooks.clone() } else { Vec::new() };
        next.eligible_tools = eligible.iter().map(|tool| tool.name.clone()).collect();
        next.eligible_tools.sort();
        next.set("Valid", valid, generation, now);
        next.set("ToolsGranted", granted, generation, now);
        next
    }

    /// Returns what the observer has decided, without times and without the conditions of others.
    pub fn our_part(&self) -> impl Hash {
        let ours = self.conditions.iter().filter(|condition| matches!(&*condition.type_, "Valid" | "ToolsGranted"));
        let ours = ours.map(|condition| (&condition.reason, &condition.message, condition.observed_generation));
        (&self.hooks, &self.eligible_tools, ours.collect::<Vec<_>>())
    }

    /// Returns the memory that this points to.
    pub fn bytes(&self) -> usize {
        let of_condition = |condition: &Condition| {
            let texts = [&condition.type_, &condition.status, &condition.reason, &condition.message];
            texts.into_iter().map(|text| heap::text(text)).sum::<usize>()
        };
        let conditions = heap::vector(&self.conditions) + self.conditions.iter().map(of_condition).sum::<usize>();
        bytes_of_hooks(&self.hooks) + heap::texts(&self.eligible_tools) + conditions
    }

    fn set(
        &mut self,
        kind: &str,
        NewCondition { status, reason, message }: NewCondition,
        generation: Option<i64>,
        now: &Time,
    ) {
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

/// Joins as many of `total` parts as fit in `limit` bytes, and then says how many more there are.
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

#[cfg(test)]
mod tests {
    use k8s_openapi::jiff::Timestamp;
    use serde_json::{Value, json};

    use super::*;
    use crate::bundle::Class;
    use crate::catalog::Catalog;
    use crate::cluster::observer::stored_page::StoredPage;
    use crate::cluster::watch::Object;
    use crate::judge::Context;
    use crate::value::Document;

    fn stored(spec: Value) -> StoredPage {
        let text = json!({"spec": spec}).to_string();
        StoredPage::read(&Object::read(&text).unwrap(), &Context::new(&Catalog::builtin()), false)
    }

    fn granting(tools: Value) -> Classes {
        let spec = Document::of_value(&json!({"agentUI": {"grantedTools": tools}}));
        let mut classes = Classes::default();
        classes.insert(Class::read("agent", spec.root()).into());
        classes
    }

    fn at(second: i64) -> Time {
        Time(Timestamp::from_second(second).unwrap())
    }

    fn summary(status: &Status) -> Vec<String> {
        let line = |found: &Condition| {
            format!("{} {} {}", found.status, found.reason, found.last_transition_time.0.as_second())
        };
        status.conditions.iter().map(line).collect()
    }

    #[test]
    fn conditions_follow_grants_and_keep_their_time_until_they_flip() {
        let page = stored(
            json!({"tools": ["used", "spare"], "actions": [{"name": "go", "tool": "used"}], "slots": [{"name": "main", "agentWritable": true}]}),
        );
        let none =
            Status::default().observed(&page.own_status, &page.usage, Some(&Classes::default()), Some(1), &at(1));
        assert_eq!(summary(&none), ["False InvalidDefault 1", "False PartiallyGranted 1"]);
        assert!(none.hooks.is_empty());

        let some = none.observed(&page.own_status, &page.usage, Some(&granting(json!(["used"]))), Some(1), &at(2));
        assert_eq!(summary(&some), ["True SpecOK 2", "False PartiallyGranted 1"]);
        let all =
            some.observed(&page.own_status, &page.usage, Some(&granting(json!(["used", "spare"]))), Some(1), &at(3));
        assert_eq!((all.hooks.len(), &all.eligible_tools), (1, &vec!["spare".to_owned(), "used".to_owned()]));
        assert_eq!(
            all.observed(&page.own_status, &page.usage, Some(&granting(json!(["used", "spare"]))), Some(1), &at(4)),
            all
        );

        let unknown = all.observed(&page.own_status, &page.usage, None, Some(1), &at(5));
        assert_eq!(summary(&unknown), ["Unknown GrantUnresolved 5", "True AllGranted 3"]);
        assert_eq!(unknown.hooks, all.hooks);
        let malformed = all.observed(&page.own_status, &page.usage, Some(&granting(json!("used"))), Some(1), &at(6));
        assert_eq!(summary(&malformed), ["False InvalidDefault 6", "False PartiallyGranted 6"]);
    }

    #[test]
    fn a_long_list_of_faults_is_cut_and_counted() {
        let page = stored(json!({"view": {"component": "ap:stack", "children": vec![json!({"component": "x"}); 300]}}));
        let message = page.own_status.invalid.unwrap().message;
        assert!(message.len() < FAULT_BYTES + 20 && message.ends_with(" more"), "{message}");
    }

    #[test]
    fn intents_are_left_out_only_where_the_object_could_not_be_stored_with_them() {
        let hooks_with = |count: usize, intent: String| {
            let hook = |index| json!({"component": "oap:generative", "props": {"name": format!("h{index}"), "intent": intent, "allowedComponents": ["*"]}});
            stored(json!({"view": {"component": "ap:stack", "children": (0..count).map(hook).collect::<Value>()}}))
                .own_status
                .hooks
        };
        for (count, intent, keeps_intents) in [(500, "x", true), (500, "é", false), (150, "<", false)] {
            let hooks = hooks_with(count, intent.repeat(1000));
            assert_eq!((hooks.len(), hooks.iter().all(|hook| !hook.intent.is_empty())), (count, keeps_intents));
        }
    }
}
