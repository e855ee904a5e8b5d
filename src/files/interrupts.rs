//! Holds back Ctrl-C while a temporary file exists, so that none is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static HANDLERS: LazyLock<Handlers> = LazyLock::new(Handlers::install);

struct Handlers {
    /// While this is true, a signal ends the process at once, as it does without a handler.
    may_end: Arc<AtomicBool>,
    /// The signal that has come while it could not end the process, or 0.
    pending: Arc<AtomicUsize>,
}

impl Handlers {
    fn install() -> Handlers {
        let handlers = Handlers { may_end: Arc::new(true.into()), pending: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            // Without a handler, the worst outcome is a temporary file.
            let _ = flag::register_conditional_default(signal, handlers.may_end.clone());
            let _ = flag::register_usize(signal, handlers.pending.clone(), signal as usize);
        }
        handlers
    }
}

/// Does the work, and only then acts on a signal that has come meanwhile.
pub fn without_interrupts<T>(work: impl FnOnce() -> T) -> T {
    HANDLERS.may_end.store(false, Ordering::SeqCst);
    let result = work();
    HANDLERS.may_end.store(true, Ordering::SeqCst);
    let signal = HANDLERS.pending.load(Ordering::SeqCst);
    if signal != 0 {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
