//! The window's behaviour, driven through egui_kittest with no display.

mod arranging;
mod panels;
mod playback;
mod posing;
mod reloading;
mod rendering;
mod rigging;
mod saving;
mod timeline;
mod viewport;
mod window;
