//! Signals that would end the program before it had cleared up.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The first Ctrl-C, SIGTERM or hang-up sets the flag, so that the work can clear up. A second Ctrl-C ends it at once.
pub fn catch() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    // Without a handler a signal still ends the program, so a failure to set one is not worth stopping for.
    _ = signal_hook::flag::register_conditional_shutdown(SIGINT, 1, Arc::clone(&flag));
    for signal in [SIGINT, SIGTERM] {
        _ = signal_hook::flag::register(signal, Arc::clone(&flag));
    }
    #[cfg(target_os = "linux")]
    if !may_be_ignored(signal_hook::consts::SIGHUP) {
        _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&flag));
    }
    flag
}

/// A handler would undo `nohup`.
#[cfg(target_os = "linux")]
fn may_be_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Makes a file that outgrows `ulimit -f` an error in writing, as a full disk is, and not the program's end.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
