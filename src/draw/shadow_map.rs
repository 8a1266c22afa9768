//! A picture of depths, as a light sees the things that cast its shadows.

use std::ops::Range;

use glam::Affine3;

use super::{Draw, View};

/// A surface that is this oblique to the sun, or more so, is raised no further. See [`ShadowMap`].
pub const LEAST_SHADOW_COSINE: f32 = 0.08;

/// A point is in shadow if any of its light's maps has something nearer to the light than it.
///
/// A texel holds the depth at its centre alone, and snapping moves a surface by part of a pixel. So that neither makes a
/// surface shade itself, each point is tested as if its surface were raised by a texel and [`Self::PIXEL_BIAS`] pixels.
#[derive(Clone)]
pub struct ShadowMap {
    /// An index into the list's lamps. `None` for the sun.
    pub lamp: Option<usize>,
    /// To a space in which the light looks along -Z.
    pub camera_to_light: Affine3,
    /// It has square texels. The sun's has no perspective.
    pub view: View,
    /// The depths, from the camera, of the points that are tested against it.
    pub depths: Range<f32>,
    /// They use the list's matrices and morphed positions, and have a texture only for its holes.
    pub casters: Vec<Draw>,
}

impl ShadowMap {
    pub const PIXEL_BIAS: f32 = 0.75;
    /// A smooth surface is lit as if it leant another way than its faces do, and so is raised this many times as far.
    pub const SMOOTH_BIAS: f32 = 2.5;
}

/// Which of a draw's faces block light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Casting {
    #[default]
    None,
    /// Those that would show from the sun, which is enough for a character: it is made to be seen from any side.
    VisibleFaces,
    /// A wall or a roof may have only one side.
    BothSides,
}
