//! What kubectl shows of the webhook's warnings and denials.

use serde_json::{Value, json};

use crate::harness::cluster::{Cluster, PAGES, SERVERS};
use crate::harness::release::{Release, cluster_with_kinds};
use crate::harness::reviews::{bad_spec, class, page, reads, server};
use crate::harness::{assert_has, wait_until};

fn dry_run(cluster: &Cluster, verb: &str, objects: &[&Value]) -> String {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    cluster.kubectl_with(&format!("{verb} --dry-run=server -f -"), list).stderr
}

#[test]
#[ignore = "needs a control plane: make test"]
fn each_warning_names_its_object_and_says_what_stops_a_session() {
    let cluster = cluster_with_kinds();
    let release = Release::install(&cluster, &json!({"crd": {"install": false}}));
    let pod = release.ready_replica();
    pod.admin.wait_for_caches();

    let button = json!({"view": {"component": "ap:button"}});
    let told = dry_run(&cluster, "create", &[&page("one", &button), &page("two", &button)]);
    assert_has(&told, r#"Warning: AgentUI "default/one": spec.view"#);
    assert_has(&told, r#"Warning: AgentUI "default/two": spec.view"#);
    assert_eq!(dry_run(&cluster, "create", &[&page("bad", &bad_spec())]).matches("agentui check FILE").count(), 1);

    let helper = class("helper", "desk", &["desk_list"]);
    let desk = page("desk", &reads("desk_list"));
    let api = server("desk-api", &["list"]);
    let wait_for_warning = |verb, object, line: &str| {
        wait_until(line, || dry_run(&cluster, verb, &[object]) == format!("Warning: {line}\n"));
    };
    wait_for_warning(
        "create",
        &helper,
        r#"AgentClass "default/helper": starts no session until AgentUI "desk" and MCPServer "desk-api" exist [server-unknown]"#,
    );
    cluster.apply(&helper).ok();
    wait_for_warning(
        "create",
        &desk,
        r#"AgentUI "default/desk": spec.tools: MCPServer "desk-api" was not found, so no session starts; apply it too [server-unknown]"#,
    );
    cluster.apply(&desk).ok();
    assert_eq!(cluster.apply(&api).stderr, "");

    let without_page = r#"AgentUI "default/desk": without this page, AgentClass "helper" starts no session"#;
    let without_server =
        r#"MCPServer "default/desk-api": without this server, AgentClass "helper" starts no session [server-unknown]"#;
    wait_for_warning("delete", &desk, without_page);
    wait_for_warning("delete", &api, without_server);
    assert_has(&cluster.kubectl(&format!("delete --raw {SERVERS}")).stderr, without_server);
    assert_has(&cluster.kubectl(&format!("delete --raw {PAGES}")).stderr, without_page);
}
