//! `make soak`: ten minutes of good, bad, oversized and stalled clients, while certificates are swapped.
//!
//! The webhook has the chart's arguments. Its cluster holds more than its cache does, and the apiserver restarts.

#[path = "../tests/harness/mod.rs"]
mod harness;

use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use harness::cluster::{Cluster, SERVERS, in_namespace};
use harness::costly::{WORST_CASES, review_of_size};
use harness::costly_bundles::{
    ARGUMENTS, large_server, review_of_update, shared_server, store_dependants, store_too_much, wide_class,
};
use harness::http::connect;
use harness::release::cluster_with_kinds;
use harness::reviews::{bad_spec, create, good_spec};
use harness::webhook::{HOST, Webhook};
use harness::{project_file, wait_until};
use serde_json::Value;

const PERIODS: u32 = 10;
const DEPENDANTS: usize = 2000;

/// How far the last three periods' memory may lie above the first three's.
const FLAT: f64 = 1.15;

/// One kind of client. Each turn panics unless the answer is right.
struct Clients<'a> {
    name: &'static str,
    count: usize,
    pause: Duration,
    turn: Box<dyn Fn(usize) + Sync + 'a>,
}

fn clients<'a>(name: &'static str, count: usize, pause_millis: u64, turn: impl Fn(usize) + Sync + 'a) -> Clients<'a> {
    Clients { name, count, pause: Duration::from_millis(pause_millis), turn: Box::new(turn) }
}

/// Stores a large server in one namespace after another, until the cache has no room for a further one.
fn fill_cache(cluster: &Cluster, webhook: &Webhook) {
    let bytes = || webhook.admin.metric("agentui_cache_bytes");
    let budget = webhook.admin.metric("agentui_cache_budget_bytes");
    for index in 0.. {
        let before = bytes();
        let namespace = format!("team-{index}");
        cluster.kubectl(&format!("create namespace {namespace}")).ok();
        cluster.api().create(&in_namespace(SERVERS, &namespace), large_server(index));
        wait_until("the server to be cached", || bytes() != before);
        if bytes() > 0.95 * budget {
            return println!("The cache holds {:.0}% of its budget.", 100.0 * bytes() / budget);
        }
    }
}

fn main() {
    let length = Duration::from_secs(std::env::var("SOAK_SECONDS").map_or(600, |seconds| seconds.parse().unwrap()));
    let values: Value = serde_saphyr::from_str(&project_file("charts/agentui-webhook/values.yaml")).unwrap();
    let limit: f64 =
        values["resources"]["limits"]["memory"].as_str().unwrap().strip_suffix("Mi").unwrap().parse().unwrap();
    let cluster = cluster_with_kinds();
    store_dependants(&cluster, DEPENDANTS);
    store_too_much(&cluster, "crowded");
    let webhook = Webhook::as_in_chart(&cluster);
    fill_cache(&cluster, &webhook);
    let cluster = Mutex::new(cluster);
    let breaking = review_of_update(&shared_server(&ARGUMENTS), &shared_server(&["other"]));
    let widest = review_of_update(&wide_class(0), &wide_class(1));
    let [good, bad] = [good_spec(), bad_spec()].map(|spec| create(&spec).to_string());
    let costly = WORST_CASES.map(|(_, grow)| review_of_size(grow, 7 << 20));
    let large_good = review_of_size(harness::costly::DIMENSIONS[6].1, 1 << 20);
    let oversized = vec![b' '; 8 << 20];

    let expect = |review: &str, is_allowed: bool, times| {
        let mut client = webhook.connect();
        for _ in 0..times {
            assert_eq!(client.post("/validate", review).unwrap().json()["response"]["allowed"], is_allowed);
        }
    };
    let stall_in_body = |_| {
        let mut client = webhook.connect();
        client
            .write_head("POST", "/validate", &[], 7 << 20)
            .and_then(|()| client.write(&oversized[..500_000]))
            .unwrap();
        assert_eq!(client.read().unwrap().status, 408);
    };
    let swap_certificate = |_| {
        let leaf = webhook.authority.leaf(HOST);
        leaf.mount(webhook.volume.path());
        wait_until("the new certificate", || webhook.connect().server_certificate() == leaf.der());
    };
    let all = [
        clients("connections of 20 good reviews", 4, 50, |_| expect(&good, true, 20)),
        clients("connections of 20 bad reviews", 2, 50, |_| expect(&bad, false, 20)),
        clients("good reviews of 1 MiB", 2, 200, |_| expect(&large_good, true, 1)),
        clients("costly reviews of 7 MiB", 3, 2000, |turn| drop(webhook.ask("validate", &costly[turn % costly.len()]))),
        clients("oversized bodies", 1, 500, |_| {
            assert_eq!(webhook.connect().post("/validate", &oversized).unwrap().status, 413)
        }),
        clients("stalled bodies", 10, 0, stall_in_body),
        clients("stalled handshakes", 10, 0, |_| {
            assert_eq!(connect(webhook.address).unwrap().read(&mut [0]).unwrap(), 0)
        }),
        clients("writes that break every dependant", 2, 1000, |_| expect(&breaking, true, 1)),
        clients("writes of the widest class", 2, 1000, |_| expect(&widest, true, 1)),
        clients("restarts of the apiserver", 1, 90_000, |_| cluster.lock().unwrap().restart_apiserver()),
        clients("probes", 1, 500, |_| assert!(webhook.admin.is_ready())),
        clients("certificate swaps", 1, 5000, swap_certificate),
    ];

    let start = Instant::now();
    let turns = all.each_ref().map(|_| AtomicUsize::new(0));
    let mut medians = Vec::new();
    thread::scope(|scope| {
        for (clients, turns) in all.iter().zip(&turns) {
            for _ in 0..clients.count {
                scope.spawn(move || {
                    while start.elapsed() < length {
                        (clients.turn)(turns.fetch_add(1, Ordering::Relaxed));
                        sleep(clients.pause);
                    }
                });
            }
        }
        for period in 1..=PERIODS {
            let mut samples = Vec::new();
            while start.elapsed() < length * period / PERIODS {
                sleep(Duration::from_millis(100));
                samples.push(webhook.daemon.memory("VmRSS"));
            }
            samples.sort_by(f64::total_cmp);
            let median = samples[samples.len() / 2];
            let peak = webhook.daemon.memory("VmHWM");
            println!("{:>4} s: median {median:.0} MiB, peak so far {peak:.0} MiB", start.elapsed().as_secs());
            medians.push(median);
        }
    });
    all.iter().zip(turns).for_each(|(clients, turns)| println!("{} {}", turns.into_inner(), clients.name));
    let peak = webhook.daemon.memory("VmHWM");
    assert!(peak < limit, "the peak of {peak:.0} MiB is over the chart's limit of {limit} MiB");
    let growth = medians.iter().rev().take(3).sum::<f64>() / medians.iter().take(3).sum::<f64>();
    assert!(growth < FLAT, "memory grew {growth:.2} times");
    println!(
        "Every answer was right, memory is flat, and the peak of {peak:.0} MiB is under the chart's limit of {limit} MiB."
    );
}
