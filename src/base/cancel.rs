//! A caller's way to stop long work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::error::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A flag that the caller sets to stop the work, if the caller gave one.
#[derive(Clone, Copy, Debug)]
pub struct Cancel<'a>(Option<&'a AtomicBool>);

impl<'a> Cancel<'a> {
    pub const NEVER: Self = Self(None);

    pub fn on(flag: &'a AtomicBool) -> Self {
        Self(Some(flag))
    }

    /// Fails if the flag is set.
    pub fn check(self) -> Result<()> {
        if self.is_requested() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Runs `work`, which may block where it cannot check. If the flag is set meanwhile, another thread calls
    /// `interrupt` to release it.
    pub fn run_with_interrupt<T>(self, work: impl FnOnce() -> T, interrupt: impl FnOnce() + Send) -> T {
        if self.0.is_none() {
            return work();
        }
        thread::scope(|scope| {
            // Nothing is sent. Dropping the sender, when the work returns or panics, ends the watching thread.
            let (_sender, receiver) = mpsc::channel::<()>();
            scope.spawn(move || {
                while receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.is_requested() {
                        interrupt();
                        return;
                    }
                }
            });
            work()
        })
    }

    fn is_requested(self) -> bool {
        self.0.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}
