//! The panels around the picture, apart from the timeline.

pub mod inspector;
pub mod menu_bar;
pub mod outliner;
pub mod problems;
pub mod shortcuts;
pub mod status_bar;
