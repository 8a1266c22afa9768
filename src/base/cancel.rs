//! A caller's way to stop long work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::error::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Cancel<'a>(Option<&'a AtomicBool>);

impl<'a> Cancel<'a> {
    pub const NEVER: Self = Self(None);

    pub fn on(flag: &'a AtomicBool) -> Self {
        Self(Some(flag))
    }

    pub fn check(self) -> Result<()> {
        if self.0.is_some_and(|flag| flag.load(Ordering::Relaxed)) { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// For work that may be stuck where it cannot check: `release` is called from another thread.
    pub fn guard<T>(self, release: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
        if self.0.is_none() {
            return work();
        }
        std::thread::scope(|scope| {
            let (_working, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                while done.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                    if self.check().is_err() {
                        return release();
                    }
                }
            });
            work()
        })
    }
}
