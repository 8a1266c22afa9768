//! Measures what the automatic camera has to keep in view.

use glam::DVec3;

use super::objects::Cast;
use crate::draw::Assets;
use crate::math::Bounds;
use crate::scene::{Object, Stance, Subject};

/// How many moments of a motion are measured.
const SAMPLES: u32 = 48;

/// The actors, or the props if there are no actors.
pub fn subjects(cast: &Cast) -> Vec<Subject> {
    let count = if cast.actor_count > 0 { cast.actor_count } else { cast.objects.len() };
    let measure = |(index, object): (usize, &Object)| measure(index, object, &cast.assets);
    cast.objects.iter().take(count).enumerate().filter_map(measure).collect()
}

fn measure(index: usize, object: &Object, assets: &Assets) -> Option<Subject> {
    let mut room = Stance::default();
    let mut moment = |t: f64| {
        let bounds = object.posed_bounds(assets, t, &mut room)?;
        Some((bounds, Vec::from_iter(room.bones.iter().map(|matrix| matrix.translation))))
    };
    let moments: Vec<_> = match &object.clip {
        // A loop's end would wrap around to its start.
        Some(clip) => (0..=SAMPLES)
            .map(|i| moment(0.9999 * clip.duration * f64::from(i) / f64::from(SAMPLES)))
            .collect(),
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
