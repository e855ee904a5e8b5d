//! What a large policy costs a review, and what reports on many pages cost the observer.

use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::bundles::{MIB, cpu_micros};
use crate::harness::cluster::{PAGES, SERVERS};
use crate::harness::costly_bundles::{shared_server, store, store_dependants};
use crate::harness::release::{Release, cluster_with_kinds};
use crate::harness::reviews::page;
use crate::harness::wait_up_to;
use crate::harness::webhook::Webhook;
use crate::{heading, median, pages};

const ENTRIES: usize = 1000;
const PAGE_COUNT: usize = 5000;
const DEPENDANTS: usize = 2000;

pub fn run() {
    reviews();
    println!();
    reports();
}

fn reviews() {
    let override_of = |index| {
        let namespaces = [format!("team-{index}"), format!("team-{index}-*"), format!("*-zone-{index}")];
        json!({"namespaces": namespaces, "enforcement": "strict", "deny": ["broken"]})
    };
    let waiver = |index| json!({"namespace": "support", "page": format!("page-{index}"), "codes": ["unknown-prop"], "until": "2999-01-01", "reason": "A benchmark."});
    let policy = json!({"overrides": (0..ENTRIES).map(override_of).collect::<Value>(), "waivers": (0..ENTRIES).map(waiver).collect::<Value>()});
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, policy.to_string()).unwrap();
    // One process can be luckier than another for its whole life, so each turn starts two new ones.
    let start = || [Webhook::start_with(|command| command.arg("--policy").arg(file.path())), Webhook::start(&[])];

    heading(&["Page", "With the policy, µs", "Without, µs", "Ratio"]);
    let [small, typical, _, invalid, _] = pages::all();
    for page in [small, typical, invalid] {
        let turns = [(); 15].map(|()| start().each_ref().map(|webhook| cpu_micros(webhook, &page.review)));
        let [with, without] = [0, 1].map(|side| median(&turns.map(|turn| turn[side])));
        let share = median(&turns.map(|[with, without]| 100.0 * with / without));
        println!("| {} | {with:.0} | {without:.0} | {share:.0}% |", page.name);
    }
}

fn reports() {
    let mut cluster = cluster_with_kinds();
    cluster.install_report_crd();
    let unknown = |index| json!({"component": "ap:text", "props": {format!("unknown{index}"): "a"}});
    let spec = json!({"view": {"component": "ap:stack", "children": (0..40).map(unknown).collect::<Value>()}});
    store(&cluster, PAGES, PAGE_COUNT, |index| page(&format!("faulty-{index}"), &spec));
    store_dependants(&cluster, DEPENDANTS);
    let observer = json!({"enabled": true, "readOnly": true, "reports": true});
    let release = Release::install(&cluster, &json!({"crd": {"install": false}, "observer": observer}));
    let start = Instant::now();
    let observer = release.start_observer();
    let writes = || observer.admin.metric("agentui_report_writes_total") as usize;
    while writes() < PAGE_COUNT {
        assert!(start.elapsed() < Duration::from_mins(5), "only {} reports are written", writes());
        thread::sleep(Duration::from_secs(1));
    }
    let seconds = start.elapsed().as_secs_f64();
    thread::sleep(Duration::from_secs(5));
    let later = writes() - PAGE_COUNT;
    drop(release);

    cluster.restart_apiserver();
    let lists = || observer.daemon.log().matches("watching AgentUIs").count();
    wait_up_to(Duration::from_mins(5), "the new list", || (lists() > 1).then_some(()));
    let mut server = cluster.get("mcpserver desk-api");
    server["spec"] = shared_server(&["other"])["spec"].take();
    assert_eq!(cluster.api().send("PUT", &format!("{SERVERS}/desk-api"), server).status, 200);
    let scrapes = [(); 21].map(|()| crate::timed(|| drop(observer.admin.metrics())));
    wait_up_to(Duration::from_mins(5), "the reports", || (writes() >= PAGE_COUNT + DEPENDANTS).then_some(()));
    assert_eq!(observer.admin.metric("agentui_namespaces_given_up"), 0.0);

    heading(&["The observer", "Measured"]);
    println!("| Reports on {PAGE_COUNT} pages of 40 findings | {seconds:.0} s, and {later} writes in the next 5 s |");
    println!("| A scrape, just after a server has broken {DEPENDANTS} more pages | {:.0} ms |", median(&scrapes));
    println!("| Peak memory, once the cache is filled anew | {:.0} MiB |", observer.daemon.memory("VmHWM"));
    println!(
        "| Memory of the cache, as its metric gives it | {:.0} MiB |",
        observer.admin.metric("agentui_cache_bytes") / MIB
    );
}
