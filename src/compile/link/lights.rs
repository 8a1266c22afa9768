//! Fills in the lights' keys.

use glam::DVec3;

use super::targets;
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::Report;
use crate::compile::build::objects::ObjectTable;
use crate::document;
use crate::document::LightKey;
use crate::scene::{Light, Target};

const DEFAULT_RANGE: f64 = 10.0;
const DEFAULT_ANGLE: f64 = 45.0;

/// A curve of the keys that have the value. The light's own stands at time 0 if the first of those is later.
fn curve<V: Copy>(
    light: &document::Light,
    default: V,
    mut value: impl FnMut(&LightKey) -> Option<V>,
) -> Curve<V> {
    let mut keys: Vec<_> = light.keys.iter().filter_map(|key| Some((key.t, value(key)?))).collect();
    let own = value(&light.own).or(keys.is_empty().then_some(default));
    keys.extend(own.filter(|_| keys.iter().all(|key| key.0 > 0.0)).map(|own| (0.0, own)));
    Curve::new(keys, Ease::Linear).expect("there is a key").eased(&light.eases)
}

pub fn compile(light: &document::Light, cast: &ObjectTable, report: &mut Report) -> Light {
    let look =
        curve(light, Target::Automatic, |key| targets::resolve(key.look.as_ref()?, "look", cast, report));
    Light {
        holder: light.attach.as_ref().and_then(|name| targets::find(name, "attach", cast, report)),
        position: curve(light, DVec3::ZERO, |key| Some(cast.markers.locate(key.pos.as_ref()?, report))),
        spot: light.is_spot.then(|| (look, curve(light, DEFAULT_ANGLE, |key| key.angle))),
        colour: curve(light, DVec3::ONE, |key| Some(key.colour?.as_dvec3())),
        intensity: curve(light, 1.0, |key| key.intensity),
        range: curve(light, DEFAULT_RANGE, |key| key.range),
        flicker: light.flicker,
        place: light.place.clone(),
    }
}
