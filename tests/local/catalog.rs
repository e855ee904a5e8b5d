//! Users' catalogs, `agentui catalog` and `agentui schema`.

use agentui_webhook::{Catalog, validate};
use serde_json::{Value, json};

use crate::conformance::cases;
use crate::harness::assert_has;
use crate::harness::process::{agentui, run};
use crate::harness::reviews::page;

pub const SUPPORT_DESK: &str = "--catalog=examples/catalogs/support-desk.yaml";

fn faults(catalog: &str, view: Value) -> Vec<String> {
    let report = validate(&json!({"view": view}), &Catalog::builtin().with(catalog).unwrap());
    report
        .findings()
        .iter()
        .map(|finding| format!("{} {}", finding.field().trim_start_matches("spec.view."), finding.code()))
        .collect()
}

#[test]
fn the_support_desk_page_needs_its_catalog() {
    let check = |flags: &[&str]| {
        run(agentui().args(["check", "--strict", "examples/support-desk-page.yaml"]).args(flags), "").code
    };
    assert_eq!([check(&[SUPPORT_DESK]), check(&[])], [Some(0), Some(1)]);
}

#[test]
fn props_of_every_type_are_checked_and_can_be_required() {
    let catalog = "
components:
  ext:shop/card:
    props:
      text: {type: string, required: true, bindable: true}
      count: {type: integer, required: true, min: 0}
      price: {type: number}
      gift: {type: boolean, required: true}
      lines: {type: list, items: {type: object, props: {sku: {type: string, required: true}}}}
      extra: {type: object}";
    let node = |props: Value| json!({"component": "ext:shop/card", "props": props});
    assert!(
        faults(catalog, node(json!({"text": "", "count": 0, "price": 2, "gift": false, "extra": {"a": [1]}})))
            .is_empty()
    );
    let wrong = node(json!({"count": -1, "price": "free", "gift": null, "lines": [{}], "extra": []}));
    let expected = [
        "count invalid-value",
        "price wrong-type",
        "lines[0].sku missing-value",
        "extra wrong-type",
        "text missing-value",
        "gift missing-value",
    ];
    assert_eq!(faults(catalog, wrong), expected.map(|fault| format!("props.{fault}")));

    let mut bound = node(json!({"count": 1, "gift": true}));
    bound["bindings"] = json!({"text": {"source": "memory", "ref": "label"}});
    assert!(faults(catalog, bound).is_empty());
}

#[test]
fn a_component_can_be_replaced_or_switched_off() {
    let catalog = "components: {'ap:raw_html': {enabled: false}, 'ap:text': {props: {size: {type: integer}}}}";
    assert_eq!(
        faults(catalog, json!({"component": "ap:text", "props": {"size": 2, "text": "a"}})),
        ["props.text unknown-prop"]
    );
    let hook = json!({"component": "oap:generative", "props": {"name": "a", "allowedComponents": ["ap:raw_html"]}, "children": [{"component": "ap:raw_html"}]});
    assert_eq!(
        faults(catalog, hook),
        ["props.allowedComponents[0] unknown-component", "children[0].component unknown-component"]
    );
    assert_has(&run(agentui().args(["catalog", "ap:raw_html", "--catalog=-"]), catalog).failed(), "switched off");
}

