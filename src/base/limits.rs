//! The largest inputs that are accepted. `docs/format.md` lists them for users.

use std::ops::RangeInclusive;

pub const FILE_BYTES: u64 = 512 << 20;
pub const NESTING: usize = 128;
pub const PICTURE_SIDE: u32 = 8192;
pub const TEXTURE_SIDE: u32 = 16384;
pub const FRAMES: u32 = 1_000_000;
/// Summed over all actors and props, so a shared model counts once for each use.
pub const TRIANGLES: usize = 20_000_000;
/// Ear cutting takes the square of this, or worse. Convex faces have no limit.
pub const CONCAVE_CORNERS: usize = 10_000;
pub const BONES: usize = 4096;
/// The magnitude of any number in a file, and of a time on the command line.
pub const NUMBER: f64 = 1e9;
pub const FPS: RangeInclusive<f64> = 0.01..=1000.0;
/// A model file may decode to this many numbers, and as many more for each of its bytes as `EXPANSION`. Without
/// that, a few bytes that reuse each other could fill any memory.
pub const DECODED_NUMBERS: usize = 32 << 20;
pub const EXPANSION: usize = 32;
/// What one level may make or unpack to, however small its file.
pub const LEVEL_PROPS: usize = 100_000;
pub const LEVEL_VERTICES: usize = 2_000_000;
pub const LEVEL_BYTES: usize = 64 << 20;
pub const PALETTE: usize = 256;
pub const LIGHTS: usize = 64;
/// Things attached one to the next.
pub const ATTACHMENTS: usize = 64;
/// Of one decoded sound.
pub const SOUND_SECONDS: usize = 3600;
