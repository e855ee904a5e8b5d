//! What the replicas' shared Secret should hold at a given moment. Pure: the caller does the I/O.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rustls::RootCertStore;
use rustls::client::verify_server_name;
use rustls::pki_types::{ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::issue::{BACKDATE, Pair};
use crate::text::escaped;

const FORMAT_VERSION: u32 = 1;
const STATE_KEY: &str = "state.json";

/// How long roots stay trusted whose Secret was lost, so that every replica can move off them.
const ORPHAN_GRACE: Duration = Duration::from_mins(10);

pub type SecretData = BTreeMap<String, Vec<u8>>;

pub struct CertificateSettings {
    pub server_name: String,
    pub leaf_lifetime: Duration,
    pub ca_lifetime: Duration,
}

pub struct Keys {
    pub authority: Pair,
    pub leaf: Pair,
    state: State,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    version: u32,
    #[serde(default)]
    retired_roots: Vec<RetiredRoot>,
}

#[derive(Serialize, Deserialize)]
struct RetiredRoot {
    certificate: String,
    #[serde(with = "time::serde::timestamp")]
    until: OffsetDateTime,
}

impl Keys {
    /// Keeps what is sound in `stored`, and replaces what is missing, broken or two thirds through
    /// its life. `published` is what the webhook configurations trust now.
    pub fn renew(
        stored: &SecretData,
        published: &[u8],
        plan: &CertificateSettings,
        now: OffsetDateTime,
    ) -> Result<Keys> {
        let mut state = read_state(stored)?;
        let old_authority = read_pair(stored, "ca.crt", "ca.key");
        let old_leaf = read_pair(stored, "tls.crt", "tls.key");

        let authority = match old_authority {
            Some(authority) if !is_due(&authority, plan.ca_lifetime, now) => authority,
            retiring => {
                let last_leaf_ends = old_leaf.as_ref().and_then(|leaf| Some(leaf.identity().ok()?.validity.end));
                let (roots, until) = match (retiring, last_leaf_ends) {
                    // In a normal rotation, the old CA is trusted until its last leaf expires.
                    (Some(authority), Some(until)) => (vec![authority.certificate], until),
                    // The Secret is new, lost or damaged. Replicas may still serve old leaves, so the roots stay a while.
                    _ => (pem_certificates(published), now + ORPHAN_GRACE.min(plan.leaf_lifetime)),
                };
                for certificate in roots {
                    if !state.retired_roots.iter().any(|root| root.certificate == certificate) {
                        state.retired_roots.push(RetiredRoot { certificate, until });
                    }
                }
                Pair::new_authority(now, plan.ca_lifetime)?
            }
        };
        state.retired_roots.retain(|root| root.until >= now);

        let is_sound =
            |leaf: &Pair| !is_due(leaf, plan.leaf_lifetime, now) && verify(leaf, &authority, plan, now).is_ok();
        let leaf = match old_leaf.filter(is_sound) {
            Some(leaf) => leaf,
            None => authority.new_leaf(std::slice::from_ref(&plan.server_name), now, plan.leaf_lifetime)?,
        };
        Ok(Keys { authority, leaf, state })
    }

    /// The signing root first, then those whose leaves may still be in use.
    pub fn bundle(&self) -> String {
        let retired = self.state.retired_roots.iter().map(|root| root.certificate.as_str());
        std::iter::once(self.authority.certificate.as_str()).chain(retired).collect()
    }

    pub fn to_secret_data(&self) -> Result<SecretData> {
        let entries = [
            ("ca.crt", self.bundle()),
            ("ca.key", self.authority.key.clone()),
            ("tls.crt", self.leaf.certificate.clone()),
            ("tls.key", self.leaf.key.clone()),
            (STATE_KEY, serde_json::to_string(&self.state)?),
        ];
        Ok(entries.into_iter().map(|(key, text)| (key.to_owned(), text.into_bytes())).collect())
    }
}

fn read_state(stored: &SecretData) -> Result<State> {
    let json: serde_json::Value = match stored.get(STATE_KEY) {
        Some(json) => serde_json::from_slice(json).unwrap_or_default(),
        None if stored.is_empty() => Default::default(),
        None => bail!("it holds data that we did not write (there is no {STATE_KEY}); delete it or name another"),
    };
    // Before anything else, since a newer format may give the other keys any shape.
    if let Some(version) = json.get("version") {
        let shown = escaped(&version.to_string(), 20).to_string();
        ensure!(*version == FORMAT_VERSION, "a newer release wrote it in format {shown}; upgrade, or delete it");
    }
    Ok(State::deserialize(json).unwrap_or(State { version: FORMAT_VERSION, retired_roots: Vec::new() }))
}

fn read_pair(stored: &SecretData, certificate: &str, key: &str) -> Option<Pair> {
    let certificate = pem_certificates(stored.get(certificate)?).into_iter().next()?;
    let pair = Pair { certificate, key: String::from_utf8(stored.get(key)?.clone()).ok()? };
    pair.identity().is_ok().then_some(pair)
}

/// Returns each certificate as we would write it, so that equal ones are equal as text.
pub fn pem_certificates(bundle: &[u8]) -> Vec<String> {
    let style = pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF);
    let blocks = pem::parse_many(bundle).unwrap_or_default();
    blocks.iter().filter(|block| block.tag() == "CERTIFICATE").map(|block| pem::encode_config(block, style)).collect()
}

/// A shorter `wanted` lifetime also applies to what was issued before it was set.
fn is_due(pair: &Pair, wanted: Duration, now: OffsetDateTime) -> bool {
    pair.identity().map_or(true, |identity| {
        let issued = identity.validity.start + BACKDATE;
        let lifetime = (identity.validity.end - issued).unsigned_abs().min(wanted);
        // One from the future was issued on a node whose clock was wrong.
        now >= issued + lifetime * 2 / 3 || now < identity.validity.start
    })
}

