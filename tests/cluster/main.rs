//! Tests on a real etcd and kube-apiserver. `make test` runs them; `cargo test` lists them as ignored.

#[path = "../harness/mod.rs"]
mod harness;

mod agreement;
mod certificates;
mod chart;
mod grants;
mod lifecycle;
mod observer;
mod steady;
mod writes;
