//! Collects a device's failures, which wgpu reports to callbacks or by panicking.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::base::panics;

#[derive(Default)]
pub struct Failures {
    /// Why the device was lost. wgpu says so only once, but every thread that waits for a frame has to learn of it.
    loss: OnceLock<String>,
    /// The first error since the last check.
    pending: Mutex<Option<String>>,
}

impl Failures {
    pub fn record_loss(&self, cause: &str) {
        self.loss.get_or_init(|| format!("it was lost: {cause}"));
    }

    pub fn record_error(&self, message: String) {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(message);
    }

    /// Fails if the device is lost, or with the first error since the last check.
    pub fn check(&self) -> Result<(), String> {
        let pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.loss.get().cloned().or(pending).map_or(Ok(()), Err)
    }

    /// Runs `poll`, and then checks. `Device::poll` has no error for a device that is lost meanwhile, and panics instead.
    pub fn catch_loss<T>(&self, poll: impl FnOnce() -> T) -> Result<T, String> {
        let outcome = panics::catch(poll);
        self.check()?;
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_during_a_wait_fails_that_wait_and_every_later_one() {
        let failures = Failures::default();
        let outcome = failures.catch_loss::<()>(|| {
            failures.record_loss("the driver was reset");
            panic!("Error in Device::poll");
        });
        let lost = Err("it was lost: the driver was reset".to_owned());
        assert_eq!(outcome, lost);
        assert_eq!(failures.catch_loss(|| ()), lost);
    }

    #[test]
    fn any_other_error_is_reported_once() {
        let failures = Failures::default();
        failures.record_error("first".into());
        failures.record_error("second".into());
        assert_eq!(failures.check(), Err("first".to_owned()));
        assert_eq!(failures.catch_loss(|| 7), Ok(7));
    }
}
