//! Tests on a real etcd and kube-apiserver. `make test` runs them; `cargo test` lists them as ignored.

#[path = "../harness/mod.rs"]
mod harness;

mod agreement;
mod alerts;
mod certificates;
mod chart;
mod chart_values;
mod grants;
mod lifecycle;
mod observer;
mod tutorial;
mod upgrades;
mod writes;
