//! What we write or show must start on the platform. These are its conditions on a server, by its source.

use serde_json::Value;

use crate::harness::folder::Folder;
use crate::harness::{project_file, project_path};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[track_caller]
fn assert_valid(server: &Value) {
    let spec = &server["spec"];
    assert!(spec["auth"]["provider"].is_null() || !spec["auth"]["credential"].is_null(), "{server}");
    let resources = &spec["spicedbSchema"]["resources"];
    for resource in items(resources) {
        let standing = if resource["approverPermission"].is_null() { "session-only" } else { "required" };
        assert_eq!(resource["standing"], standing, "{server}");
    }
    for permission in items(&spec["tools"]).map(|tool| &tool["permission"]) {
        let check = &permission["check"];
        match permission["stateImpact"].as_str() {
            Some("stateless" | "passthrough") => assert!(check.is_null(), "{server}"),
            Some("readonly" | "readwrite" | "external") => {
                assert_ne!(check["resourceIDTemplate"].is_null(), check["resourceIDExpr"].is_null(), "{server}");
                let resource = items(resources).find(|resource| resource["name"] == check["resourceType"]);
                let defines =
                    |resource: &Value| items(&resource["permissions"]).any(|own| own["name"] == check["permission"]);
                assert!(resource.is_some_and(defines), "{server}");
            }
            _ => panic!("{server}"),
        }
    }
}

/// Checks each server in a text, and that each call of a page has `args`. Returns how many servers there are.
#[track_caller]
fn count_valid_servers(text: &str) -> usize {
    let objects: Vec<Value> = serde_saphyr::from_multiple(text).unwrap();
    for page in objects.iter().filter(|object| object["kind"] == "AgentUI") {
        for call in crate::pages::pointers(page).iter().filter_map(|pointer| page.pointer(pointer)) {
            assert!((call["source"] != "tool" && !call["tool"].is_string()) || call["args"].is_object(), "{call}");
        }
    }
    objects.iter().filter(|object| object["kind"] == "MCPServer").map(assert_valid).count()
}

#[test]
fn every_server_that_we_write_or_show_is_valid_on_the_platform() {
    let folder = Folder::new();
    folder.run("init --bundle desk").ok();
    folder.run("init --agent clerk").ok();
    let written = ["desk.yaml", "desk-server.yaml", "clerk/manifests/page.yaml", "clerk/manifests/server.yaml"];
    assert_eq!(written.map(|name| count_valid_servers(&folder.read(name))), [0, 1, 0, 1]);

    let mut count = 0;
    for examples in ["examples/agents", "examples/good"] {
        for file in std::fs::read_dir(project_path(examples)).unwrap() {
            count += count_valid_servers(&std::fs::read_to_string(file.unwrap().path()).unwrap());
        }
    }
    let explanations: Value = serde_saphyr::from_str(&project_file("src/finding/explanations/bundle.yaml")).unwrap();
    for entry in explanations.as_object().unwrap().values() {
        count +=
            ["beside", "right"].iter().filter_map(|key| entry[key].as_str()).map(count_valid_servers).sum::<usize>();
    }
    assert!(count > 10, "{count}");
}

#[test]
fn each_recipe_passes_the_strictest_check_under_each_class_of_its_page() {
    let recipes = project_file("docs/recipes.md");
    let blocks: Vec<_> = recipes.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let with = |text: &str| blocks.iter().copied().filter(|block| block.contains(text)).collect::<Vec<_>>();
    let specs = with("  view:");
    let classes = with("kind: AgentClass");
    let servers = with("kind: MCPServer").join("---\n");
    assert_eq!([specs.len(), classes.len(), count_valid_servers(&servers)], [5, 2, 2]);

    let folder = Folder::new();
    folder.write("servers.yaml", servers);
    let tickets = r#"{"tickets": [{"id": "T-1", "subject": "Late", "owner": "support"}]}"#;
    let queues = r#"{"queues": [{"value": "billing", "label": "Billing"}]}"#;
    folder.write("data", format!("tool: {{desk_list: {tickets}, desk_queues: {queues}}}"));
    for spec in specs {
        let page = format!(
            "apiVersion: agentprimitives.authzed.com/v1alpha1\nkind: AgentUI\nmetadata: {{name: tickets}}\n{spec}"
        );
        count_valid_servers(&page);
        folder.write("page.yaml", page);
        for class in &classes {
            folder.write("class.yaml", class);
            let (status, findings) = folder.check("--strict --deny bundle,unchecked --data data .");
            assert!(
                status == 0 && findings.iter().all(|finding| finding.starts_with("unused-data")),
                "{spec}{findings:?}"
            );
        }
    }
}
