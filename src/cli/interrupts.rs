//! Signals that would end the program before it had cleared up.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The first Ctrl-C or SIGTERM sets the flag, so that the work can clear up. A second Ctrl-C ends it at once.
pub fn catch() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    // Without a handler a signal still ends the program, so a failure to set one is not worth stopping for.
    _ = signal_hook::flag::register_conditional_shutdown(SIGINT, 1, Arc::clone(&flag));
    for signal in [SIGINT, SIGTERM] {
        _ = signal_hook::flag::register(signal, Arc::clone(&flag));
    }
    flag
}

/// Makes a file that outgrows `ulimit -f` an error in writing, as a full disk is, and not the program's end.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