fn verify(leaf: &Pair, authority: &Pair, plan: &CertificateSettings, now: OffsetDateTime) -> Result<()> {
    let mut roots = RootCertStore::empty();
    roots.add(authority.identity()?.key.end_entity_cert()?.clone())?;
    let leaf = leaf.identity()?;
    let leaf = ParsedCertificate::try_from(leaf.key.end_entity_cert()?)?;
    let now = UnixTime::since_unix_epoch((now - OffsetDateTime::UNIX_EPOCH).unsigned_abs());
    let algorithms = super::provider().signature_verification_algorithms.all;
    rustls::client::verify_server_cert_signed_by_trust_anchor(&leaf, &roots, &[], now, algorithms)?;
    Ok(verify_server_name(&leaf, &ServerName::try_from(plan.server_name.as_str())?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_hours(24);

    fn plan() -> CertificateSettings {
        CertificateSettings {
            server_name: "webhook.agentui.svc".into(),
            leaf_lifetime: DAY * 90,
            ca_lifetime: DAY * 360,
        }
    }

    fn day(number: u32) -> OffsetDateTime {
        OffsetDateTime::from_unix_timestamp(1_800_000_000).unwrap() + DAY * number
    }

    fn renewed(keys: &Keys, on: u32) -> Keys {
        Keys::renew(&keys.to_secret_data().unwrap(), keys.bundle().as_bytes(), &plan(), day(on)).unwrap()
    }

    fn first() -> Keys {
        Keys::renew(&SecretData::new(), b"", &plan(), day(0)).unwrap()
    }

    #[test]
    fn nothing_changes_until_two_thirds_of_a_life_have_passed() {
        let keys = first();
        assert_eq!(renewed(&keys, 59).to_secret_data().unwrap(), keys.to_secret_data().unwrap());
    }

    /// `agentui serve` wrote this Secret on a test cluster, with a retired root in its state. Its keys protect nothing.
    #[test]
    fn a_secret_that_a_release_has_stored_opens_unchanged() {
        let stored: BTreeMap<String, String> =
            serde_json::from_str(include_str!("../../tests/fixtures/secret-format-1.json")).unwrap();
        let stored: SecretData = stored.into_iter().map(|(key, text)| (key, text.into_bytes())).collect();
        let plan =
            CertificateSettings { server_name: "agentui.agentui-system.svc".into(), ca_lifetime: DAY * 1826, ..plan() };
        let a_minute_later = OffsetDateTime::from_unix_timestamp(1_798_504_864).unwrap();
        let keys = Keys::renew(&stored, b"", &plan, a_minute_later).unwrap();
        assert_eq!((keys.to_secret_data().unwrap(), keys.state.retired_roots.len()), (stored, 1));
    }

    #[test]
    fn a_ca_from_the_future_is_replaced() {
        let early = Keys::renew(&SecretData::new(), b"", &plan(), day(30)).unwrap();
        let corrected = renewed(&early, 0);
        verify(&corrected.leaf, &corrected.authority, &plan(), day(0)).unwrap();
        assert!(corrected.authority != early.authority);
    }

    #[test]
    fn renewing_the_leaf_keeps_the_root() {
        let keys = first();
        let later = |keys| renewed(keys, 60);
        assert!(later(&keys).leaf != keys.leaf);
        assert_eq!(later(&keys).bundle(), keys.bundle());
    }

    #[test]
    fn an_old_root_stays_until_its_last_leaf_expires() {
        let before = renewed(&first(), 200);
        let after = renewed(&before, 240);
        assert_eq!(after.bundle(), format!("{}{}", after.authority.certificate, before.authority.certificate));
        verify(&after.leaf, &after.authority, &plan(), day(240)).unwrap();
        assert_eq!(renewed(&after, 290).bundle(), after.bundle());
        assert_eq!(renewed(&after, 291).bundle(), after.authority.certificate);
    }

    #[test]
    fn after_the_secret_is_lost_published_roots_stay_for_a_while() {
        let lost = first();
        let keys = Keys::renew(&SecretData::new(), lost.bundle().as_bytes(), &plan(), day(1)).unwrap();
        assert!(keys.bundle().ends_with(&lost.bundle()));
        assert_eq!(renewed(&keys, 2).bundle(), keys.authority.certificate);
    }

    #[test]
    fn a_damaged_leaf_or_a_new_name_gives_a_new_leaf_under_the_same_root() {
        let keys = first();
        let mut damaged = keys.to_secret_data().unwrap();
        damaged.insert("tls.key".into(), b"junk".to_vec());
        let renamed = CertificateSettings { server_name: "other.agentui.svc".into(), ..plan() };
        for (data, plan) in [(damaged, plan()), (keys.to_secret_data().unwrap(), renamed)] {
            let corrected = Keys::renew(&data, b"", &plan, day(1)).unwrap();
            verify(&corrected.leaf, &keys.authority, &plan, day(1)).unwrap();
        }
    }

    #[test]
    fn a_secret_of_someone_else_or_of_a_newer_release_is_left_alone() {
        let newer = [r#"{"version": 2}"#, r#"{"version": 2, "retiredRoots": {}}"#, r#"{"version": "2.0"}"#];
        for (key, value) in newer.map(|state| (STATE_KEY, state)).into_iter().chain([("tls.crt", "theirs")]) {
            assert!(Keys::renew(&[(key.into(), value.into())].into(), b"", &plan(), day(0)).is_err());
        }
    }
}
