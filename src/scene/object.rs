//! An actor or a prop.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::draw::Mesh;
use crate::math::{Bounds, Transform, rotation_from_degrees};
use crate::rig::{Bone, Clip, Curve, Skeleton};

pub struct Object {
    pub name: String,
    /// Indices into the scene's assets.
    pub mesh: usize,
    pub texture: Option<usize>,
    /// With at least one bone.
    pub skeleton: Option<Arc<Skeleton>>,
    pub clip: Option<Arc<Clip>>,
    /// The centre of the rest bounds, in model space.
    pub centre: DVec3,
    pub position: DVec3,
    /// Degrees.
    pub rotation: DVec3,
    pub scale: DVec3,
    /// Replaces `position`.
    pub path: Option<Curve<DVec3>>,
    /// Replaces the Y of `rotation`.
    pub heading: Option<Curve<f64>>,
}

/// Room to pose one object after another without allocating.
#[derive(Default)]
pub struct BoneMatrices {
    locals: Vec<Transform>,
    matrices: Vec<DAffine3>,
}

impl Object {
    pub fn bones(&self) -> &[Bone] {
        self.skeleton.as_ref().map_or(&[], |skeleton| skeleton.bones())
    }

    /// Of the keys of its path.
    pub fn path_times(&self) -> impl Iterator<Item = f64> {
        self.path.iter().flat_map(Curve::times).chain(self.heading.iter().flat_map(Curve::times))
    }

    /// From model space to the world.
    pub fn placement(&self, t: f64) -> DAffine3 {
        let translation = self.path.as_ref().map_or(self.position, |path| path.sample(t));
        let angles =
            self.heading.as_ref().map_or(self.rotation, |heading| self.rotation.with_y(heading.sample(t)));
        Transform { translation, rotation: rotation_from_degrees(angles), scale: self.scale }.matrix()
    }

    /// From each bone's space to model space.
    pub fn bone_matrices<'a>(&self, t: f64, room: &'a mut BoneMatrices) -> &'a [DAffine3] {
        let Some(skeleton) = &self.skeleton else { return &[] };
        room.locals.clear();
        room.locals.extend(skeleton.bones().iter().map(|bone| bone.rest));
        if let Some(clip) = &self.clip {
            clip.apply(t, &mut room.locals);
        }
        skeleton.chain(&room.locals, &mut room.matrices);
        &room.matrices
    }

    /// In the world.
    pub fn bone_heads(&self, t: f64, room: &mut BoneMatrices) -> Vec<DVec3> {
        let placement = self.placement(t);
        self.bone_matrices(t, room)
            .iter()
            .map(|matrix| placement.transform_point3(matrix.translation))
            .collect()
    }

    /// A box in model space around its posed `mesh`, or around its bones if that is empty.
    pub fn posed_bounds(&self, mesh: &Mesh, t: f64, room: &mut BoneMatrices) -> Option<Bounds> {
        let skin: Vec<_> = self.skin_matrices(t, room).collect();
        let corners = mesh.bone_bounds.iter().flat_map(|part| {
            let matrix = skin[part.bone];
            part.bounds.corners().map(move |corner| matrix.transform_point3(corner))
        });
        Bounds::around(corners)
            .or_else(|| Bounds::around(self.bone_matrices(t, room).iter().map(|bone| bone.translation)))
    }

    /// The matrices that skin the mesh into model space: one for each bone, or one in all without bones.
    pub fn skin_matrices(&self, t: f64, room: &mut BoneMatrices) -> impl Iterator<Item = DAffine3> {
        let posed = self.bone_matrices(t, room).iter().zip(self.bones());
        let rigid = self.skeleton.is_none().then_some(DAffine3::IDENTITY);
        posed.map(|(matrix, bone)| *matrix * bone.inverse_bind).chain(rigid)
    }
}
