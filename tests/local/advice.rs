//! Following our help never leads to the next finding in the same place.

use agentui_webhook::{Finding, validate};
use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::properties::CATALOG;

/// Each value that the catalog describes: a component, props that hold a marker in its place, and the marker's pointer.
fn places() -> Vec<(String, Value, String)> {
    fn inside(prop: &Value) -> Vec<(Value, String)> {
        let mut places = vec![(Value::Null, String::new())];
        places.extend(
            prop.get("items").into_iter().flat_map(inside).map(|(item, rest)| (json!([item]), format!("/0{rest}"))),
        );
        let keys = prop["props"].as_object().into_iter().flatten().map(|(key, inner)| (key.as_str(), inner));
        for (key, inner) in keys.chain(prop.get("values").map(|inner| ("note", inner))) {
            places
                .extend(inside(inner).into_iter().map(|(value, rest)| (json!({key: value}), format!("/{key}{rest}"))));
        }
        places
    }
    let catalog: Value = serde_saphyr::from_str(include_str!("../../src/catalog/builtin.yaml")).unwrap();
    let components = catalog["components"].as_object().unwrap().iter();
    components
        .flat_map(|(name, entry)| inside(entry).into_iter().skip(1).map(|(props, at)| (name.clone(), props, at)))
        .collect()
}

/// A page around the node that declares one of everything which a prop can refer to. Gives the node's pointer too.
fn page(component: &str, mut props: Value) -> (Value, &'static str) {
    let context = match component {
        "ap:form" => json!({"action": "send", "fields": [{"name": "note"}]}),
        "ap:select" => json!({"options": [{"value": "red"}]}),
        "ap:tabs" => json!({"tabs": [{"value": "red"}]}),
        _ => json!({}),
    };
    context
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| _ = props.as_object_mut().unwrap().entry(key).or_insert(value.clone()));
    let mut node = json!({"component": component, "props": props});
    let steps = json!({"component": "ap:steps", "props": {"steps": [{"id": "plan"}]}});
    let actions = match component {
        "ap:form" => json!([{"name": "send", "prompt": "Note {note}", "inputs": ["note"]}]),
        _ => json!([{"name": "close", "prompt": "Close it."}]),
    };
    if component == "oap:page" {
        node["children"] = json!([steps]);
        return (json!({"spec": {"actions": actions, "view": node}}), "/spec/view");
    }
    (
        json!({"spec": {"actions": actions, "view": {"component": "ap:stack", "children": [node, steps]}}}),
        "/spec/view/children/0",
    )
}

fn finding_at(object: &Value, pointer: &str) -> Option<Finding> {
    let report = validate(&object["spec"], &CATALOG);
    let is_there =
        |finding: &&Finding| format!("/{}", finding.field().replace(['.', '['], "/").replace(']', "")) == pointer;
    report.findings().iter().find(is_there).cloned()
}

/// The values that the help names: those in quotes, and the ends of a range.
fn named_values(help: &str) -> Vec<Value> {
    let describes_signs = ["letters", "hexadecimal", "key: value", "starts with", "start each item", "YAML block"];
    if describes_signs.iter().any(|words| help.contains(words)) {
        return Vec::new();
    }
    let help = help.replace("\"agentui catalog\"", "");
    let quoted =
        help.split('"').skip(1).step_by(2).map(|name| if help.contains("[\"") { json!([name]) } else { json!(name) });
    let words: Vec<_> = help.split([' ', ',']).collect();
    let ranges = words.windows(3).filter(|words| words[1] == "to").flat_map(|words| [words[0], words[2]]);
    quoted.chain(ranges.filter_map(|end| Some(end.parse::<i64>().ok()?.into()))).collect()
}

#[test]
fn for_every_value_of_the_catalog() {
    let wrong = json!([null, "", " ", "x", "Close", "2", "20", "true", 8, 20, 0, -1, 2.5, true, ["close"], ["x"], [8], [], {"key": "a"}, {}]);
    let mut followed = 0;
    for (component, props, at) in places() {
        let (template, node) = page(&component, props);
        let pointer = format!("{node}/props{at}");
        let with = |value: &Value| {
            let mut object = template.clone();
            *object.pointer_mut(&pointer).unwrap() = value.clone();
            object
        };
        for value in wrong.as_array().unwrap() {
            let mut object = with(value);
            let Some(finding) = finding_at(&object, &pointer) else { continue };
            let outcomes = match finding.fix() {
                Some(fix) => {
                    json_patch::patch(&mut object, &serde_json::from_value::<json_patch::Patch>(fix.patch()).unwrap())
                        .unwrap();
                    // This help has a second half, which only the author can word.
                    if let Some((_, half)) = finding.message().split_once(", and put ") {
                        object["spec"]["actions"][0]["prompt"] = half.into();
                    }
                    vec![object]
                }
                None => named_values(finding.message().rsplit_once("; ").unwrap().1).iter().map(with).collect(),
            };
            for outcome in outcomes {
                let next = finding_at(&outcome, &pointer);
                assert!(next.is_none(), "{component} with {value}: {finding}\nled to {}", next.unwrap());
                followed += 1;
            }
        }
    }
    assert!(followed > 1800, "{followed}");
}

#[test]
fn for_slips_that_newcomers_make() {
    let select = |component, param| json!({"component": component, "props": {"param": param, "placeholder": "Pick"}});
    let prompted = |status| {
        let children = json!([select("ap:select", "priority"), select(status, "status"), {"component": "ap:button", "props": {"action": "ask"}}]);
        json!({"actions": [{"name": "ask", "prompt": "Show {stauts}"}], "view": {"component": "ap:stack", "children": children}})
    };
    let node = |component, props| page(component, props).0["spec"].take();
    let mut doubled = prompted("ap:select");
    doubled["actions"][0]["prompt"] = "Show {{status}}".into();
    let cases = [
        (node("ap:stack", json!({"gap": 8})), r#"use "none", "sm", "md" or "lg""#),
        (node("ap:table", json!({"rowAction": ["close"]})), r#"write "close" alone"#),
        (prompted("ap:select"), r#"did you mean "status"?"#),
        (prompted("ap:selct"), r#"did you mean "status"?"#),
        (node("oap:hook", json!({})), r#"did you mean "oap:generative"?"#),
        (doubled, "the agent gets its value with braces around it"),
        (node("ap:grid", json!({"columns": 20})), "so it renders as 12"),
        (node("ap:grid", json!({"columns": -1})), "so it renders as the default"),
        (node("ap:heading", json!({"level": -1})), "so it renders as 1"),
    ];
    for (spec, help) in cases {
        assert_has(&validate(&spec, &CATALOG).findings()[0].message(), help);
    }
    let report = validate(&json!({"view": {"type": "ap:text"}}), &CATALOG);
    let [finding] = report.findings() else { panic!("{report:?}") };
    assert_eq!(
        finding.fix().unwrap().patch(),
        json!([{"op": "move", "from": "/spec/view/type", "path": "/spec/view/component"}])
    );
}
