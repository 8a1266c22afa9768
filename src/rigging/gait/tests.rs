//! The actor here is [`Person::T_POSE`], whose legs are 0.8 long. Its walk moves the feet by offsets, so that their
//! speeds are exact.

use std::ops::Range;

use glam::{DAffine3, DVec3, dvec3};

use super::contacts::{split_contacts, steady_contacts};
use super::jumps::find_jumps;
use super::pins::find_pins;
use super::planting::{Relief, bake_planting};
use super::*;
use crate::anim::fixtures::{assert_near, clip, curve, moved, rotated, track};
use crate::anim::{Clip, Lag, Planting, Poser, Skeleton, SkinPoint, Track};
use crate::base::ids::{BoneId, TiVec};
use crate::base::math::noise;
use crate::rigging::Humanoid;
use crate::rigging::fixtures::{FOOT_L, FOOT_R, HIPS, Person, SHIN_L, THIGH_L, THIGH_R, skeleton};

/// A cycle of one second. Each foot goes back by `stride` for half of it, the left first, and returns by way of `lift`.
fn walk(stride: f64, lift: f64) -> Clip {
    let front = [0.0, 0.0, stride / 2.0];
    let keys = [(0.0, front), (0.5, [0.0, 0.0, -stride / 2.0]), (0.75, [0.0, lift, 0.0]), (1.0, front)];
    let right = Track { lag: Some(Lag { seconds: 0.5, period: 1.0 }), ..moved(FOOT_R, &keys) };
    Clip { looping: true, ..clip([moved(FOOT_L, &keys), right]) }
}

/// Gives the feet rotations, which is what makes them rolling.
fn rolling(mut walk: Clip) -> Clip {
    for track in &mut walk.tracks {
        track.rotation = rotated(track.bone, [0.0; 3]).rotation;
    }
    walk
}

fn find_feet(skeleton: &Skeleton, skin: &[SkinPoint], clip: &Clip) -> Option<Feet> {
    Feet::find(skeleton, Humanoid::at_rest(skeleton).as_ref(), skin, [clip].into_iter())
}

struct Actor {
    skeleton: Skeleton,
    feet: Feet,
    clip: Clip,
    /// From model space to world space, by time.
    path: fn(f64) -> DAffine3,
}

impl Actor {
    fn new(clip: Clip, path: fn(f64) -> DAffine3) -> Self {
        let skeleton = Person::T_POSE.skeleton();
        Self { feet: find_feet(&skeleton, &[], &clip).unwrap(), skeleton, clip, path }
    }

    fn in_place(clip: Clip) -> Self {
        Self::new(clip, |_| DAffine3::IDENTITY)
    }

    /// Gives each foot four corners. Those of the heel share their weight with the shin, so they slip unless they are held.
    fn add_soles(&mut self) {
        let weight = |bone, point, weight| {
            (bone, self.skeleton.inverse_rest_matrix(bone).transform_point3(point), weight)
        };
        let corners = [[-0.04, -0.08, 0.5], [0.04, -0.08, 0.5], [-0.04, 0.15, 0.1], [0.04, 0.15, 0.1]];
        let mut vertices = Vec::new();
        for leg in &self.feet.legs {
            for [x, z, share] in corners {
                let point = dvec3(leg.ankle.x + x, 0.0, z);
                vertices.push([
                    weight(leg.foot, point, 1.0 - share),
                    weight(leg.limb.unwrap().lower, point, share),
                ]);
            }
        }
        self.feet.add_skin(&self.skeleton, vertices.into_iter().map(IntoIterator::into_iter));
    }

    fn pace(&self, is_planted: bool) -> Option<f64> {
        self.feet.pace(&self.skeleton, &self.clip, None, is_planted).map(|pace| (pace * 1e6).round() / 1e6)
    }

