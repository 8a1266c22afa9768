//! Many small pictures in one: contact sheets and sprite sheets.

mod atlas;
mod board;
mod contact;
mod sprites;
mod takes;
mod views;

pub use contact::ContactSheet;
pub use sprites::SpriteSheet;

use crate::base::error::{Error, Result};

fn check_range(what: &str, value: u32, range: std::ops::RangeInclusive<u32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::usage(format!("the {what} must be from {} to {}, not {value}", range.start(), range.end())))
}
