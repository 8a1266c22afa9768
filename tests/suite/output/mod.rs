//! The files that are written: video, sound, sheets and shards.

mod encoding;
mod failures;
mod shards;
mod sheets;
mod sound;
