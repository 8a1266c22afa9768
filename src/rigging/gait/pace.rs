//! Measures how fast a clip walks: by its root motion, or else by how fast its feet go back while they are down.
//!
//! Distances are in model space, and times are the clip's.

use glam::{DAffine3, DVec3};

use super::MAX_FOOT_REACH;
use super::feet::{Feet, Leg};
use super::slide::{MIN_SLIDE, steady_slide};
use super::trace::Trace;
use crate::anim::{Clip, Curve, Skeleton};
use crate::base::ids::{BoneId, TiSlice, TiVec};

/// The clip is sampled in this many even steps.
const STEPS: u32 = 240;
/// A leg walks if its foot goes back by over this share of its length in the whole clip.
const MIN_STRIDE: f64 = 0.1;
/// A trial walk takes this many samples in each cycle of the clip.
const TRIAL_STEPS: usize = 120;
/// A trial walk plays a cycle that is shorter or longer than these seconds at another rate.
const MIN_TRIAL_CYCLE: f64 = 0.5;
const MAX_TRIAL_CYCLE: f64 = 10.0;
/// A trial fails at this share of the slide that shows, since a film is sampled at other moments.
const TRIAL_TOLERANCE: f64 = 0.9;
/// Planting hides the slide of legs that make at least this share of the travel. With less, they limp.
const LEAST_PLANTED_SHARE: f64 = 0.6;

/// Each bone's matrix from bone space to model space, at the clip's start and after each of its steps.
type Poses = Vec<TiVec<BoneId, DAffine3>>;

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
    /// If the feet are to be planted, a stiff leg's stride counts for no more than a flat foot can reach. A pace
    /// at which the feet would be seen to slide is corrected.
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
            let poses = poses(skeleton, clip);
            let strides = self.strides(skeleton, clip, &poses, is_planted);
            let pace = strides.iter().map(|stride| stride.speed).sum::<f64>() / strides.len() as f64;
            if !pace.is_normal() {
                return None;
            }
            let backward: DVec3 = strides.iter().map(|stride| stride.backward).sum();
            let travel = -backward.normalize_or(DVec3::NEG_Z) * pace * clip.duration;
            match self.share_walked(skeleton, &poses, clip.duration, travel) {
                Some(share) if !is_planted || share < LEAST_PLANTED_SHARE => pace * share,
                _ => pace,
            }
        };
        pace.is_normal().then_some(pace)
    }

    /// The velocity at which a clip that plays in place would walk. Zero if it does not walk.
    pub fn velocity(&self, skeleton: &Skeleton, clip: &Clip) -> DVec3 {
        let strides = self.strides(skeleton, clip, &poses(skeleton, clip), false);
        strides.iter().map(|stride| -stride.backward * stride.speed).sum::<DVec3>() / self.legs.len() as f64
    }

    /// Walks the clip over the floor by `travel` in each cycle, and measures its slide as `check` does. Gives the share of
    /// that travel which the legs make. `None` if the feet do not slide along it.
    ///
    /// A toe that dips through the floor as it leaves is the lowest part of a stride, but far from its speed.
    fn share_walked(&self, skeleton: &Skeleton, poses: &Poses, duration: f64, travel: DVec3) -> Option<f64> {
        let cycle = duration.clamp(MIN_TRIAL_CYCLE, MAX_TRIAL_CYCLE);
        let trace = Trace::new(skeleton, self, 3.0 * cycle, TRIAL_STEPS as f64 / cycle, |t| {
            let pose = (t / cycle * f64::from(STEPS)).round() as usize % STEPS as usize;
            (DAffine3::from_translation(travel * t / cycle), poses[pose].clone())
        });
        let mut steps = 0.0;
        let mut steady = 0.0;
        let mut total_slide = DVec3::ZERO;
        let mut samples_down = 0;
        for (leg, contacts) in trace.contacts.iter().enumerate() {
            // The contacts that start in the middle cycle are whole.
            for contact in contacts.iter().filter(|contact| contact.start / TRIAL_STEPS == 1) {
                let slip = |index: usize| {
                    let point_at = trace.contact_point(leg, index);
                    (point_at(index + 1) - point_at(index)).project_onto(travel)
                };
                let slips: Vec<_> =
                    (contact.start..contact.end.min(trace.sample_count() - 1)).map(slip).collect();
                steady += steady_slide(&slips) / self.legs[leg].length;
                total_slide += slips.iter().sum::<DVec3>();
                steps += 1.0;
                samples_down += contact.len();
            }
        }
        let travel_down = travel * samples_down as f64 / TRIAL_STEPS as f64;
        let share = 1.0 - total_slide.dot(travel_down) / travel_down.length_squared();
        let is_sliding = steady > TRIAL_TOLERANCE * MIN_SLIDE * steps;
        (is_sliding && share * travel.length() > MIN_STRIDE * self.legs[0].length).then_some(share)
    }

    /// One for each leg that walks.
    fn strides(&self, skeleton: &Skeleton, clip: &Clip, poses: &Poses, is_planted: bool) -> Vec<Stride> {
        let step_seconds = clip.duration / f64::from(STEPS);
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

fn poses(skeleton: &Skeleton, clip: &Clip) -> Poses {
    let step_seconds = clip.duration / f64::from(STEPS);
    (0..=STEPS).map(|index| skeleton.pose(clip, step_seconds * f64::from(index))).collect()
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