    /// With 100 samples a second.
    fn trace(&self, duration: f64) -> Trace<'_> {
        let pose_at = |t| ((self.path)(t), self.skeleton.pose(&self.clip, self.clip.time(t)));
        Trace::new(&self.skeleton, &self.feet, duration, 100.0, pose_at)
    }

    fn moment(&self, t: f64) -> Moment {
        let bones = self.skeleton.pose(&self.clip, self.clip.time(t));
        Moment { model_to_world: (self.path)(t), bones, is_visible: true }
    }

    fn walk<T>(&self, work: impl FnOnce(Walker) -> T) -> T {
        work(Walker { skeleton: &self.skeleton, feet: &self.feet, moment_at: &|t| self.moment(t) })
    }

    /// The first block.
    fn planting(&self, relief: Option<Relief>) -> Planting {
        self.walk(|walker| walker.planting(0, relief))
    }

    /// Each bone's head in world space.
    fn planted(&self, planting: &Planting, t: f64) -> TiVec<BoneId, DVec3> {
        let mut locals: TiVec<_, _> = self.skeleton.bones().iter().map(|bone| bone.rest).collect();
        self.clip.apply(self.clip.time(t), &mut locals);
        let mut pose = self.skeleton.pose(&self.clip, self.clip.time(t));
        let model_to_world = (self.path)(t);
        planting.apply(
            t,
            model_to_world,
            &mut Poser { skeleton: &self.skeleton, locals: &mut locals, pose: &mut pose },
        );
        pose.iter().map(|matrix| model_to_world.transform_point3(matrix.translation)).collect()
    }
}

fn along_z(distance: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::Z * distance)
}

/// The first sample of each contact, and the one after its last.
fn ends(contacts: &[Range<usize>]) -> Vec<[usize; 2]> {
    contacts.iter().map(|contact| [contact.start, contact.end]).collect()
}

/// A body one above the floor, and four legs of a thigh, a shin and a paw.
fn quadruped(knee_height: f64) -> Skeleton {
    let mut joints = vec![("", None, DVec3::Y), ("", Some(BoneId(0)), DVec3::Y)];
    for [x, z] in [[0.2, 1.0], [-0.2, 1.0], [0.2, -1.0], [-0.2, -1.0]] {
        let thigh = joints.len();
        for (parent, y) in [(1, 0.6), (thigh, knee_height), (thigh + 1, 0.0)] {
            joints.push(("", Some(BoneId(parent)), dvec3(x, y, z)));
        }
    }
    skeleton(joints)
}

#[test]
fn a_humanoid_has_two_legs_whose_knees_bend_forward() {
    let feet = Actor::in_place(clip([])).feet;
    let bones: Vec<_> = feet.legs.iter().map(|leg| [leg.thigh, leg.foot]).collect();
    assert_eq!(bones, [[THIGH_L, FOOT_L], [THIGH_R, FOOT_R]]);
    assert!((feet.legs[0].length - 0.8).abs() < 1e-12);
    assert_near(feet.legs[1].ankle, [-0.1, 0.1, 0.0]);
    assert_near(feet.legs[0].limb.unwrap().bend_hint, [0.0, 0.0, 1.0]);
}

#[test]
fn the_floor_is_under_the_skin_of_the_feet_or_else_their_joints() {
    let floor = |skin: &[SkinPoint]| find_feet(&Person::T_POSE.skeleton(), skin, &clip([])).unwrap().floor;
    assert_eq!(floor(&[]), 0.0);
    let hem = (dvec3(0.0, -0.5, 0.0), HIPS);
    assert_eq!(floor(&[(dvec3(0.1, 0.05, 0.0), FOOT_L), (dvec3(0.1, -0.02, 0.0), FOOT_L), hem]), -0.02);
}

#[test]
fn a_quadruped_has_four_legs_even_if_its_knees_are_near_the_floor() {
    for knee_height in [0.3, 0.1] {
        let feet = Feet::find(&quadruped(knee_height), None, &[], [].into_iter()).unwrap();
        let bones: Vec<_> = feet.legs.iter().map(|leg| [leg.thigh, leg.foot]).collect();
        assert_eq!(bones, [[2, 4], [5, 7], [8, 10], [11, 13]].map(|leg| leg.map(BoneId)));
    }
}

