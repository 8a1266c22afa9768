//! What a renderer is given: plain data with every default resolved. It knows matrices, not bones or time.

mod caption;
mod light;
mod list;
mod material;
mod mesh;
mod particle;
mod post;
mod shadow_map;
mod texture;

pub use caption::{
    Caption, CaptionColumn, CaptionImage, CaptionRow, CaptionStyle, CaptionText, CaptionTrack, Edge,
    ShownCaption, TextSpan,
};
pub use light::{Fog, Lamp, Lighting, Shadow};
pub use list::{Assets, Draw, DrawList, View};
pub use material::{BlendMode, Material};
pub use mesh::{MAX_LANES, Mesh, MeshSource, Morph, Positions, Surface};
pub use particle::{Particle, ScreenParticle};
pub use post::{ColourLimit, Dissolve, Grade, PostEffects};
pub use shadow_map::{Casting, LEAST_SHADOW_COSINE, ShadowMap};
pub use texture::{Texture, UV_NUDGE, Wrap};
