//! Root motion extraction: finds how far a clip carries the body across the floor.

use glam::DVec3;

use crate::anim::{Clip, Curve, Ease, Skeleton, Track};
use crate::base::ids::BoneId;
use crate::base::math::Bounds;

const SAMPLES_PER_SECOND: f64 = 30.0;
const MAX_STEPS: f64 = 20_000.0;
/// The width of the moving average that takes out the body's sway, in seconds. It is about one stride.
const SMOOTHING: f64 = 1.0;
/// A clip that ends within this share of the skeleton's radius from where it began may be playing in place.
const IN_PLACE: f64 = 0.1;

/// The clip's root motion: the body's horizontal offset from its start at each clip time, in model space, without its
/// sway. `None` if the clip plays in place.
pub fn extract_root_motion(skeleton: &Skeleton, clip: &Clip) -> Option<Curve<DVec3>> {
    let radius = Bounds::around(skeleton.heads())?.radius();
    let root = moving_root(skeleton, clip)?;
    let steps = (clip.duration * SAMPLES_PER_SECOND).clamp(2.0, MAX_STEPS) as i64;
    let time = |step: i64| clip.duration * step as f64 / steps as f64;
    let path: Vec<_> =
        (0..=steps).map(|step| skeleton.pose(clip, time(step))[root].translation.with_y(0.0)).collect();

    let first = path[0];
    let returns = first.distance(path[path.len() - 1]) <= IN_PLACE * radius;
    if returns && path.iter().all(|point| point.distance(first) <= radius) {
        return None;
    }
    let half_width = ((SMOOTHING / 2.0 / time(1)) as i64).clamp(1, steps);
    let keys = (0..=steps).map(|step| (time(step), moving_average(&path, step, half_width) - first));
    Curve::new(keys, Ease::Linear)
}

/// The bone whose translation carries the body.
///
/// Of the bones that the clip translates, it is the lowest that has over half of the skeleton under it. Failing that, it
/// is the one with the most under it, if that is at least a third.
pub fn moving_root(skeleton: &Skeleton, clip: &Clip) -> Option<BoneId> {
    let bone_count = skeleton.bones().len();
    let sizes = skeleton.subtree_sizes();
    let translates = |track: &&Track| track.offset.as_ref().is_some_and(|curve| curve.keys().len() > 1);
    let translated = clip.tracks.iter().filter(translates).map(|track| track.bone);
    translated
        .filter(|&bone| 3 * sizes[bone] >= bone_count)
        .min_by_key(|&bone| if 2 * sizes[bone] > bone_count { sizes[bone] } else { usize::MAX - sizes[bone] })
}

/// The mean of the points within `half_width` of `centre`.
///
/// The path is extended by reflecting it through each end. So a straight walk stays straight, and the ends stay put.
fn moving_average(path: &[DVec3], centre: i64, half_width: i64) -> DVec3 {
    let last = path.len() as i64 - 1;
    let extended = |index: i64| {
        if index < 0 {
            2.0 * path[0] - path[-index as usize]
        } else if index > last {
            2.0 * path[last as usize] - path[(2 * last - index) as usize]
        } else {
            path[index as usize]
        }
    };
    (centre - half_width..=centre + half_width).map(extended).sum::<DVec3>() / (2 * half_width + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::fixtures::{assert_near, clip, moved, track};
    use crate::rigging::fixtures::skeleton;

    #[test]
    fn root_motion_is_horizontal_and_a_sway_is_not_root_motion() {
        let root = BoneId(0);
        let skeleton = skeleton([("", None, DVec3::ZERO), ("", Some(root), DVec3::Y)]);
        let climb = clip([moved(root, &[(0.0, [5.0, 0.0, 0.0]), (1.0, [5.0, 1.0, 2.0])])]);
        assert_near(extract_root_motion(&skeleton, &climb).unwrap().sample(0.25), [0.0, 0.0, 0.5]);
        let sway = clip([moved(root, &[(0.0, [0.0; 3]), (0.5, [0.2, 0.0, 0.0]), (1.0, [0.0; 3])])]);
        assert!(extract_root_motion(&skeleton, &sway).is_none());
        assert!(extract_root_motion(&skeleton, &clip([track(root)])).is_none());
    }

    #[test]
    fn a_straight_walk_stays_straight_and_even_to_its_ends() {
        let skeleton = skeleton([("", None, DVec3::ZERO)]);
        let keys = [(0.0, [0.0; 3]), (2.0, [2.0, 0.0, 0.0])];
        let root_motion =
            extract_root_motion(&skeleton, &Clip { duration: 2.0, ..clip([moved(BoneId(0), &keys)]) })
                .unwrap();
        for t in [0.0, 0.1, 1.5, 2.0] {
            assert_near(root_motion.sample(t), [t, 0.0, 0.0]);
        }
    }
}
