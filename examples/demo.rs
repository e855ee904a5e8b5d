//! `make demo`: the chart and the webhook on a real control plane, with no container runtime.

#[path = "../tests/harness/mod.rs"]
mod harness;

use harness::cluster::Cluster;
use harness::release::{CHART, NAME, Release};
use harness::tools::tools;
use harness::wait_until;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

fn main() {
    // Caught from the start, so that Ctrl-C never skips the clean-up.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let _context = runtime.enter();
    let [mut interrupt, mut terminate] =
        [SignalKind::interrupt(), SignalKind::terminate()].map(|kind| signal(kind).unwrap());

    tools();
    println!("# Starting etcd and kube-apiserver on loopback");
    let cluster = Cluster::start();
    cluster.install_class_crd();
    cluster.install_server_crd();
    println!("$ helm install {NAME} {CHART} --set crd.install=true,observer.enabled=true,...");
    let release = Release::install(&cluster, &json!({"observer": {"enabled": true}}));
    println!("# Starting the webhook and the observer in place of their Pods");
    let webhook = release.ready_replica();
    let _observer = release.start_observer();
    for kind in ["AgentClasses", "MCPServers", "AgentUIs"] {
        webhook.daemon.wait_for_log(&format!("watching {kind}"));
    }

    let show = |args: &str| {
        let outcome = cluster.kubectl(args);
        let quoted: Vec<_> =
            args.split(' ').map(|arg| if arg.contains('{') { format!("'{arg}'") } else { arg.into() }).collect();
        print!("$ kubectl {}\n{}{}", quoted.join(" "), outcome.stderr, outcome.stdout);
        outcome
    };
    let wait_for_valid = |statuses: &str| {
        let query = r#"get aui -o jsonpath={.items[*].status.conditions[?(@.type=="Valid")].status}"#;
        wait_until("the observer", || cluster.kubectl(query).stdout == statuses);
    };

    println!("\n# Bad pages are refused, with every fault and its fix");
    show("apply -f examples/bad/desk.yaml").failed();
    println!();
    show("apply -f examples/bad/references.yaml").failed();

    println!("\n# Good pages are stored. One uses tools that nothing grants yet");
    show("apply -f examples/good").ok();

    println!("\n# Defaults were filled in");
    show(
        "get aui -o custom-columns=NAME:.metadata.name,DISPLAY-NAME:.spec.displayName,CHROME:.spec.chrome.initialState",
    )
    .ok();

    println!("\n# The missing grant shows in status, until a class gives it");
    wait_for_valid("True True False");
    show("get aui").ok();
    show("apply -f examples/agents").ok();
    wait_for_valid("True True True");
    show("get aui").ok();

    println!("\n# An edit of a server warns of the page that it breaks, and is stored");
    let edit =
        r#"patch mcpserver desk-api --type=json -p [{"op":"add","path":"/spec/tools/0/visibility/-","value":"model"}]"#;
    wait_until("the webhook to see the class", || {
        !cluster.kubectl(&format!("{edit} --dry-run=server")).stderr.is_empty()
    });
    show(edit).ok();

    if std::env::var("KEEP").is_ok_and(|keep| !matches!(keep.as_str(), "" | "0")) {
        let folders = [&tools().kubectl, &tools().helm].map(|program| program.parent().unwrap().display());
        println!("\n# No kubelet runs, so Deployments stay unready and a helm upgrade does not restart the webhook.");
        println!("# Its metrics are at http://{}/metrics", webhook.admin.0);
        println!("# The cluster stays up until Ctrl-C. In another shell:");
        println!("export KUBECONFIG={}", cluster.kubeconfig().display());
        println!("export PATH=\"{}:{}:$PATH\"", folders[0], folders[1]);
        runtime.block_on(async {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        });
    }
    println!("\n# Cleaning up");
}
