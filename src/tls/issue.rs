//! Makes a CA, and server certificates signed by it.

use std::time::Duration;

use anyhow::Result;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose,
};
use time::OffsetDateTime;

use super::identity::{Identity, Pem};

/// Certificates start this far in the past, for an apiserver whose clock runs behind ours.
pub const BACKDATE: Duration = Duration::from_mins(5);

/// A certificate and its key, as PEM.
#[derive(Clone, PartialEq)]
pub struct Pair {
    pub certificate: String,
    pub key: String,
}

impl Pair {
    pub fn identity(&self) -> Result<Identity> {
        let certificate = Pem { name: "the issued certificate", bytes: self.certificate.as_bytes() };
        Identity::from_pem(certificate, Pem { name: "the issued key", bytes: self.key.as_bytes() })
    }

    pub fn new_authority(now: OffsetDateTime, lifetime: Duration) -> Result<Pair> {
        let mut params = CertificateParams::default();
        // Roots that stand in one bundle get different names.
        params.distinguished_name.push(DnType::CommonName, format!("agentui-webhook CA {}", now.unix_timestamp()));
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
        params.not_before = now - BACKDATE;
        params.not_after = now + lifetime;
        let key = KeyPair::generate()?;
        Ok(Pair { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    /// The leaf never outlives this authority.
    pub fn new_leaf(&self, names: &[String], now: OffsetDateTime, lifetime: Duration) -> Result<Pair> {
        let mut params = CertificateParams::new(names)?;
        params.distinguished_name.push(DnType::CommonName, "agentui-webhook");
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        params.not_before = now - BACKDATE;
        params.not_after = (now + lifetime).min(self.identity()?.validity.end);
        let issuer = Issuer::from_ca_cert_pem(&self.certificate, KeyPair::from_pem(&self.key)?)?;
        let key = KeyPair::generate()?;
        Ok(Pair { certificate: params.signed_by(&key, &issuer)?.pem(), key: key.serialize_pem() })
    }
}