#[test]
fn a_snake_has_no_feet() {
    let snake =
        skeleton((0..5_usize).map(|bone| ("", bone.checked_sub(1).map(BoneId), DVec3::Z * bone as f64)));
    assert!(find_feet(&snake, &[], &clip([])).is_none());
    assert!(find_feet(&Skeleton::default(), &[], &clip([])).is_none());
}

#[test]
fn feet_roll_only_if_a_clip_animates_their_rotation() {
    let rolls = |clip| Actor::in_place(clip).feet.rolls;
    assert!(rolls(rolling(walk(0.5, 0.3))));
    assert!(!rolls(walk(0.5, 0.3)));
    assert!(!rolls(clip([rotated(FOOT_L, [10.0, 0.0, 0.0])])));
}

#[test]
fn the_pace_is_how_fast_a_foot_goes_back_while_it_is_down() {
    assert_eq!(Actor::in_place(walk(0.5, 0.3)).pace(false), Some(1.0));
    assert_eq!(Actor::in_place(rolling(walk(0.6, 0.3))).pace(false), Some(1.2));
}

#[test]
fn the_velocity_of_a_backward_walk_is_backward() {
    for (stride, speed) in [(0.5, 1.0), (-0.25, -0.5)] {
        let actor = Actor::in_place(walk(stride, 0.3));
        assert_near(actor.feet.velocity(&actor.skeleton, &actor.clip), [0.0, 0.0, speed]);
    }
}

#[test]
fn a_planted_stiff_foot_cannot_stride_beyond_its_reach() {
    let actor = Actor::in_place(walk(1.0, 0.3));
    assert_eq!(actor.pace(false), Some(2.0));
    // It reaches 0.42 of 0.8 each way, in half a second.
    assert_eq!(actor.pace(true), Some(1.344));
}

#[test]
fn standing_or_fidgeting_has_no_pace() {
    assert_eq!(Actor::in_place(clip([])).pace(false), None);
    assert_eq!(Actor::in_place(walk(0.05, 0.3)).pace(false), None);
}

#[test]
fn root_motion_gives_the_pace_by_the_length_of_its_path() {
    let actor = Actor::in_place(Clip { duration: 2.0, ..clip([]) });
    let corner = curve(&[(0.0, [0.0; 3]), (1.0, [3.0, 0.0, 0.0]), (2.0, [3.0, 0.0, 4.0])]);
    assert_eq!(actor.feet.pace(&actor.skeleton, &actor.clip, Some(&corner), false), Some(3.5));
}

#[test]
fn a_walk_has_a_footfall_each_half_cycle() {
    let actor = Actor::new(walk(0.5, 0.3), along_z);
    let trace = actor.trace(1.75);
    assert_eq!(trace.contacts.iter().map(Vec::len).collect::<Vec<_>>(), [2, 2]);
    let footfalls = actor.walk(|walker| [0, 1].map(|block| walker.footfalls(block)).concat());
    assert_eq!(footfalls.iter().filter(|&&t| t < 11.75).count(), 23);
    for (found, step) in footfalls.into_iter().zip(1..) {
        assert!(
            (found - 0.5 * f64::from(step)).abs() < 0.011,
            "{found} is more than a sample from step {step}"
        );
    }
}

#[test]
fn standing_is_one_contact_and_no_footfall() {
    let actor = Actor::in_place(clip([]));
    let trace = actor.trace(1.0);
    assert!(trace.contacts.iter().all(|contacts| ends(contacts) == [[0, 101]]));
    assert!((0..5).all(|block| actor.walk(|walker| walker.footfalls(block)).is_empty()));
}

