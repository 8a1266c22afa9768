//! From screen triangles to the nearest triangle's id at each pixel.
//!
//! [`coverage`] finds the pixels of each triangle, and [`depth`] decides what happens to them in the [`block_buffer`].
//! [`band`] drives those, and then the shading, for some rows of the picture.

mod band;
mod block_buffer;
mod coverage;
pub mod depth;
pub mod particles;

pub use band::{Band, TriangleRun};
pub use block_buffer::{BLOCK_SIDE, Block, PixelCentres, TILE_BLOCKS};
pub use coverage::{BlockList, Rasteriser, Target};
