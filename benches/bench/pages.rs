//! The five pages that are timed, and reviews of them as an apiserver would send them.

use serde_json::{Map, Value, json};

use crate::harness::reviews::{GROUP, create};

const QUEUES: [&str; 6] = ["billing", "shipping", "returns", "accounts", "hardware", "partners"];

pub struct Page {
    pub name: &'static str,
    pub review: String,
    pub is_valid: bool,
}

pub fn all() -> [Page; 5] {
    let page = |name, spec| Page { name, review: review(&spec, name != "table"), is_valid: name != "invalid" };
    [
        page("small", stored("small")),
        page("typical", typical()),
        page("large", large()),
        page("invalid", invalid()),
        page("table", table()),
    ]
}

fn stored(name: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("specs.json")).unwrap()[name].take()
}

pub fn typical() -> Value {
    stored("typical")
}

/// With an unknown component, an unknown prop and an undeclared action.
pub fn invalid() -> Value {
    let mistakes = [
        ("ap:badge", "ap:bagde"),
        (r#""level":1"#, r#""level":1,"size":"large""#),
        (r#""action":"summarize""#, r#""action":"summarise""#),
    ];
    serde_json::from_str(
        &mistakes.iter().fold(typical().to_string(), |text, (right, wrong)| text.replacen(right, wrong, 1)),
    )
    .unwrap()
}

/// 500 nodes.
fn large() -> Value {
    let node = |component, props: Value| json!({"component": component, "props": props});
    let card = |team: usize| {
        let args =
            json!({"queue": {"$param": "queue"}, "since": {"$param": "period.from"}, "team": format!("team-{team}")});
        let mut metric = node("ap:metric", json!({"label": "Open", "value": "0", "caption": "Selected period"}));
        metric["bindings"] =
            json!({"value": {"source": "tool", "ref": "desk_get_stats", "select": "totals.open", "args": args}});
        let text = node("ap:text", json!({"text": format!("Team {team} covers {} on weekdays.", QUEUES[team % 6])}));
        let mut row = node("ap:stack", json!({"direction": "horizontal", "gap": "sm"}));
        row["children"] = json!([
            node("ap:badge", json!({"text": format!("Tier {}", team % 3 + 1), "variant": "outline"})),
            node("ap:button", json!({"label": "Summarize", "variant": "ghost", "action": "summarize"})),
        ]);
        json!({"component": "ap:card", "props": {"title": format!("Team {team}")}, "children": [metric, text, row]})
    };
    let mut spec = typical();
    let room = 500 - 1 - spec.to_string().matches("\"component\"").count();
    let footnotes =
        (0..room % 6).map(|index| node("ap:text", json!({"text": format!("Footnote {index}"), "variant": "muted"})));
    let teams: Vec<_> = (0..room / 6).map(card).chain(footnotes).collect();
    let grid = json!({"component": "ap:grid", "props": {"columns": 3, "gap": "sm"}, "children": teams});
    spec["view"]["children"][0]["children"].as_array_mut().unwrap().push(grid);
    spec
}

fn table() -> Value {
    let row = |index: usize| {
        json!({
            "id": 100_000 + index,
            "subject": format!("Question about order {:06}", index * 7919 % 1_000_000),
            "customer": format!("customer{}@example.com", index * 31 % 5000),
            "queue": QUEUES[index % 6],
            "hours": (index * 37 % 2000) as f64 / 8.0 + 0.5,
            "solved": index.is_multiple_of(3),
            "opened": format!("2026-01-{:02}T{:02}:00:00Z", index % 28 + 1, index % 24),
        })
    };
    let columns: Vec<_> = row(0).as_object().unwrap().keys().map(|key| json!({"key": key, "header": key})).collect();
    let table =
        json!({"component": "ap:table", "props": {"columns": columns, "rows": (0..6200).map(row).collect::<Vec<_>>()}});
    json!({"displayName": "Ticket archive", "view": {"component": "ap:stack", "children": [table]}})
}

/// An annotation holds at most 256 KiB, so the table is created and not applied.
fn review(spec: &Value, is_applied: bool) -> String {
    let mut review = create(spec);
    let request = &mut review["request"];
    let object = &mut request["object"];
    let mut owned = json!({"f:spec": managed_fields(spec)});
    object["metadata"]["namespace"] = "support".into();
    object.sort_all_objects();
    if is_applied {
        let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": format!("{object}\n")});
        owned["f:metadata"] = json!({"f:annotations": managed_fields(&annotations)});
        object["metadata"]["annotations"] = annotations;
    }
    let manager = "kubectl-client-side-apply";
    let now = "2026-01-05T08:00:00Z";
    let entry = json!({"apiVersion": object["apiVersion"], "fieldsType": "FieldsV1", "fieldsV1": owned, "manager": manager, "operation": "Update", "time": now});
    let stamps = json!({"uid": "5d1c9b7e-3f60-4a28-8c4d-2b9e7a1f0c36", "generation": 1, "creationTimestamp": now, "managedFields": [entry]});
    json_patch::merge(&mut object["metadata"], &stamps);
    object.sort_all_objects();

    let resource = json!({"group": GROUP, "version": "v1alpha1", "resource": "agentuis"});
    let rest = json!({
        "resource": resource,
        "requestKind": request["kind"],
        "requestResource": resource,
        "userInfo": {"username": "author@example.com", "groups": ["page-authors", "system:authenticated"]},
        "dryRun": false,
        "options": {"kind": "CreateOptions", "apiVersion": "meta.k8s.io/v1", "fieldManager": manager, "fieldValidation": "Strict"},
    });
    json_patch::merge(request, &rest);
    review.to_string()
}

/// Objects are tracked key by key, and lists as a whole.
fn managed_fields(value: &Value) -> Value {
    let Some(fields) = value.as_object() else { return Map::new().into() };
    let inner = fields.iter().map(|(key, value)| (format!("f:{key}"), managed_fields(value)));
    [(".".to_owned(), Map::new().into())].into_iter().chain(inner).collect()
}
