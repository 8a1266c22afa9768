//! Handles the signals that would end the program before it had cleared up.
//!
//! A film can be cancelled, and clears up after itself. All other work leaves nothing on the disk until its output is
//! whole in memory, so a thread ends the program at any moment but while that output is being written.
//!
//! Without a handler a signal still ends the program, so a failure to set one is not worth stopping for.

use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use signal_hook::low_level;
#[cfg(not(windows))]
use signal_hook::{consts, flag};

use super::console;

pub const STOPPED: &str = "stopped before the end";
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long an interruption waits for a write to finish, or for the window to close.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESPONSE: Mutex<Response> = Mutex::new(Response::Exit);

/// What an interruption does at this stage of the command.
enum Response {
    Exit,
    /// Lets any write to this folder finish first.
    ExitAfterWrite(PathBuf),
    /// The window has its own handlers, and is given time to close.
    #[cfg(feature = "preview")]
    AwaitWindow,
    /// The command watches the flag.
    SetFlag,
}

/// From now on, Ctrl-C, SIGTERM or a hang-up ends the program with a message and status 1. A second Ctrl-C waits for nothing.
pub fn catch_interrupts() {
    if thread::Builder::new().spawn(exit_when_interrupted).is_err() {
        return;
    }
    set_handlers();
}

/// signal-hook goes through the C runtime's signals, which crash it under wine.
#[cfg(windows)]
fn set_handlers() {
    _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            low_level::exit(1);
        }
    });
}

#[cfg(not(windows))]
fn set_handlers() {
    _ = flag::register_conditional_shutdown(consts::SIGINT, 1, Arc::clone(&IS_INTERRUPTED));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        _ = flag::register(signal, Arc::clone(&IS_INTERRUPTED));
    }
    // A handler would undo `nohup`.
    #[cfg(target_os = "linux")]
    if !may_be_ignored(consts::SIGHUP) {
        _ = flag::register(consts::SIGHUP, Arc::clone(&IS_INTERRUPTED));
    }
}

/// Keeps an interruption from ending the program while `output`, or a file beside it, is half written.
pub fn protect(output: &Path) {
    let real_path = output.canonicalize().or_else(|_| path::absolute(output)).unwrap_or_default();
    *response() = Response::ExitAfterWrite(real_path.with_file_name(""));
}

/// From now on, an interruption only sets the flag that this returns, and the command has to stop itself.
pub fn defer() -> &'static AtomicBool {
    *response() = Response::SetFlag;
    &IS_INTERRUPTED
}

/// As [`defer`], but the program ends anyway if the window stays open.
#[cfg(feature = "preview")]
pub fn defer_to_window() -> &'static AtomicBool {
    *response() = Response::AwaitWindow;
    &IS_INTERRUPTED
}

fn response() -> MutexGuard<'static, Response> {
    RESPONSE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn exit_when_interrupted() {
    while !IS_INTERRUPTED.load(Ordering::Relaxed) {
        thread::sleep(POLL_INTERVAL);
    }
    // Holding the lock keeps the command from going on to its next stage.
    let response = response();
    match &*response {
        Response::Exit => {}
        Response::ExitAfterWrite(folder) => {
            let started = Instant::now();
            while is_writing_to(folder) && started.elapsed() < LONGEST_WAIT {
                thread::sleep(POLL_INTERVAL);
            }
        }
        #[cfg(feature = "preview")]
        Response::AwaitWindow => thread::sleep(LONGEST_WAIT),
        Response::SetFlag => return,
    }
    console::print_error(STOPPED);
    // `process::exit` would run the graphics driver's clean-up under the threads that are using it.
    low_level::exit(1);
}

/// The library writes an output in a hidden folder beside it, which has the id of the process in its name.
fn is_writing_to(folder: &Path) -> bool {
    let prefix = format!(".rigreel-{}-", process::id());
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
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
