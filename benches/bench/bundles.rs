//! What many classes and servers cost the webhook and `check`.

use std::{fs, thread};

use serde_json::{Value, json};

use crate::harness::cluster::{CLASSES, PAGES, SERVERS};
use crate::harness::costly_bundles::{ARGUMENTS, review_of_update, shared_server, store_dependants, store_too_much};
use crate::harness::process::{agentui, run as run_command};
use crate::harness::release::cluster_with_kinds;
use crate::harness::reviews::{class, page, server, to_yaml};
use crate::harness::webhook::Webhook;
use crate::harness::{assert_has, wait_until};
use crate::{heading, median, pages, timed};

const PAGE_COUNT: usize = 10_000;
const CLASS_COUNT: usize = 2000;
const SERVER_COUNT: usize = 1000;
const TOOL_COUNT: usize = 50;
pub const MIB: f64 = 1024.0 * 1024.0;

/// This many pages of 40 tools depend on one server.
const DEPENDANTS: usize = 2000;

fn tools(spec: &Value) -> Vec<&str> {
    spec["tools"].as_array().unwrap().iter().filter_map(Value::as_str).collect()
}

/// Returns a server that fits the typical page.
fn numbered_server(index: usize, spec: &Value) -> Value {
    let own = tools(spec).into_iter().map(|tool| tool.strip_prefix("desk_").unwrap().to_owned());
    let names: Vec<_> = own.chain((0..).map(|index| format!("other_tool_{index}"))).take(TOOL_COUNT).collect();
    let mut server = server(&format!("server-{index}"), &names.iter().map(String::as_str).collect::<Vec<_>>());
    let mut arguments = Vec::new();
    argument_names(spec, &mut arguments);
    for tool in server["spec"]["tools"].as_array_mut().unwrap() {
        tool["args"]["allowedFields"] = json!(arguments);
    }
    server
}

fn argument_names(value: &Value, names: &mut Vec<String>) {
    for name in value["args"].as_object().into_iter().flat_map(|args| args.keys()) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    for inner in
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|object| object.values()))
    {
        argument_names(inner, names);
    }
}

fn numbered_class(index: usize, server: usize, spec: &Value) -> Value {
    let mut class = class(&format!("class-{index}"), &format!("page-{index}"), &tools(spec));
    class["spec"]["mcpServers"][0]["ref"] = format!("server-{server}").into();
    class
}

pub fn run() {
    let spec = pages::typical();
    in_files(&spec);
    println!();
    in_cluster(&spec);
    println!();
    at_the_limits();
}

fn in_files(spec: &Value) {
    heading(&["Bundles", "Seconds"]);
    for count in [100, 1000] {
        let folder = tempfile::tempdir().unwrap();
        for index in 0..count {
            let objects = [
                page(&format!("page-{index}"), spec),
                numbered_class(index, index, spec),
                numbered_server(index, spec),
            ];
            fs::write(folder.path().join(format!("{index}.yaml")), objects.each_ref().map(to_yaml).join("---\n"))
                .unwrap();
        }
        let check = || run_command(agentui().args(["check", "--deny=bundle"]).arg(folder.path()), "").ok();
        let times =
            [(); 5].map(|()| timed(|| assert_has(&check(), &format!("{count} AgentUIs checked, none denied\n"))));
        println!("| {count} | {:.2} |", median(&times) / 1e3);
    }
}

fn in_cluster(spec: &Value) {
    let empty = cluster_with_kinds();
    let full = cluster_with_kinds();
    thread::scope(|scope| {
        for first in 0..4 {
            let mut api = full.api();
            scope.spawn(move || {
                for index in (first..PAGE_COUNT).step_by(4) {
                    api.create(PAGES, page(&format!("page-{index}"), spec));
                    if index < CLASS_COUNT {
                        api.create(CLASSES, numbered_class(index, index % SERVER_COUNT, spec));
                    }
                    if index < SERVER_COUNT {
                        api.create(SERVERS, numbered_server(index, spec));
                    }
                }
            });
        }
    });
    let in_empty = Webhook::as_in_chart(&empty);
    let mut in_full = None;
    let fill_millis = timed(|| in_full = Some(Webhook::as_in_chart(&full)));
    let in_full = in_full.unwrap();

    let [_, typical, ..] = pages::all();
    let review =
        typical.review.replace("\"support\"", "\"default\"").replace("\"name\":\"desk\"", "\"name\":\"page-0\"");
    assert_eq!(in_full.ask("validate", &review)["warnings"], Value::Null);
    assert_has(&in_empty.ask("validate", &review).to_string(), "[missing-grant]");
    let turns = [(); 15].map(|()| [&in_full, &in_empty].map(|webhook| cpu_micros(webhook, &review)));
    let [full_micros, empty_micros] = [0, 1].map(|side| median(&turns.map(|turn| turn[side])));

    heading(&["With those objects", "Measured"]);
    println!("| Filling the caches | {:.0} s |", fill_millis / 1e3);
    println!("| Peak memory | {:.0} MiB |", in_full.daemon.memory("VmHWM"));
    let share = median(&turns.map(|[full, empty]| full / empty));
    println!(
        "| CPU for a page's review | {full_micros:.0} µs, {share:.2} times the {empty_micros:.0} µs in an empty cluster |"
    );
    println!(
        "| Memory of the cache, as its metric gives it | {:.0} MiB |",
        in_full.admin.metric("agentui_cache_bytes") / MIB
    );
    assert_eq!(in_full.admin.metric("agentui_namespaces_given_up"), 0.0);
}

fn at_the_limits() {
    let mut cluster = cluster_with_kinds();
    store_dependants(&cluster, DEPENDANTS);
    let webhook = Webhook::as_in_chart(&cluster);
    let write = review_of_update(&shared_server(&ARGUMENTS), &shared_server(&["other"]));
    let peak_before = webhook.daemon.memory("VmHWM");
    let mut client = webhook.connect();
    let times = [(); 21].map(|()| timed(|| drop(client.post("/validate", &write).unwrap())));
    webhook.daemon.wait_for_log(&format!("broken_pages={DEPENDANTS}"));
    let added = webhook.daemon.memory("VmHWM") - peak_before;
    heading(&["At the limits", "Measured"]);
    println!(
        "| A server's write that breaks every call of {DEPENDANTS} pages | {:.0} ms and {added:.1} MiB |",
        median(&times)
    );

    store_too_much(&cluster, "crowded");
    webhook.daemon.wait_for_log("largest namespace is given up");
    cluster.restart_apiserver();
    for kind in ["AgentUIs", "AgentClasses", "MCPServers"] {
        wait_until("the new lists", || webhook.daemon.log().matches(&format!("watching {kind}")).count() > 1);
    }
    println!(
        "| Peak memory of an overfull cache, once it is filled anew | {:.0} MiB |",
        webhook.daemon.memory("VmHWM")
    );
    let restarted = Webhook::as_in_chart(&cluster);
    println!("| Peak memory of a replica that starts in that cluster | {:.0} MiB |", restarted.daemon.memory("VmHWM"));
}

pub fn cpu_micros(webhook: &Webhook, review: &str) -> f64 {
    const REVIEWS: u32 = 4000;
    let mut client = webhook.connect();
    let before = webhook.daemon.cpu_seconds();
    for _ in 0..REVIEWS {
        assert_eq!(client.post("/validate", review).unwrap().status, 200);
    }
    (webhook.daemon.cpu_seconds() - before) * 1e6 / f64::from(REVIEWS)
}
