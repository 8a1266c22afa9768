//! What a renderer is given: plain data with every default resolved. It knows matrices, not bones or time.

mod caption;
mod light;
mod list;
mod material;
mod mesh;
mod post;
mod texture;

pub use caption::{Caption, CaptionColumn, CaptionImage, CaptionRow, CaptionText, CaptionTrack, TextSpan};
pub use light::{Fog, Lamp, Lighting, Shadow};
pub use list::{Assets, Draw, DrawList, View};
pub use material::Material;
pub use mesh::{MAX_LANES, Mesh, MeshSource, Morph, Positions, Surface};
pub use post::{ColourLimit, PostEffects};
pub use texture::{Texture, UV_NUDGE, Wrap};
