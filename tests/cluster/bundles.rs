//! Pages against their classes and servers, at write time and in the observer.

use serde_json::{Value, json};

use crate::harness::cluster::{CLASSES, Cluster, PAGES, SERVERS};
use crate::harness::release::{NAME, Release, install_page_crd};
use crate::harness::reviews::{class, deepened, page, reads, server};
use crate::harness::{assert_has, wait_until};

#[test]
#[ignore = "needs a control plane: make test"]
fn the_note_follows_the_classes_and_never_denies() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"enforcement": "strict"}));
    let pod = release.ready_replica();
    let note = || {
        let outcome = cluster.kubectl("apply --dry-run=server -f examples/good/tickets.yaml");
        assert!(outcome.succeeded(), "{outcome:?}");
        outcome.stderr
    };
    pod.daemon.wait_for_log("the AgentClass CRD is not installed");
    assert_eq!(note(), "");
    // Long enough for the watch to try again.
    std::thread::sleep(std::time::Duration::from_secs(4));

    cluster.install_class_crd();
    wait_until("the CRD to be picked up", || note().contains("no AgentClass grants these tools yet"));
    assert_eq!(pod.daemon.log().matches("AgentClass CRD is not installed").count(), 1);

    let malformed =
        [json!("text"), json!({"agentUI": {"ref": 7}}), json!({"agentUI": {"ref": "other", "grantedTools": "DEEP"}})];
    for (index, spec) in malformed.into_iter().enumerate() {
        let mut object = class(&format!("malformed-{index}"), "", &[]);
        object["spec"] = spec;
        cluster.api().create(CLASSES, deepened(&object, 5000));
    }
    cluster.kubectl("create namespace elsewhere").ok();
    cluster.kubectl_with("apply -n elsewhere -f -", class("foreign", "tickets", &["desk_list", "desk_open"])).ok();
    cluster.apply(class("reader", "tickets", &["desk_list"])).ok();
    wait_until("the class to be seen", || {
        note().contains(r#"add it to spec.agentUI.grantedTools of AgentClass "reader""#)
    });
    assert_has(&note(), r#"Warning: AgentUI "default/tickets": spec.tools: "desk_open" is not granted"#);
    cluster.apply(class("writer", "tickets", &["desk_open"])).ok();
    wait_until("both grants to count", || !note().contains("[missing-grant]"));
    assert_eq!(note().matches("[class-lacks-grant]").count(), 2);
    cluster.kubectl("delete agentclass reader").ok();
    wait_until("the deletion to be seen", || note().contains(r#""desk_list" is not granted"#));

    cluster.kubectl(&format!(r#"patch clusterrole {NAME} --type=json -p [{{"op":"remove","path":"/rules/1"}}]"#)).ok();
    drop(pod);
    let refused = release.ready_replica();
    refused.daemon.wait_for_log("forbidden");
    assert_eq!(note(), "");
    assert_eq!(refused.admin.metric("agentui_agent_classes_known"), 0.0);
}

/// Returns the warnings of a write that must succeed.
#[track_caller]
fn warnings(cluster: &Cluster, args: &str, object: &Value) -> String {
    let outcome = cluster.kubectl_with(&format!("{args} -f -"), object);
    assert!(outcome.succeeded(), "{outcome:?}");
    outcome.stderr
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_write_of_a_class_or_server_warns_of_what_it_newly_breaks_and_nothing_denies() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_class_crd();
    cluster.install_server_crd();
    let values = json!({"crd": {"install": false}, "enforcement": "strict", "findings": {"deny": ["bundle"]}, "observer": {"enabled": true, "readOnly": true}});
    let release = Release::install(&cluster, &values);
    // With no replica up, these writes pass.
    let sound = server("desk-api", &["list", "count"]);
    let helper = class("helper", "lister", &["desk_list"]);
    for object in [&sound, &helper, &class("counter", "counter", &["desk_count"])] {
        assert_eq!(warnings(&cluster, "create", object), "");
    }
    let pod = release.ready_replica();
    let observer = release.start_observer();
    let try_out = |object: &Value| warnings(&cluster, "replace --dry-run=server", object);
    let changed = |object: &Value, pointer: &str, value: Value| {
        let mut object = object.clone();
        *object.pointer_mut(pointer).unwrap() = value;
        object
    };
    pod.daemon.wait_for_log("watching AgentClasses");
    pod.daemon.wait_for_log("watching MCPServers");
    for (name, tool) in [("lister", "desk_list"), ("counter", "desk_count")] {
        assert_eq!(warnings(&cluster, "create", &page(name, &reads(tool))), "");
    }
    let misspelt = try_out(&page("lister", &reads("desk_lsit")));
    assert_eq!(misspelt.lines().count(), 1, "{misspelt}");
    assert_has(
        &misspelt,
        r#"AgentUI "default/lister": spec.tools[0]: no server of AgentClass "helper" offers "desk_lsit""#,
    );

    let disabled = changed(&sound, "/spec/mcpUiAppTools/enabled", json!(false));
    wait_until("both pages to be known", || try_out(&disabled).matches("[app-tools-disabled]").count() == 2);
    let hidden = changed(&sound, "/spec/tools/0/visibility", json!(["app", "model"]));
    assert_eq!(
        warnings(&cluster, "replace", &hidden),
        "Warning: MCPServer \"default/desk-api\": this breaks AgentUI \"lister\": \
         \"desk_list\" is not an app-only tool, so every call of it from a page fails; \
         see spec.tools[0].visibility of MCPServer \"desk-api\" [tool-not-app-only]\n"
    );
    let counted = || observer.admin.try_metric(r#"agentui_stored_findings{code="tool-not-app-only"}"#);
    wait_until("the observer to count it", || counted() == Some(1.0));
    wait_until("the page's own write to warn", || {
        try_out(&page("lister", &reads("desk_list"))).contains("[tool-not-app-only]")
    });
    assert_eq!(observer.admin.metric(r#"agentui_stored_pages{verdict="allowed"}"#), 2.0);

    // What is dead already is no news, even for another reason.
    assert_eq!(try_out(&changed(&hidden, "/spec/tools/0/name", json!("renamed"))), "");
    let stricter = try_out(&changed(&hidden, "/spec/tools/1/args/allowedFields", json!([])));
    assert!(stricter.contains("[argument-not-allowed]") && !stricter.contains("lister"), "{stricter}");
    assert_eq!(warnings(&cluster, "replace", &sound), "");
    wait_until("the count to follow", || counted().is_none());
    wait_until("the webhook to follow", || try_out(&page("lister", &reads("desk_list"))).is_empty());

    assert_has(
        &try_out(&class("helper", "counter", &["desk_count"])),
        r#"AgentUI "lister": "desk_list" is not granted"#,
    );
    assert_has(&warnings(&cluster, "create --dry-run=server", &class("intern", "lister", &[])), "[class-lacks-grant]");
    assert_has(&warnings(&cluster, "delete --dry-run=server", &helper), "[missing-grant]");
    assert_has(&warnings(&cluster, "delete", &sound), r#""counter" and "helper" start no session [server-unknown]"#);
    // The last object of a bundle to arrive tells of the mistake in it.
    assert_has(&warnings(&cluster, "create", &hidden), "[tool-not-app-only]");
    cluster.api().create(SERVERS, deepened(&changed(&server("deep", &[]), "/spec/tools", json!("DEEP")), 5000));

    cluster.kubectl("create namespace elsewhere").ok();
    assert_eq!(warnings(&cluster, "create -n elsewhere", &disabled), "");
    assert!(!pod.daemon.log().contains("example.com"));

    let mut api = cluster.api();
    for index in 0..60 {
        let name = format!("page-{index}");
        api.create(CLASSES, class(&name, &name, &["desk_count"]));
        api.create(PAGES, page(&name, &reads("desk_count")));
    }
    wait_until("the pages that find no room to be counted", || {
        let lines = try_out(&server("desk-api", &["list"]));
        let named = lines.matches("[tool-not-offered]\n").count();
        named > 5 && lines.contains(&format!("than fit here, in {} pages: ", 61 - named))
    });
}
