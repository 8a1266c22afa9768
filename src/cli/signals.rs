//! Handles the signals that would end the program before it had cleared up.
//!
//! Without a handler a signal still ends the program, so a failure to set one is not worth stopping for.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::{consts, flag};

/// Returns a flag that the first Ctrl-C, SIGTERM or hang-up sets, so that the work can clear up. A second Ctrl-C ends
/// the program at once.
pub fn catch_interrupts() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    _ = flag::register_conditional_shutdown(consts::SIGINT, 1, Arc::clone(&interrupted));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        _ = flag::register(signal, Arc::clone(&interrupted));
    }
    // A handler would undo `nohup`.
    #[cfg(target_os = "linux")]
    if !may_be_ignored(consts::SIGHUP) {
        _ = flag::register(consts::SIGHUP, Arc::clone(&interrupted));
    }
    interrupted
}

/// Whether this process ignores `signal`, or cannot tell.
#[cfg(target_os = "linux")]
fn may_be_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored_mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored_mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Makes a file that outgrows `ulimit -f` an error in writing, as a full disk is, and not the program's end.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}
