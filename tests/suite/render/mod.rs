//! The pixels of a frame.

mod drawing;
mod effects;
mod goldens;
mod gpu;
mod lighting;
mod particles;
mod shadows;
mod subtitles;
