//! Prepares a clip to be drawn as sprites: it plays in place, faces the viewer, and is sampled at even intervals.
//!
//! The actor plays it solo, at the origin of world space. *Pivot space* has its origin at the point that the actor
//! stands on, and the actor faces +Z in it.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::sprite_springs::solo_swings;
use crate::anim::{Cue, Swings};
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::{Bounds, rotation_from_degrees};
use crate::compile::{cue_in_place, is_cycle};
use crate::eval::{Frame, Solo};
use crate::rigging::{Feet, Humanoid, Trace};
use crate::scene::{NamedClip, Scene};

/// The seconds that a clip of a single pose shows for.
const STILL_INTERVAL: f64 = 0.1;

/// How many frames a clip gets.
#[derive(Clone, Copy, Debug)]
pub enum Sampling {
    Count(u32),
    /// About this many for each second. The clip keeps its length.
    Rate(f64),
}

pub struct SpriteClip {
    pub name: String,
    /// At least one.
    pub frames: Vec<SpriteFrame>,
    /// The seconds that each frame shows for.
    pub interval: f64,
    pub loops: bool,
    pub world_to_pivot: DAffine3,
    actor: ObjectId,
    cue: Cue,
    swings: Option<Swings>,
}

pub struct SpriteFrame {
    pub clip_time: f64,
    /// The bones of the feet that are on the ground.
    pub feet_down: Vec<BoneId>,
}

impl SpriteClip {
    /// Without a clip, the actor is at rest. A single pose has one frame, whatever `sampling` says.
    ///
    /// `loops` is the user's word on whether it is a cycle.
    pub fn new(
        scene: &Scene,
        actor: ObjectId,
        humanoid: Option<&Humanoid>,
        name: String,
        named: Option<&NamedClip>,
        sampling: Sampling,
        loops: Option<bool>,
    ) -> Self {
        let skeleton = &scene.objects[actor].skeleton;
        let clip = named.map(|named| Arc::clone(&named.clip)).unwrap_or_default();
        let cue = cue_in_place(scene, actor, &clip);
        let solo = Solo { actor, cue: &cue, swings: None };
        let start = Frame::with_solo(&scene.objects, 0.0, Some(solo));
        let bounds = start.posed_bounds(actor, &scene.assets).unwrap_or(Bounds::at(DVec3::ZERO));

        let is_cycle = loops.unwrap_or_else(|| named.is_none_or(|named| is_cycle(scene, actor, named)));
        let loops = loops.unwrap_or(is_cycle && clip.looping);
        let (times, interval) = sample_times(clip.duration, sampling, is_cycle);
        let frames = frames_at(scene, solo, humanoid, &times);

        let facing = humanoid.map_or(0.0, |humanoid| humanoid.facing_degrees(skeleton, Some(&clip)));
        let pivot = start.model_to_world(actor).transform_point3(pivot_under(bounds));
        let world_to_pivot = DAffine3::from_quat(rotation_from_degrees(DVec3::Y * -facing))
            * DAffine3::from_translation(-pivot);
        let swings = solo_swings(scene, solo, is_cycle, pivot.y);
        Self { name, frames, interval, loops, world_to_pivot, actor, cue, swings }
    }

    /// Makes a frame pose the actor by this clip. The frame's time is then clip time.
    pub fn solo(&self) -> Solo<'_> {
        Solo { actor: self.actor, cue: &self.cue, swings: self.swings.as_ref() }
    }
}

impl Sampling {
    /// For a clip of these seconds. A single pose has one frame.
    pub fn frame_count(self, duration: f64, is_cycle: bool) -> u32 {
        match self {
            _ if duration <= 0.0 => 1,
            Self::Count(count) => count,
            Self::Rate(fps) => ((duration * fps).round() as u32).max(1).saturating_add((!is_cycle).into()),
        }
    }
}

/// The clip time of each frame, and the seconds that each shows for. A cycle's end is left out, since it is its start.
fn sample_times(duration: f64, sampling: Sampling, is_cycle: bool) -> (Vec<f64>, f64) {
    let frame_count = sampling.frame_count(duration, is_cycle);
    let gaps = f64::from(if is_cycle { frame_count } else { (frame_count - 1).max(1) });
    let times = (0..frame_count).map(|frame| duration * f64::from(frame) / gaps).collect();
    let interval = match sampling {
        _ if duration <= 0.0 => STILL_INTERVAL,
        Sampling::Count(count) => duration / f64::from(count),
        Sampling::Rate(_) => duration / gaps,
    };
    (times, interval)
}