#[test]
fn a_faulty_catalog_is_refused_with_its_place_and_fix() {
    let faulty = [
        "",
        "version: 2\ncomponents: {}",
        "componets: {}",
        "components:\n  ap:stack: {enabled: false}",
        "components:\n  oap:frame: {}",
        "components:\n  ap:rawhtml: {enabled: false}",
        "components:\n  card: {}\n  card: {}",
        "components:\n  card:\n    props:\n      id: string",
        "components:\n  card:\n    props:\n      id: {type: text}",
        "components:\n  card:\n    props:\n      id: {type: string, requried: true}",
        "components:\n  card:\n    props:\n      y: {type: number}\n      on: {type: number}",
        "components:\n  card:\n    props:\n      id: {type: string, enum: [a]}",
        "components:\n  card:\n    props:\n      id: {type: string, oneOf: [yes, no]}",
        "components:\n  card:\n    props:\n      id: {type: string, pattern: '(?=a)'}",
        "components:\n  card:\n    props:\n      id: {type: string, pattern: '(a{100}){100}'}",
        "components:\n  'ap:*': {container: true}",
        "components:\n  'oap:*': {enabled: false}",
    ];
    let refusal = |text| {
        let outcome = run(agentui().args(["schema", "--catalog=-"]), text);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""));
        outcome.stderr
    };
    insta::assert_snapshot!(faulty.map(refusal).join("\n"));
    assert_has(
        &run(agentui().args(["serve", "--listen=127.0.0.1:0", "--catalog=-"]), faulty[3]).failed(),
        "<stdin>:2:3",
    );
}

#[test]
fn the_vocabulary_can_be_listed() {
    let list = |args: &[&str]| run(agentui().arg("catalog").args(args), "");
    assert_eq!([list(&[]), list(&[SUPPORT_DESK])].map(|outcome| outcome.ok().lines().count()), [32, 34]);
    assert_has(&list(&["order-card", SUPPORT_DESK]).ok(), "total   number  The amount paid. Must be set.");
    assert_has(&list(&["table"]).failed(), "did you mean \"ap:table\"?");
}

#[test]
fn the_schema_accepts_clean_pages_and_refuses_unknown_components_and_props() {
    let schema: Value = serde_json::from_str(&run(agentui().args(["schema", SUPPORT_DESK]), "").ok()).unwrap();
    assert!(jsonschema::meta::is_valid(&schema));
    let validator = jsonschema::validator_for(&schema).unwrap();
    let catalog = Catalog::builtin();
    let mut accepted = 0;
    let flagged_by_schema = ["unlisted-value", "incomplete-item", "no-action", "null-item"];
    let is_clean =
        |spec| validate(spec, &catalog).findings().iter().all(|found| !flagged_by_schema.contains(&found.code()));
    let cases = cases();
    for case in cases.iter().filter(|case| case.allowed && is_clean(&case.spec)) {
        let manifest = page("desk", &case.spec);
        assert!(validator.is_valid(&manifest), "{}: {:?}", case.name, validator.validate(&manifest).err());
        accepted += 1;
    }
    assert!(accepted > 100, "{accepted}");

    let gap = &schema["definitions"]["node"]["allOf"][2]["then"]["properties"]["props"]["properties"]["gap"];
    assert_eq!(gap["anyOf"][0], json!({"enum": ["none", "sm", "md", "lg"]}));
    let lists = schema.to_string();
    let lists = lists.split("\"enum\":").skip(1).map(|rest| rest.split(']').next().unwrap());
    assert!(
        lists.clone().count() > 15 && !lists.clone().any(|values| values.contains("null") || values.contains("\"\""))
    );

    let accepts =
        |node: Value| validator.is_valid(&page("desk", &json!({"view": {"component": "ap:card", "children": [node]}})));
    assert!(accepts(json!({"component": "order-card", "props": {"id": "a", "item": "b", "status": "c", "total": 1}})));
    let refused = [
        json!({"component": "ap:buton"}),
        json!({"component": "ap:text", "props": {"icon": "a"}}),
        json!({"component": "ap:table", "props": {"columns": [{"width": 1}]}}),
        json!({"component": "order-card", "props": {"id": "a"}}),
    ];
    assert_eq!(refused.map(accepts), [false; 4]);
}

