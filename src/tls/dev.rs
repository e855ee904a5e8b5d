//! A throwaway certificate for `serve --dev`.

use std::fs;
use std::io::Write;
use std::net::IpAddr;
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use anyhow::{Context, Result};
use time::OffsetDateTime;

use super::identity::Identity;
use super::issue::Pair;

pub const CA_FILE: &str = "certs/dev-ca.crt";
const LIFETIME: Duration = Duration::from_hours(90 * 24);

/// Writes a new CA and leaf into `certs/`. The CA's key is not kept.
pub fn issue(address: IpAddr) -> Result<Identity> {
    let now = OffsetDateTime::now_utc();
    let mut names = ["localhost", "127.0.0.1", "::1"].map(String::from).to_vec();
    let address = address.to_string();
    if !names.contains(&address) {
        names.push(address);
    }
    let authority = Pair::new_authority(now, LIFETIME)?;
    let leaf = authority.new_leaf(&names, now, LIFETIME)?;

    fs::create_dir_all("certs").context("cannot create the folder certs")?;
    let files = [
        (CA_FILE, &authority.certificate, 0o644),
        ("certs/dev.crt", &leaf.certificate, 0o644),
        ("certs/dev.key", &leaf.key, 0o600),
    ];
    for (path, text, mode) in files {
        let file = fs::OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(path);
        file.and_then(|mut file| file.write_all(text.as_bytes())).with_context(|| format!("cannot write {path}"))?;
    }
    leaf.identity()
}