/// The model's origin, on each axis on which a body with these bounds stands there. Otherwise, the middle of its
/// underside. Both are in model space.
fn pivot_under(bounds: Bounds) -> DVec3 {
    let centre = bounds.centre();
    let height = bounds.max.y - bounds.min.y;
    let is_over_origin = centre.with_y(0.0).length() <= bounds.radius();
    let is_on_floor = (-0.25 * height..=height).contains(&bounds.min.y);
    let pivot = if is_over_origin { DVec3::ZERO } else { centre };
    pivot.with_y(if is_on_floor { 0.0 } else { bounds.min.y })
}

/// A frame for each clip time, with the feet that are down then. Those are found as footsteps are, with the actor
/// travelling at the clip's pace.
fn frames_at(scene: &Scene, solo: Solo, humanoid: Option<&Humanoid>, times: &[f64]) -> Vec<SpriteFrame> {
    let object = &scene.objects[solo.actor];
    let clip = &*solo.cue.clip;
    let Some(feet) = Feet::find(&object.skeleton, humanoid, &object.body.skin, [clip].into_iter()) else {
        return times.iter().map(|&clip_time| SpriteFrame { clip_time, feet_down: Vec::new() }).collect();
    };
    // With some of the cycle before and after, a contact at either end of the clip is whole.
    let margin = if clip.duration > 0.0 { clip.duration.min(1.0) } else { 1.0 };
    let trace = trace_feet(scene, solo, &feet, margin);
    let frame_at = |&clip_time: &f64| {
        let sample = trace.samples_in(clip_time + margin);
        let legs = feet.legs.iter().zip(&trace.contacts);
        let legs_down = legs.filter(|(_, contacts)| contacts.iter().any(|contact| contact.contains(&sample)));
        SpriteFrame { clip_time, feet_down: legs_down.map(|(leg, _)| leg.foot).collect() }
    };
    times.iter().map(frame_at).collect()
}

/// Follows the feet through the clip, and through `margin` seconds of its cycle on each side.
fn trace_feet<'a>(scene: &Scene, solo: Solo, feet: &'a Feet, margin: f64) -> Trace<'a> {
    let skeleton = &scene.objects[solo.actor].skeleton;
    let duration = solo.cue.clip.duration;
    let velocity = match &solo.cue.root_motion {
        Some(root_motion) => root_motion.sample(duration) / duration,
        None => feet.velocity(skeleton, &solo.cue.clip),
    };
    let mut frame = Frame::with_solo(&scene.objects, 0.0, Some(solo));
    Trace::new(skeleton, feet, duration + 2.0 * margin, Trace::PLANTING_RATE, |t| {
        let needs_no_wrap = (margin..=margin + duration).contains(&t) || duration == 0.0;
        frame.set_time(if needs_no_wrap { t - margin } else { (t - margin).rem_euclid(duration) });
        (DAffine3::from_translation(velocity * t), frame.pose(solo.actor).bones.clone())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clip_that_is_no_cycle_shows_its_end() {
        assert_eq!(sample_times(3.0, Sampling::Count(3), true), (vec![0.0, 1.0, 2.0], 1.0));
        assert_eq!(sample_times(3.0, Sampling::Count(3), false), (vec![0.0, 1.5, 3.0], 1.0));
        assert_eq!(sample_times(3.0, Sampling::Count(1), false), (vec![0.0], 3.0));
        assert_eq!(sample_times(3.0, Sampling::Rate(0.9), true), (vec![0.0, 1.0, 2.0], 1.0));
        assert_eq!(sample_times(3.0, Sampling::Rate(0.9), false), (vec![0.0, 1.0, 2.0, 3.0], 1.0));
    }

    #[test]
    fn a_single_pose_has_one_frame() {
        for sampling in [Sampling::Count(8), Sampling::Rate(12.0)] {
            assert_eq!(sample_times(0.0, sampling, true), (vec![0.0], STILL_INTERVAL));
        }
    }

    #[test]
    fn the_pivot_leaves_the_origin_only_for_a_body_that_does_not_stand_there() {
        let cube_at = |min: DVec3| Bounds { min, max: min + 2.0 };
        assert_eq!(pivot_under(cube_at(DVec3::new(-0.5, 0.1, -0.5))), DVec3::ZERO);
        assert_eq!(pivot_under(cube_at(DVec3::splat(-1.0))), DVec3::NEG_Y);
        assert_eq!(pivot_under(cube_at(DVec3::new(10.0, 5.0, 0.0))), DVec3::new(11.0, 5.0, 1.0));
    }
}
