//! Works out where one planted foot is at each sample of a trace. Every pose and height here is in world space.
//!
//! In a contact, the point of a rolling foot that touches the floor stays put, and a stiff foot is laid flat and held
//! whole. In a swing, the foot follows the clip, eased out of one contact's correction and into the next's.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::MAX_FOOT_REACH;
use super::feet::Leg;
use super::planting::Relief;
use super::trace::{LegSample, Trace};
use crate::anim::{Ease, FootPose};
use crate::base::math::rotation_of;

/// The seconds that a foot takes to leave its place, or to settle on the next.
const RELEASE: f64 = 0.2;
/// In a short swing, each of those takes at most this share of it.
const MAX_RELEASE_SHARE: f64 = 0.45;
/// A foot gains its height this many times as fast as it is released, so that it never scuffs.
const LIFT_RATE: f64 = 1.6;
/// A contact or a swing that lasts longer than this, in seconds, is not a step of a walk.
const MAX_STEP_SECONDS: f64 = 1.5;
/// How high a rolling foot is carried at least, as a share of the leg's length.
const ROLLING_CLEARANCE: f64 = 0.035;
/// The same for a stiff foot.
const STIFF_CLEARANCE: f64 = 0.08;

/// The foot's pose at each sample.
pub fn foot_path(trace: &Trace, leg_index: usize, relief: Option<Relief>) -> Vec<FootPose> {
    let leg = &trace.feet.legs[leg_index];
    let is_stiff = !trace.feet.rolls && leg.foot_bone().is_some();
    let foot =
        Foot { trace, leg, samples: &trace.samples[leg_index], is_stiff, is_on_relief: relief.is_some() };
    let contacts = &trace.contacts[leg_index];

    let mut path: Vec<_> = (0..trace.sample_count()).map(|index| foot.animated(index)).collect();
    for contact in contacts {
        if is_stiff {
            foot.hold_flat(contact, &mut path);
        } else {
            foot.roll(contact, &mut path);
        }
        if let Some(relief) = relief {
            foot.follow_relief(contact, relief, &mut path);
        }
    }
    let mut swing_start = 0;
    for contact in contacts {
        foot.swing(swing_start..contact.start, &mut path);
        swing_start = contact.end;
    }
    foot.swing(swing_start..path.len(), &mut path);
    path
}

struct Foot<'a> {
    trace: &'a Trace<'a>,
    leg: &'a Leg,
    samples: &'a [LegSample],
    /// A leg without a foot bone cannot lay it flat, so that rolls on its tip whatever the clips do.
    is_stiff: bool,
    is_on_relief: bool,
}

