use std::fs;

use serde_json::{Value, json};

use crate::files::{Download, VERSION, assert_is_accounted_for};
use crate::harness::cluster::Cluster;
use crate::harness::process::{Daemon, command, run};
use crate::harness::release::{NAME, NAMESPACE, Release, SERVICE_PORT};
use crate::harness::reviews::{bad_spec, good_spec, page};
use crate::harness::tools::program;
use crate::harness::{assert_has, project_file, wait_for};

/// Returns what the Dockerfile's last stage sets.
fn dockerfile_settings() -> Vec<String> {
    let dockerfile = project_file("Dockerfile");
    let lines = dockerfile.split_once("FROM scratch\n").unwrap().1.lines();
    lines.filter(|line| !line.starts_with('#') && !line.starts_with("COPY")).map(str::to_owned).collect()
}

fn instructions_for(config: &Value) -> Vec<String> {
    let mut variables: Vec<_> = config["Env"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    variables.sort();
    let ports = config["ExposedPorts"].as_object().unwrap().keys().rev().map(|port| port.trim_end_matches("/tcp"));
    vec![
        format!("ENV {}", variables.join(" ")),
        format!("USER {}", config["User"].as_str().unwrap()),
        format!("EXPOSE {}", ports.collect::<Vec<_>>().join(" ")),
        format!("ENTRYPOINT {}", config["Entrypoint"]),
        format!("CMD {}", config["Cmd"]),
    ]
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn the_pushed_chart_installs_the_pushed_image_with_no_value_for_it() {
    let download = Download::new();
    let cluster = Cluster::start();
    let server = Daemon::start(download.alone(program("crane")).args(["registry", "serve", "--address=127.0.0.1:0"]));
    let port = wait_for("the registry", || {
        server.log().split_once("serving on port ")?.1.split_once('\n')?.0.parse::<u16>().ok()
    });
    let registry = format!("127.0.0.1:{port}/team");
    let crane = |args: &[&str]| run(download.alone(program("crane")).args(args), "").ok();

    // This one step is the publisher's, who has the checkout.
    let mut make = command("make");
    make.env("HOME", download.path()).arg("push").arg(format!("DIST={}", download.path().display()));
    let pushed = run(make.arg(format!("REGISTRY={registry}")), "").ok();
    download.system("sha256sum", &["--check".as_ref(), "SHA256SUMS".as_ref()]);

    let chart = format!("oci://{registry}/charts/agentui-webhook --plain-http --version {VERSION} -n {NAMESPACE}");
    let values = format!("--set crd.install=true,service.port={SERVICE_PORT}");
    let notes = cluster.helm(&format!("install {NAME} {chart} --create-namespace {values}"), "").ok();
    let image = format!("{registry}/agentui-webhook:{VERSION}");
    let deployment = cluster.get(&format!("deployment {NAME} -n {NAMESPACE}"));
    assert_eq!(deployment["spec"]["template"]["spec"]["containers"][0]["image"], image);
    assert_has(&cluster.helm(&format!("template {chart} --kube-version 1.30.0 --values -"), "image:\n").ok(), &image);
    assert_eq!(pushed, format!("{registry}/agentui-webhook@{}", crane(&["digest", &image])));

    let architecture = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };
    let index: Value = serde_json::from_str(&crane(&["manifest", &image])).unwrap();
    assert_eq!(index["manifests"][0]["platform"], json!({"os": "linux", "architecture": architecture}));
    let platform = format!("--platform=linux/{architecture}");
    let config = serde_json::from_str::<Value>(&crane(&["config", &platform, &image])).unwrap()["config"].take();
    assert_eq!(instructions_for(&config), dockerfile_settings());
    crane(&["export", &platform, &image, "root.tar"]);
    let root = download.path().join("root");
    fs::create_dir(&root).unwrap();
    download.system("tar", &["-xf".as_ref(), "root.tar".as_ref(), "-C".as_ref(), root.as_ref()]);
    assert_is_accounted_for(&root.join("agentui"), &root.join("notices"));

    let mut release = Release::installed(&cluster, notes);
    release.binary = Some(root.join("agentui"));
    let _pod = release.ready_replica();
    assert_has(&release.self_test("30s").ok(), "denies a faulty page");
    assert_has(&cluster.apply(page("bad", &bad_spec())).failed(), "[unknown-component]");
    cluster.apply(page("good", &good_spec())).ok();
    assert_eq!(cluster.get("aui good")["spec"]["displayName"], "good");
}
