//! Measures what the automatic camera has to keep in view.

use glam::DVec3;

use super::objects::Cast;
use crate::draw::Mesh;
use crate::math::Bounds;
use crate::scene::{BoneMatrices, Object, Subject};

/// How many moments of a motion are measured.
const SAMPLES: u32 = 48;

/// The actors, or the props if there are no actors.
pub fn subjects(cast: &Cast) -> Vec<Subject> {
    let count = if cast.actor_count > 0 { cast.actor_count } else { cast.objects.len() };
    let measure =
        |(index, object): (usize, &Object)| measure(index, object, &cast.assets.meshes[object.mesh]);
    cast.objects.iter().take(count).enumerate().filter_map(measure).collect()
}

fn measure(index: usize, object: &Object, mesh: &Mesh) -> Option<Subject> {
    let mut room = BoneMatrices::default();
    let mut moment = |t: f64| {
        let heads: Vec<_> =
            object.bone_matrices(t, &mut room).iter().map(|matrix| matrix.translation).collect();
        Some((object.posed_bounds(mesh, t, &mut room)?, heads))
    };
    let moments: Vec<_> = match &object.clip {
        // A loop's end would wrap around to its start.
        Some(clip) => (0..=SAMPLES)
            .map(|i| moment(0.9999 * clip.duration * f64::from(i) / f64::from(SAMPLES)))
            .collect(),
        None => vec![moment(0.0)],
    };
    let moments: Vec<_> = moments.into_iter().collect::<Option<_>>()?;

    let travels = |&bone: &usize| {
        let range = Bounds::around(moments.iter().map(|(_, heads)| heads[bone]));
        object.bones()[bone].parent.is_none()
            && range.is_some_and(|range| range.radius() > moments[0].0.radius())
    };
    let carrier = (0..object.bones().len()).find(travels);
    let bounds = moments.iter().map(|(bounds, heads)| {
        let origin = carrier.map_or(DVec3::ZERO, |bone| heads[bone]);
        Bounds { min: bounds.min - origin, max: bounds.max - origin }
    });
    Some(Subject { object: index, bounds: bounds.reduce(Bounds::union)?, carrier })
}
