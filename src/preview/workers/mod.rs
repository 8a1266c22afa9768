//! The work that is done on other threads, so that the window never waits for it. A worker asks for a repaint when it
//! has something to show.

mod dialog;
mod file_watcher;
mod reload;
mod render;
mod review;

pub use self::dialog::{DialogPurpose, DialogWorker};
pub use self::reload::{Loaded, ReloadWorker};
pub use self::render::{RenderRequest, RenderWorker};
pub use self::review::ReviewWorker;
