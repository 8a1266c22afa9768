//! Which effects a scene uses, for the outputs that must say what they leave out.

use super::{MaterialOverride, Scene};
use crate::draw::BlendMode;

#[derive(Clone, Copy)]
pub enum Effect {
    Particles,
    CastShadows,
    AdditiveBlending,
    Scrolling,
    KeyedColours,
    Titles,
    Dissolves,
    Letterbox,
    Vignette,
    Grading,
}

impl Scene {
    /// The names of those of these effects that the scene uses.
    pub(crate) fn effects_among(&self, effects: &[Effect]) -> Vec<&'static str> {
        let has_surface = |test: fn(MaterialOverride) -> bool| {
            self.objects.iter().any(|object| {
                object.body.submeshes.iter().any(|submesh| test(object.material.or(submesh.material)))
            })
        };
        let post = &self.world.post;
        let name_if_used = |effect: &Effect| {
            let (name, is_used) = match effect {
                Effect::Particles => ("particles", !self.emitters.is_empty()),
                Effect::CastShadows => (
                    "cast shadows",
                    self.world.has_sun_shadows || self.lights.iter().any(|light| light.casts_shadows),
                ),
                Effect::AdditiveBlending => {
                    ("additive blending", has_surface(|surface| surface.blend == Some(BlendMode::Add)))
                }
                Effect::Scrolling => ("scrolling", has_surface(|surface| surface.scroll.is_some())),
                Effect::KeyedColours => (
                    "keyed opacity and tint",
                    self.objects
                        .iter()
                        .any(|object| object.transform.opacity.is_some() || object.transform.tint.is_some()),
                ),
                Effect::Titles => ("titles", !self.schedule.titles.is_empty()),
                Effect::Dissolves => ("dissolves", !self.camera.dissolves.is_empty()),
                Effect::Letterbox => ("the letterbox", post.bars.max_element() > 0.0),
                Effect::Vignette => ("the vignette", post.grade.is_some_and(|grade| grade.vignette > 0.0)),
                Effect::Grading => ("colour grading", post.grade.is_some()),
            };
            is_used.then_some(name)
        };
        effects.iter().filter_map(name_if_used).collect()
    }
}
