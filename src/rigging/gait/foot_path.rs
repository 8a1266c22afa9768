//! Works out where one planted foot is at the samples of a trace. Every pose and height here is in world space.
//!
//! In a contact, the point of a rolling foot that touches the floor stays put, and a stiff foot is laid flat and held
//! whole. In a swing, the foot follows the clip, eased out of one contact's correction and into the next's.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::feet::Leg;
use super::planting::Relief;
use super::trace::{LegSample, Trace, divided};
use super::{MAX_FOOT_REACH, pins};
use crate::anim::{Ease, FootPose};
use crate::base::math::{Bounds, rotation_of};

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

/// One foot at each sample of a trace.
pub struct FootPath {
    pub poses: Vec<FootPose>,
    /// The height of the floor under it. A swing between two levels has the lower.
    pub floors: Vec<f64>,
}

/// Only the samples that are `needed` mean anything.
pub fn foot_path(
    trace: &Trace,
    leg_index: usize,
    pins: &[usize],
    needed: &Range<usize>,
    relief: Option<Relief>,
) -> FootPath {
    let leg = &trace.feet.legs[leg_index];
    let is_stiff = !trace.feet.rolls && leg.foot_bone().is_some();
    let foot = Foot { trace, leg, samples: &trace.samples[leg_index], pins, is_stiff, relief };
    let contacts = &trace.contacts[leg_index];
    let mut path = vec![FootPose::default(); trace.sample_count()];
    let mut floors = vec![0.0; path.len()];

    // A swing also needs the nearest sample of the contact at each of its ends.
    let first = contacts.partition_point(|contact| contact.start <= needed.start).saturating_sub(1);
    let end = contacts.len().min(contacts.partition_point(|contact| contact.end < needed.end) + 1);
    for contact in &contacts[first..end] {
        let [from, last] =
            [needed.start, needed.end - 1].map(|index| index.clamp(contact.start, contact.end - 1));
        let wanted = from..last + 1;
        path[wanted.clone()].copy_from_slice(&foot.stand(contact, &wanted));
        for index in wanted {
            floors[index] = foot.lowest(index, path[index]);
        }
    }

    let guards = pins.iter().flat_map(|pin| [pin - pins::GUARD, pin + pins::GUARD]);
    let mut borders: Vec<_> = guards.chain(trace.jumps.iter().copied()).chain([0, path.len()]).collect();
    borders.sort_unstable();
    let takeoffs = [0].into_iter().chain(contacts.iter().map(|contact| contact.end));
    let landings = contacts.iter().map(|contact| contact.start).chain([trace.sample_count()]);
    for swing in takeoffs.zip(landings).flat_map(|(start, end)| divided(start..end, &borders)) {
        foot.swing(&swing, &borders, needed, &mut path);
        let ends = contacts_beside(&swing, &borders).into_iter().flatten();
        let lower = ends.map(|index| floors[index]).fold(f64::INFINITY, f64::min);
        for index in swing {
            floors[index] = lower.min(foot.floor(index));
        }
    }
    FootPath { poses: path, floors }
}

/// The samples of contact before a swing and after it. At one of the `borders`, such as a jump or the film's start, a
/// swing has no contact on that side.
fn contacts_beside(swing: &Range<usize>, borders: &[usize]) -> [Option<usize>; 2] {
    let is_open = |index: usize| borders.binary_search(&index).is_err();
    [is_open(swing.start).then(|| swing.start - 1), is_open(swing.end).then_some(swing.end)]
}

struct Foot<'a> {
    trace: &'a Trace<'a>,
    leg: &'a Leg,
    samples: &'a [LegSample],
    pins: &'a [usize],
    /// A leg without a foot bone cannot lay it flat, so that rolls on its tip whatever the clips do.
    is_stiff: bool,
    relief: Option<Relief<'a>>,
}

