//! Certificates from files, followed as they change.
//!
//! The files' contents are polled. That sees every way of replacing them, the kubelet's swap of
//! a symlink included.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::RootCertStore;
use rustls::server::WebPkiClientVerifier;
use time::OffsetDateTime;

use super::identity::{Identity, Pem, certificates};
use super::{Tls, provider};

const POLL: Duration = Duration::from_secs(1);

/// Some issuers do not backdate, and their clock may run ahead of ours.
const CLOCK_SKEW: Duration = Duration::from_secs(60);

pub fn follow_pair(tls: Arc<Tls>, chain: PathBuf, key: PathBuf) -> Result<impl Future<Output = ()>> {
    follow(tls, [chain, key], |tls, [chain, key]| {
        let identity = Identity::from_pem(chain, key)?;
        let Range { start, end } = identity.validity.clone();
        let now = OffsetDateTime::now_utc();
        ensure!(start <= now + CLOCK_SKEW, "the certificate in {} is not valid until {start}", chain.name);
        ensure!(end > now, "the certificate in {} expired on {}", chain.name, end.date());
        tls.set_identity(identity)
    })
}

pub fn follow_client_ca(tls: Arc<Tls>, bundle: PathBuf) -> Result<impl Future<Output = ()>> {
    follow(tls, [bundle], |tls, [bundle]| {
        let mut roots = RootCertStore::empty();
        for certificate in certificates(bundle)? {
            roots.add(certificate).with_context(|| format!("{} holds an unusable CA", bundle.name))?;
        }
        tls.require_clients(WebPkiClientVerifier::builder_with_provider(roots.into(), provider()).build()?)
    })
}

/// Loads the files now, and again after each change. A later failure leaves the last good state.
/// The future ends only if the following does.
fn follow<const N: usize>(
    tls: Arc<Tls>,
    paths: [PathBuf; N],
    load: fn(&Tls, [Pem; N]) -> Result<()>,
) -> Result<impl Future<Output = ()>> {
    let names = paths.each_ref().map(|path| path.display().to_string());
    let read = move || paths.each_ref().map(|path| std::fs::read(path).map_err(|error| error.to_string()));
    let load = move |tls: &Tls, contents: &[Result<Vec<u8>, String>; N]| {
        let mut files = names.each_ref().map(|name| Pem { name, bytes: &[] });
        for (file, content) in files.iter_mut().zip(contents) {
            file.bytes = content.as_ref().map_err(|error| anyhow::anyhow!("cannot read {}: {error}", file.name))?;
        }
        load(tls, files)
    };

    let mut seen = read();
    load(&tls, &seen)?;
    let (alive, ended) = tokio::sync::oneshot::channel::<()>();
    // A thread, because a read from a volume can block.
    std::thread::Builder::new().name("tls-files".into()).spawn(move || {
        let _alive = alive;
        let mut has_failed = false;
        loop {
            std::thread::sleep(POLL);
            let contents = read();
            if contents == seen && !has_failed {
                continue;
            }
            // Unchanged files are tried again, since a certificate becomes valid with time.
            let result = load(&tls, &contents);
            tls.metrics.unusable.inc_by(i64::from(result.is_err()) - i64::from(has_failed));
            has_failed = result.is_err();
            if contents != seen
                && let Err(error) = result
            {
                tls.metrics.reload_failures.inc();
                tracing::error!(error = format!("{error:#}"), "cannot reload; keeping what was last good");
            }
            seen = contents;
        }
    })?;
    Ok(async { _ = ended.await })
}
