//! A client that writes without a pause while something else happens.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::cluster::{Cluster, PAGES};
use super::http::Response;
use super::reviews::{good_spec, page};

/// Every write during `disturb` must be admitted, and defaulted too, since that webhook fails open.
pub fn assert_no_call_fails<T>(cluster: &Cluster, disturb: impl FnOnce() -> T) -> T {
    let (result, answers) = dry_runs_during(cluster, disturb);
    assert_all_defaulted(&answers);
    result
}

pub fn assert_all_defaulted(answers: &[Response]) {
    for answer in answers {
        assert!(answer.status == 201 && answer.json()["spec"]["displayName"] == "steady", "{}", answer.text());
    }
}

pub fn dry_runs_during<T>(cluster: &Cluster, disturb: impl FnOnce() -> T) -> (T, Vec<Response>) {
    let mut api = cluster.api();
    let write = move |page| api.send("POST", &format!("{PAGES}?dryRun=All"), page);
    writes_during(Duration::from_millis(10), write, disturb)
}

/// Hands `write` a good page again and again, until `disturb` has ended.
pub fn writes_during<T>(
    pause: Duration,
    mut write: impl FnMut(String) -> Response + Send,
    disturb: impl FnOnce() -> T,
) -> (T, Vec<Response>) {
    struct StopOnDrop<'a>(&'a AtomicBool);
    impl Drop for StopOnDrop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            let mut answers = Vec::new();
            while !is_done.load(Ordering::Relaxed) {
                answers.push(write(page("steady", &good_spec()).to_string()));
                thread::sleep(pause);
            }
            answers
        });
        let stop = StopOnDrop(&is_done);
        let result = disturb();
        drop(stop);
        let answers = writer.join().unwrap();
        assert!(answers.len() > 1);
        (result, answers)
    })
}
