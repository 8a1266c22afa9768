//! The pixels of a frame.

mod drawing;
mod goldens;
mod gpu;
mod lighting;
mod subtitles;
