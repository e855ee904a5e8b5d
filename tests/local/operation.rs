//! Logs, metrics, shutdown and `--dev`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::http::{TlsClient, connect, trusting};
use crate::harness::pki::Authority;
use crate::harness::process::{Admin, Daemon, agentui, observe, run};
use crate::harness::reviews::{UID, bad_spec, create, good_spec, update};
use crate::harness::webhook::{ALLOCATOR, HOST, Webhook, serve_command};
use crate::harness::{assert_has, project_file, wait_until};

fn private_page() -> Value {
    let mut review = create(&json!({"view": {"component": "private-words", "private-words": 1}}));
    review["request"]["object"]["metadata"]["name"] = "desk\nforged".into();
    review["request"]["userInfo"] = json!({"username": "author\nforged", "groups": ["a"]});
    review
}

#[test]
fn a_decision_is_one_log_line_with_none_of_the_pages_text() {
    let webhook = Webhook::start_with(|command| command.env("RUST_LOG", "trace"));
    webhook.ask("validate", private_page());
    webhook.daemon.wait_for_log(UID);
    let log = webhook.daemon.log();
    let fields =
        r"namespace=support name=desk\nforged operation=CREATE verdict=denied codes=unknown-component,unknown-field";
    let fields = format!(r"{fields} user=author\nforged dry_run=false");
    assert_has(&log, &format!("review route=validate uid={UID} {fields}\n"));
    assert_eq!(log.matches(UID).count(), 1);
    assert!(!log.contains("private-words") && !webhook.admin.metrics().contains("private-words"));
}

#[test]
fn logs_can_be_json_and_rust_log_filters_them() {
    let webhook = Webhook::start_with(|command| command.arg("--log-format=json"));
    webhook.ask("mutate", private_page());
    webhook.daemon.wait_for_log(UID);
    let lines: Vec<Value> = webhook.daemon.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(["route", "uid", "verdict"].map(|key| &lines.last().unwrap()[key]), ["mutate", UID, "allowed"]);

    let mut quiet = Webhook::start_with(|command| {
        command.arg("--shutdown-delay=0s").env("RUST_LOG", "warn,agentui_webhook::cli=info")
    });
    quiet.ask("validate", private_page());
    // All that is queued is written before the process ends.
    quiet.daemon.signal(Signal::TERM);
    quiet.daemon.wait();
    assert!(!quiet.daemon.log().contains(UID));
}

