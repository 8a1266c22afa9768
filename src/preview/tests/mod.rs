//! The window's behaviour, driven through egui_kittest with no display.

mod edit_mode;
mod panels;
mod playback;
mod reloading;
mod rendering;
mod viewport;
mod window;
