//! Turns a dependency's panic into an error, for the few that have no other way to report one.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// Whether a panic on this thread will be reported as an error, and so is not to be printed.
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// The error is the panic's message. Whatever `work` was changing must then not be used.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    hide_caught_panics();
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("no cause was given").to_owned(),
    })
}

fn hide_caught_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if cfg!(panic = "abort") || !IS_CATCHING.get() {
                usual_hook(info);
            }
        }));
    });
}
