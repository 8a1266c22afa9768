//! What a renderer is given: plain data with every default resolved. It knows matrices, not bones or time.

mod light;
mod list;
mod material;
mod mesh;
mod post;
mod texture;

pub use light::{Fog, Lamp, Lighting, Shadow};
pub use list::{Assets, Draw, DrawList, View};
pub use material::Material;
pub use mesh::{MAX_LANES, Mesh, MeshParts, Morph, Positions, Surface};
pub use post::{Caption, Colours, PostEffects, Row};
pub use texture::{Texture, UV_NUDGE, Wrap};
