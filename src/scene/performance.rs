//! What moves an actor's bones and morph targets. `eval::Frame` plays it.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::{Blocks, Objects, Springs, Target};
use crate::anim::{AimRule, Clip, Ease, FadeSpan, Planting, Timeline, TwoBones};
use crate::base::ids::{BoneId, ObjectId};
use crate::json::Place;

#[derive(Default)]
pub struct Performance {
    /// The clip that `animation` names.
    pub clip: Option<Arc<Clip>>,
    /// From `play`. It takes the place of `clip`.
    pub timeline: Option<Timeline>,
    pub planting: Option<Blocks<Planting>>,
    /// For an actor with `footsteps`: the times at which a foot lands, in the same blocks as planting.
    pub footfalls: Option<Blocks<Vec<f64>>>,
    /// In the order in which they apply.
    pub constraints: Vec<Constraint>,
    pub springs: Option<Springs>,
    /// Poses a second, if each pose is held until the next.
    pub pose_rate: Option<f64>,
}

impl Performance {
    /// Whether the pose is more than one clip's, springs aside.
    pub fn is_directed(&self) -> bool {
        self.timeline.is_some()
            || self.planting.is_some()
            || !self.constraints.is_empty()
            || self.pose_rate.is_some()
    }

    /// The moment whose pose is held at `t`.
    pub fn pose_time(&self, t: f64) -> f64 {
        // A frame that falls on a step must not be a hair before it.
        self.pose_rate.map_or(t, |rate| (t * rate + 1e-6).floor() / rate)
    }
}

/// The times in `span` at which a foot of the actor lands while it is visible, in order. None without `footsteps`.
pub fn footfalls(objects: &Objects, actor: ObjectId, span: Range<f64>) -> Vec<f64> {
    let mut times = Vec::new();
    if let Some(blocks) = &objects[actor].performance.footfalls
        && let Some(first) = Planting::block_at(span.start.max(0.0))
        && let Some(last) = Planting::block_at(span.end + Planting::STEP)
    {
        for block in first..=last {
            times.extend(blocks.get(objects, block).iter().filter(|t| span.contains(t)));
        }
    }
    times
}

/// An entry of `aim` or `reach`.
pub struct Constraint {
    pub span: FadeSpan,
    /// The shape of its fades.
    pub ease: Ease,
    pub target: Target,
    pub kind: ConstraintKind,
    /// For an aim with `limit` or `add`.
    pub aim_rule: Option<AimRule>,
    /// For a reach, what its middle joint points toward.
    pub pole: Option<Target>,
}

impl Constraint {
    pub fn weight(&self, t: f64) -> f64 {
        self.ease.apply(self.span.weight(t))
    }

    /// Whether the two share their weight, as aims of one bone do if both have a rule.
    pub fn cross_fades_with(&self, other: &Self) -> bool {
        let ruled_bone = |constraint: &Self| match (&constraint.kind, constraint.aim_rule) {
            (&ConstraintKind::Aim { bone, .. }, Some(_)) => Some(bone),
            _ => None,
        };
        ruled_bone(self).is_some_and(|bone| ruled_bone(other) == Some(bone))
    }
}

pub enum ConstraintKind {
    /// `axis` is the way that the bone points at rest, in model space.
    Aim {
        bone: BoneId,
        axis: DVec3,
    },
    Reach(TwoBones),
}

/// An actor's clips by name, for reports, sprite sheets and the window.
#[derive(Default)]
pub struct ClipCatalogue {
    /// The names that `animation` and `play` can use, in the order of their numbers.
    pub names: Arc<[String]>,
    /// The clips that it plays in the film, each once.
    pub played: Vec<NamedClip>,
    /// A clip for each of `names`, if the loader was asked for them.
    pub all: Vec<NamedClip>,
    /// Each bone of the motion with the actor's bone that follows it. Empty if they pair by name.
    pub bone_map: Arc<[(String, BoneId)]>,
}

/// A clip that an actor can play.
#[derive(Clone)]
pub struct NamedClip {
    pub name: Option<String>,
    pub clip: Arc<Clip>,
    /// The bone and the place of each track whose keys a person wrote. Empty for an imported or retargeted clip.
    pub written_tracks: Arc<[(BoneId, Place)]>,
    /// Where its motion is written. `None` for an imported or retargeted clip.
    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "the window sets keys there"))]
    pub place: Option<Place>,
}
