//! A certificate chain with its key, checked to belong together.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use time::OffsetDateTime;
use x509_parser::prelude::{FromDer, X509Certificate};

#[derive(Clone)]
pub struct Identity {
    pub key: Arc<CertifiedKey>,
    pub validity: Range<OffsetDateTime>,
}

/// PEM text, and what to call it in a message.
#[derive(Clone, Copy)]
pub struct Pem<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl Identity {
    pub fn from_pem(chain: Pem, key: Pem) -> Result<Identity> {
        let certificates = certificates(chain)?;
        let validity = parse(&certificates[0]).with_context(|| chain.name.to_owned())?.validity;
        let validity = validity.not_before.to_datetime()..validity.not_after.to_datetime();
        let private = PrivateKeyDer::from_pem_slice(key.bytes)
            .map_err(|_| anyhow!("{} holds no whole, unencrypted PKCS#1, SEC1 or PKCS#8 key in PEM form", key.name))?;
        match CertifiedKey::from_der(certificates, private, &super::provider()) {
            Ok(key) => Ok(Identity { key: Arc::new(key), validity }),
            Err(rustls::Error::InconsistentKeys(_)) => {
                bail!("the key in {} does not belong to the first certificate in {}", key.name, chain.name)
            }
            Err(error @ rustls::Error::InvalidCertificate(_)) => bail!("{} cannot be served: {error}", chain.name),
            Err(_) => {
                bail!("the key in {} is not RSA of 2048 bits or more, ECDSA on a NIST curve, or Ed25519", key.name)
            }
        }
    }
}

/// Returns the certificates of a PEM file, which must have at least one.
pub fn certificates(pem: Pem) -> Result<Vec<CertificateDer<'static>>> {
    let certificates = CertificateDer::pem_slice_iter(pem.bytes).collect::<Result<Vec<_>, _>>();
    let certificates = certificates.map_err(|_| anyhow!("{} holds a damaged or half-written PEM block", pem.name))?;
    ensure!(!certificates.is_empty(), "{} holds no certificate in PEM form", pem.name);
    Ok(certificates)
}

pub fn parse(der: &[u8]) -> Result<x509_parser::certificate::TbsCertificate<'_>> {
    Ok(X509Certificate::from_der(der).context("not an X.509 certificate")?.1.tbs_certificate)
}
