//! Specs that grow in each dimension an author controls, and ones built to cost as much as they can.

use serde_json::{Map, Value, json};

use super::reviews::create;

pub type Grow = fn(usize) -> Value;

fn list(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

fn name(index: usize) -> String {
    format!("name-{index}")
}

fn names(count: usize) -> Value {
    list(count, |index| name(index).into())
}

fn node(component: &str, props: Value) -> Value {
    json!({"component": component, "props": props})
}

fn hook(children: Value) -> Value {
    json!({"component": "oap:generative", "props": {"name": "hook", "allowedComponents": ["*"]}, "children": children})
}

fn with_actions(actions: Value) -> Value {
    json!({"actions": actions, "view": hook(json!([]))})
}

pub const DIMENSIONS: [(&str, Grow); 12] = [
    ("actions", |count| with_actions(list(count, |index| json!({"name": name(index), "prompt": "Go"})))),
    ("inputs", |count| with_actions(json!([{"name": "a", "prompt": "Go", "inputs": names(count)}]))),
    ("tools", |count| {
        let mut spec = with_actions(list(count, |index| json!({"name": name(index), "tool": name(index)})));
        spec["tools"] = names(count);
        spec
    }),
    ("slots", |count| json!({"slots": list(count, |index| json!({"name": name(index)}))})),
    ("fields", |count| {
        let values: Map<_, _> = (0..count).map(|index| (name(index), "".into())).collect();
        let props =
            json!({"action": "a", "fields": list(count, |index| json!({"name": name(index)})), "values": values});
        json!({"actions": [{"name": "a", "prompt": "Go", "inputs": names(count)}], "view": node("ap:form", props)})
    }),
    (
        "steps",
        |count| json!({"view": node("ap:steps", json!({"steps": list(count, |index| json!({"id": name(index)}))}))}),
    ),
    (
        "rows",
        |count| json!({"view": node("ap:table", json!({"rows": list(count, |index| json!({"id": index, "name": name(index)}))}))}),
    ),
    ("rows that break on screen", |count| {
        let row = |_| (0..5).map(|column| (format!("c{column}"), json!(0))).collect();
        let columns = list(50, |index| json!({"key": format!("d{index}")}));
        let action = json!({"name": "a", "tool": "t", "inputs": ["id"], "args": {"id": {"$param": "id"}}});
        let table = node("ap:table", json!({"columns": columns, "rows": list(count, row), "rowAction": "a"}));
        json!({"tools": ["t"], "actions": [action], "view": table})
    }),
    ("rows of 50 columns", |count| {
        let row: Map<_, _> = (0..50).map(|column| (format!("{column}"), 0.into())).collect();
        let columns = list(50, |column| json!({"key": format!("{column}")}));
        json!({"view": node("ap:table", json!({"columns": columns, "rows": vec![row; count]}))})
    }),
    ("placeholders", |count| {
        let args = list(count, |index| json!({"$param": name(index)}));
        json!({"tools": ["t"], "actions": [{"name": "a", "tool": "t", "inputs": names(count), "args": args}], "view": hook(json!([]))})
    }),
    ("faults", |count| json!({"view": hook(list(count, |index| node("ap:buton", json!({"label": name(index)}))))})),
    ("name lengths", |count| {
        let long = |letter: &str| letter.repeat(count * 10);
        let children = json!([
            node("ap:daterange", json!({"param": long("p")})),
            node(&long("c"), json!({})),
            node("ap:button", json!({"action": long("b")}))
        ]);
        json!({"tools": [long("t")], "actions": [{"name": long("a"), "prompt": format!("{{{}}}", long("q"))}], "view": hook(children)})
    }),
];

/// Each wants a suggestion for everything, or strains one part of the validator.
pub const WORST_CASES: [(&str, Grow); 9] = [
    ("near misses among long names", |count| {
        let long = |index: usize, last: char| format!("{index:0>63}{last}");
        let args = list(count, |index| json!({"$param": long(index, 'b')}));
        with_actions(
            json!([{"name": "a", "prompt": "Go", "inputs": list(count, |index| long(index, 'a').into()), "args": args}]),
        )
    }),
    ("misspelt keys of nodes", |count| json!({"view": hook(list(count, |_| json!({"componant": 0})))})),
    (
        "misspelt keys of items",
        |count| json!({"view": node("ap:notice", json!({"buttons": list(count, |_| json!({"acion": 0, "xxxxx": 0}))}))}),
    ),
    ("empty actions", |count| with_actions(list(count, |_| json!({})))),
    ("nested lists in args", |count| {
        let tower = (0..90).fold(json!(0), |inner, _| json!([inner]));
        with_actions(json!([{"name": "a", "prompt": "Go", "args": list(count / 50, |_| tower.clone())}]))
    }),
    ("hooks that each ask about a large root and timeline", |count| {
        let keys: Map<_, _> = (0..count).map(|index| (format!("{index:06x}"), 0.into())).collect();
        let hook =
            |index| node("oap:generative", json!({"name": name(index), "allowedComponents": ["*"], "step": "a"}));
        let timeline = json!({"component": "ap:steps", "props": {"steps": [{"id": "a"}]}, "bindings": keys});
        let children = json!([timeline, {"component": "ap:stack", "children": list(500, hook)}]);
        json!({"view": {"component": "oap:page", "props": keys, "children": children}})
    }),
    ("empty bindings", |count| {
        let bindings: Map<_, _> = (0..count).map(|index| (format!("{index:06x}"), 0.into())).collect();
        json!({"view": {"component": "ap:text", "bindings": bindings}})
    }),
    ("inputs with a field each, and 50 stray fields", |count| {
        let fields = list(count + 50, |index| json!({"name": format!("{index:05x}")}));
        let inputs = list(count, |index| format!("{index:05x}").into());
        let view = node("ap:form", json!({"action": "a", "fields": fields}));
        json!({"actions": [{"name": "a", "prompt": "Go", "inputs": inputs}], "view": view})
    }),
    ("one-byte values", |count| json!({"view": node("ap:table", json!({"rows": list(count, |_| 0.into())}))})),
];

/// A review of just under `bytes`.
pub fn review_of_size(grow: Grow, bytes: usize) -> String {
    let review = |count| create(&grow(count)).to_string();
    let step = review(2000).len() - review(1000).len();
    review((bytes - 2000 - review(0).len()) * 1000 / step)
}
