//! Figures that need a real apiserver: the latency of a write, and how fast the observer settles.

use std::thread;
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};

use crate::harness::cluster::{CLASSES, Cluster, PAGES};
use crate::harness::pki::Authority;
use crate::harness::process::Daemon;
use crate::harness::release::{NAME, Release, install_page_crd};
use crate::harness::reviews::{class, good_spec, page};
use crate::harness::wait_until;
use crate::harness::webhook::HOST;
use crate::{constant, heading, median, pages, quantile, timed};

const WRITES: usize = 500;
const PAGE_COUNT: usize = 5000;
const CLASS_COUNT: usize = 500;

/// A label picks each write's webhooks, so the three kinds of write take turns on one cluster.
pub fn latency() {
    let cluster = Cluster::start();
    let selector = |kind| json!({"matchLabels": {"webhooks": kind}});
    let release = Release::install(&cluster, &json!({}));
    // The stand-in for the Service adds a hop, so both pairs are called at their own address.
    let authority = Authority::new();
    let folder = tempfile::tempdir().unwrap();
    authority.leaf(HOST).mount(folder.path());
    let mut servers = [
        ("ours", crate::harness::webhook::serve_command(folder.path())),
        ("constant", constant::serve_command(folder.path())),
    ]
    .map(|(name, mut command)| (name, Daemon::start(&mut command)));
    for (kind, route) in [("mutatingwebhookconfiguration", "mutate"), ("validatingwebhookconfiguration", "validate")] {
        let mut configuration = cluster.get(&format!("{kind} {NAME}"));
        cluster.kubectl(&format!("delete {kind} {NAME}")).ok();
        for (name, server) in &mut servers {
            let url = format!("https://{}/{route}", server.listening_on("address"));
            configuration["webhooks"].as_array_mut().unwrap().truncate(1);
            configuration["metadata"] = json!({"name": name});
            let webhook = &mut configuration["webhooks"][0];
            webhook["clientConfig"] =
                json!({"url": url, "caBundle": base64::prelude::BASE64_STANDARD.encode(authority.pem())});
            (webhook["objectSelector"], webhook["failurePolicy"]) = (selector(*name), "Fail".into());
            cluster.kubectl_with("create -f -", &configuration).ok();
        }
    }
    drop(release);

    let mut api = cluster.api();
    let labelled = |name: &str, spec: &Value, kind: &str| {
        let mut object = page(name, spec);
        object["metadata"]["labels"] = json!({"webhooks": kind});
        object.to_string()
    };
    wait_until("our webhooks", || {
        api.send("POST", &format!("{PAGES}?dryRun=All"), labelled("x", &good_spec(), "ours"))
            .text()
            .contains("expanded")
    });
    let kinds = ["none", "constant", "ours"];
    let spec = pages::typical();
    let mut write = |index, kind| {
        let object = labelled(&format!("{kind}-{index}"), &spec, kind);
        timed(|| api.create(PAGES, &object))
    };
    let rounds: Vec<_> = (0..WRITES).map(|index| kinds.map(|kind| write(index, kind))).collect();
    heading(&["Webhooks", "Median ms", "p99 ms"]);
    for (column, kind) in kinds.iter().enumerate() {
        let times: Vec<_> = rounds.iter().map(|round| round[column]).collect();
        println!("| {kind} | {:.1} | {:.1} |", median(&times), quantile(&times, 0.99));
    }
}

pub fn observer() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_class_crd();
    let spec = pages::typical();
    let tools: Vec<_> = spec["tools"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    thread::scope(|scope| {
        for first in 0..4 {
            let mut api = cluster.api();
            let spec = &spec;
            let tools = &tools;
            scope.spawn(move || {
                for index in (first..PAGE_COUNT).step_by(4) {
                    let name = format!("page-{index}");
                    api.create(PAGES, page(&name, spec));
                    if index < CLASS_COUNT {
                        api.create(CLASSES, class(&name, &name, tools));
                    }
                }
            });
        }
    });

    let release = Release::install(&cluster, &json!({"crd": {"install": false}, "observer": {"enabled": true}}));
    let start = Instant::now();
    let observer = release.start_observer();
    let writes = || observer.admin.metric("agentui_status_writes_total") as usize;
    while writes() < PAGE_COUNT {
        assert!(start.elapsed() < Duration::from_mins(5), "only {} pages have settled", writes());
        thread::sleep(Duration::from_millis(200));
    }
    let seconds = start.elapsed().as_secs_f64();
    thread::sleep(Duration::from_secs(15));
    let table = cluster.kubectl("get aui --no-headers").ok();
    assert_eq!(
        [" True ", " False "].map(|valid| table.matches(valid).count()),
        [CLASS_COUNT, PAGE_COUNT - CLASS_COUNT]
    );
    let peak = observer.daemon.memory("VmHWM");
    let later = writes() - PAGE_COUNT;
    println!(
        "{PAGE_COUNT} typical pages and {CLASS_COUNT} classes settle in {seconds:.0} s, with a peak of {peak:.0} MiB. Writes in the next 15 s: {later}."
    );
}
