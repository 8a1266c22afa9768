//! Measures what the automatic camera has to keep in view.

use glam::DVec3;

use crate::base::math::Bounds;
use crate::compile::build::objects::ObjectTable;
use crate::scene::{ModelPose, Subject, Troupe};

/// How many moments of a motion are measured.
const SAMPLES: u32 = 48;

/// The actors; or else the scene's own props; or else its sets'.
pub fn subjects(cast: &ObjectTable, duration: f64) -> Vec<Subject> {
    let own = cast.objects.iter().filter(|object| object.stage.is_none()).count();
    let count = [cast.actor_count, own].into_iter().find(|&count| count > 0).unwrap_or(cast.objects.len());
    (0..count)
        .filter(|&index| !cast.objects[index].scenery.is_backdrop)
        .filter_map(|index| measure(index, cast, duration))
        .collect()
}

fn measure(index: usize, cast: &ObjectTable, duration: f64) -> Option<Subject> {
    let object = &cast.objects[index];
    let mut room = ModelPose::default();
    let mut moment = |t: f64| {
        let bounds = Troupe::new(&cast.objects).posed_bounds(index, &cast.assets, t, &mut room)?;
        Some((bounds, Vec::from_iter(room.bones.iter().map(|matrix| matrix.translation))))
    };
    let moments: Vec<_> =
        match object.is_directed().then_some(duration).or(object.clip.as_ref().map(|clip| clip.duration)) {
            // A loop's end would wrap around to its start.
            Some(length) => {
                (0..=SAMPLES).map(|i| moment(0.9999 * length * f64::from(i) / f64::from(SAMPLES))).collect()
            }
            None => vec![moment(0.0)],
        };
    let moments: Vec<_> = moments.into_iter().collect::<Option<_>>()?;

    let seen_from = |carrier: Option<usize>| {
        let bounds = moments.iter().map(|(bounds, heads)| {
            let origin = carrier.map_or(DVec3::ZERO, |bone| heads[bone]);
            Bounds { min: bounds.min - origin, max: bounds.max - origin }
        });
        bounds.reduce(Bounds::union)
    };
    let (range, still) =
        (|bone: usize| Bounds::around(moments.iter().map(|(_, heads)| heads[bone])), seen_from(None)?);
    let travels = |bone: usize| range(bone).is_some_and(|range| range.radius() > moments[0].0.radius());
    // Imported hips often hang from nodes that never move. A thrown sword does too, but leaves the rest behind.
    let carries = |&bone: &usize| match object.bones()[bone].parent {
        None => travels(bone),
        Some(parent) => {
            travels(bone)
                && !travels(parent)
                && seen_from(Some(bone)).is_some_and(|seen| seen.radius() < 0.8 * still.radius())
        }
    };
    let carrier = (0..object.bones().len()).find(carries);
    Some(Subject { object: index, bounds: seen_from(carrier)?, carrier })
}
