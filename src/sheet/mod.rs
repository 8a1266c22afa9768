//! Many small pictures in one: contact sheets, for reviewing a film, and sprite sheets, for 2D games.
//!
//! `contact` and `sprites` hold the public options and the order of the work. Both paste cells on a `canvas`.

mod actor_views;
mod beat_frames;
mod bone_overlay;
mod canvas;
mod contact;
mod contact_cell;
mod contact_layout;
mod plan;
mod ruler;
mod sprite_atlas;
mod sprite_clip;
mod sprite_files;
mod sprite_framing;
mod sprite_godot;
mod sprite_layers;
mod sprite_layout;
mod sprite_page;
mod sprite_renderer;
mod sprite_selection;
mod sprite_springs;
mod sprite_writer;
mod sprites;

use std::ops::RangeInclusive;

pub use self::contact::ContactSheet;
pub use self::sprites::{SpriteFormat, SpriteSheet};
use crate::base::error::{Error, Result};

/// Refuses an option that is out of range. `option` is its name in the message.
fn check_range(option: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::usage(format!("the {option} must be from {} to {}, not {value}", range.start(), range.end())))
}