impl Foot<'_> {
    /// The foot as the clips and the actor's path have it.
    fn animated(&self, index: usize) -> FootPose {
        self.placed(index, self.trace.model_to_world[index])
    }

    /// The foot as the clips have it, with the actor at `model_to_world`.
    fn placed(&self, index: usize, model_to_world: DAffine3) -> FootPose {
        let sample = &self.samples[index];
        FootPose {
            ankle: model_to_world.transform_point3(sample.ankle),
            rotation: rotation_of(model_to_world.matrix3) * sample.foot_rotation,
        }
    }

    /// Where a point of the sole is, by its index, when the foot has the shape of this sample and is put at `pose`.
    fn sole_at(&self, index: usize, pose: FootPose) -> impl Fn(usize) -> DVec3 {
        let sample = &self.samples[index];
        let model_to_world = self.trace.model_to_world[index];
        let unrotate = self.animated(index).rotation.inverse();
        move |sole| {
            let from_ankle = model_to_world.transform_vector3(sample.soles[sole] - sample.ankle);
            pose.ankle + pose.rotation * (unrotate * from_ankle)
        }
    }

    /// All the points of [`Self::sole_at`].
    fn soles(&self, index: usize, pose: FootPose) -> impl Iterator<Item = DVec3> {
        (0..self.samples[index].soles.len()).map(self.sole_at(index, pose))
    }

    /// The height of the sole's lowest point above the floor that the actor is on at sample `floor_index`.
    fn height(&self, index: usize, pose: FootPose, floor_index: usize) -> f64 {
        let lowest = self.soles(index, pose).map(|sole| sole.y).fold(f64::INFINITY, f64::min);
        let under_ankle = self.samples[floor_index].ankle.with_y(self.trace.feet.floor);
        lowest - self.trace.model_to_world[floor_index].transform_point3(under_ankle).y
    }

    /// `pose`, raised or lowered to touch that floor.
    fn on_floor(&self, index: usize, pose: FootPose, floor_index: usize) -> FootPose {
        FootPose { ankle: pose.ankle - DVec3::Y * self.height(index, pose, floor_index), ..pose }
    }

    /// Holds a stiff foot flat through a contact, about where the clip has it halfway through.
    fn hold_flat(&self, contact: &Range<usize>, path: &mut [FootPose]) {
        let middle = middle_of(contact);
        let ankle = self.animated(middle).ankle;
        let flat = FootPose {
            ankle: ankle + self.centring(contact, ankle),
            rotation: rotation_of(self.trace.model_to_world[middle].matrix3),
        };
        path[contact.clone()].fill(self.on_floor(middle, flat, middle));
    }

    /// The least move along the walk that keeps a foot at `ankle` within reach of its hip, from landing to leaving.
    fn centring(&self, contact: &Range<usize>, ankle: DVec3) -> DVec3 {
        if contact.len() as f64 * self.trace.step > MAX_STEP_SECONDS {
            return DVec3::ZERO;
        }
        let hip = |index: usize| self.trace.model_to_world[index].transform_point3(self.samples[index].hip);
        let landing_hip = hip(contact.start);
        let leaving_hip = hip(contact.end - 1);
        let (forward, travel) = (leaving_hip - landing_hip).with_y(0.0).normalize_and_length();
        let leg_length = self.leg.length * self.trace.scale(contact.start);
        let ahead = (ankle - landing_hip.midpoint(leaving_hip)).dot(forward);
        let spare_reach = (MAX_FOOT_REACH * leg_length - travel / 2.0).max(0.0);
        forward * (ahead.max(-spare_reach).min(spare_reach) - ahead)
    }

    /// Rolls the foot through a contact without slipping, outward both ways from where the clip has it halfway through.
    fn roll(&self, contact: &Range<usize>, path: &mut [FootPose]) {
        let middle = middle_of(contact);
        // The foot turns as in the clip, but not with the actor. Its lowest point stays where it is in the neighbour.
        let roll_on = |index: usize, neighbour: usize, neighbour_pose: FootPose| {
            let pivot = self.samples[index].lowest_sole();
            let free = self.placed(index, self.trace.model_to_world[middle]);
            let slip = self.sole_at(index, free)(pivot) - self.sole_at(neighbour, neighbour_pose)(pivot);
            self.on_floor(index, FootPose { ankle: free.ankle - slip, ..free }, middle)
        };
        path[middle] = self.on_floor(middle, self.animated(middle), middle);
        for index in middle + 1..contact.end {
            path[index] = roll_on(index, index - 1, path[index - 1]);
        }
        for index in (contact.start..middle).rev() {
            path[index] = roll_on(index, index + 1, path[index + 1]);
        }
    }

    /// Moves a contact up or down to the ground under it. A foot whose toe reaches the next stair stands on that.
    fn follow_relief(&self, contact: &Range<usize>, relief: Relief, path: &mut [FootPose]) {
        let middle = middle_of(contact);
        let ankle = path[middle].ankle;
        let soles = self.soles(middle, path[middle]);
        let toe = soles.max_by(|a, b| a.distance(ankle).total_cmp(&b.distance(ankle))).unwrap_or(ankle);
        for index in contact.clone() {
            let rise = |point| relief(point, self.trace.time(index), self.trace.time(middle));
            path[index].ankle.y += rise(ankle).max(rise(toe));
        }
    }

    /// Carries the foot through the samples between two contacts, which must be in `path` already.
    fn swing(&self, swing: Range<usize>, path: &mut [FootPose]) {
        // The film may start or end in a swing, and then there is no contact on that side.
        let before = swing.start.checked_sub(1);
        let after = (swing.end < path.len()).then_some(swing.end);
        let [takeoff, landing] = [before, after].map(|index| index.map(|index| path[index]));
        let [first_correction, last_correction] = [before, after].map(|index| self.correction(index, path));
        // Times are counted in samples from the takeoff.
        let length = (swing.len() + 1) as f64;
        let release = (RELEASE / self.trace.step).min(MAX_RELEASE_SHARE * length);

        for index in swing.clone() {
            let elapsed = (index + 1 - swing.start) as f64;
            let correction = first_correction.blend(last_correction, Ease::Smooth.apply(elapsed / length));
            let animated = self.animated(index);
            let mut pose = FootPose {
                ankle: animated.ankle + correction.ankle,
                rotation: correction.rotation * animated.rotation,
            };

            let mut lift = 1.0_f64;
            for (planted, samples_away) in [(takeoff, elapsed), (landing, length - elapsed)] {
                let Some(planted) = planted else { continue };
                let released = (samples_away / release).min(1.0);
                if self.is_stiff {
                    pose = planted.blend(pose, Ease::Smooth.apply(released * released));
                }
                lift = lift.min(Ease::Out.apply((LIFT_RATE * released).min(1.0)));
            }
            // Catching up with the clip would be a lurch, so a stiff foot takes an ordinary step in one even move.
            if self.is_stiff
                && length * self.trace.step < MAX_STEP_SECONDS
                && let (Some(takeoff), Some(landing)) = (takeoff, landing)
            {
                pose.ankle =
                    takeoff.ankle.lerp(landing.ankle, smootherstep(elapsed / length)).with_y(pose.ankle.y);
            }
            pose.ankle.y += self.rise_to_clear_floor(index, pose, lift);
            path[index] = pose;
        }
    }

    /// How `path` differs from the clip at a sample: an offset of the ankle, and a rotation. Nothing without a sample.
    fn correction(&self, index: Option<usize>, path: &[FootPose]) -> FootPose {
        let Some(index) = index else { return FootPose { ankle: DVec3::ZERO, rotation: DQuat::IDENTITY } };
        let animated = self.animated(index);
        FootPose {
            ankle: path[index].ankle - animated.ankle,
            rotation: path[index].rotation * animated.rotation.inverse(),
        }
    }

    /// How far a swinging foot has to rise. `lift` is the share of its full clearance: 0 at a contact, and 1 in mid-swing.
    fn rise_to_clear_floor(&self, index: usize, pose: FootPose, lift: f64) -> f64 {
        let full_clearance = if self.is_stiff { STIFF_CLEARANCE } else { ROLLING_CLEARANCE };
        let clearance = full_clearance * self.leg.length * self.trace.scale(index) * lift;
        let rise = (clearance - self.height(index, pose, index)).max(0.0);
        // On a stair, a foot starts and ends off the actor's level, so that level must not count at the ends.
        if self.is_on_relief { rise * lift } else { rise }
    }
}

fn middle_of(contact: &Range<usize>) -> usize {
    contact.start.midpoint(contact.end - 1)
}

/// The minimum-jerk ease, which starts and ends with no speed and no acceleration.
fn smootherstep(u: f64) -> f64 {
    u * u * u * (10.0 + u * (6.0 * u - 15.0))
}
