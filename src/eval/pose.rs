//! World positions at a moment, for callers who want numbers instead of pixels.

use std::fmt;

use glam::DVec3;

use super::Shot;
use crate::scene::{BoneMatrices, Object, Scene};

impl Scene {
    /// Where everything is at `t` seconds. The time is not limited to the scene's duration.
    pub fn pose(&self, t: f64) -> Pose<'_> {
        Pose { scene: self, t, shot: Shot::at(self, t, &mut BoneMatrices::default()) }
    }
}

/// A scene at one moment. Every position is `[x, y, z]` in the world.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    scene: &'a Scene,
    t: f64,
    shot: Shot,
}

impl<'a> Pose<'a> {
    /// Where the camera is.
    pub fn camera_position(&self) -> [f64; 3] {
        self.shot.position.into()
    }

    /// The point that the camera looks at.
    pub fn camera_look(&self) -> [f64; 3] {
        self.shot.look.into()
    }

    /// The vertical field of view, in degrees.
    pub fn camera_fov(&self) -> f64 {
        self.shot.fov
    }

    /// The actors, in the scene's order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = PosedObject<'a>> + use<'a> {
        self.posed(&self.scene.objects[..self.scene.actor_count])
    }

    /// The props, in the scene's order.
    pub fn props(&self) -> impl ExactSizeIterator<Item = PosedObject<'a>> + use<'a> {
        self.posed(&self.scene.objects[self.scene.actor_count..])
    }

    fn posed(self, objects: &'a [Object]) -> impl ExactSizeIterator<Item = PosedObject<'a>> + use<'a> {
        objects.iter().map(move |object| PosedObject { scene: self.scene, object, t: self.t })
    }
}

/// An actor or a prop in a [`Pose`].
#[derive(Clone, Copy)]
pub struct PosedObject<'a> {
    scene: &'a Scene,
    object: &'a Object,
    t: f64,
}

impl<'a> PosedObject<'a> {
    /// Its own name, or the one that it was given by default.
    pub fn name(&self) -> &'a str {
        &self.object.name
    }

    /// Where its model's origin is.
    pub fn position(&self) -> [f64; 3] {
        self.object.placement(self.t).translation.into()
    }

    /// Each bone's name and the position of its head, in the skeleton's order.
    pub fn bones(&self) -> Vec<(&'a str, [f64; 3])> {
        let heads = self.object.bone_heads(self.t, &mut BoneMatrices::default());
        self.object.bones().iter().zip(heads).map(|(bone, head)| (bone.name.as_str(), head.into())).collect()
    }

    /// The skinned vertices, in the model's order.
    pub fn vertices(&self) -> Vec<[f64; 3]> {
        let (mesh, placement) = (&self.scene.assets.meshes[self.object.mesh], self.object.placement(self.t));
        let matrices: Vec<_> = self.object.skin_matrices(self.t, &mut BoneMatrices::default()).collect();
        let skinned = mesh.skinned_vertices().map(|(rest, bones)| {
            let pull = |(bone, weight): (usize, f32)| {
                matrices[bone].transform_point3(rest.as_dvec3()) * f64::from(weight)
            };
            placement.transform_point3(bones.map(pull).sum::<DVec3>())
        });
        let skinned: Vec<_> = skinned.collect();
        mesh.slots.iter().map(|&slot| skinned[slot as usize].into()).collect()
    }

    /// How many triangles its faces make.
    pub fn triangle_count(&self) -> usize {
        self.scene.assets.meshes[self.object.mesh].triangles.len()
    }
}

impl fmt::Debug for PosedObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PosedObject").field("name", &self.name()).field("t", &self.t).finish_non_exhaustive()
    }
}
