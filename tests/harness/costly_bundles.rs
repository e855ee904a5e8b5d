//! Classes, servers and pages that cost the caches, or the review of a server, as much as they can.

use std::thread;

use serde_json::{Value, json};

use super::cluster::{CLASSES, Cluster, PAGES, SERVERS, in_namespace};
use super::reviews::{class, create, page, server};

const TOOLS_PER_PAGE: usize = 40;

/// Returns a server of 2,000 tools, each with 20 arguments.
pub fn large_server(index: usize) -> Value {
    let names: Vec<_> = (0..2000).map(|tool| format!("tool_{tool}")).collect();
    let mut server = server(&format!("large-{index}"), &names.iter().map(String::as_str).collect::<Vec<_>>());
    let arguments: Value = (0..20).map(|argument| format!("argument_{argument}")).collect();
    for tool in server["spec"]["tools"].as_array_mut().unwrap() {
        tool["args"]["allowedFields"] = arguments.clone();
    }
    server
}

/// Returns a class that names 45,000 servers, which is about all that etcd stores.
pub fn wide_class(index: usize) -> Value {
    let mut class = class(&format!("wide-{index}"), "page", &[]);
    let entry = |server| json!({"name": format!("{server:x}"), "ref": format!("{server:x}")});
    class["spec"]["mcpServers"] = (0..45_000).map(entry).collect();
    class
}

/// Returns a page with as many values as etcd stores.
pub fn dense_page(index: usize) -> Value {
    page(&format!("dense-{index}"), &json!({"view": {"component": "ap:table", "props": {"rows": vec![0; 700_000]}}}))
}

/// Creates `count` objects in a collection, from several clients at once.
pub fn store(cluster: &Cluster, collection: &str, count: usize, object: impl Fn(usize) -> Value + Sync) {
    const CLIENTS: usize = 4;
    thread::scope(|scope| {
        for first in 0..CLIENTS {
            let mut api = cluster.api();
            let object = &object;
            scope.spawn(move || {
                for index in (first..count).step_by(CLIENTS) {
                    api.create(collection, object(index));
                }
            });
        }
    });
}

/// Fills a new namespace with more than any cache of the chart holds. No webhook may be running yet.
pub fn store_too_much(cluster: &Cluster, namespace: &str) {
    cluster.kubectl(&format!("create namespace {namespace}")).ok();
    store(cluster, &in_namespace(SERVERS, namespace), 85, large_server);
    store(cluster, &in_namespace(CLASSES, namespace), 24, wide_class);
    store(cluster, &in_namespace(PAGES, namespace), 20, dense_page);
}

fn tool_names(prefix: &str) -> Vec<String> {
    (0..TOOLS_PER_PAGE).map(|tool| format!("{prefix}tool_{tool}")).collect()
}

/// Returns the server that the pages of [`store_dependants`] use, with these arguments allowed in every tool.
pub fn shared_server(allowed: &[&str]) -> Value {
    let mut server = server("desk-api", &tool_names("").iter().map(String::as_str).collect::<Vec<_>>());
    for tool in server["spec"]["tools"].as_array_mut().unwrap() {
        tool["args"]["allowedFields"] = json!(allowed);
    }
    server
}

pub const ARGUMENTS: [&str; 3] = ["queue", "status", "limit"];

/// Stores the shared server, and pages that each have a class and call all of its 40 tools with three arguments.
pub fn store_dependants(cluster: &Cluster, count: usize) {
    let tools = tool_names("desk_");
    let args: Value = ARGUMENTS.iter().map(|name| (*name, "a")).collect();
    let text =
        |tool| json!({"component": "ap:text", "bindings": {"text": {"source": "tool", "ref": tool, "args": args}}});
    let children: Value = tools.iter().map(text).collect();
    let spec = json!({"tools": tools, "view": {"component": "ap:stack", "children": children}});
    let granted: Vec<_> = tools.iter().map(String::as_str).collect();
    cluster.api().create(SERVERS, shared_server(&ARGUMENTS));
    store(cluster, PAGES, count, |index| page(&format!("page-{index}"), &spec));
    store(cluster, CLASSES, count, |index| class(&format!("class-{index}"), &format!("page-{index}"), &granted));
}

/// Returns the review of an update of a class or server in the default namespace.
pub fn review_of_update(old: &Value, new: &Value) -> String {
    let mut review = create(&Value::Null);
    let request = &mut review["request"];
    request["kind"]["kind"] = new["kind"].clone();
    request["operation"] = "UPDATE".into();
    request["namespace"] = "default".into();
    request["name"] = new["metadata"]["name"].clone();
    request["object"] = new.clone();
    request["oldObject"] = old.clone();
    review.to_string()
}
