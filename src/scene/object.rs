//! An actor or a prop.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Body, Stance};
use crate::draw::Assets;
use crate::math::{Bounds, Transform, rotation_from_degrees};
use crate::rig::{Bone, Clip, Curve, Skeleton};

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
}

impl Object {
    pub fn bones(&self) -> &[Bone] {
        self.skeleton.bones()
    }

    /// Of the keys of its path.
    pub fn path_times(&self) -> impl Iterator<Item = f64> {
        self.path.iter().flat_map(Curve::times).chain(self.heading.iter().flat_map(Curve::times))
    }

    /// Its own position, rotation and scale.
    pub fn transform(&self, t: f64) -> Transform {
        let translation = self.path.as_ref().map_or(self.position, |path| path.sample(t));
        let angles =
            self.heading.as_ref().map_or(self.rotation, |heading| self.rotation.with_y(heading.sample(t)));
        Transform { translation, rotation: rotation_from_degrees(angles), scale: self.scale }
    }

    /// From model space to the world.
    pub fn placement(&self, t: f64) -> DAffine3 {
        let own = self.transform(t).matrix();
        self.fit.map_or(own, |fit| own * fit.matrix())
    }

    /// Poses its bones and morphs, in `room`.
    pub fn stance<'a>(&self, t: f64, room: &'a mut Stance) -> &'a Stance {
        room.locals.clear();
        room.locals.extend(self.bones().iter().map(|bone| bone.rest));
        room.morph_weights.clear();
        room.morph_weights.extend(self.body.morphs.iter().map(|&(_, weight)| weight));
        if let Some(clip) = &self.clip {
            let t = clip.time(t);
            clip.apply(t, &mut room.locals);
            clip.morphs.iter().for_each(|(target, curve)| room.morph_weights[*target] = curve.sample(t));
        }
        self.skeleton.chain(&room.locals, &mut room.bones);
        room
    }

    /// In the world.
    pub fn bone_heads(&self, t: f64, room: &mut Stance) -> Vec<DVec3> {
        let placement = self.placement(t);
        self.stance(t, room)
            .bones
            .iter()
            .map(|matrix| placement.transform_point3(matrix.translation))
            .collect()
    }

    /// A box in model space around its posed body, or around its bones if that is empty. `room` is left posed.
    pub fn posed_bounds(&self, assets: &Assets, t: f64, room: &mut Stance) -> Option<Bounds> {
        let stance = self.stance(t, room);
        self.body
            .bounds(assets, stance)
            .or_else(|| Bounds::around(stance.bones.iter().map(|bone| bone.translation)))
    }
}
