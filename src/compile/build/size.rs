//! Works out the scale that an object's `height` asks for, where its `pivot` puts it, and the size of its shadow.

use std::sync::Arc;

use glam::DVec3;

use super::motion::BoundMotion;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::base::math::{Bounds, Transform};
use crate::document::{self, Model};
use crate::json::Located;

/// A figure whose bind pose is over this many times as tall as its rest pose was not saved standing.
const CLEARLY_TALLER: f64 = 1.05;

/// The scale that the model is drawn at, rounded to a power of two so that objects of about one size share a body.
pub fn rough_scale(written: &document::Object, model: Option<&Arc<Model>>) -> f64 {
    let fit = written.height.as_ref().zip(model).and_then(|(height, model)| {
        let bounds = Bounds::around(model.vertices.iter().copied())?;
        Some(height.value / (bounds.max.y - bounds.min.y))
    });
    let scale = fit.unwrap_or(1.0) * written.scale.map_or(1.0, |scale| scale.abs().max_element());
    libm::exp2(libm::log2(scale).round()).clamp(1e-9, 1e9)
}

/// The height of the bind pose, if a clip stands the actor in it. `motions` are those of `animation` and then of `play`.
pub fn bind_height(written: &document::Object, motions: &[Option<Arc<BoundMotion>>]) -> Option<f64> {
    let are_layers = written.acting.play.iter().map(|cue| cue.is_additive || !cue.mask.is_empty());
    let played = motions.iter().zip([false].into_iter().chain(are_layers));
    played.filter(|&(_, is_layer)| !is_layer).find_map(|(motion, _)| motion.as_ref()?.bind_height)
}

/// The transform that gives a model with these bounds at rest this height, and stands it on y = 0.
pub fn fit(
    height: &Located<f64>,
    bounds: Bounds,
    bind_height: Option<f64>,
    report: &mut Report,
) -> Option<Transform> {
    let at_rest = bounds.max.y - bounds.min.y;
    let scale =
        height.value / bind_height.filter(|&bound| bound > CLEARLY_TALLER * at_rest).unwrap_or(at_rest);
    if scale > limits::NUMBER {
        let finding = Finding::error(Code::BadValue, "cannot be reached, because the model is flat");
        report.add_for_field(finding.help("use `scale`"), &height.place);
        return None;
    }
    Some(Transform {
        scale: DVec3::splat(scale),
        ..Transform::from_translation(DVec3::Y * -bounds.min.y * scale)
    })
}

/// As `fit`, but with this point of the model at the origin.
pub fn about_pivot(pivot: DVec3, fit: Option<Transform>) -> Transform {
    let scale = fit.map_or(DVec3::ONE, |fit| fit.scale);
    Transform { scale, ..Transform::from_translation(-pivot * scale) }
}

/// In model space. A `radius` of zero fits the model, but not as far as outstretched arms.
pub fn shadow_radius(radius: f64, bounds: Option<Bounds>, fit: Option<Transform>) -> f64 {
    if radius > 0.0 {
        return radius / fit.map_or(1.0, |fit| fit.scale.x);
    }
    let size = bounds.map_or(DVec3::ONE, |bounds| bounds.max - bounds.min);
    (0.75 * size.x.min(size.z)).max(0.35 * size.x.max(size.z).min(size.y)).max(0.3 * size.y)
}
