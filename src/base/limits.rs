//! The largest inputs that are accepted. `docs/format.md` lists them for users.

use std::ops::RangeInclusive;

/// The length of one input file.
pub const FILE_BYTES: u64 = 512 << 20;
/// The length of one sound's file, which is not held in memory.
pub const SOUND_FILE_BYTES: u64 = 4 << 30;
/// The depth of lists and objects within each other.
pub const NESTING: usize = 128;
/// The width or height of a frame, in pixels.
pub const PICTURE_SIDE: u32 = 8192;
/// The width or height of a texture, in texels.
pub const TEXTURE_SIDE: u32 = 16384;
/// The cells of all a scene's flipbooks. A texture that several of them cut alike counts once.
pub const FLIPBOOK_CELLS: usize = 16_384;
/// The texels of those cells.
pub const FLIPBOOK_TEXELS: usize = 1 << 28;
/// The frames of one film.
pub const FRAMES: u32 = 1_000_000;
/// The triangles of all actors and props together, so a shared model counts once for each use.
pub const TRIANGLES: usize = 20_000_000;
/// The corners of one concave face. Ear cutting takes the square of this, or worse. Convex faces have no limit.
pub const CONCAVE_CORNERS: usize = 10_000;
/// The bones of one skeleton.
pub const BONES: usize = 4096;
/// The magnitude of any number in a file, and of a time on the command line.
pub const NUMBER: f64 = 1e9;
pub const FPS: RangeInclusive<f64> = 0.01..=1000.0;
/// The numbers that a model file may decode to, however small it is. Without a limit, a few bytes that reuse each
/// other could fill any memory.
pub const DECODED_NUMBERS: usize = 32 << 20;
/// How many more numbers a model file may decode to for each of its bytes.
pub const EXPANSION: usize = 32;
/// The props and markers that one level may make.
pub const LEVEL_PROPS: usize = 100_000;
/// The vertices that one level may make.
pub const LEVEL_VERTICES: usize = 2_000_000;
/// The bytes that one level may unpack to, and also the pixels of its images.
pub const LEVEL_BYTES: usize = 64 << 20;
/// The colours of a palette.
pub const PALETTE: usize = 256;
/// The lights of one scene.
pub const LIGHTS: usize = 64;
/// The lights of one scene that cast shadows.
pub const SHADOWED_LIGHTS: usize = 8;
/// The keys that follow the cameras and lights which one scene takes from glTF files.
pub const IMPORTED_KEYS: usize = 200_000;
/// The particles that are alive at once.
pub const PARTICLES: usize = 200_000;
/// The props that all of a scene's arrays make.
pub const ARRAY_COPIES: usize = 100_000;
/// The values in the path keys of those props. Each copy has its own.
pub const ARRAY_KEY_VALUES: usize = 2_000_000;
/// The length of a chain of objects, each attached to the next.
pub const ATTACHMENTS: usize = 64;
/// The beats of one script.
pub const BEATS: usize = 10_000;
/// The time by which a script must have ended.
pub const SCRIPT_SECONDS: f64 = 36_000.0;
/// The length of one decoded sound.
pub const SOUND_SECONDS: usize = 3600;
