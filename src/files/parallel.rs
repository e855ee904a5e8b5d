//! Work on every core, with results in the order of their inputs.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};
use std::thread;

/// Inputs for each core that may be taken before the oldest result is. It bounds memory.
const AHEAD: usize = 8;

/// Calls `work` for each input on some core, and `each` with the results on this thread.
pub fn in_order<T: Send, R: Send>(
    inputs: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut each: impl FnMut(R),
) {
    let (jobs, queue) = mpsc::channel::<(T, mpsc::Sender<R>)>();
    let queue = Mutex::new(queue);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let next_job = || queue.lock().ok()?.recv().ok();
    let worker = || {
        while let Some((input, result)) = next_job() {
            let _ = result.send(work(input));
        }
    };
    thread::scope(|scope| {
        // The workers end when `jobs` is dropped, so it must move in here.
        let jobs = jobs;
        let mut waiting = VecDeque::new();
        for (index, input) in inputs.into_iter().enumerate() {
            if index < cores {
                scope.spawn(worker);
            }
            let (sender, result) = mpsc::channel();
            waiting.push_back(result);
            let _ = jobs.send((input, sender));
            if waiting.len() > AHEAD * cores
                && let Some(oldest) = waiting.pop_front()
            {
                // A result is missing only if its worker has panicked, and the scope passes that on.
                let Ok(result) = oldest.recv() else { return };
                each(result);
            }
        }
        for result in waiting {
            let Ok(result) = result.recv() else { return };
            each(result);
        }
    });
}
