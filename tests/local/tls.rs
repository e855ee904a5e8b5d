//! Certificates from files.

use std::fs;
use std::io::Write;

use rcgen::KeyPair;
use tempfile::TempDir;
use x509_parser::der_parser::parse_der;

use crate::harness::http::{TlsClient, connect, trusting};
use crate::harness::pki::{Authority, Leaf};
use crate::harness::process::run;
use crate::harness::reviews::{create, good_spec};
use crate::harness::webhook::{HOST, Webhook, serve_command};
use crate::harness::{assert_has, wait_until};

fn wait_until_served(webhook: &Webhook, leaf: &Leaf) {
    wait_until("the new certificate", || webhook.connect().server_certificate() == leaf.der());
}

/// A PKCS#8 key wraps the PKCS#1 or SEC1 form as its third element.
fn unwrapped(key: &KeyPair, label: &str) -> String {
    let (_, pkcs8) = parse_der(key.serialized_der()).unwrap();
    pem::encode(&pem::Pem::new(label, pkcs8.as_sequence().unwrap()[2].as_slice().unwrap()))
}

#[test]
fn a_symlink_swap_brings_a_chain_with_any_form_of_key() {
    let webhook = Webhook::start(&[]);
    let intermediate = webhook.authority.intermediate();
    let [rsa, ec] =
        [&rcgen::PKCS_RSA_SHA256, &rcgen::PKCS_ECDSA_P256_SHA256].map(|kind| KeyPair::generate_for(kind).unwrap());
    let forms = [
        (&rsa, unwrapped(&rsa, "RSA PRIVATE KEY")),
        (&ec, unwrapped(&ec, "EC PRIVATE KEY")),
        (&rsa, rsa.serialize_pem()),
    ];
    for (year, (pair, key)) in (2090..).zip(forms) {
        let leaf = intermediate.leaf_with(HOST, pair, 2000..year);
        Leaf { certificate: leaf.certificate.clone() + &intermediate.pem(), key }.mount(webhook.volume.path());
        wait_until_served(&webhook, &leaf);
        let expiry = rcgen::date_time_ymd(year, 1, 1).unix_timestamp();
        assert_eq!(webhook.admin.metric("agentui_certificate_expiry_timestamp_seconds"), expiry as f64);
    }
}

#[test]
fn a_mismatched_or_half_written_pair_leaves_the_last_good_one_serving() {
    let webhook = Webhook::start(&[]);
    let served = webhook.connect().server_certificate();
    let new = webhook.authority.leaf(HOST);
    let write = |name, text: &str| fs::write(webhook.volume.path().join(name), text).unwrap();
    for (certificate, complaint) in
        [(&new.certificate[..200], "half-written"), (&new.certificate[..], "does not belong")]
    {
        write("tls.crt", certificate);
        webhook.daemon.wait_for_log(complaint);
        assert_eq!(webhook.connect().server_certificate(), served);
    }
    assert!(webhook.admin.metric("agentui_certificate_reload_failures_total") >= 2.0 && webhook.admin.is_ready());
    assert_eq!(webhook.admin.metric("agentui_certificate_unusable"), 1.0);
    write("tls.key", &new.key);
    wait_until_served(&webhook, &new);
    wait_until("the gauge to clear", || webhook.admin.metric("agentui_certificate_unusable") == 0.0);
}

#[test]
fn an_unusable_pair_at_start_is_an_error_that_names_the_file() {
    let authority = Authority::new();
    let volume = TempDir::new().unwrap();
    let start = || run(&mut serve_command(volume.path()), "").failed();
    assert_has(&start(), "tls.crt: No such file");
    let good = authority.leaf(HOST);
    let cases = [
        (Leaf { certificate: "junk".into(), ..good.clone() }, "tls.crt holds no certificate"),
        (Leaf { key: "junk".into(), ..good.clone() }, "tls.key holds no whole"),
        (Leaf { key: authority.leaf(HOST).key, ..good }, "tls.key does not belong"),
        (authority.leaf_with(HOST, &KeyPair::generate().unwrap(), 2099..2100), "tls.crt is not valid until 2099-01-01"),
        (authority.leaf_with(HOST, &KeyPair::generate().unwrap(), 2000..2001), "tls.crt expired on 2001-01-01"),
    ];
    for (leaf, complaint) in cases {
        leaf.mount(volume.path());
        assert_has(&start(), complaint);
    }
}

#[test]
fn a_client_ca_admits_only_its_own_clients() {
    let clients = Authority::new();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, clients.pem()).unwrap();
    let webhook = Webhook::start_with(|command| command.arg("--client-ca").arg(file.path()));
    let is_answered = |identity: Option<Leaf>| {
        let client = TlsClient::tls(webhook.address, HOST, &trusting(&webhook.authority.pem(), identity.as_ref()));
        client.and_then(|mut client| client.post("/validate", create(&good_spec()).to_string())).is_ok()
    };
    let identities = [Some(clients.leaf("apiserver")), Some(Authority::new().leaf("apiserver")), None];
    assert_eq!(identities.map(is_answered), [true, false, false]);
}

#[test]
fn tcp_probes_are_silent_but_failed_handshakes_leave_a_trace() {
    let webhook = Webhook::start(&[]);
    (0..20).for_each(|_| drop(connect(webhook.address).unwrap()));
    assert!(TlsClient::tls(webhook.address, HOST, &trusting(&Authority::new().pem(), None)).is_err());
    let mut plain = connect(webhook.address).unwrap();
    plain.write_all(b"POST /validate HTTP/1.1\r\n\r\n").unwrap();
    let logged = || webhook.daemon.log().matches("TLS handshake failed").count();
    wait_until("both failures", || logged() >= 2);
    assert_eq!((logged(), webhook.admin.metric("agentui_tls_handshake_failures_total")), (2, 2.0));
}

#[test]
fn a_flood_of_failed_handshakes_is_a_few_lines_and_a_count() {
    let webhook = Webhook::start(&[]);
    for _ in 0..400 {
        connect(webhook.address).unwrap().write_all(b"POST /validate HTTP/1.1\r\n\r\n").unwrap();
    }
    let lines = || webhook.daemon.log().matches("TLS handshake failed").count();
    let counted = || {
        let log = webhook.daemon.log();
        log.lines()
            .filter_map(|line| {
                line.split_once("more failed TLS handshakes in the last 10 s count=")?.1.parse::<usize>().ok()
            })
            .sum::<usize>()
    };
    wait_until("every failure to be accounted for", || lines() + counted() == 400);
    assert!(lines() <= 10, "{}", webhook.daemon.log());
}
