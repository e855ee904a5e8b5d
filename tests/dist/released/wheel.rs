use std::path::Path;

use serde_json::json;

use crate::files::{Download, assert_is_accounted_for};
use crate::harness::http::Client;
use crate::harness::process::{Daemon, run};
use crate::harness::tools::program;
use crate::harness::{assert_has, wait_for};

fn assert_previews(download: &Download, agentui: &Path) {
    run(download.alone(agentui).args(["init", "desk"]), "").ok();
    let preview = Daemon::start(download.alone(agentui).args(["preview", "desk.yaml", "--listen=0"]));
    let mut browser = Client::plain(wait_for("the preview", || preview.printed_address())).unwrap();
    assert_has(&browser.send("GET", "/", &[], b"").unwrap().text(), "<script");
    assert_eq!(browser.send("GET", "/renderer/vendor/markdown-it.js", &[], b"").unwrap().status, 200);
    let shown = browser.post("/api/page", json!({"namespace": "default", "name": "desk"}).to_string()).unwrap();
    assert_eq!(shown.json()["findings"], json!([]));
    assert_has(&shown.text(), "Brief me");
}

fn with_environment() -> Download {
    let download = Download::new();
    download.system("python3", &["-m".as_ref(), "venv".as_ref(), "venv".as_ref()]);
    download
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn pip_installs_it_and_the_preview_opens() {
    let download = with_environment();
    let bin = download.path().join("venv/bin");
    run(download.alone(bin.join("pip")).args(["install", "--no-index"]).arg(download.file(".whl")), "").ok();
    assert_previews(&download, &bin.join("agentui"));

    let packages =
        run(download.alone(bin.join("python")).args(["-c", "import site; print(site.getsitepackages()[0])"]), "").ok();
    // Python spells the version of a pre-release in its own way.
    let wheel = download.file(".whl");
    let (name_and_version, _) = wheel.file_name().unwrap().to_str().unwrap().split_once("-py3").unwrap();
    let notices = format!("{}/{name_and_version}.dist-info/licenses/notices", packages.trim());
    assert_is_accounted_for(&bin.join("agentui"), notices.as_ref());
}

#[test]
#[ignore = "needs the files of a release: make test-dist"]
fn uv_installs_it_and_the_preview_opens() {
    let download = with_environment();
    let mut uv = download.alone(program("uv"));
    run(uv.args(["tool", "install", "--offline", "--python=venv/bin/python"]).arg(download.file(".whl")), "").ok();
    assert_previews(&download, &download.path().join(".local/bin/agentui"));
}
