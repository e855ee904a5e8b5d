//! The server's side of TLS, with a certificate that can change while it runs.

pub mod dev;
pub mod files;
pub mod identity;
pub mod issue;
pub mod rotation;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use identity::Identity;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::ClientCertVerifier;
use rustls::sign::SingleCertAndKey;
use time::OffsetDateTime;
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use crate::logs::Throttle;
use crate::metrics::add;

/// rustls reads 4 KiB at a time, which would be four system calls for a typical review.
const SOCKET_BUFFER: usize = 16 * 1024;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Tls {
    current: Mutex<Current>,
    /// Whether the apiserver trusts the certificate. Assumed, except where we publish the CA ourselves.
    is_trusted: AtomicBool,
    pub metrics: TlsMetrics,
}

pub struct TlsMetrics {
    start: Gauge,
    expiry: Gauge,
    pub unusable: Gauge,
    pub reload_failures: Counter,
    handshake_failures: Counter,
}

impl TlsMetrics {
    fn register(registry: &mut Registry) -> Self {
        TlsMetrics {
            start: add(
                registry,
                "certificate_start_timestamp_seconds",
                "From when the certificate being served is valid",
            ),
            unusable: add(
                registry,
                "certificate_unusable",
                "Above 0 while a certificate cannot be loaded, renewed or published",
            ),
            expiry: add(registry, "certificate_expiry_timestamp_seconds", "When the certificate being served expires"),
            reload_failures: add(
                registry,
                "certificate_reload_failures",
                "Failures to load, renew or publish a certificate",
            ),
            handshake_failures: add(registry, "tls_handshake_failures", "Handshakes that failed or timed out"),
        }
    }
}

struct Current {
    identity: Option<Identity>,
    clients: Arc<dyn ClientCertVerifier>,
    acceptor: Option<TlsAcceptor>,
}

impl Tls {
    pub fn new(registry: &mut Registry) -> Self {
        let metrics = TlsMetrics::register(registry);
        let current = Current { identity: None, clients: WebPkiClientVerifier::no_client_auth(), acceptor: None };
        Tls { current: Mutex::new(current), is_trusted: AtomicBool::new(true), metrics }
    }

    pub fn set_identity(&self, identity: Identity) -> Result<()> {
        tracing::info!(expires = %humantime::format_rfc3339_seconds(identity.validity.end.into()), "serving a new certificate");
        self.metrics.start.set(identity.validity.start.unix_timestamp());
        self.metrics.expiry.set(identity.validity.end.unix_timestamp());
        self.change(|current| current.identity = Some(identity))
    }

    pub fn require_clients(&self, verifier: Arc<dyn ClientCertVerifier>) -> Result<()> {
        self.change(|current| current.clients = verifier)
    }

    pub fn set_trusted(&self, is_trusted: bool) {
        self.is_trusted.store(is_trusted, Ordering::Relaxed);
    }

    /// Why a call from the apiserver would fail, if it would.
    pub fn obstacle(&self) -> Option<&'static str> {
        match &self.current().identity {
            None => Some("no certificate yet"),
            Some(identity) if identity.validity.end < OffsetDateTime::now_utc() => Some("the certificate has expired"),
            Some(_) if !self.is_trusted.load(Ordering::Relaxed) => {
                Some("the apiserver does not trust the certificate yet")
            }
            Some(_) => None,
        }
    }

    pub async fn accept(&self, stream: TcpStream) -> Option<TlsStream<BufReader<TcpStream>>> {
        let peer = stream.peer_addr().ok()?;
        let mut has_spoken = false;
        let handshake = async {
            has_spoken = stream.peek(&mut [0]).await? > 0;
            let acceptor = self.current().acceptor.clone();
            acceptor
                .ok_or_else(|| std::io::Error::other("no certificate yet"))?
                .accept(BufReader::with_capacity(SOCKET_BUFFER, stream))
                .await
        };
        let error = match tokio::time::timeout(HANDSHAKE_TIMEOUT, handshake).await {
            Ok(Ok(stream)) => return Some(stream),
            // A TCP probe connects and leaves without a word, which is no failure.
            Ok(Err(_)) if !has_spoken => return None,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "timed out".to_owned(),
        };
        self.metrics.handshake_failures.inc();
        static FAILURES: Throttle = Throttle::new("failed TLS handshakes");
        if FAILURES.admits() {
            tracing::warn!(%peer, error, "TLS handshake failed");
        }
        None
    }

    fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new configuration also forgets old sessions, so none is resumed past a change of client CA.
    fn change(&self, change: impl FnOnce(&mut Current)) -> Result<()> {
        let mut current = self.current();
        change(&mut current);
        if let Some(identity) = &current.identity {
            let mut config = ServerConfig::builder_with_provider(provider())
                .with_safe_default_protocol_versions()?
                .with_client_cert_verifier(current.clients.clone())
                .with_cert_resolver(Arc::new(SingleCertAndKey::from(identity.key.clone())));
            config.alpn_protocols = vec![b"http/1.1".to_vec()];
            current.acceptor = Some(TlsAcceptor::from(Arc::new(config)));
        }
        Ok(())
    }
}

fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::aws_lc_rs::default_provider())
}
