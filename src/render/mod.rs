//! From a draw list to a picture.

pub mod cpu;
