//! One planted foot's skin against the floor, and the small moves that keep it from slipping. All is in world space.

use glam::{DQuat, DVec3};

use super::feet::Leg;
use super::trace::{LegSample, Trace};
use crate::anim::FootPose;
use crate::base::math::{inverse, rotation_of};

/// Distances in metres hold for legs between these lengths. For others they shrink or grow with the leg.
const SHORT_LEG: f64 = 0.18;
const LONG_LEG: f64 = 1.0;
/// A vertex that is lower than this many metres touches the floor.
pub const TOUCHING: f64 = 0.005;
/// A vertex is held until it is this many metres up, so that it can be let go gradually.
pub const HELD_HEIGHT: f64 = 0.008;
/// A held vertex may slip this many times as far as it is above touching.
const SLACK: f64 = 2.0;
/// Vertices that are within about this many metres of each other are a pivot, and do not keep the foot from twisting.
const PIVOT_RADIUS: f64 = 0.03;
/// A foot is turned against its clip by at most this many radians. A clip that twists it further means to.
const MAX_TWIST: f64 = 0.25;
/// The same from one sample to the next.
const MAX_TWIST_STEP: f64 = 0.03;
/// Moving the foot also turns the shin, and so moves the skin that they share. It is solved this many times at most.
const MAX_PASSES: usize = 4;
/// A pass that moves the foot by fewer metres than this is the last.
const SETTLED: f64 = 5e-5;

/// A small change to a foot's pose.
#[derive(Clone, Copy, Default)]
pub struct Nudge {
    pub offset: DVec3,
    /// In radians, about the vertical through the ankle.
    pub twist: f64,
}

impl Nudge {
    /// The pose with this share of the change.
    pub fn apply(self, pose: FootPose, share: f64) -> FootPose {
        FootPose {
            ankle: pose.ankle + self.offset * share,
            rotation: DQuat::from_rotation_y(self.twist * share) * pose.rotation,
        }
    }
}

/// A vertex that is near the floor.
#[derive(Clone, Copy)]
pub struct Hold {
    /// Where it came down.
    place: DVec3,
    /// How high it last was.
    height: f64,
}

pub struct Sole<'a> {
    pub trace: &'a Trace<'a>,
    pub leg: &'a Leg,
    pub samples: &'a [LegSample],
    /// How far the body sinks at each sample, in model space.
    pub crouch: &'a [f64],
}