#[test]
fn a_lift_breaks_a_contact_unless_it_is_a_flicker() {
    let contacts = |until: f64| {
        let up = [0.0, 0.2, 0.0];
        let keys = [(0.395, [0.0; 3]), (0.395, up), (until, up), (until, [0.0; 3])];
        ends(&Actor::in_place(clip([moved(FOOT_L, &keys)])).trace(1.0).contacts[0])
    };
    assert_eq!(contacts(0.595), [[0, 40], [60, 101]]);
    assert_eq!(contacts(0.435), [[0, 101]]);
}

#[test]
fn turning_on_the_spot_shuffles_one_foot_after_the_other() {
    let actor = Actor::new(clip([]), |t| DAffine3::from_rotation_y(0.9 * t));
    let trace = actor.trace(1.25);
    // The limits of 0.7 and 0.42 radians are passed after 0.778 and 0.467 seconds, and a shuffle takes 0.25.
    assert_eq!(ends(&trace.contacts[0]), [[0, 78], [103, 126]]);
    assert_eq!(ends(&trace.contacts[1]), [[0, 47], [72, 126]]);
}

#[test]
fn a_planted_foot_stays_put_though_the_actor_outruns_its_clip() {
    for walk in [walk(0.5, 0.3), rolling(walk(0.5, 0.3))] {
        let actor = Actor::new(walk, |t| along_z(1.2 * t));
        let planting = actor.planting(None);
        // The left foot is down from 1 to 1.5 seconds. Halfway through, it is under the hips.
        let ankle = actor.planted(&planting, 1.25)[FOOT_L];
        assert!(ankle.abs_diff_eq(dvec3(0.1, 0.1, 1.5), 0.005), "{ankle}");
        for t in [1.05, 1.123, 1.45] {
            assert_near(actor.planted(&planting, t)[FOOT_L], ankle.into());
        }
    }
}

#[test]
fn a_dragged_foot_is_lifted_in_its_swing() {
    for (walk, clearance) in [(walk(0.5, 0.0), 0.08), (rolling(walk(0.5, 0.0)), 0.035)] {
        let actor = Actor::new(walk, along_z);
        let ankle = actor.planted(&actor.planting(None), 0.75)[FOOT_L];
        assert_near(ankle.with_z(0.0), [0.1, 0.1 + clearance * 0.8, 0.0]);
    }
}

#[test]
fn the_hips_sink_for_a_foot_that_is_far_ahead_but_only_within_the_block() {
    let actor = Actor::in_place(clip([moved(FOOT_L, &[(0.0, [0.0, 0.0, 0.48])])]));
    let planting = actor.planting(None);
    // A leg of 0.8 that reaches 0.48 ahead is 0.64 high.
    for t in [0.0, 1.0, 2.0] {
        let heads = actor.planted(&planting, t);
        assert_near(heads[HIPS], [0.0, 0.74, 0.0]);
        assert_near(heads[FOOT_L], [0.1, 0.1, 0.48]);
        assert_near(heads[FOOT_R], [-0.1, 0.1, 0.0]);
    }
    for t in [-0.1, 6.1] {
        assert_near(actor.planted(&planting, t)[HIPS], [0.0, 0.9, 0.0]);
    }
}

#[test]
fn a_foot_whose_toe_is_on_a_step_stands_on_it() {
    let actor = Actor::in_place(clip([]));
    let step = |point: DVec3, times: &[f64], _: f64| {
        vec![if point.x > 0.0 && point.z > 0.1 { 0.32 } else { 0.0 }; times.len()]
    };
    let heads = actor.planted(&actor.planting(Some(&step)), 1.0);
    assert_near(heads[FOOT_L], [0.1, 0.42, 0.0]);
    assert_near(heads[FOOT_R], [-0.1, 0.1, 0.0]);
    // Each bone of 0.4 now falls by 0.24, so the knee is 0.32 ahead.
    assert_near(heads[SHIN_L], [0.1, 0.66, 0.32]);
}

