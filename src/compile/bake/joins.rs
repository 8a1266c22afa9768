//! Keeps the body in place where one clip takes over from another that it was made to join.
//!
//! Root motion is taken out of each clip, so each is shown where it starts. That suits a walk, which hands over to a clip
//! that starts at the origin again. But after sitting down comes a clip that starts on the seat, and the way back to the
//! seat would count twice. Every point here is that of the bone that carries the body, on the floor, in model space.

use glam::{DAffine3, DVec3};

use super::on_the_spot::path_rests;
use crate::anim::{Clock, Cue, Curve, Skeleton};
use crate::base::ids::{BoneId, TiVec};
use crate::base::math::Bounds;
use crate::document;
use crate::rigging::moving_root;

/// Two points meet if the gap between them is under this share of the one that there would otherwise be.
const MEETING: f64 = 0.25;
/// A clip returns if it ends under this share as far from the rest pose as it starts.
const RETURNING: f64 = 0.5;
/// Under this share of the skeleton's radius, a jump does not show.
const SLIGHT: f64 = 0.01;
/// Up to this share, a jump between two clips is closed if they agree in their pose.
const NEAR: f64 = 0.25;
/// A transition stays within this many of the skeleton's radii from the rest pose, which is as far as a body falls.
const TRANSITION_REACH: f64 = 2.0;
/// A clip changes the posture if the body sinks or rises by over this share of the skeleton's radius. A stride does not.
const NEW_POSTURE: f64 = 0.1;
/// A clip that is replaced within this many seconds of its end was meant to play once.
const LATE_SECONDS: f64 = 0.05;

/// A cue that is not a layer, with its entry of `play`. That of `animation` has none.
pub type WrittenCue<'a> = (Cue, Option<&'a document::Cue>);

/// The first or the last moment of a clip, in the direction in which it plays.
struct End {
    clip_time: f64,
    pose: TiVec<BoneId, DAffine3>,
    point: DVec3,
}

impl End {
    /// Where the body is drawn at this moment, apart from the cue's shift.
    fn shown(&self, cue: &Cue) -> DVec3 {
        self.point - cue.root_motion.as_ref().map_or(DVec3::ZERO, |travel| travel.sample(self.clip_time))
    }

    /// The mean height of these bones.
    fn height(&self, bones: &[BoneId]) -> f64 {
        bones.iter().map(|&bone| self.pose[bone].translation.y).sum::<f64>() / bones.len() as f64
    }

    /// How far the two poses differ, wherever they stand.
    fn difference(&self, other: &Self, bones: &[BoneId]) -> f64 {
        let limb = |end: &Self, bone: BoneId| end.pose[bone].translation - end.point;
        bones.iter().map(|&bone| limb(self, bone).distance(limb(other, bone))).fold(0.0, f64::max)
    }
}

struct Ends {
    entry: End,
    exit: End,
}

/// What a cue has to know of the one after it.
#[derive(Clone, Copy)]
struct Following {
    start: f64,
    entry: DVec3,
    /// It is a transition, or has no root motion.
    is_in_pose: bool,
    /// From it on, the clips join until one returns or the timeline ends.
    joins_up: bool,
}

struct Joiner<'a> {
    skeleton: &'a Skeleton,
    root: BoneId,
    /// That bone and all below it.
    body: Vec<BoneId>,
    /// Where the root is at rest.
    home: DVec3,
    radius: f64,
    /// The positions of the actor's path.
    path: Option<&'a Curve<DVec3>>,
}

/// `cues` are in the order of their starts.
pub fn join(cues: &mut [WrittenCue], skeleton: &Skeleton, path: Option<&Curve<DVec3>>) {
    let sizes = skeleton.subtree_sizes();
    let travelling = cues.iter().filter(|(cue, _)| cue.root_motion.is_some());
    let root =
        travelling.filter_map(|(cue, _)| moving_root(skeleton, &cue.clip)).min_by_key(|&bone| sizes[bone]);
    let Some((root, bounds)) = root.zip(Bounds::around(skeleton.heads())) else { return };
    let body = skeleton.bones().keys().filter(|&bone| skeleton.is_under(bone, root)).collect();
    let home = skeleton.head(root).with_y(0.0);
    let joiner = Joiner { skeleton, root, body, home, radius: bounds.radius(), path };
    joiner.leave_transitions_in_pose(cues);
    joiner.shift_to_meet(cues);
}

