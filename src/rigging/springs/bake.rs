//! Runs the simulation through a stretch of time, and starts it again wherever the actor jumps.

use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

use super::solver::Solver;
use crate::anim::{Skeleton, SpringRig, Swings};
use crate::base::ids::{BoneId, TiVec};
use crate::base::math::Transform;

/// A warm-up lasts until a swing has died away by this many factors of e, which leaves 5% of it.
const WARM_UP_DECAY: f64 = 3.0;
/// The least and the most seconds of a warm-up.
const WARM_UP_SECONDS: [f64; 2] = [0.5, 4.0];
/// A jump moves the actor by more than this share of its size,
const JUMP_DISTANCE: f64 = 0.05;
/// or turns or scales it by more than this many radians or this share,
const JUMP_TURN: f64 = 0.25;
/// or moves its first sprung bone by this share of its size, as when a clip that travels starts again.
const JUMP_OF_BONE: f64 = 0.25;
/// It does so within a step that is halved this many times, which is a millisecond.
const JUMP_HALVINGS: u32 = 5;
/// This many halvings find its time to within nanoseconds.
const TIMING_HALVINGS: u32 = 24;
/// Only a step that changes this many times as much as the one before is searched for a jump.
const SUDDEN_RATIO: f64 = 1.25;

/// The actor as everything but its springs has it.
pub struct SpringMoment {
    pub t: f64,
    pub model_to_world: DAffine3,
    /// In local space. Only the sprung bones are read.
    pub locals: TiVec<BoneId, Transform>,
    /// From bone space to model space. Only the sprung bones and their parents are read.
    pub bones: TiVec<BoneId, DAffine3>,
    /// For each collider, from its model space at rest to world space.
    pub colliders: Vec<DAffine3>,
    /// The height of the floor under the actor, or minus infinity.
    pub floor: f64,
}

impl SpringMoment {
    /// The head of the first joint, in world space.
    pub fn top(&self, rig: &SpringRig) -> DVec3 {
        self.model_to_world.transform_point3(self.bones[rig.joints[0].bone].translation)
    }

    /// Places the rig's own colliders from `bones`. A wearer's come after them, and count only if they are added.
    pub fn set_own_colliders(&mut self, rig: &SpringRig, skeleton: &Skeleton) {
        let own = rig.colliders.iter().filter(|collider| !collider.is_wearers);
        let from_rest =
            own.map(|collider| self.bones[collider.bone] * skeleton.inverse_rest_matrix(collider.bone));
        self.colliders.clear();
        self.colliders.extend(from_rest.map(|from_rest| self.model_to_world * from_rest));
    }

    /// The figure's size in world space.
    pub(super) fn size(&self, rig: &SpringRig) -> f64 {
        rig.size * self.model_to_world.matrix3.y_axis.length()
    }
}

/// The height of the floor under a point, where that may differ from the floor under the actor.
pub type FloorUnder<'a> = &'a dyn Fn(&SpringMoment, DVec3) -> Option<f64>;

/// The samples of a film that the rig needs to forget how it started.
pub fn warm_up_samples(rig: &SpringRig) -> i64 {
    let [least, most] = WARM_UP_SECONDS;
    let seconds = rig.joints.iter().map(|joint| {
        // A swing dies at half the drag. With much drag, it creeps home at the spring's rate over the drag.
        let creep = (joint.stiffness + joint.gravity) / (joint.load.min(1.0) * joint.drag);
        WARM_UP_DECAY / (joint.drag / 2.0).min(creep)
    });
    (seconds.fold(least, f64::max).min(most) * Swings::RATE).round() as i64
}

pub struct SpringBake<'a> {
    pub rig: &'a SpringRig,
    pub skeleton: &'a Skeleton,
    /// Samples a second.
    pub rate: f64,
    /// Sets the rest of the moment from its `t`.
    pub sample: &'a mut dyn FnMut(&mut SpringMoment),
    pub floor_under: FloorUnder<'a>,
}

