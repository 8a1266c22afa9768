//! An actor or a prop.

use std::collections::HashSet;
use std::iter::successors;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{
    AnimatedTransform, Billboard, Body, ClipCatalogue, Flipbook, Holders, MaterialOverride, ModelPose,
    Performance, Provenance, SkeletonSource, Target,
};
use crate::anim::{Bone, LocalPose, Skeleton};
use crate::base::ids::{BoneId, ObjectId, TextureId, TiSlice};
use crate::base::math::{Transform, rotation_from_degrees};

/// All of a scene's objects: the actors, and then the props.
pub type Objects = TiSlice<ObjectId, Object>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Actor,
    Prop,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Actor => "actor",
            Self::Prop => "prop",
        }
    }
}

pub struct Object {
    pub name: String,
    pub role: Role,
    /// The prop whose `array` made it. It has that prop's `provenance`.
    pub copy_of: Option<ObjectId>,
    pub body: Arc<Body>,
    pub skeleton: Arc<Skeleton>,
    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "the window moves joints there"))]
    pub skeleton_source: SkeletonSource,
    /// Replaces the textures of the body's submeshes.
    pub texture: Option<TextureId>,
    /// The flipbook of each of the body's submeshes. Empty if none has one.
    pub flipbooks: Vec<Option<Arc<Flipbook>>>,
    /// Overrides the materials of the body's submeshes.
    pub material: MaterialOverride,
    pub billboard: Billboard,
    /// The radius of its blob shadow, in model space.
    pub shadow_radius: Option<f64>,
    pub scenery: Scenery,
    /// The centre of the rest bounds, in model space.
    pub centre: DVec3,
    /// From model space to the object's space: the scale and lift that give it its `height`, and the shift to its `pivot`.
    pub fit: Option<Transform>,
    pub transform: AnimatedTransform,
    /// For a prop of a set, from the level's space to world space.
    pub set_to_world: Option<DAffine3>,
    /// The object or bone that it is attached to at each time. The holders of one moment form no cycle.
    pub holder: Option<Holders>,
    pub performance: Performance,
    pub clips: ClipCatalogue,
    pub provenance: Provenance,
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

impl Object {
    pub fn bones(&self) -> &TiSlice<BoneId, Bone> {
        self.skeleton.bones()
    }

    /// The texture that the body's submesh of this index shows at `t`.
    pub fn texture_at(&self, submesh: usize, t: f64) -> Option<TextureId> {
        match self.flipbooks.get(submesh) {
            Some(Some(flipbook)) => Some(flipbook.cell_at(t)),
            _ => self.texture.or(self.body.submeshes[submesh].texture),
        }
    }

    pub fn is_actor(&self) -> bool {
        self.role == Role::Actor
    }

    pub fn is_in_set(&self) -> bool {
        self.set_to_world.is_some()
    }

    /// Whether it has a holder at any time.
    pub fn is_attached(&self) -> bool {
        self.holder.is_some()
    }

    /// Whether its bones and morph targets stay as they are.
    pub fn is_rigid(&self) -> bool {
        self.clips.played.is_empty()
            && self.performance.constraints.is_empty()
            && self.performance.springs.is_none()
    }

    /// Whether nothing about it ever moves.
    pub fn is_fixed(&self) -> bool {
        self.is_rigid() && !self.is_attached() && !self.travels()
    }

    /// Whether its own transform changes, root motion aside.
    pub fn travels(&self) -> bool {
        self.transform.curve_times().next().is_some() || self.scenery.spin != DVec3::ZERO
    }

    /// The scale of `fit`, which is the same along each axis.
    pub fn fit_scale(&self) -> f64 {
        self.fit.map_or(1.0, |fit| fit.scale.x)
    }

    pub fn holder_at(&self, t: f64) -> Option<Target> {
        self.holder.as_ref()?.at(t)
    }

    /// The moment of its path that shows at `t`.
    pub fn path_time(&self, t: f64) -> f64 {
        match (self.scenery.loop_from, self.transform.key_times.last()) {
            (Some(start), Some(&end)) if t >= end && end > start => start + (t - start) % (end - start),
            _ => t,
        }
    }

    /// Whether its own path hides it. A holder may hide it too.
    pub fn is_hidden_by_path(&self, t: f64) -> bool {
        self.transform.visibility.as_ref().is_some_and(|curve| curve.sample(self.path_time(t)) <= 0.0)
            || self.keyed_opacity(t) == 0.0
    }

    /// In 0..=1. It multiplies the opacity of each surface.
    pub fn keyed_opacity(&self, t: f64) -> f64 {
        self.transform.opacity.as_ref().map_or(1.0, |curve| curve.sample(self.path_time(t)).clamp(0.0, 1.0))
    }

    pub fn keyed_tint(&self, t: f64) -> DVec3 {
        self.transform
            .tint
            .as_ref()
            .map_or(DVec3::ONE, |curve| curve.sample(self.path_time(t)).clamp(DVec3::ZERO, DVec3::ONE))
    }

    /// From the object's space to its parent space: its holder's or its set's, or else the world's. It includes root motion.
    pub fn local_transform(&self, t: f64) -> Transform {
        let path_time = self.path_time(t);
        let scale = self.transform.scale_at(path_time);
        let rotation = rotation_from_degrees(self.transform.rotation_at(path_time) + self.scenery.spin * t);
        let mut translation = self.transform.position_at(path_time);
        if !self.transform.is_on_feet {
            translation.y += self.transform.ground.as_ref().map_or(0.0, |ground| ground.sample(t));
        }
        if let Some(timeline) = &self.performance.timeline {
            translation += rotation * (timeline.travel(t) * scale * self.fit_scale());
        }
        Transform { translation, rotation, scale }
    }

    /// Sets `pose` from its clips alone, without planting or constraints.
    pub fn play_clips(&self, t: f64, pose: &mut ModelPose) {
        self.pose_from_rest(pose, |local| match (&self.performance.timeline, &self.performance.clip) {
            (Some(timeline), _) => timeline.apply(&self.skeleton, t, local),
            (None, Some(clip)) => local.apply(clip, clip.time(t)),
            (None, None) => {}
        });
    }

    /// Sets `pose` to the rest pose, as `change` leaves it.
    pub fn pose_from_rest(&self, pose: &mut ModelPose, change: impl FnOnce(&mut LocalPose)) {
        let local = &mut pose.local;
        local.bones.clear();
        local.bones.extend(self.bones().iter().map(|bone| bone.rest));
        local.morphs.clear();
        local.morphs.extend(self.body.morphs.iter().map(|&(_, weight)| weight));
        change(local);
        self.skeleton.forward_kinematics(&local.bones, &mut pose.bones);
    }
}

/// Whether `test` holds for this object, or for any that it hangs from at any time, however far up.
pub fn is_or_hangs_from(objects: &Objects, object: ObjectId, test: &impl Fn(ObjectId) -> bool) -> bool {
    and_all_holders(objects, object).any(test)
}

/// The object, and then all that it hangs from at any time, however far up.
pub fn and_all_holders(objects: &Objects, object: ObjectId) -> impl Iterator<Item = ObjectId> {
    // Two objects may each hold the other, at different times.
    let mut seen = HashSet::new();
    let mut waiting = Vec::new();
    successors(Some(object), move |&object| {
        let holders = objects[object].holder.iter().flat_map(Holders::keys);
        for holder in holders.filter_map(|(_, holder)| holder.object()) {
            if seen.insert(holder) {
                waiting.push(holder);
            }
        }
        waiting.pop()
    })
}
