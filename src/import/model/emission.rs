//! Materials that glow. A surface is either lit or unlit, so it is drawn in its glow or in its base colour, and never
//! in both.

use glam::DVec3;

use super::Importer;

/// A base colour counts as black if it has at most this share of the glow's brightness.
const NEARLY_BLACK: f64 = 0.1;
/// Under a glow map, a base colour counts as black only up to this much linear light.
const BLACK_UNDER_MAP: f64 = 0.02;

/// How a material's glow is textured, compared with its base colour.
#[derive(Clone, Copy)]
pub enum GlowKind {
    /// They have one texture, or neither has any.
    LikeBase,
    /// Only the base has a texture.
    Plain,
    /// It has another texture. That is mostly black, and lights only details such as eyes.
    Map,
    /// The base has holes or vertex colours, which the glow would lose or be darkened by.
    CannotReplaceBase,
}

impl GlowKind {
    pub fn of(has_texture: bool, is_like_base: bool) -> Self {
        match (is_like_base, has_texture) {
            (true, _) => Self::LikeBase,
            (false, true) => Self::Map,
            (false, false) => Self::Plain,
        }
    }
}

/// Whether the material called `name` is drawn unlit in its `glow`, and not lit in its `base` colour. A note says if the
/// other is lost. Each of those multiplies its texture.
pub fn is_drawn(glow: DVec3, base: DVec3, kind: GlowKind, name: &str, importer: &mut Importer) -> bool {
    let brightness = glow.max_element();
    let outshines = brightness > 0.0
        && match kind {
            GlowKind::LikeBase => base.max_element() <= brightness,
            GlowKind::Plain => base.max_element() <= NEARLY_BLACK * brightness,
            GlowKind::Map => base.max_element() <= BLACK_UNDER_MAP * brightness.min(1.0),
            GlowKind::CannotReplaceBase => false,
        };
    if outshines && (base - glow).max_element() > NEARLY_BLACK * brightness.min(1.0) {
        importer.leave_out("these materials are drawn in their glow, without their base colour", name);
    } else if !outshines && brightness > 0.0 {
        importer.leave_out("the glow of these materials is not drawn", name);
    }
    outshines
}

/// The glow, dimmed if it is too bright to show, so that it keeps its hue.
pub fn colour(glow: DVec3) -> DVec3 {
    glow / glow.max_element().max(1.0)
}
