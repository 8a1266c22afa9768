//! The wgpu renderer. It draws offscreen, so it needs no display, and the WGSL in `shaders` does all the arithmetic.
//!
//! Meshes and textures go to the adapter once, as [`Uploads`]. Each frame then sends only its matrices, lights and
//! morphed positions, and reads its pixels back.

mod device;
mod failures;
mod frame_buffers;
mod frame_data;
mod passes;
mod pipelines;
mod renderer;
mod shadow_atlas;
mod uploads;

#[cfg(feature = "preview")]
pub use device::DRIVER_ADVICE;
pub use renderer::{FRAMES_IN_FLIGHT, Renderer};
pub use uploads::Uploads;
