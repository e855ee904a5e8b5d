//! What a large policy costs a review, and what reports on many pages cost the observer.

use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::bundles::cpu_micros;
use crate::harness::cluster::{Cluster, PAGES};
use crate::harness::release::{Release, install_page_crd};
use crate::harness::reviews::page;
use crate::harness::webhook::Webhook;
use crate::{heading, median, pages};

const ENTRIES: usize = 1000;
const PAGE_COUNT: usize = 5000;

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

    heading(&["Page", "With the policy, µs", "Without, µs", "Share"]);
    let [small, typical, _, invalid, _] = pages::all();
    for page in [small, typical, invalid] {
        let turns = [(); 15].map(|()| start().each_ref().map(|webhook| cpu_micros(webhook, &page.review)));
        let [with, without] = [0, 1].map(|side| median(&turns.map(|turn| turn[side])));
        let share = median(&turns.map(|[with, without]| 100.0 * with / without));
        println!("| {} | {with:.0} | {without:.0} | {share:.0}% |", page.name);
    }
}

fn reports() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_report_crd();
    let spec = pages::invalid();
    thread::scope(|scope| {
        for first in 0..4 {
            let (mut api, spec) = (cluster.api(), &spec);
            scope.spawn(move || {
                for index in (first..PAGE_COUNT).step_by(4) {
                    api.create(PAGES, page(&format!("page-{index}"), spec));
                }
            });
        }
    });
    let observer = json!({"enabled": true, "readOnly": true, "reports": true});
    let release = Release::install(&cluster, &json!({"crd": {"install": false}, "observer": observer}));
    let (start, observer) = (Instant::now(), release.start_observer());
    let writes = || observer.admin.metric("agentui_report_writes_total") as usize;
    while writes() < PAGE_COUNT {
        assert!(start.elapsed() < Duration::from_mins(5), "only {} reports are written", writes());
        thread::sleep(Duration::from_secs(1));
    }
    let seconds = start.elapsed().as_secs_f64();
    thread::sleep(Duration::from_secs(5));
    let scrape = median(&[(); 5].map(|()| crate::timed(|| drop(observer.admin.metrics()))));
    let (peak, later) = (observer.daemon.memory("VmHWM"), writes() - PAGE_COUNT);
    println!(
        "Reports on {PAGE_COUNT} invalid pages take {seconds:.0} s, with a peak of {peak:.0} MiB. A scrape takes {scrape:.0} ms. Writes in the next 5 s: {later}."
    );
}