#[test]
fn metrics_count_reviews_and_findings() {
    let webhook = Webhook::start(&[]);
    for spec in [good_spec(), bad_spec(), bad_spec()] {
        webhook.ask("validate", create(&spec));
    }
    let series = [
        r#"agentui_reviews_total{route="validate",operation="CREATE",verdict="allowed"}"#,
        r#"agentui_reviews_total{route="validate",operation="CREATE",verdict="denied"}"#,
        r#"agentui_findings_total{code="unknown-component",severity="error"}"#,
        r#"agentui_review_duration_seconds_count{route="validate"}"#,
        concat!(r#"agentui_build_info{version=""#, env!("CARGO_PKG_VERSION"), r#""}"#),
    ];
    assert_eq!(series.map(|series| webhook.admin.metric(series)), [1.0, 2.0, 2.0, 3.0, 1.0]);
}

#[test]
fn sigterm_fails_readiness_keeps_serving_and_finishes_what_is_in_flight() {
    let mut webhook = Webhook::start(&["--shutdown-delay=3s"]);
    let review = create(&good_spec()).to_string();
    let mut in_flight = webhook.connect();
    let _idle = webhook.connect();
    in_flight.write_head("POST", "/validate", &[], review.len()).unwrap();
    assert!(webhook.admin.is_ready());

    webhook.daemon.signal(Signal::TERM);
    wait_until("readiness to fail", || webhook.admin.status("/readyz") == Some(503));
    let during_delay = webhook.connect().post("/validate", &review).unwrap();
    assert_eq!((during_delay.status, during_delay.closes, webhook.admin.status("/healthz")), (200, true, Some(200)));

    wait_until("the port to close", || connect(webhook.address).is_err());
    in_flight.write(review.as_bytes()).unwrap();
    assert_eq!(in_flight.read().unwrap().json()["response"]["allowed"], true);
    assert!(webhook.daemon.wait().success());
}

#[test]
fn with_no_cluster_to_watch_grants_are_silent_and_the_webhook_is_ready() {
    let webhook = Webhook::start_with(|command| command.arg("--grants").env("KUBECONFIG", "no-such-file"));
    webhook.daemon.wait_for_log("grants are unknown");
    let spec = json!({"tools": ["search"], "view": {"component": "ap:text", "bindings": {"text": {"source": "tool", "ref": "search"}}}});
    assert_eq!(webhook.ask("validate", create(&spec)), json!({"uid": UID, "allowed": true}));
    assert!(webhook.admin.is_ready());
}

#[test]
fn dev_mode_listens_on_loopback_and_prints_a_request_that_works() {
    let folder = tempfile::tempdir().unwrap();
    let mut daemon =
        Daemon::start(agentui().current_dir(&folder).args(["serve", "--dev", "--listen=:0", "--admin-listen=:0"]));
    let address = daemon.listening_on("address");
    assert!(address.ip().is_loopback() && daemon.listening_on("admin").ip().is_loopback());
    daemon.wait_for_log("}'\n");

    let log = daemon.log();
    let curl = log.lines().find(|line| line.starts_with("curl")).unwrap();
    assert_has(curl, &format!("--cacert certs/dev-ca.crt https://{address}/validate"));
    let trust = trusting(&fs::read_to_string(folder.path().join("certs/dev-ca.crt")).unwrap(), None);
    let answer =
        TlsClient::tls(address, HOST, &trust).unwrap().post("/validate", curl.rsplit('\'').nth(1).unwrap()).unwrap();
    assert_has(&answer.text(), "did you mean");
}

#[test]
fn a_start_that_cannot_work_says_why() {
    let start = |args: &[&str]| run(agentui().args(["serve", "--admin-listen=127.0.0.1:0"]).args(args), "").failed();
    assert_has(&start(&["--listen=127.0.0.1:0"]), "--tls-cert with --tls-key, --tls-secret, or --dev");
    assert_has(&start(&["--defaults=chrome,title"]), "\"title\" is not one of");
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert_has(&start(&[&format!("--listen={}", taken.local_addr().unwrap())]), "(--listen): Address already in use");
}

#[test]
fn under_warn_only_a_real_write_of_a_changed_bad_spec_counts_as_would_deny() {
    let webhook = Webhook::start(&["--enforcement=warn", "--deny=raw-html-placeholder"]);
    let counts = || {
        ["CREATE", "UPDATE"]
            .map(|operation| webhook.admin.metric(&format!(r#"agentui_would_deny_total{{operation="{operation}"}}"#)))
    };
    let mut dry_run = create(&bad_spec());
    dry_run["request"]["dryRun"] = true.into();
    for review in [
        create(&good_spec()),
        create(&json!({"view": {"component": "ap:button"}})),
        update(&bad_spec(), &bad_spec()),
        dry_run,
    ] {
        webhook.ask("validate", review);
    }
    assert_eq!(counts(), [0.0, 0.0]);
    for review in
        [create(&bad_spec()), create(&json!({"view": {"component": "ap:raw_html"}})), update(&good_spec(), &bad_spec())]
    {
        assert_eq!(["mutate", "validate"].map(|route| webhook.ask(route, &review)["allowed"].clone()), [true, true]);
    }
    assert_eq!(counts(), [2.0, 1.0]);
    wait_until("every review to be logged", || webhook.daemon.log().matches(UID).count() == 10);
    let log = webhook.daemon.log();
    assert_eq!(
        ["dry_run=true would_deny=true", "dry_run=false would_deny=true"].map(|words| log.matches(words).count()),
        [1, 3]
    );
}

#[test]
fn reviews_probes_and_sigterm_outlive_a_log_that_nobody_reads() {
    let authority = Authority::new();
    let volume = tempfile::tempdir().unwrap();
    authority.leaf(HOST).mount(volume.path());
    let mut daemon = Daemon::start_unread(serve_command(volume.path()).arg("--shutdown-delay=0s"));
    daemon.read_until("listening");
    let admin = Admin(daemon.listening_on("admin"));
    let mut client = TlsClient::tls(daemon.listening_on("address"), HOST, &trusting(&authority.pem(), None)).unwrap();
    for _ in 0..3000 {
        assert_eq!(client.post("/validate", create(&good_spec()).to_string()).unwrap().status, 200);
    }
    assert_eq!(admin.status("/healthz"), Some(200));
    assert!((100.0..3000.0).contains(&admin.metric("agentui_log_lines_dropped_total")));
    daemon.signal(Signal::TERM);
    assert!(daemon.wait().success());
}

#[test]
fn the_image_sets_the_allocator_as_the_benchmarks_do() {
    for (name, value) in ALLOCATOR {
        assert_has(&project_file("Dockerfile"), &format!(" {name}={value}"));
    }
}

#[test]
fn an_apiserver_that_asks_for_a_pause_gets_one() {
    let apiserver = TcpListener::bind("127.0.0.1:0").unwrap();
    let cluster = json!({"server": format!("http://{}", apiserver.local_addr().unwrap())});
    let config = json!({
        "current-context": "local",
        "clusters": [{"name": "local", "cluster": cluster}],
        "contexts": [{"name": "local", "context": {"cluster": "local"}}],
    });
    let kubeconfig = tempfile::NamedTempFile::new().unwrap();
    fs::write(&kubeconfig, config.to_string()).unwrap();
    let _observer = observe(kubeconfig.path());

    let mut lists_of_pages = Vec::new();
    while lists_of_pages.len() < 2 {
        let (mut stream, _) = apiserver.accept().unwrap();
        let head: Vec<_> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        if head[0].contains("/agentuis") {
            lists_of_pages.push(Instant::now());
        }
        let answer =
            "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 4\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
        stream.write_all(answer.as_bytes()).unwrap();
    }
    assert!(lists_of_pages[1] - lists_of_pages[0] >= Duration::from_secs(4));
}
