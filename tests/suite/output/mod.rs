//! The files that are written: video, sound, sheets and shards.

mod encoding;
mod failures;
mod game_sprites;
mod memory;
mod names;
mod passes;
mod shards;
mod sheets;
#[cfg(unix)]
mod signals;
mod sound;
mod sound_files;