/// Where a foot in contact is at one sample. The rest of the contact is worked out from that.
#[derive(Clone, Copy)]
struct Anchor {
    index: usize,
    pose: FootPose,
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
        self.lowest(index, pose) - self.floor(floor_index)
    }

    fn lowest(&self, index: usize, pose: FootPose) -> f64 {
        self.soles(index, pose).map(|sole| sole.y).fold(f64::INFINITY, f64::min)
    }

    /// The height of the floor that the actor is on.
    fn floor(&self, index: usize) -> f64 {
        let under_ankle = self.samples[index].ankle.with_y(self.trace.feet.floor);
        self.trace.model_to_world[index].transform_point3(under_ankle).y
    }

    /// `pose`, raised or lowered to touch that floor.
    fn on_floor(&self, index: usize, pose: FootPose, floor_index: usize) -> FootPose {
        FootPose { ankle: pose.ankle - DVec3::Y * self.height(index, pose, floor_index), ..pose }
    }

    /// The foot's poses at the `wanted` samples of a contact. It stands about where the clip has it halfway through, or
    /// else at its pin.
    fn stand(&self, contact: &Range<usize>, wanted: &Range<usize>) -> Vec<FootPose> {
        let from_pin = |pin: usize| self.hold(self.anchor(pin, self.offset_at_pin(pin)), wanted);
        match (self.pins.contains(&contact.start), self.pins.contains(&contact.end)) {
            (false, false) => {
                let middle = contact.start.midpoint(contact.end - 1);
                let offset = if self.is_stiff {
                    self.centring(contact, self.animated(middle).ankle)
                } else {
                    DVec3::ZERO
                };
                self.hold(self.anchor(middle, offset), wanted)
            }
            (true, false) => from_pin(contact.start),
            (false, true) => from_pin(contact.end),
            // The pins differ only by what the actor has drifted without a shuffle. That is spread over the whole contact.
            (true, true) => {
                let free = contact.start + pins::GUARD..contact.end - pins::GUARD;
                let blend = |(index, (early, late)): (usize, (FootPose, FootPose))| {
                    if index <= free.start {
                        early
                    } else if index >= free.end {
                        late
                    } else {
                        early.blend(late, (index - free.start) as f64 / free.len() as f64)
                    }
                };
                let pairs = from_pin(contact.start).into_iter().zip(from_pin(contact.end));
                wanted.clone().zip(pairs).map(blend).collect()
            }
        }
    }

    /// The foot on the floor, `offset` from where the clip has it at this sample. A stiff foot is laid flat.
    fn anchor(&self, index: usize, offset: DVec3) -> Anchor {
        let animated = self.animated(index);
        let rotation = if self.is_stiff { self.flat(index) } else { animated.rotation };
        let pose = FootPose { ankle: animated.ankle + offset, rotation };
        Anchor { index, pose: self.on_floor(index, pose, index) }
    }

    /// The rotation of a foot that lies as it does at rest, mirrored if the clips mirror it.
    fn flat(&self, index: usize) -> DQuat {
        let heading = rotation_of(self.trace.model_to_world[index].matrix3);
        let sample = &self.samples[index];
        if !sample.is_mirrored {
            return heading;
        }
        let mirrored_axis = DVec3::AXES[sample.foot_rotation.xyz().abs().max_position()];
        heading * DQuat::from_vec4(mirrored_axis.extend(0.0))
    }

    /// From the ankle at a pin to the middle of its sway, so that a looping clip gives each pin the same place.
    fn offset_at_pin(&self, pin: usize) -> DVec3 {
        let ankle = self.samples[pin].ankle;
        let around = &self.samples[pin - pins::CENTRING..=pin + pins::CENTRING];
        let sway = Bounds::around(around.iter().map(|sample| sample.ankle));
        self.trace.model_to_world[pin].transform_vector3(sway.map_or(ankle, |sway| sway.centre()) - ankle)
    }

    /// The foot's poses at the `wanted` samples, if it does not slip between those and the anchor.
    fn hold(&self, anchor: Anchor, wanted: &Range<usize>) -> Vec<FootPose> {
        let mut poses =
            if self.is_stiff { vec![anchor.pose; wanted.len()] } else { self.roll(anchor, wanted) };
        if let Some(relief) = self.relief {
            for (pose, rise) in poses.iter_mut().zip(self.rises(anchor, wanted, relief)) {
                pose.ankle.y += rise;
            }
        }
        poses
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

    /// Rolls the foot without slipping, outward both ways from the anchor.
    fn roll(&self, anchor: Anchor, wanted: &Range<usize>) -> Vec<FootPose> {
        // The foot turns as in the clip, but not with the actor. Its lowest point stays where it is in the neighbour.
        let roll_on = |index: usize, neighbour: usize, neighbour_pose: FootPose| {
            let pivot = self.samples[index].lowest_sole();
            let free = self.placed(index, self.trace.model_to_world[anchor.index]);
            let slip = self.sole_at(index, free)(pivot) - self.sole_at(neighbour, neighbour_pose)(pivot);
            self.on_floor(index, FootPose { ankle: free.ankle - slip, ..free }, anchor.index)
        };
        let first = wanted.start.min(anchor.index);
        let mut poses = vec![anchor.pose; wanted.end.max(anchor.index + 1) - first];
        for index in anchor.index + 1..wanted.end {
            poses[index - first] = roll_on(index, index - 1, poses[index - 1 - first]);
        }
        for index in (first..anchor.index).rev() {
            poses[index - first] = roll_on(index, index + 1, poses[index + 1 - first]);
        }
        poses[wanted.start - first..wanted.end - first].to_vec()
    }

    /// How far the foot goes up to the ground under it, at each `wanted` sample. A foot whose toe reaches the next stair
    /// stands on that.
    fn rises(&self, anchor: Anchor, wanted: &Range<usize>, relief: Relief) -> Vec<f64> {
        let ankle = anchor.pose.ankle;
        let soles = self.soles(anchor.index, anchor.pose);
        let toe = soles.max_by(|a, b| a.distance(ankle).total_cmp(&b.distance(ankle))).unwrap_or(ankle);
        let times: Vec<_> = wanted.clone().map(|index| self.trace.time(index)).collect();
        let [at_ankle, at_toe] =
            [ankle, toe].map(|point| relief(point, &times, self.trace.time(anchor.index)));
        at_ankle.into_iter().zip(at_toe).map(|(at_ankle, at_toe)| at_ankle.max(at_toe)).collect()
    }

    /// Carries the foot through the `needed` samples between two contacts, whose ends must be in `path` already.
    fn swing(&self, swing: &Range<usize>, borders: &[usize], needed: &Range<usize>, path: &mut [FootPose]) {
        let [before, after] = contacts_beside(swing, borders);
        let [takeoff, landing] = [before, after].map(|index| index.map(|index| path[index]));
        let [first_correction, last_correction] = [before, after].map(|index| self.correction(index, path));
        // Times are counted in samples from the takeoff.
        let length = (swing.len() + 1) as f64;
        let release = (RELEASE / self.trace.step).min(MAX_RELEASE_SHARE * length);

        let end = swing.end.min(needed.end);
        for (index, carried) in path[..end].iter_mut().enumerate().skip(swing.start.max(needed.start)) {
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
            *carried = pose;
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
        if self.relief.is_some() { rise * lift } else { rise }
    }
}

/// The minimum-jerk ease, which starts and ends with no speed and no acceleration.
fn smootherstep(u: f64) -> f64 {
    u * u * u * (10.0 + u * (6.0 * u - 15.0))
}
