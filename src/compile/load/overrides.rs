//! The options of a load, once they are checked. The loader sets them, and the passes read them.

use crate::base::picture::Size;
use crate::document::OutputSize;

/// Each field is the [`Loader`](crate::Loader) option of that name.
pub struct Overrides {
    pub size: Option<OutputSize>,
    /// At least 1, and never with a `size`.
    pub scale: Option<u32>,
    pub resolution: Option<Size>,
    pub fps: Option<f64>,
    pub clip: Option<String>,
    pub all_clips: bool,
    pub measure_clips: bool,
    pub decode_sounds: bool,
    pub strict: bool,
    pub is_draft: bool,
}
