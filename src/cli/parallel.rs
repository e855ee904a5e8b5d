//! Work on every core, with results in the order of their inputs.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};
use std::thread;

/// Inputs for each core that may be taken before the oldest result is. It bounds memory.
const AHEAD: usize = 8;

/// Stops early when `each` gives false, and says whether it came to the end.
pub fn in_order<T: Send, R: Send>(
    inputs: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut each: impl FnMut(R) -> bool,
) -> bool {
    let (jobs, queue) = mpsc::channel::<(T, mpsc::Sender<R>)>();
    let (queue, cores) = (Mutex::new(queue), thread::available_parallelism().map_or(1, usize::from));
    let next_job = || queue.lock().ok()?.recv().ok();
    thread::scope(|scope| {
        let (jobs, mut waiting) = (jobs, VecDeque::new());
        for (index, input) in inputs.enumerate() {
            if index < cores {
                scope.spawn(|| std::iter::from_fn(next_job).for_each(|(input, result)| _ = result.send(work(input))));
            }
            let (sender, result) = mpsc::channel();
            waiting.push_back(result);
            let _ = jobs.send((input, sender));
            if waiting.len() > AHEAD * cores
                && !waiting.pop_front().is_some_and(|oldest| oldest.recv().is_ok_and(&mut each))
            {
                return false;
            }
        }
        waiting.into_iter().all(|result| result.recv().is_ok_and(&mut each))
    })
}
