//! `.agentui.yaml`

use serde_json::{Value, json};

use crate::harness::folder::Folder;
use crate::harness::process::run;
use crate::harness::reviews::{bad_spec, class, page, reads};
use crate::harness::{assert_has, project_file};

#[test]
fn the_stored_sample_opens_from_a_subfolder_fits_the_schema_and_gives_way_to_flags() {
    let folder = Folder::new();
    let sample = project_file("tests/fixtures/settings-format-1.yaml");
    folder.write(".agentui.yaml", &sample);
    for name in ["policy", "catalog", "data"] {
        folder.write(&format!("{name}.yaml"), project_file(&format!("tests/fixtures/{name}-format-1.yaml")));
    }
    folder.write("shared/class.json", class("helper", "desk", &[]));
    folder.write("drafts/bad.json", page("draft", &bad_spec()));
    folder.write("pages/desk.json", page("desk", &reads("desk_list")));
    let below =
        run(folder.command().current_dir(folder.path().join("pages")).args(["check", ".", "../drafts/bad.json"]), "");
    assert_eq!(below.code, Some(1), "{below:?}");
    assert_has(&below.stdout, "./desk.json:1:");
    assert!(below.stdout.contains("[missing-grant]") && !below.stdout.contains("bad.json"), "{below:?}");
    assert_eq!(folder.check("--allow=bundle,broken pages").0, 0);
    assert_eq!(folder.check("--deny=no-action pages").0, 0);
    assert_eq!(folder.check("--no-settings pages").1, ["class-unknown pages/desk.json:1"]);

    let schema: Value = serde_json::from_str(&folder.run("schema --settings").ok()).unwrap();
    let sample: Value = serde_saphyr::from_str(&sample).unwrap();
    assert!(jsonschema::is_valid(&schema, &sample) && !jsonschema::is_valid(&schema, &json!({"fix": true})));
    assert!(schema["properties"].as_object().unwrap().keys().eq(sample.as_object().unwrap().keys()));
}

#[test]
fn the_hooks_default_gives_way_to_the_settings() {
    let folder = Folder::new();
    folder.write("desk.json", page("desk", &reads("desk_list")));
    for (settings, status) in
        [("", 1), ("strict: false", 1), ("deny: []", 0), ("allow: [unchecked]", 0), ("allow: [class-unknown]", 0)]
    {
        folder.write(".agentui.yaml", settings);
        assert_eq!(folder.check("--default-deny=bundle,unchecked .").0, status, "{settings}");
    }
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_place() {
    let folder = Folder::new();
    let mistakes = [
        ("version: 2", "unknown settings version"),
        ("denny: [broken]", "did you mean \"deny\"?"),
        ("deny: broken", "use a list of codes or groups"),
        ("deny: [brokn]", "did you mean \"broken\"?"),
        ("command: rm", "has no setting \"command\""),
        ("charts: [{chart: nowhere}]", "there is no file \"nowhere/Chart.yaml\""),
    ];
    for (settings, words) in mistakes {
        folder.write(".agentui.yaml", settings);
        let refusal = folder.run("check .").failed();
        assert_has(&refusal, words);
        assert_has(&refusal, ".agentui.yaml:1:");
    }
}
