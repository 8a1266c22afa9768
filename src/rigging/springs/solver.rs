//! One step of the simulation, in world space.
//!
//! Each joint's tail is a mass. A linear spring holds it at the joint's goal direction from its head, with the stiffness
//! that a hanging chain has there: its tension over its length. The springs pull on the joints above too, so a long chain
//! gains no energy toward its tip, and moves alike however many bones it is cut into.
//!
//! The step is implicit, by the second-order backward differentiation formula (BDF2), and so stable for any stiffness. The
//! joints form a tree, so one pass up and one down solve it exactly. The pass down also turns each bone toward its tail,
//! which keeps its length, and then clear of what it touches.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};

use super::bake::{FloorUnder, SpringMoment};
use super::collision::Segment;
use crate::anim::{Skeleton, SpringJoint, SpringRig, SprungBone};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::base::math::inverse;

/// A joint climbs a floor that is at most this share of its length over its head, which is a slope of 45 degrees.
const MAX_CLIMB: f64 = 0.7;

#[derive(Clone, Default)]
struct Tail {
    /// Now, and one step earlier.
    positions: [DVec3; 2],
    velocities: [DVec3; 2],
    /// Where the animation alone has it.
    animated: DVec3,
    animated_direction: DVec3,
    /// From the tail of the joint above to this one's head, which is zero in a plain chain.
    gap: DVec3,
    /// From the head to where the tail would hang at rest.
    goal: DVec3,
    length: f64,
    spring_constant: f64,
    /// How hard the tail is held by its own inertia and the joints below it, and that times the point it is held at.
    weight: f64,
    weighted_target: DVec3,
    /// For each of the joint's probes: see [`Segment::avoid`].
    were_home: Vec<bool>,
}

pub struct Solver<'a> {
    rig: &'a SpringRig,
    skeleton: &'a Skeleton,
    floor_under: FloorUnder<'a>,
    /// The seconds of a step.
    step: f64,
    tails: Vec<Tail>,
    /// For the sprung bones alone.
    bone_to_world: TiVec<BoneId, DAffine3>,
    /// For each collider. `None` while it is scaled flat.
    world_to_box: Vec<Option<DAffine3>>,
    /// Whether no step has been taken since the last restart.
    is_fresh: bool,
    /// Each joint's rotation from its animated pose, in local space.
    pub swings: Vec<DQuat>,
}

impl<'a> Solver<'a> {
    pub fn new(rig: &'a SpringRig, skeleton: &'a Skeleton, floor_under: FloorUnder<'a>, step: f64) -> Self {
        let tail =
            |joint: &SpringJoint| Tail { were_home: vec![false; joint.probes.len()], ..Tail::default() };
        Self {
            rig,
            skeleton,
            floor_under,
            step,
            tails: rig.joints.iter().map(tail).collect(),
            bone_to_world: ti_vec![DAffine3::IDENTITY; skeleton.bones().len()],
            world_to_box: Vec::new(),
            is_fresh: true,
            swings: vec![DQuat::IDENTITY; rig.joints.len()],
        }
    }

    /// Forgets the past, and hangs each joint where it would come to rest.
    pub fn restart(&mut self, moment: &SpringMoment) {
        self.set_goals(moment);
        for tail in &mut self.tails {
            (tail.weight, tail.weighted_target, tail.spring_constant) = (0.0, DVec3::ZERO, 1.0);
            tail.were_home.fill(false);
        }
        self.place_bones(moment);
        self.is_fresh = true;
    }

    /// Moves on by one step, to this moment.
    pub fn advance(&mut self, moment: &SpringMoment) {
        self.set_goals(moment);
        self.is_fresh = false;
        // With BDF2, a value is `extrapolated` from its last two, plus its rate of change times this.
        let span = self.step * 2.0 / 3.0;
        for (tail, joint) in self.tails.iter_mut().zip(&self.rig.joints) {
            let slowing = 1.0 + joint.drag * span;
            let target = extrapolated(tail.positions) + extrapolated(tail.velocities) * (span / slowing);
            tail.weight = joint.mass * slowing / (span * span);
            tail.weighted_target = target * tail.weight;
        }
        self.pass_loads_up();
        self.place_bones(moment);
    }

    fn set_goals(&mut self, moment: &SpringMoment) {
        let size = moment.size(self.rig);
        for (tail, joint) in self.tails.iter_mut().zip(&self.rig.joints) {
            let bone = &moment.bones[joint.bone];
            let along = moment.model_to_world.transform_vector3(bone.transform_vector3(joint.tail));
            let animated = moment.model_to_world.transform_point3(bone.translation) + along;
            if self.is_fresh {
                // It was already moving with the actor.
                let moved = animated - tail.animated;
                tail.velocities = [moved / self.step; 2];
                tail.positions[1] = tail.positions[0] - moved;
            }
            tail.animated = animated;

            let (direction, length) = along.normalize_and_length();
            let pull = direction * joint.stiffness - DVec3::Y * joint.gravity;
            let strength = pull.length();
            let is_pulled = strength > 0.0 && length > 0.0;
            (tail.animated_direction, tail.length) = (direction, length);
            tail.goal = if is_pulled { pull * (length / strength) } else { along };
            tail.spring_constant = if is_pulled { joint.load * strength * size / length } else { 0.0 };
        }
    }