impl Joiner<'_> {
    fn ends(&self, cue: &Cue) -> Ends {
        let end = |clip_time| {
            let pose = self.skeleton.pose(&cue.clip, clip_time);
            End { clip_time, point: pose[self.root].translation.with_y(0.0), pose }
        };
        let mut clip_times = [0.0, cue.clip.duration];
        if matches!(cue.clock, Clock::Rate(rate) if rate < 0.0) {
            clip_times.reverse();
        }
        let [entry, exit] = clip_times.map(end);
        Ends { entry, exit }
    }

    /// For each cue, whether it is a *transition*, such as sitting down, which moves the body a short way to where the
    /// next clip starts, or back to the rest pose, or to where it [settles](Self::settles).
    ///
    /// If the clips after it do not join up, an actor without a path has to carry on from there, so that is root motion.
    fn transitions(&self, cues: &[WrittenCue]) -> Vec<bool> {
        let mut transitions = vec![false; cues.len()];
        let mut next: Option<Following> = None;
        for (index, (cue, written)) in cues.iter().enumerate().rev() {
            let ends = self.ends(cue);
            let [entry, exit] = [ends.entry.point, ends.exit.point];
            let [entry_away, exit_away] = [entry, exit].map(|point| point.distance(self.home));
            let travels = cue.root_motion.is_some();
            let otherwise = if travels { exit_away.min(exit.distance(entry)) } else { exit_away };
            let is_continued = next.is_some_and(|next| {
                let stays = if travels && !cue.moves_actor { next.is_in_pose } else { next.joins_up };
                stays && next.entry.distance(exit) < MEETING * otherwise
            });
            let returns = index > 0 && exit_away < RETURNING * entry_away;
            let until = next.map_or(f64::INFINITY, |next| next.start);
            let is_leading = |written: &document::Cue| {
                (is_continued || returns) && may_be_transition(cue, written, until)
                    || next.is_none() && self.settles(cue, written, &ends)
            };
            let is_transition = travels
                && entry_away.max(exit_away) <= TRANSITION_REACH * self.radius
                && written.is_some_and(is_leading);
            let joins_up = is_transition || !travels && (is_continued || returns || next.is_none());
            let is_in_pose = is_transition || !travels;
            next = Some(Following { start: cue.span.start, entry, is_in_pose, joins_up });
            transitions[index] = is_transition;
        }
        transitions
    }

    /// Whether the last cue sits, falls or rises at the end of a path, which would otherwise hold the body on the spot.
    fn settles(&self, cue: &Cue, written: &document::Cue, ends: &Ends) -> bool {
        let rise = ends.exit.height(&self.body) - ends.entry.height(&self.body);
        written.root_motion.is_none()
            && rise.abs() > NEW_POSTURE * self.radius
            && self.path.is_some_and(|path| path_rests(path, cue, f64::INFINITY))
    }

    /// A transition has no root motion, unless it has to undo that of the clip which led to its start. It plays once if
    /// another clip follows.
    fn leave_transitions_in_pose(&self, cues: &mut [WrittenCue]) {
        let transitions = self.transitions(cues);
        // The exit of the last clip that moved the actor.
        let mut carried_to = self.home;
        let last = cues.len() - 1;
        for (index, ((cue, _), is_transition)) in cues.iter_mut().zip(transitions).enumerate() {
            let Ends { entry, exit } = self.ends(cue);
            if is_transition {
                cue.looping &= index == last;
                if entry.point.distance(carried_to) < MEETING * carried_to.distance(self.home) {
                    cue.shift = self.home - entry.point;
                } else {
                    cue.root_motion = None;
                }
            }
            if cue.moves_actor && cue.root_motion.is_some() {
                carried_to = exit.point;
            }
        }
    }

    /// Shifts each clip that carries on from the end of the one before, and keeps that shift while the clips join.
    fn shift_to_meet(&self, cues: &mut [WrittenCue]) {
        let mut exit = self.ends(&cues[0].0).exit;
        for index in 1..cues.len() {
            let (before, cue) = (&cues[index - 1].0, &cues[index].0);
            let Ends { entry, exit: next_exit } = self.ends(cue);
            let closing = exit.shown(before) + before.shift - entry.shown(cue);
            let jump = closing.length();
            let travels = before.root_motion.is_some() || cue.root_motion.is_some();
            let is_same_pose =
                jump < NEAR * self.radius && entry.difference(&exit, &self.body) < SLIGHT * self.radius;
            let carries_on = travels && (entry.point.distance(exit.point) < MEETING * jump || is_same_pose);
            let is_kept = cues[index].1.is_some_and(document::Cue::is_kept);
            cues[index].0.shift = if is_kept || jump < SLIGHT * self.radius {
                DVec3::ZERO
            } else if carries_on {
                closing
            } else if closing.distance(before.shift) < MEETING * jump {
                before.shift
            } else {
                cue.shift
            };
            exit = next_exit;
        }
    }
}

/// Whether the entry leaves root motion to rigreel, and plays its clip only once before the time `until`.
fn may_be_transition(cue: &Cue, written: &document::Cue, until: f64) -> bool {
    let Some(speed) = written.speed else { return false };
    let ends_by = cue.offset + (until - LATE_SECONDS - cue.span.start) * speed;
    let is_replaced_in_time = written.looping.is_none() && speed > 0.0 && ends_by <= cue.clip.duration;
    written.root_motion.is_none() && (!cue.looping || is_replaced_in_time)
}