#[test]
fn a_jump_ends_each_contact_and_is_no_footfall() {
    let actor = Actor::new(clip([]), |t| along_z(if t < 0.495 { 0.0 } else { 0.1 }));
    assert!(actor.trace(1.0).contacts.iter().all(|contacts| ends(contacts) == [[0, 50], [50, 101]]));
    assert!(actor.walk(|walker| walker.footfalls(0)).is_empty());
    let planting = actor.planting(None);
    assert_near(actor.planted(&planting, 0.494)[FOOT_L], [0.1, 0.1, 0.0]);
    assert_near(actor.planted(&planting, 0.496)[FOOT_L], [0.1, 0.1, 0.1]);
}

#[test]
fn a_trace_of_no_length_has_two_samples() {
    assert_eq!(Actor::in_place(clip([])).trace(0.0).sample_count(), 2);
}

#[test]
fn a_stiff_foot_that_the_clip_mirrors_is_laid_flat_and_not_turned_over() {
    let mirrored = Track { scale: Some(curve(&[(0.0, [-1.0, 1.0, 1.0])])), ..track(FOOT_L) };
    let actor = Actor::in_place(clip([mirrored]));
    let animated = actor.skeleton.pose(&actor.clip, 0.0);
    for (planted, animated) in actor.planted(&actor.planting(None), 1.0).into_iter().zip(animated) {
        assert_near(planted, animated.translation.into());
    }
}

/// Each foot is lifted at uneven times, and stays down or up for anything from a moment to half a minute.
fn restless(seed: u64) -> Clip {
    let foot = |bone, seed: u64| {
        let mut keys = Vec::new();
        let mut t = 0.0;
        for change in 0..40 {
            let random = noise(f64::from(change), seed);
            let offset = [0.05 * random, 0.2 * f64::from(change % 2), 0.3 * random];
            keys.push((t, offset));
            t += 30.0 * libm::pow(random, 6.0);
            keys.push((t, [0.0, offset[1], offset[2]]));
            t += 0.1;
        }
        moved(bone, &keys)
    };
    Clip { duration: 100.0, ..clip([foot(FOOT_L, seed), foot(FOOT_R, seed + 100)]) }
}

#[test]
fn each_block_is_what_a_trace_of_the_whole_film_gives() {
    let wandering = |t: f64| {
        let position = dvec3(noise(t / 9.0, 1), 0.0, (t / 21.7).floor());
        DAffine3::from_translation(position) * DAffine3::from_rotation_y(3.0 * noise(t / 14.0, 2).max(0.0))
    };
    for clip in [restless(1), rolling(restless(2)), rolling(restless(3)), rolling(walk(0.5, 0.3))] {
        let mut actor = Actor::new(clip, wandering);
        actor.add_soles();
        let mut trace =
            Trace::sampled(&actor.skeleton, &actor.feet, 0..11_000, Planting::STEP, |t| actor.moment(t));
        trace.jumps = find_jumps(&trace);
        let steady = [0, 1].map(|leg| steady_contacts(&trace, leg));
        let pins = [0, 1].map(|leg| find_pins(&trace, &steady[leg]));
        trace.contacts = [0, 1].map(|leg| split_contacts(&trace, leg, &steady[leg], &pins[leg])).into();
        assert!(!trace.jumps.is_empty() && (actor.clip.looping || !pins.concat().is_empty()));

        let whole = bake_planting(&trace, &pins, 0..7201, None);
        for number in 0..10 {
            let block = actor.walk(|walker| walker.planting(number, None));
            let samples = block.first..=block.first + Planting::BLOCK_STEPS;
            assert!(block.crouch == whole.crouch[samples.clone()], "the crouch of block {number}");
            for (leg, whole_leg) in block.legs.iter().zip(&whole.legs) {
                let mut pairs = leg.foot_poses.iter().zip(&whole_leg.foot_poses[samples.clone()]);
                assert!(pairs.all(|(a, b)| (a.ankle, a.rotation) == (b.ankle, b.rotation)), "block {number}");
            }
        }
    }
}
