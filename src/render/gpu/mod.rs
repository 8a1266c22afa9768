//! The wgpu renderer. It draws offscreen, so it needs no display, and `shaders/scene.wgsl` does all the arithmetic.

mod device;
mod pipelines;
mod renderer;
mod stage;

pub use renderer::{FRAMES_IN_FLIGHT, Renderer};
pub use stage::Uploads;
