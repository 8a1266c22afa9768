//! Binds a motion to an actor: its tracks to the bones, by name or by retargeting, and its weights to the morph targets.

mod by_name;
mod curves;
mod retargeted;
mod same_rig;
mod unfollowed;

use std::sync::Arc;

pub use self::unfollowed::NeedlessTrackNotes;
use super::bone_map::{self, Pair};
use super::clips::FoundMotion;
use super::shared::MotionTarget;
use super::skeleton::Rig;
use crate::anim::Clip;
use crate::base::diagnostic::{Report, UnmatchedBone};
use crate::base::ids::BoneId;
use crate::document::{BoneMap, Model, Motion, Space};
use crate::json::Place;
use crate::scene::Body;

#[derive(Default)]
pub struct BoundMotion {
    pub clip: Arc<Clip>,
    /// Each bone of the motion with the actor's bone that follows it. Empty if they pair by name.
    pub bone_map: Arc<[(String, BoneId)]>,
    /// The bone and the place of each track whose keys a person wrote.
    pub written_tracks: Arc<[(BoneId, Place)]>,
    /// Where the motion is written, if its keys are along the model's axes and pair by name.
    pub place: Option<Place>,
    /// The height of the actor's bind pose in model space, if the clip stands it in that pose and not in its saved one.
    pub bind_height: Option<f64>,
    /// The names of the tracks that move no bone, each with the bone that was probably meant.
    unmatched: Vec<(String, Option<String>)>,
    /// Those of them that no bone of the actor could follow, such as fingers when it has none.
    needless: Vec<String>,
}

impl BoundMotion {
    /// For an actor whose skeleton is broken.
    pub fn without_tracks(motion: &Motion) -> Self {
        let clip = Clip { duration: motion.length(), looping: motion.looping, ..Clip::default() };
        Self { clip: clip.into(), ..Self::default() }
    }

    pub fn report_unmatched(&self, actor: &str, report: &mut Report) {
        for (name, suggestion) in self.unmatched.iter().cloned() {
            report.add_unmatched_bone(UnmatchedBone { actor: actor.to_owned(), name, suggestion });
        }
    }
}

/// How a motion is to be bound.
pub struct BindingPlan<'a> {
    method: Method<'a>,
    /// From `boneMap`. They count the source's bones if the motion is retargeted, and else its tracks.
    pub pairs: Vec<Pair>,
}

enum Method<'a> {
    /// `may_guess` lets a track such as `hand_l` move a humanoid's bone of another name.
    ByName { may_guess: bool },
    /// From the skeleton that the motion was made for.
    Retarget(&'a Rig),
}

pub struct MotionBinder<'a> {
    motion: &'a Motion,
    /// The motion's length, in seconds.
    length: f64,
    rig: &'a Rig,
    body: &'a Body,
    /// The models that came with the motion's skeleton and with the actor's.
    source_model: Option<&'a Arc<Model>>,
    target_model: Option<&'a Model>,
    /// The actor's name, for messages.
    actor: &'a str,
}

impl<'a> MotionBinder<'a> {
    pub fn new(found: &'a FoundMotion, rig: &'a Rig, target: &MotionTarget<'a>) -> Self {
        Self {
            motion: &found.motion,
            length: found.motion.length(),
            rig,
            body: target.body,
            source_model: found.model.as_ref(),
            target_model: target.model,
            actor: target.actor,
        }
    }

    /// `source` is the skeleton that the motion was made for, if that is known.
    pub fn plan(&self, source: Option<&'a Rig>, bone_map: &BoneMap, report: &mut Report) -> BindingPlan<'a> {
        let named_pairs = bone_map::find_actor_bones(bone_map, self.rig, self.actor, report);
        let moves_a_bone = named_pairs.iter().any(|(_, to)| to.is_some());
        let (method, names) = match source {
            Some(source) if moves_a_bone || !self.is_same_rig(source) => {
                (Method::Retarget(source), source.bone_names().collect())
            }
            _ => {
                let may_guess =
                    source.is_none() && self.motion.space == Space::Model && self.rig.has_body_parts();
                (Method::ByName { may_guess }, self.track_names())
            }
        };
        BindingPlan { method, pairs: bone_map::find_motion_bones(&named_pairs, &names, report) }
    }

    pub fn bind(&self, plan: &BindingPlan, report: &mut Report) -> BoundMotion {
        let mut clip = Clip { duration: self.length, looping: self.motion.looping, ..Clip::default() };
        let bound = match plan.method {
            Method::ByName { may_guess } => self.bind_by_name(&plan.pairs, may_guess, &mut clip, report),
            Method::Retarget(source) => self.retarget(source, &plan.pairs, &mut clip, report),
        };
        clip.morphs = self.morph_curves(report);
        clip.name = self.motion.name.clone();
        BoundMotion { clip: clip.into(), ..bound }
    }

    fn track_names(&self) -> Vec<&'a str> {
        self.motion.tracks.iter().map(|track| track.bone.value.as_str()).collect()
    }
}
