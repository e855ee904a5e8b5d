//! How long ordinary trouble lasts.

use std::time::Duration;

use serde_json::json;

use crate::harness::cluster::{Cluster, PAGES};
use crate::harness::process::observe;
use crate::harness::proxy::Proxy;
use crate::harness::release::Release;
use crate::harness::reviews::{good_spec, page};
use crate::harness::webhook::Webhook;
use crate::harness::{wait_until, wait_up_to};
use crate::{heading, pages, quantile, timed};

pub fn run() {
    heading(&["Trouble", "Times", "Slowest, in seconds"]);
    let [_, _, large, ..] = pages::all();
    let behind_stalls = [(); 3].map(|()| {
        let webhook = Webhook::start(&[]);
        let stall = |_| {
            let mut client = webhook.connect();
            client.write_head("POST", "/validate", &[], 1 << 20).and_then(|()| client.write(&[b' '; 500_000])).unwrap();
            client
        };
        let _stalled: Vec<_> = (0..120).map(stall).collect();
        timed(|| assert_eq!(webhook.ask("validate", &large.review)["allowed"], true))
    });
    report("A review of 124 KB, while 120 clients stall in bodies of 500 KB", &behind_stalls);

    let mut cluster = Cluster::start();
    cluster.install_class_crd();
    let observer =
        Release::install(&cluster, &json!({"enforcement": "warn", "observer": {"enabled": true}})).start_observer();
    let restarts = [1, 2, 3, 4].map(|restart| {
        cluster.restart_apiserver();
        cluster.wait_for_kind(PAGES);
        cluster.api().create(PAGES, page(&format!("page-{restart}"), &good_spec()));
        let writes = || observer.admin.metric("agentui_status_writes_total");
        let wait = timed(|| wait_until("the new page's status", || writes() >= f64::from(restart)));
        assert_eq!(writes(), f64::from(restart), "an older page's status was written again");
        wait
    });
    report("A new page's status, just after the apiserver has restarted", &restarts);
    drop(observer);

    let proxy = Proxy::start(&cluster);
    let (daemon, admin) = observe(&proxy.kubeconfig);
    daemon.wait_for_log("watching AgentUIs");
    proxy.go_silent();
    cluster.api().create(PAGES, page("unseen", &good_spec()));
    let is_written = || (admin.metric("agentui_status_writes_total") > 0.0).then_some(());
    let wait = timed(|| wait_up_to(Duration::from_mins(6), "the new page's status", is_written));
    report("The same, when a watch has just started and its connection goes silent", &[wait]);
}

fn report(trouble: &str, millis: &[f64]) {
    println!("| {trouble} | {} | {:.1} |", millis.len(), quantile(millis, 1.0) / 1e3);
}
