//! Tests on a real etcd and kube-apiserver. `make test` runs them; `cargo test` lists them as ignored.

#[path = "../harness/mod.rs"]
mod harness;

mod agreement;
mod alerts;
mod bundles;
mod cache;
mod certificates;
mod chart;
mod chart_values;
mod lifecycle;
mod observer;
mod policy;
mod recovery;
mod reports;
mod tutorial;
mod units;
mod upgrades;
mod warnings;
mod watches;
mod writes;
