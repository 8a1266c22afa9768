//! How a surface is drawn, and whether it is in the way.

use std::sync::Arc;

use glam::{DVec3, Vec2};

use crate::anim::Curve;
use crate::base::ids::TextureId;
use crate::draw::BlendMode;

/// Whether an object turns its +Z to the camera.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Billboard {
    Off,
    Facing,
    /// It turns about Y alone.
    Upright,
}

/// How a surface is lit, and whether it is solid. An actor's or prop's values override a mesh's, and those a model's.
#[derive(Clone, Copy, Default)]
pub struct MaterialOverride {
    pub unlit: Option<bool>,
    pub opacity: Option<f32>,
    pub smooth: Option<bool>,
    pub solid: Option<Solidity>,
    pub blend: Option<BlendMode>,
    /// U and V a second.
    pub scroll: Option<Vec2>,
    pub casts_shadow: Option<bool>,
}

impl MaterialOverride {
    pub fn or(self, inner: Self) -> Self {
        Self {
            unlit: self.unlit.or(inner.unlit),
            opacity: self.opacity.or(inner.opacity),
            smooth: self.smooth.or(inner.smooth),
            solid: self.solid.or(inner.solid),
            blend: self.blend.or(inner.blend),
            scroll: self.scroll.or(inner.scroll),
            casts_shadow: self.casts_shadow.or(inner.casts_shadow),
        }
    }

    /// Whether nothing shows through it, but for the holes in its texture.
    pub fn is_opaque(&self) -> bool {
        self.opacity.is_none_or(|opacity| opacity == 1.0)
            && self.blend.unwrap_or_default() == BlendMode::Normal
    }

    /// Whether it shows, and is more than a glow.
    pub fn is_tangible(&self) -> bool {
        self.opacity != Some(0.0) && self.blend != Some(BlendMode::Add)
    }
}

/// A texture that has been cut into cells, of which one shows at a time.
pub struct Flipbook {
    /// The columns and rows.
    pub grid: [u32; 2],
    /// Along each row, from the top left.
    pub cells: Arc<[TextureId]>,
    /// The cell that shows from each time on. Without keys, the cells follow each other at `fps`.
    pub keys: Option<Curve<usize>>,
    pub fps: f64,
}

impl Flipbook {
    pub fn cell_at(&self, t: f64) -> TextureId {
        /// A film's frame that falls on the change of a cell shows the new one, however its time was rounded.
        const ROUNDING: f64 = 1e-6;
        let index = match &self.keys {
            Some(keys) => *keys.held_at(t),
            None => ((t * self.fps + ROUNDING).floor() as i64).rem_euclid(self.cells.len() as i64) as usize,
        };
        self.cells[index]
    }

    /// For a particle of this age, which has `lived` a share of its life, in 0..1.
    pub fn cell_in_life(&self, age: f32, lived: f32) -> TextureId {
        if self.keys.is_some() || self.fps > 0.0 {
            return self.cell_at(age.into());
        }
        self.cells[((lived * self.cells.len() as f32) as usize).min(self.cells.len() - 1)]
    }
}

/// What a surface is to an actor who meets it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Solidity {
    None,
    /// It can be stood on, but is in nobody's way.
    Floor,
    Full,
}

/// Lines or points. The model has four vertices for each, which are turned to the camera at each frame.
pub struct Lines {
    /// The two ends of each line, in model space. A point's are the same.
    pub ends: Vec<[DVec3; 2]>,
    pub are_points: bool,
    /// In model space. It is never drawn thinner than a pixel.
    pub thickness: f64,
}
