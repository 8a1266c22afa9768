//! What a film turned out to be.

use crate::base::picture::Size;

/// What a [`Film`](super::Film) wrote.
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
    /// How many frames were drawn.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The width and height in the output.
    pub fn size(&self) -> (u32, u32) {
        (self.size.width, self.size.height)
    }

    /// Of all the files together.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// What drew the frames, in words.
    pub fn renderer(&self) -> &str {
        &self.renderer
    }

    /// The format and what encoded it, in words.
    pub fn encoding(&self) -> &str {
        &self.encoding
    }

    /// Where the output differs from what was asked for, in words.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
