//! An actor or a prop.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Acting, Billboard, Body, MaterialOverride, ModelPose, NamedClip, Provenance, Target};
use crate::anim::{Bone, Clip, Curve, LocalPose, Skeleton};
use crate::base::math::{Transform, rotation_from_degrees};
use crate::rigging::{Humanoid, recognise};

pub struct Object {
    pub name: String,
    pub body: Arc<Body>,
    /// An index into the scene's assets. It replaces the pieces' own.
    pub texture: Option<usize>,
    pub skeleton: Arc<Skeleton>,
    pub clip: Option<Arc<Clip>>,
    /// The clips that `animation` can name.
    pub clip_names: Arc<[String]>,
    /// Which of the motion's bones moves which of the skeleton's, where that is not by name.
    pub bone_map: Arc<[(String, usize)]>,
    /// The centre of the rest bounds, in model space.
    pub centre: DVec3,
    /// What `height` does to the model before it is placed.
    pub fit: Option<Transform>,
    pub position: DVec3,
    /// Degrees.
    pub rotation: DVec3,
    pub scale: DVec3,
    /// Replaces `position`.
    pub path: Option<Curve<DVec3>>,
    /// Replaces the Y of `rotation`.
    pub heading: Option<Curve<f64>>,
    /// These replace `rotation` and `scale`.
    pub turning: Option<Curve<DVec3>>,
    pub scaling: Option<Curve<DVec3>>,
    /// Steps between 0 and 1.
    pub visible: Option<Curve<f64>>,
    /// The height of the floor under it, if it is anchored. It is added to its Y.
    pub ground: Option<Curve<f64>>,
    pub scenery: Scenery,
    /// For a prop of a set, from the level's space to the world.
    pub stage: Option<DAffine3>,
    /// The times of its path's keys as they were written, in order. A steered heading has many more.
    pub key_times: Vec<f64>,
    /// What it is attached to: an object or a bone. These form no cycle.
    pub holder: Option<Target>,
    pub acting: Acting,
    /// Poses a second, if they are stepped.
    pub pose_rate: Option<f64>,
    /// The radius of its shadow, in model space.
    pub shadow: Option<f64>,
    /// It overrides the pieces' own.
    pub finish: MaterialOverride,
    pub billboard: Billboard,
    pub origin: Provenance,
    /// Those that it plays in the film, each once.
    pub played_clips: Vec<NamedClip>,
    /// One for each of `clip_names`, if the loader was asked for them.
    pub all_clips: Vec<NamedClip>,
}

impl Object {
    pub fn bones(&self) -> &[Bone] {
        self.skeleton.bones()
    }

    /// Whether its pose is more than one clip's.
    pub fn is_directed(&self) -> bool {
        let Acting { timeline, planting, constraints } = &self.acting;
        timeline.is_some() || planting.is_some() || !constraints.is_empty() || self.pose_rate.is_some()
    }

    /// Whether its bones and morphs stay as they are.
    pub fn is_rigid(&self) -> bool {
        self.played_clips.is_empty() && self.acting.constraints.is_empty()
    }

    /// Whether it stays where it is put.
    pub fn is_fixed(&self) -> bool {
        self.is_rigid() && self.holder.is_none() && !self.travels()
    }

    /// Whether its own transform changes, but for root motion.
    pub fn travels(&self) -> bool {
        self.path_times().next().is_some() || self.scenery.spin != DVec3::ZERO
    }

    /// The moment of its path that shows at `t`.
    pub fn path_time(&self, t: f64) -> f64 {
        match (self.scenery.loop_from, self.key_times.last()) {
            (Some(start), Some(&end)) if t >= end && end > start => start + (t - start) % (end - start),
            _ => t,
        }
    }

    pub fn humanoid(&self) -> Option<Humanoid> {
        recognise(&self.skeleton, &self.body.skin)
    }

    /// Of the keys of its path.
    pub fn path_times(&self) -> impl Iterator<Item = f64> {
        let vectors = [&self.path, &self.turning, &self.scaling].into_iter().flatten().flat_map(Curve::times);
        let ground = self.ground.iter().filter(|ground| ground.keys().len() > 1);
        vectors
            .chain([&self.heading, &self.visible].into_iter().flatten().chain(ground).flat_map(Curve::times))
    }

    /// Its own position, rotation and scale, with any root motion.
    pub fn transform(&self, t: f64) -> Transform {
        let along = self.path_time(t);
        let at =
            |curve: &Option<Curve<DVec3>>, still| curve.as_ref().map_or(still, |curve| curve.sample(along));
        let (angles, scale) = (at(&self.turning, self.rotation), at(&self.scaling, self.scale));
        let rotation = rotation_from_degrees(
            self.heading.as_ref().map_or(angles, |heading| angles.with_y(heading.sample(along)))
                + self.scenery.spin * t,
        );
        let mut translation = at(&self.path, self.position);
        translation.y += self.ground.as_ref().map_or(0.0, |ground| ground.sample(t));
        if let Some(timeline) = &self.acting.timeline {
            translation +=
                rotation * (timeline.travel(t) * scale * self.fit.map_or(DVec3::ONE, |fit| fit.scale));
        }
        Transform { translation, rotation, scale }
    }

    /// The moment whose pose shows at `t`.
    pub fn pose_time(&self, t: f64) -> f64 {
        // A frame that falls on a step must not be a hair before it.
        self.pose_rate.map_or(t, |rate| (t * rate + 1e-6).floor() / rate)
    }

    /// Poses it by its clips alone.
    pub fn play(&self, t: f64, room: &mut ModelPose) {
        self.pose_with(room, |pose| match (&self.acting.timeline, &self.clip) {
            (Some(timeline), _) => timeline.apply(&self.skeleton, t, pose),
            (None, Some(clip)) => pose.apply(clip, clip.time(t)),
            (None, None) => {}
        });
    }

    /// `change` is given the pose at rest.
    pub fn pose_with(&self, room: &mut ModelPose, change: impl FnOnce(&mut LocalPose)) {
        let pose = &mut room.local;
        pose.bones.clear();
        pose.bones.extend(self.bones().iter().map(|bone| bone.rest));
        pose.morphs.clear();
        pose.morphs.extend(self.body.morphs.iter().map(|&(_, weight)| weight));
        change(pose);
        self.skeleton.chain(&pose.bones, &mut room.bones);
    }
}

/// What a prop may have and an actor may not.
#[derive(Clone, Copy, Default)]
pub struct Scenery {
    /// Degrees a second.
    pub spin: DVec3,
    /// After its last key, the path goes on from this time.
    pub loop_from: Option<f64>,
    pub draw_range: Option<f64>,
    pub is_backdrop: bool,
}
