//! How time and memory grow with a page, and what the costliest reviews do to everyone else.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::harness::costly::{DIMENSIONS, WORST_CASES, review_of_size};
use crate::harness::reviews::{create, good_spec};
use crate::harness::webhook::Webhook;
use crate::{heading, median, quantile, timed};

const COUNT: usize = 5000;
const COSTLY_BYTES: usize = 3_000_000;

struct Cost {
    millis: f64,
    added_mib: f64,
    answer_bytes: usize,
}

fn cost(review: &str) -> Cost {
    // The widest table is larger than any review that an apiserver sends.
    let webhook = Webhook::start(&["--max-body=20MiB"]);
    let mut client = webhook.connect();
    client.post("/validate", create(&good_spec()).to_string()).unwrap();
    let idle = webhook.daemon.memory("VmHWM");
    let answer = client.post("/validate", review).unwrap();
    assert_eq!(answer.status, 200);
    let added_mib = webhook.daemon.memory("VmHWM") - idle;
    let times: Vec<_> = (0..7).map(|_| timed(|| drop(client.post("/validate", review).unwrap()))).collect();
    Cost { millis: median(&times), added_mib, answer_bytes: answer.body.len() }
}

pub fn run() {
    heading(&["Dimension", "ms at 5,000", "ms at 50,000", "Added MiB at 5,000", "Added MiB at 50,000"]);
    for (name, grow) in DIMENSIONS {
        let [one, ten] = [COUNT, 10 * COUNT].map(|count| cost(&create(&grow(count)).to_string()));
        println!("| {name} | {:.1} | {:.1} | {:.1} | {:.1} |", one.millis, ten.millis, one.added_mib, ten.added_mib);
    }

    println!();
    heading(&["3 MB of", "ms", "Added MiB", "Answer KiB"]);
    let reviews = WORST_CASES.map(|(name, grow)| {
        let review = review_of_size(grow, COSTLY_BYTES);
        let Cost { millis, added_mib, answer_bytes } = cost(&review);
        println!("| {name} | {millis:.0} | {added_mib:.0} | {} |", answer_bytes / 1024);
        review
    });
    fairness(&reviews);
    burst();
    println!();
    crate::commands::run();
}

fn fairness(costly: &[String]) {
    let webhook = Webhook::start(&[]);
    let is_done = AtomicBool::new(false);
    let small = create(&good_spec()).to_string();
    let (small_times, probe_times): (Vec<_>, Vec<_>) = thread::scope(|scope| {
        for review in costly.iter().chain(costly) {
            scope.spawn(|| {
                let mut client = webhook.connect();
                while !is_done.load(Ordering::Relaxed) {
                    assert_eq!(client.post("/validate", review.as_str()).unwrap().status, 200);
                }
            });
        }
        let mut client = webhook.connect();
        let sample = |_| {
            thread::sleep(Duration::from_millis(10));
            (timed(|| drop(client.post("/validate", &small))), timed(|| assert!(webhook.admin.is_ready())))
        };
        let times = (0..500).map(sample).unzip();
        is_done.store(true, Ordering::Relaxed);
        times
    });
    let [small, probe] =
        [small_times, probe_times].map(|times| format!("{:.1} ms (p99 {:.1})", median(&times), quantile(&times, 0.99)));
    println!(
        "\nBeside {} clients that send those without a pause, a small review takes {small} and a probe {probe}.",
        2 * costly.len()
    );
}

fn burst() {
    let webhook = Webhook::start(&[]);
    let reviews = WORST_CASES.map(|(_, grow)| review_of_size(grow, 7 << 20));
    let is_answered =
        |review: &str| webhook.connect().post("/validate", review).is_ok_and(|answer| answer.status == 200);
    let answered = thread::scope(|scope| {
        let burst = reviews.iter().cycle().take(48);
        let clients: Vec<_> = burst.map(|review| scope.spawn(move || is_answered(review))).collect();
        clients.into_iter().filter_map(|client| client.join().unwrap().then_some(())).count()
    });
    println!(
        "Of 48 such reviews of 7 MiB sent at once, {answered} are answered, with a peak of {:.0} MiB.",
        webhook.daemon.memory("VmHWM")
    );
}
