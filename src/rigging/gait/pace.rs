//! Measures how fast a clip walks: by its root motion, or else by how fast its feet go back while they are down.
//!
//! Distances are in model space, and times are the clip's.

use glam::{DAffine3, DVec3};

use super::MAX_FOOT_REACH;
use super::feet::{Feet, Leg};
use crate::anim::{Clip, Curve, Skeleton};
use crate::base::ids::{BoneId, TiSlice};

/// The clip is sampled in this many even steps.
const STEPS: u32 = 240;
/// A leg walks if its foot goes back by over this share of its length in the whole clip.
const MIN_STRIDE: f64 = 0.1;

/// How one foot moves while it is down.
struct Stride {
    speed: f64,
    /// A horizontal unit vector, against the direction of the walk.
    backward: DVec3,
}

/// The lowest point of a foot, over one step between samples.
struct SoleStep {
    height: f64,
    /// Horizontal.
    movement: DVec3,
}

impl Feet {
    /// How far the clip walks in a second. `None` if it does not walk.
    ///
    /// If the feet are to be planted, a stiff leg's stride counts for no more than a flat foot can reach.
    pub fn pace(
        &self,
        skeleton: &Skeleton,
        clip: &Clip,
        root_motion: Option<&Curve<DVec3>>,
        is_planted: bool,
    ) -> Option<f64> {
        let pace = if let Some(root_motion) = root_motion {
            let distance: f64 = root_motion.keys().windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum();
            distance / clip.duration
        } else {
            let strides = self.strides(skeleton, clip, is_planted);
            strides.iter().map(|stride| stride.speed).sum::<f64>() / strides.len() as f64
        };
        pace.is_normal().then_some(pace)
    }

    /// The velocity at which a clip that plays in place would walk. Zero if it does not walk.
    pub fn velocity(&self, skeleton: &Skeleton, clip: &Clip) -> DVec3 {
        let strides = self.strides(skeleton, clip, false);
        strides.iter().map(|stride| -stride.backward * stride.speed).sum::<DVec3>() / self.legs.len() as f64
    }

    /// One for each leg that walks.
    fn strides(&self, skeleton: &Skeleton, clip: &Clip, is_planted: bool) -> Vec<Stride> {
        let step_seconds = clip.duration / f64::from(STEPS);
        let poses: Vec<_> =
            (0..=STEPS).map(|index| skeleton.pose(clip, step_seconds * f64::from(index))).collect();
        let stride = |leg: &Leg| {
            let steps: Vec<_> =
                poses.windows(2).map(|pair| sole_step(skeleton, leg, &pair[0], &pair[1])).collect();
            self.stride(leg, &steps, step_seconds, is_planted)
        };
        self.legs.iter().filter_map(stride).collect()
    }

    fn stride(&self, leg: &Leg, steps: &[SoleStep], step_seconds: f64, is_planted: bool) -> Option<Stride> {
        let lowest = steps.iter().map(|step| step.height).fold(f64::INFINITY, f64::min);
        // A foot goes forward while it is high, so its movement weighted by depth points back.
        let by_depth: DVec3 = steps.iter().map(|step| step.movement * (lowest - step.height)).sum();
        let backward = by_depth.normalize_or(DVec3::NEG_Z);
        let is_down = |step: &SoleStep| {
            step.height < lowest + self.contact_height(leg) && step.movement.dot(backward) > 0.0
        };
        let mut pushes: Vec<_> =
            steps.iter().filter(|step| is_down(step)).map(|step| step.movement.dot(backward)).collect();

        let distance = if self.rolls && !pushes.is_empty() {
            // A rolling foot keeps one speed but for its landing and leaving, so the median is the speed that was meant.
            pushes.sort_by(f64::total_cmp);
            pushes[pushes.len() / 2] * pushes.len() as f64
        } else {
            let next_steps = steps.iter().cycle().skip(1);
            let landings =
                steps.iter().zip(next_steps).filter(|(step, next)| !is_down(step) && is_down(next));
            let reachable = 2.0 * MAX_FOOT_REACH * leg.length * landings.count().max(1) as f64;
            pushes.iter().sum::<f64>().min(if is_planted { reachable } else { f64::INFINITY })
        };
        let seconds_down = step_seconds * pushes.len() as f64;
        (distance > MIN_STRIDE * leg.length).then_some(Stride { speed: distance / seconds_down, backward })
    }
}

/// Follows the point of the sole that is lowest in `pose` into `next_pose`.
fn sole_step(
    skeleton: &Skeleton,
    leg: &Leg,
    pose: &TiSlice<BoneId, DAffine3>,
    next_pose: &TiSlice<BoneId, DAffine3>,
) -> SoleStep {
    let paths = leg
        .soles
        .iter()
        .map(|&(point, bone)| [pose, next_pose].map(|pose| skeleton.posed_point(pose, bone, point)));
    let [from, to] = paths.min_by(|a, b| a[0].y.total_cmp(&b[0].y)).unwrap_or_default();
    SoleStep { height: from.y, movement: (to - from).with_y(0.0) }
}