/// What is compared to find a jump.
#[derive(Clone, Copy)]
struct Placing {
    t: f64,
    model_to_world: DAffine3,
    top: DVec3,
}

impl SpringBake<'_> {
    /// Simulates from rest at the sample `start`, and keeps the samples `kept`, which begin there or later.
    pub fn run(mut self, start: i64, kept: RangeInclusive<i64>) -> Swings {
        let (first, last) = kept.into_inner();
        let joint_count = self.rig.joints.len();
        let rotations = Vec::with_capacity((last - first + 1) as usize * joint_count);
        let mut swings = Swings { rate: self.rate, first, joint_count, rotations, jumps: Vec::new() };
        let mut solver = Solver::new(self.rig, self.skeleton, self.floor_under, 1.0 / self.rate);
        let mut moment = self.at_rest();
        let mut before: Option<Placing> = None;
        let mut last_change = 0.0;
        for number in start..=last {
            let placing = self.place(number as f64 / self.rate, &mut moment);
            let change = before.map_or(0.0, |before| self.change(before, placing));
            let is_sudden = change > 1.0 && change > SUDDEN_RATIO * last_change;
            let jump = before.filter(|_| is_sudden).and_then(|before| self.find_jump(before, placing));
            if before.is_none() || jump.is_some() {
                solver.restart(&moment);
            } else {
                solver.advance(&moment);
            }
            if let Some(t) = jump
                && number > first
            {
                swings.jumps.push(((number - first - 1) as usize, t));
            }
            if number >= first {
                swings.rotations.extend(&solver.swings);
            }
            before = Some(placing);
            last_change = if jump.is_some() { 0.0 } else { change };
        }
        swings
    }

    fn at_rest(&self) -> SpringMoment {
        SpringMoment {
            t: 0.0,
            model_to_world: DAffine3::IDENTITY,
            locals: self.skeleton.bones().iter().map(|bone| bone.rest).collect(),
            bones: self.skeleton.rest_pose(),
            colliders: Vec::new(),
            floor: f64::NEG_INFINITY,
        }
    }

    fn place(&mut self, t: f64, moment: &mut SpringMoment) -> Placing {
        moment.t = t;
        (self.sample)(moment);
        Placing { t, model_to_world: moment.model_to_world, top: moment.top(self.rig) }
    }

    /// Above 1 for a change that is a jump if it takes no time.
    fn change(&self, from: Placing, to: Placing) -> f64 {
        let (a, b) = (from.model_to_world, to.model_to_world);
        let square_over = |vector: DVec3, unit: f64| vector.length_squared() / (unit * unit);
        let turned = b.matrix3 - a.matrix3;
        let squares = [
            square_over(b.translation - a.translation, JUMP_DISTANCE * self.rig.size),
            square_over(to.top - from.top, JUMP_OF_BONE * self.rig.size),
            square_over(turned.x_axis, JUMP_TURN),
            square_over(turned.z_axis, JUMP_TURN),
        ];
        let scale_squared = a.matrix3.y_axis.length_squared().max(b.matrix3.y_axis.length_squared());
        (squares.into_iter().fold(0.0, f64::max) / scale_squared).sqrt()
    }

    /// The last time before a jump between the two, by bisection. `None` if the motion is only fast.
    fn find_jump(&mut self, mut from: Placing, mut to: Placing) -> Option<f64> {
        let mut moment = self.at_rest();
        for halving in 0..TIMING_HALVINGS {
            let middle = self.place(from.t.midpoint(to.t), &mut moment);
            let (early, late) = (self.change(from, middle), self.change(middle, to));
            if halving < JUMP_HALVINGS && early.max(late) <= 1.0 {
                return None;
            }
            if early > late {
                to = middle;
            } else {
                from = middle;
            }
        }
        Some(from.t)
    }
}
