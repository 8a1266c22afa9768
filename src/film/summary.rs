//! What a finished render reports.

use crate::base::picture::Size;

/// Describes what a [`Film`](super::Film) or a [`Join`](super::Join) wrote.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(super) frames: u32,
    pub(super) size: Size,
    pub(super) bytes: u64,
    pub(super) renderer: String,
    pub(super) encoding: String,
    pub(super) notes: Vec<String>,
}

impl Summary {
    /// Returns how many frames were drawn or joined. Frames that were skipped because they existed do not count.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Returns the width and the height of the frames in the output, in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.size.width, self.size.height)
    }

    /// Returns how many bytes were written, in all the files together.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Returns words for the user that name what drew the frames, such as "the CPU".
    pub fn renderer(&self) -> &str {
        &self.renderer
    }

    /// Returns words for the user that name the format and its encoder, such as "ffmpeg libx264".
    pub fn encoding(&self) -> &str {
        &self.encoding
    }

    /// Returns a message for the user on each way in which the output differs from what was asked for, and any
    /// tip on how to write it faster.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
