//! From a draw list to a picture, on either back end.

mod backend;
pub mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod id_buffer;
mod passes;
mod post;

pub use backend::{Backend, PreparedAssets, Renderer, draw_once};
pub use cpu::IdKind;
#[cfg(feature = "preview")]
pub use gpu::DRIVER_ADVICE;
pub use id_buffer::IdBuffer;
pub use passes::{Pass, PassRenderer, depths, id_colour, normal_map};
