//! One page as the browser gets it: its tree with the fills in place, its actions and its findings.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::{Value, json};

use super::dead_calls::{CallFailure, DeadCalls};
use super::fills::{Events, Verdict, play};
use super::fix_command::FixCommand;
use crate::catalog::{HOOK, STACK};
use crate::finding::Group;
use crate::gate::{Gate, UnknownProps};
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::page::{Action, Binding, Form, Node, Origin, Page, Samples, Source};
use crate::value::syntax::tool_key;
use crate::value::{At, Document, Path, Set};
use crate::workspace::{CheckedObject, Unit};

pub fn of_page(
    document: Document<'static>,
    checked: &CheckedObject,
    unit: &Arc<Unit>,
    context: Context,
    events: &Events,
    fix_command: &FixCommand,
) -> Value {
    let recorded = unit.recorded_samples(&checked.name, document.root(), context.samples);
    let data = recorded.as_ref().or(context.samples).map_or(json!({}), Samples::to_json);
    let written = Page::read(document.root(), context.catalog, Origin::File);
    let dead = DeadCalls::of(&written, checked, unit.context(context).neighbours);
    let places: Set<_> = written.nodes().map(path_of).collect();
    let findings = checked.diagnostics.iter().map(|diagnostic| {
        let steps = &diagnostic.finding.path.0;
        let mut outward = (1..=steps.len()).rev().map(|length| Path(steps.iter().take(length).cloned().collect()));
        finding(diagnostic, outward.find(|path| places.contains(path)), fix_command)
    });

    // As on the platform, only a valid page takes fills.
    let is_valid = checked.report.platform_errors() == 0;
    let mut gate =
        is_valid.then(|| Gate::following(context, unit.clone(), document.clone()).unknown_props(UnknownProps::Refuse));
    let mut verdicts = gate.as_mut().map(|gate| play(gate, events)).unwrap_or_default();
    for verdict in verdicts.iter_mut().filter(|verdict| verdict.hook.is_some()) {
        verdict.messages.extend(dead.why_no_fills());
    }
    let filled = gate.as_ref().map(Gate::page);
    let [name, title] = [document.root().get("metadata").get("name"), written.spec.value().get("displayName")];
    let page = json!({
        "title": title.as_str().filter(|title| !title.is_empty()).or(name.as_str()),
        "isValid": is_valid,
        "hasDeadCalls": !checked.report.dead_calls.is_empty(),
        "tree": filled.as_ref().unwrap_or(&written).nodes().next().map(|root| node(root, &verdicts, &dead)),
        "actions": written.actions.iter().map(|(name, declared)| (name, action(declared, &dead))).collect::<Value>(),
        "hooks": written.hooks().map(|hook| hook.name()).collect::<Value>(),
    });
    json!({"page": page, "verdicts": verdicts, "findings": findings.collect::<Value>(), "data": data})
}

pub fn finding(diagnostic: &Diagnostic, node: Option<Path>, fix_command: &FixCommand) -> Value {
    let finding = &diagnostic.finding;
    json!({
        "severity": finding.severity().as_str(),
        "code": finding.code(),
        "problem": finding.headline(),
        "help": finding.full_help(),
        "group": finding.code.group().map(Group::as_str),
        "fixCommand": fix_command.for_finding(diagnostic),
        "file": &*diagnostic.file,
        "line": diagnostic.line(),
        "edit": diagnostic.site.as_ref().map(|site| json!({"file": &*site.file, "line": site.place.line})),
        "node": node.map(|path| path.pointer()),
    })
}

fn path_of(node: Node) -> Path {
    At::from(node.source).path()
}

fn node(node: Node, verdicts: &[Verdict], dead: &DeadCalls) -> Value {
    let (component, props) = match (node.form, node.as_hook()) {
        (Form::SlotsRoot, _) => (json!(STACK), json!({})),
        (Form::SlotHook, Some(hook)) => (
            json!(HOOK),
            json!({"name": hook.name(), "allowedComponents": hook.allowed_components().collect::<Value>()}),
        ),
        _ => (node.written.component.to_value(), node.written.props.to_value()),
    };
    let fill = node.children().next().filter(|child| child.is_in_fill && !node.is_in_fill);
    // The same node, sent again, is a new fill.
    let name = node.as_hook().map(|hook| hook.name());
    let times_filled = || verdicts.iter().filter(|verdict| verdict.hook.as_deref() == name).count();
    let fill = fill.map(|fill| digest(&(fill.source.to_value().to_string(), times_filled())));
    json!({
        "id": path_of(node).pointer(),
        "component": component,
        "props": props,
        "bindings": node.bindings().map(|bound| (bound.prop, binding(bound, if node.is_in_fill { None } else { dead.get(bound.reference) }))).collect::<Value>(),
        "fill": fill,
        "children": node.children().map(|child| self::node(child, verdicts, dead)).collect::<Value>(),
    })
}

fn binding(binding: Binding, failure: Option<&CallFailure>) -> Value {
    let [source, reference, select] =
        [binding.source, binding.reference, binding.select].map(|field| field.as_str().unwrap_or_default());
    let reference = if binding.reads == Ok(Source::Tool) { tool_key(reference) } else { reference.into() };
    json!({"source": source, "ref": reference, "args": binding.args.to_value(), "select": select, "refusal": failure})
}

fn action(action: &Action, dead: &DeadCalls) -> Value {
    let [tool, prompt, args] = action.source.fields(["tool", "prompt", "args"]);
    json!({
        "tool": tool.as_str().unwrap_or_default(),
        "prompt": prompt.as_str().unwrap_or_default(),
        "args": args.to_value(),
        "refusal": dead.get(tool),
        "inputs": action.inputs.names().collect::<Value>(),
    })
}

pub fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}