impl Sole<'_> {
    /// A distance for a leg of ordinary length, as it is for this one.
    pub fn scaled(&self, index: usize, metres: f64) -> f64 {
        let length = self.leg.length * self.trace.scale(index);
        metres * length / length.clamp(SHORT_LEG, LONG_LEG)
    }

    /// The vertices when the foot is put at `pose`. Their heights are counted from `floor`.
    pub fn vertices(&self, index: usize, pose: FootPose, floor: f64) -> Vec<DVec3> {
        let mut model_to_world = self.trace.model_to_world[index];
        let foot = FootPose {
            ankle: inverse(model_to_world).unwrap_or_default().transform_point3(pose.ankle),
            rotation: rotation_of(model_to_world.matrix3).inverse() * pose.rotation,
        };
        model_to_world.translation.y -= floor;
        self.leg.skin.posed(&self.samples[index], self.crouch[index], foot, model_to_world)
    }

    /// Improves `nudge` until the held vertices are as near to their places as they can be, and the lowest vertex is
    /// between these heights. Gives it, and the vertices.
    pub fn settle(
        &self,
        index: usize,
        pose: FootPose,
        floor: f64,
        [bottom, top]: [f64; 2],
        holds: &[Option<Hold>],
        mut nudge: Nudge,
    ) -> (Nudge, Vec<DVec3>) {
        let mut vertices = self.vertices(index, nudge.apply(pose, 1.0), floor);
        let wanted = self.twist_to_fit(index, &vertices, holds).clamp(-MAX_TWIST_STEP, MAX_TWIST_STEP);
        let mut twist = (nudge.twist + wanted).clamp(-MAX_TWIST, MAX_TWIST) - nudge.twist;
        for _ in 0..MAX_PASSES {
            let height = lowest(&vertices);
            let level = self.move_to_fit(index, pose.ankle + nudge.offset, twist, &vertices, holds);
            let step = level.with_y(height.max(bottom).min(top) - height);
            if step.length() + twist.abs() * self.scaled(index, SHORT_LEG) < self.scaled(index, SETTLED) {
                break;
            }
            nudge = Nudge { offset: nudge.offset + step, twist: nudge.twist + twist };
            twist = 0.0;
            vertices = self.vertices(index, nudge.apply(pose, 1.0), floor);
        }
        (nudge, vertices)
    }

    /// The twist that takes the held vertices nearest to their places, by least squares. The lowest count most.
    fn twist_to_fit(&self, index: usize, vertices: &[DVec3], holds: &[Option<Hold>]) -> f64 {
        let top = self.scaled(index, HELD_HEIGHT);
        let pairs = held(vertices, holds).map(|(vertex, hold)| (vertex, hold.place, top - hold.height));
        let total: f64 = pairs.clone().map(|(.., weight)| weight).sum();
        if total == 0.0 || self.leg.foot_bone().is_none() {
            return 0.0;
        }
        let centre: DVec3 = pairs.clone().map(|(vertex, _, weight)| vertex * (weight / total)).sum();
        let wanted: DVec3 = pairs.clone().map(|(_, place, weight)| place * (weight / total)).sum();
        let pivot = self.scaled(index, PIVOT_RADIUS);
        let mut sine = 0.0;
        let mut cosine = total * pivot * pivot;
        for (vertex, place, weight) in pairs {
            let [from, to] = [vertex - centre, place - wanted].map(|arm| arm.with_y(0.0));
            sine += weight * from.cross(to).y;
            cosine += weight * from.dot(to);
        }
        libm::atan2(sine, cosine)
    }

    /// The level move, after this twist about the ankle, that leaves the worst held vertex nearest to its place.
    ///
    /// A mean would follow the many vertices of the toes, and leave all the slip of a sole that stretches to the heel.
    fn move_to_fit(
        &self,
        index: usize,
        ankle: DVec3,
        twist: f64,
        vertices: &[DVec3],
        holds: &[Option<Hold>],
    ) -> DVec3 {
        let rotation = DQuat::from_rotation_y(twist);
        let touching = self.scaled(index, TOUCHING);
        let moves = held(vertices, holds).map(|(vertex, hold)| {
            let wanted = hold.place - ankle - rotation * (vertex - ankle);
            let slack = SLACK * (hold.height - touching).max(0.0);
            [wanted - slack, wanted + slack]
        });
        let limits = moves.reduce(|[least, most], [low, high]| [least.max(low), most.min(high)]);
        limits.map_or(DVec3::ZERO, |[least, most]| least.midpoint(most).with_y(0.0))
    }
}

fn held<'a>(vertices: &'a [DVec3], holds: &'a [Option<Hold>]) -> impl Iterator<Item = (DVec3, Hold)> + Clone {
    vertices.iter().zip(holds).filter_map(|(&vertex, &hold)| Some((vertex, hold?)))
}

pub fn lowest(vertices: &[DVec3]) -> f64 {
    vertices.iter().map(|vertex| vertex.y).fold(f64::INFINITY, f64::min)
}

/// How far the held vertex that has slipped most is from its place, along the floor.
pub fn slip(vertices: &[DVec3], holds: &[Option<Hold>]) -> f64 {
    held(vertices, holds).map(|(vertex, hold)| (vertex - hold.place).with_y(0.0).length()).fold(0.0, f64::max)
}

/// Holds each vertex that has come below `top` to its place, and lets go of each that has left.
pub fn update_holds(vertices: &[DVec3], top: f64, holds: &mut Vec<Option<Hold>>) {
    holds.resize(vertices.len(), None);
    for (hold, &vertex) in holds.iter_mut().zip(vertices) {
        let place = hold.map_or(vertex, |hold| hold.place);
        *hold = (vertex.y < top).then_some(Hold { place, height: vertex.y });
    }
}
