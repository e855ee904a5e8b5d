//! A client that writes without a pause while something else happens.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::harness::cluster::{Cluster, PAGES};
use crate::harness::reviews::{good_spec, page};

/// Every write during `disturb` must be admitted, and defaulted too, since that webhook fails open.
pub fn assert_no_call_fails<T>(cluster: &Cluster, disturb: impl FnOnce() -> T) -> T {
    struct StopOnDrop<'a>(&'a AtomicBool);
    impl Drop for StopOnDrop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let is_done = AtomicBool::new(false);
    let mut api = cluster.api();
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            let mut answers = Vec::new();
            while !is_done.load(Ordering::Relaxed) {
                answers.push(api.send("POST", &format!("{PAGES}?dryRun=All"), page("steady", &good_spec())));
                thread::sleep(Duration::from_millis(10));
            }
            answers
        });
        let stop = StopOnDrop(&is_done);
        let result = disturb();
        drop(stop);
        let answers = writer.join().unwrap();
        assert!(answers.len() > 1);
        for answer in answers {
            assert!(answer.status == 201 && answer.json()["spec"]["displayName"] == "steady", "{}", answer.text());
        }
        result
    })
}