#[test]
fn a_long_one_of_is_listed_whole_and_gives_a_suggestion() {
    let with_values = |values: Vec<String>| {
        json!({"components": {"flag": {"props": {"land": {"type": "string", "oneOf": values}}}}}).to_string()
    };
    let message = |catalog: &str, land: &str| {
        let spec = json!({"view": {"component": "flag", "props": {"land": land}}});
        validate(&spec, &Catalog::builtin().with(catalog).unwrap()).findings()[0].message()
    };
    let lands = "chad chile china cuba egypt fiji ghana haiti india italy japan kenya";
    let twelve = with_values(lands.split(' ').map(String::from).collect());
    assert_has(&message(&twelve, "atlantis"), r#""italy", "japan" or "kenya""#);
    assert_has(&message(&twelve, "kenia"), r#"did you mean "kenya"?"#);

    let many = with_values((0..20_000).map(|index| format!("land-{index:05}")).collect());
    assert_has(&message(&many, "lnad-19999"), r#"did you mean "land-19999"?"#);
    assert_has(
        &run(agentui().args(["catalog", "flag", "--catalog=-"]), many).ok(),
        r#""land-19998" or "land-19999", or empty"#,
    );
}

#[test]
fn a_catalog_file_of_format_1_opens_whole() {
    let catalog = include_str!("../fixtures/catalog-format-1.yaml");
    let props =
        json!({"id": "B-77", "total": -1, "tone": "loud", "lines": [{"sku": ""}], "extra": {"a": 1}, "go": "x"});
    let view = json!({"component": "ap:stack", "children": [{"component": "order-card", "props": props}, {"component": "ap:raw_html"}]});
    let expected = [
        "children[0].props.total invalid-value",
        "children[0].props.lines[0].sku missing-value",
        "children[0].props.extra.a wrong-type",
        "children[0].props.go unknown-action",
        "children[1].component unknown-component",
        "children[0].props.tone unlisted-value",
    ];
    assert_eq!(faults(catalog, view), expected);
}

#[test]
fn a_pattern_is_searched_for_and_spares_the_empty_string() {
    let catalog = r"components: {card: {props: {id: {type: string, pattern: '^B-\d+$'}, slow: {type: string, advice: {pattern: '(a+)+b'}}}}}";
    let card = |props| faults(catalog, json!({"component": "card", "props": props}));
    assert!(card(json!({"id": "B-77", "slow": "xaabx"})).is_empty() && card(json!({"id": ""})).is_empty());
    for id in ["b-77", "B-77\n", "B-٧"] {
        assert_eq!(card(json!({"id": id})), ["props.id invalid-format"]);
    }
    // A backtracking matcher would never end.
    assert_eq!(card(json!({"slow": "a".repeat(5000)})), ["props.slow suspect-value"]);
}

#[test]
fn a_group_is_switched_off_but_for_what_is_fixed_or_named() {
    let names = |catalog: &str| {
        let data = Catalog::builtin().with(catalog).unwrap().to_json();
        data["components"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("components: {card: {}, '*': {enabled: false}}"), "oap:page oap:generative ap:stack card");
    let text_stays = "components: {'ap:text': {enabled: true}, 'ap:*': {enabled: false}}";
    assert_eq!(names(text_stays), "oap:page oap:generative ap:stack ap:text");
}

#[test]
fn the_printed_rule_says_whether_the_empty_string_passes() {
    for (limit, rule) in
        [("required", r#"Must be set; "a" or "b", or empty."#), ("notEmpty", r#"not empty; "a" or "b"."#)]
    {
        let catalog =
            format!("components: {{card: {{props: {{tone: {{type: string, {limit}: true, oneOf: [a, b]}}}}}}}}");
        let printed = run(agentui().args(["catalog", "card", "--catalog=-"]), &catalog).ok();
        assert_has(&printed, rule);
        let passes = faults(&catalog, json!({"component": "card", "props": {"tone": ""}})).is_empty();
        assert_eq!([passes, printed.contains("notEmpty: true")], [limit == "required"; 2]);
    }
}

#[test]
fn the_catalog_as_data_is_a_catalog_file_that_means_the_same() {
    let flags = ["catalog", "--format=json", "--catalog=tests/fixtures/catalog-format-1.yaml"];
    let data: Value = serde_json::from_str(&run(agentui().args(flags), "").ok()).unwrap();
    let mut changeable = data.clone();
    changeable["components"].as_object_mut().unwrap().retain(|name, _| !name.starts_with("oap:") && name != "ap:stack");
    changeable["components"]["*"] = json!({"enabled": false});
    let reloaded = Catalog::builtin().with(&changeable.to_string()).unwrap();
    assert_eq!(reloaded.to_json(), data);
    let cases = cases();
    let mut compared = cases.iter().filter(|case| !case.spec.to_string().contains("raw_html"));
    assert!(compared.all(|case| validate(&case.spec, &reloaded).is_valid() == case.allowed));
}

const EXTENDED: &str = "
components:
  ap:table:
    extend: true
    props:
      dense: {type: boolean}
      tags: {type: list, bindable: true}
      columns: {type: list, items: {props: {width: {type: integer}, header: {deprecated: title}}}}
  ap:stack: {extend: true, props: {wrap: {type: boolean}}}
  ap:metric: {extend: true, props: {caption: {deprecated: Put it in the label.}}}
  ap:badge: {deprecated: ap:text}
";

#[test]
fn extend_adds_props_and_keeps_every_rule() {
    let table =
        |columns| json!({"component": "ap:table", "props": {"dense": true, "columns": columns, "rows": [{"id": 1}]}});
    assert!(faults(EXTENDED, table(json!([{"key": "id", "width": 3}]))).is_empty());
    assert_eq!(faults(EXTENDED, table(json!([{"key": "di"}]))), ["props.columns[0].key column-key-missing"]);
    assert_eq!(faults(EXTENDED, table(json!([{"key": "id", "width": "wide"}]))), ["props.columns[0].width wrong-type"]);
    assert!(faults(EXTENDED, json!({"component": "ap:stack", "props": {"wrap": true}})).is_empty());

    let mut bound = table(json!([{"key": "id"}]));
    bound["bindings"] = json!({"tags": {"source": "artifact", "ref": "a", "select": "tags[]"}});
    assert_eq!(faults(EXTENDED, bound), [""; 0]);

    let mistakes = [
        ("ap:tabel: {extend: true}", "did you mean \"ap:table\"?"),
        ("ap:table: {extend: true, props: {rows: {type: string}}}", "exists already"),
        ("ap:text: {extend: true, props: {text: {type: string, maxLength: 9}}}", "exists already"),
        ("ap:stack: {extend: true, container: false}", "has no setting \"container\""),
        ("ap:text: {deprecated: true}", "the name of its successor"),
    ];
    for (entry, words) in mistakes {
        let fault = Catalog::builtin().with(&format!("components:\n  {entry}")).unwrap_err();
        assert_has(&fault.finding().message(), words);
    }
}

#[test]
fn what_is_deprecated_gets_a_warning_that_names_its_successor() {
    let caption = json!({"caption": {"source": "artifact", "ref": "a"}});
    let views = [
        (
            json!({"component": "ap:badge", "props": {"text": "New"}}),
            "\"ap:badge\" is deprecated; use \"ap:text\" instead",
        ),
        (
            json!({"component": "ap:metric", "props": {"caption": "Today"}}),
            "\"caption\" is deprecated; Put it in the label",
        ),
        (json!({"component": "ap:metric", "bindings": caption}), "\"caption\" is deprecated"),
        (
            json!({"component": "ap:metric", "props": {"caption": "Today"}, "bindings": caption}),
            "\"caption\" is deprecated",
        ),
        (
            json!({"component": "ap:table", "props": {"columns": [{"key": "a", "header": "A"}]}}),
            "use \"title\" instead",
        ),
    ];
    let catalog = Catalog::builtin().with(EXTENDED).unwrap();
    for (view, words) in views {
        let report = validate(&json!({"view": view}), &catalog);
        let [finding] = report.findings() else { panic!("{report:?}") };
        assert_eq!((finding.code(), report.is_valid()), ("deprecated", true));
        assert_has(&finding.message(), words);
    }
    assert_eq!(catalog.to_json()["components"]["ap:badge"]["deprecated"], "ap:text");
}