    /// Gaussian elimination from the tips up: a joint acts on the one above as its weight and its spring in series.
    fn pass_loads_up(&mut self) {
        for (index, joint) in self.rig.joints.iter().enumerate().rev() {
            let Some(parent) = joint.parent else { continue };
            let Tail { weight, weighted_target, spring_constant, gap, goal, .. } = self.tails[index];
            let share = spring_constant / (spring_constant + weight);
            self.tails[parent].weight += weight * share;
            self.tails[parent].weighted_target += (weighted_target - (gap + goal) * weight) * share;
        }
    }

    fn place_bones(&mut self, moment: &SpringMoment) {
        self.world_to_box.clear();
        self.world_to_box.extend(moment.colliders.iter().map(|&box_to_world| inverse(box_to_world)));
        let size = moment.size(self.rig);
        for &SprungBone { bone, is_top, joint } in &self.rig.bones {
            let parent_to_world = match self.skeleton.parent(bone) {
                None => moment.model_to_world,
                Some(parent) if is_top => moment.model_to_world * moment.bones[parent],
                Some(parent) => self.bone_to_world[parent],
            };
            let mut local = moment.locals[bone];
            let Some(index) = joint else {
                self.bone_to_world[bone] = parent_to_world * local.matrix();
                continue;
            };
            let joint = &self.rig.joints[index];
            let head = parent_to_world.transform_point3(local.translation);
            let animated = local.rotation * (local.scale * joint.tail);
            let direction = self.direction(index, head, size, moment);
            self.swings[index] = swing(parent_to_world.matrix3, animated, direction);
            local.rotation = self.swings[index] * local.rotation;
            self.bone_to_world[bone] = parent_to_world * local.matrix();

            let position = self.bone_to_world[bone].transform_point3(joint.tail);
            let gap = joint.parent.map_or(DVec3::ZERO, |parent| head - self.tails[parent].positions[0]);
            let tail = &mut self.tails[index];
            let velocity = (position - extrapolated(tail.positions)) * (1.5 / self.step);
            tail.positions = [position, tail.positions[0]];
            tail.velocities = [velocity, tail.velocities[0]];
            tail.gap = gap;
        }
    }

    /// The way that the joint points, given where its head has got to. Zero if it has no length now.
    fn direction(&mut self, index: usize, head: DVec3, size: f64, moment: &SpringMoment) -> DVec3 {
        let (joint, tail) = (&self.rig.joints[index], &mut self.tails[index]);
        let toward = tail.weighted_target - head * tail.weight + tail.goal * tail.spring_constant;
        let length = tail.length;
        let Some(direction) = toward.try_normalize().filter(|_| length > 0.0) else { return DVec3::ZERO };
        let buckles_toward = moment.model_to_world.matrix3.z_axis * (-self.rig.size / size);
        let mut segment = Segment { head, direction, length, floor: moment.floor, buckles_toward };
        let end = segment.point(1.0);
        // A floor that is well over the head is a table or a shelf.
        let relief = (self.floor_under)(moment, end).filter(|&y| y < head.y + MAX_CLIMB * length);
        segment.floor = relief.unwrap_or(moment.floor) + joint.clearance * size;
        for (probe, was_home) in joint.probes.iter().zip(&mut tail.were_home) {
            if let Some(Some(world_to_box)) = self.world_to_box.get(probe.collider) {
                segment.avoid(probe, world_to_box, was_home);
            }
        }
        segment.rise_to_floor(tail.animated_direction);
        segment.direction
    }
}

fn extrapolated([now, before]: [DVec3; 2]) -> DVec3 {
    now + (now - before) * (1.0 / 3.0)
}

/// The least rotation in local space that turns `animated`, which is in that space, along `direction` in the world.
fn swing(parent_to_world: DMat3, animated: DVec3, direction: DVec3) -> DQuat {
    // The adjugate is the inverse but for a factor, and needs no division.
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = parent_to_world;
    let adjugate = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)).transpose();
    let wanted = adjugate * direction * x.dot(adjugate.row(0)).signum();
    // The rotation halfway between none and twice the wanted one. It is not defined for exactly half a turn.
    let lengths = (animated.length_squared() * wanted.length_squared()).sqrt();
    let halfway = animated.cross(wanted).extend(lengths + animated.dot(wanted));
    DQuat::from_vec4(halfway.normalize_or(DVec4::W))
}
