//! Materials that glow. A surface is either lit or unlit, so it is drawn in its glow or in its base colour, and never
//! in both.

use glam::DVec3;

/// For [`super::Importer::leave_out`], about a material whose glow does not outshine its base colour.
pub const FAINT_GLOW: &str = "the glow of these materials is not drawn";

/// A base colour counts as black if it has at most this share of the glow's brightness.
const NEARLY_BLACK: f64 = 0.1;

/// Whether a material is better drawn unlit in its `glow` than lit in its `base` colour. Each of those multiplies its
/// texture. `have_same_texture` is also true if neither has one.
pub fn outshines(glow: DVec3, base: DVec3, have_same_texture: bool) -> bool {
    // A glow with a texture of its own is mostly black, and lights only details such as eyes.
    let share = if have_same_texture { 1.0 } else { NEARLY_BLACK };
    glow.max_element() > 0.0 && base.max_element() <= share * glow.max_element()
}

/// The glow, dimmed if it is too bright to show, so that it keeps its hue.
pub fn colour(glow: DVec3) -> DVec3 {
    glow / glow.max_element().max(1.0)
}
