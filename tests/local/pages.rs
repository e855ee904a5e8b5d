//! Strategies that generate JSON, and pages that are valid or nearly so.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::conformance::cases;

static SPECS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let specs = cases().into_iter().take(400).map(|case| case.spec);
    specs.filter(|spec| spec.to_string().len() < 3000).collect()
});

/// Words that the rules look for, and text that YAML likes to misread.
const WORDS: &[&str] = &[
    "view",
    "slots",
    "tools",
    "actions",
    "chrome",
    "initialState",
    "displayName",
    "name",
    "default",
    "agentWritable",
    "tool",
    "prompt",
    "inputs",
    "args",
    "component",
    "props",
    "bindings",
    "children",
    "source",
    "ref",
    "select",
    "$param",
    "param",
    "step",
    "steps",
    "id",
    "action",
    "fields",
    "values",
    "text",
    "allowedComponents",
    "*",
    "ap:stack",
    "ap:text",
    "ap:form",
    "ap:steps",
    "ap:select",
    "oap:page",
    "oap:generative",
    "queue",
    "{queue}",
    "",
    " ",
    "no",
    "y",
    "On",
    "010",
    "08",
    "1_0",
    "0o7",
    "0X1F",
    "1e3",
    "-.5",
    ".inf",
    "~",
    "null",
    "<<",
    "=",
    "a: b",
    "#",
    "- a",
    "---",
    "a\n",
    "\n a\n\n",
    " a\nb",
    "a\r\nb",
    "\t",
    "\u{85}",
    "\u{2028}",
    "\u{feff}",
    "2026-01-05",
    "1:30",
];

fn text() -> impl Strategy<Value = String> {
    let short = prop::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let joined = prop::collection::vec(select(WORDS), 2..60).prop_map(|words| words.join(" "));
    prop_oneof![8 => select(WORDS).prop_map(String::from), 2 => short, 1 => joined]
}

pub fn json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        1 => Just(Value::Null),
        1 => any::<bool>().prop_map(Value::from),
        1 => prop_oneof![-2..14_i64, any::<i64>()].prop_map(Value::from),
        1 => any::<f64>().prop_map(Value::from),
        4 => text().prop_map(Value::from),
    ];
    scalar.prop_recursive(5, 30, 4, |inner| {
        let list = prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from);
        prop_oneof![list, prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter)]
    })
}

/// A conformance case with up to two values replaced, added or removed.
pub fn spec() -> impl Strategy<Value = Value> {
    let edits = prop::collection::vec((any::<Index>(), 0..3_u8, text(), json()), 0..3);
    (select(SPECS.as_slice()), edits).prop_map(|(mut spec, edits)| {
        for (place, kind, key, value) in edits {
            let pointers = pointers(&spec);
            match (kind, spec.pointer_mut(place.get(&pointers).as_str()).unwrap()) {
                (0, Value::Object(fields)) => drop(fields.insert(key, value)),
                (0, Value::Array(items)) => items.extend(items.first().cloned()),
                (1, Value::Object(fields)) => *fields = std::mem::take(fields).into_iter().skip(1).collect(),
                (_, target) => *target = value,
            }
        }
        spec
    })
}

/// Slots with distinct names, whose defaults are the views of other specs. Some are nested to the depth limit.
pub fn slots_spec() -> impl Strategy<Value = Value> {
    let valid = select(SPECS.iter().filter(|spec| is_valid(spec)).cloned().collect::<Vec<_>>());
    let slot = (prop_oneof![3 => valid, 1 => spec()], any::<bool>(), prop_oneof![4 => Just(0), 1 => 28..32]);
    prop::collection::vec(slot, 1..3).prop_map(|parts| {
        let slot = |(index, (source, is_writable, depth)): (usize, &(Value, bool, i32))| {
            let default = (0..*depth)
                .fold(source["view"].clone(), |inner, _| json!({"component": "ap:card", "children": [inner]}));
            json!({"name": (["advice", "log"][index]), "agentWritable": is_writable, "default": default})
        };
        let slots: Vec<_> = parts.iter().enumerate().map(slot).collect();
        json!({"tools": parts[0].0["tools"], "actions": parts[0].0["actions"], "slots": slots})
    })
}

fn is_valid(spec: &Value) -> bool {
    agentui_webhook::validate(spec, &crate::properties::CATALOG).is_valid()
}

/// Of every value inside, and last of the value itself.
pub fn pointers(value: &Value) -> Vec<String> {
    let mut pointers = Vec::new();
    collect_pointers(value, String::new(), &mut pointers);
    pointers
}

fn collect_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        collect_pointers(inner, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), pointers);
    }
    for (index, inner) in value.as_array().into_iter().flatten().enumerate() {
        collect_pointers(inner, format!("{pointer}/{index}"), pointers);
    }
    pointers.push(pointer);
}
