//! What holds for the whole picture: its light, its fog and its sizes.

use glam::{DVec2, DVec3};

use crate::base::ids::MeshId;
use crate::base::picture::{Filter, Scaler, Size};
use crate::draw::{Fog, PostEffects};

pub struct World {
    pub background: [u8; 3],
    pub ambient: f32,
    /// In world space: toward the sun, and as long as the sun is strong.
    pub sun: DVec3,
    pub has_sun_shadows: bool,
    pub fog: Option<Fog>,
    /// The sky dome's mesh.
    pub sky: Option<MeshId>,
    /// Textures ignore perspective.
    pub affine: bool,
    /// Without the fade and the captions, which change from frame to frame.
    pub post: PostEffects,
}

impl World {
    /// The shares of the picture's width and height that the bars of a letterbox leave. Both are above zero.
    pub fn inside_letterbox(&self) -> DVec2 {
        1.0 - 2.0 * self.post.bars.as_dvec2()
    }

    pub fn aspect_inside_letterbox(&self, size: Size) -> f64 {
        let open = self.inside_letterbox();
        size.aspect() * open.x / open.y
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    /// The output's size, which gives the view its shape.
    pub size: Size,
    /// What is drawn, before it is scaled to `size`.
    pub resolution: Size,
    /// For textures and for that scaling.
    pub filter: Filter,
    pub vertex_snap: bool,
    /// Video is encoded for speed alone.
    pub is_draft: bool,
}

impl Style {
    pub fn scaler(&self) -> Scaler {
        Scaler::new(self.resolution, self.size, self.filter)
    }
}
