//! The floor: our accept loop and TLS, with a route that reads the body and admits it.

use std::path::Path;
use std::process::Command;

use agentui_webhook::internals::{Listen, serve as accept, tls_from_files};
use axum::Router;
use axum::body::Body;
use axum::routing::post;
use http_body_util::BodyExt;

use crate::harness::process::command;
use crate::harness::webhook::ANY_PORT;

pub const MODE: &str = "serve-constant";

pub fn serve_command(volume: &Path) -> Command {
    let mut command = command(std::env::current_exe().unwrap());
    command.arg(MODE).arg(volume.join("tls.crt")).arg(volume.join("tls.key"));
    command
}

pub fn serve(chain: &str, key: &str) {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let listener = ANY_PORT.parse::<Listen>().unwrap().bind().unwrap();
        println!("listening address={}", listener.local_addr().unwrap());
        let router = Router::new().route("/validate", post(admit)).route("/mutate", post(admit));
        tokio::spawn(accept(listener, Some(tls_from_files(chain, key).unwrap()), router, Default::default()))
            .await
            .unwrap();
    });
}

/// The apiserver wants its uid back, which is the first one in the body and 36 bytes long.
async fn admit(body: Body) -> ([(&'static str, &'static str); 1], String) {
    let body = body.collect().await.map(|whole| whole.to_bytes()).unwrap_or_default();
    let start = body.windows(7).position(|window| window == b"\"uid\":\"").unwrap_or_default() + 7;
    let uid = String::from_utf8_lossy(body.get(start..start + 36).unwrap_or_default());
    let answer = format!(
        r#"{{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{{"uid":"{uid}","allowed":true}}}}"#
    );
    ([("content-type", "application/json")], answer)
}
