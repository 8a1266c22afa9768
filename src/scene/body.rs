//! A model as it is bound to one skeleton. Actors that look alike share one.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Lines, MaterialOverride};
use crate::anim::{LocalPose, SkinPoint};
use crate::base::math::Bounds;
use crate::draw::Assets;
use crate::json::Place;

/// One of the matrices that vertices are weighted to.
#[derive(Clone, Copy)]
pub struct Joint {
    /// 0 for a model without bones.
    pub bone: usize,
    /// From the vertices' space to the bone's.
    pub inverse_bind: DAffine3,
}

/// The faces that share a look, and so make one draw.
pub struct Submesh {
    pub name: Option<String>,
    /// Indices into the scene's assets.
    pub mesh: usize,
    pub texture: Option<usize>,
    pub finish: MaterialOverride,
    /// Of the body's `joints`. The mesh counts from the first of these.
    pub joints: Range<usize>,
    /// The one joint that carries it, and turns it inside out by mirroring.
    pub carrier: Option<usize>,
    /// The model's number for each of the mesh's vertices, in the author's order.
    pub sources: Vec<u32>,
    /// Of its list of faces, or else of its model.
    pub place: Option<Place>,
}

pub struct Body {
    pub pieces: Vec<Submesh>,
    /// First one for each bone, bound at rest; then those of the pieces that were bound in another pose.
    pub joints: Vec<Joint>,
    /// Each morph target's name, and its weight where no motion gives one.
    pub morphs: Vec<(String, f64)>,
    /// The names of the model's meshes, hidden ones too.
    pub mesh_names: Vec<String>,
    /// In model space, around the vertices that faces use.
    pub rest_bounds: Option<Bounds>,
    /// Empty without bones.
    pub skin: Vec<SkinPoint>,
    /// Of the list of weights, if it is bound by one.
    pub weights: Option<Place>,
    /// If it is lines or points.
    pub strokes: Option<Arc<Lines>>,
}

/// What moves a body at one moment.
#[derive(Default)]
pub struct ModelPose {
    pub local: LocalPose,
    /// From each bone's space to model space.
    pub bones: Vec<DAffine3>,
}

impl Body {
    /// The matrices that skin the vertices into model space, one for each joint.
    pub fn skin_matrices(&self, stance: &ModelPose) -> impl Iterator<Item = DAffine3> {
        let skin = |joint: &Joint| {
            stance.bones.get(joint.bone).map_or(DAffine3::IDENTITY, |bone| *bone * joint.inverse_bind)
        };
        self.joints.iter().map(skin)
    }

    /// Each piece's vertices in model space, in its mesh's own order.
    pub fn skinned(&self, assets: &Assets, stance: &ModelPose) -> Vec<Vec<DVec3>> {
        let skin: Vec<_> = self.skin_matrices(stance).collect();
        self.pieces.iter().map(|piece| piece.skinned(assets, &skin, &stance.local.morphs)).collect()
    }

    /// Each piece's points in model space, and its triangles, counter-clockwise from the front.
    pub fn surfaces(&self, assets: &Assets, stance: &ModelPose) -> Vec<(Vec<DVec3>, Vec<[usize; 3]>)> {
        let skin: Vec<_> = self.skin_matrices(stance).collect();
        let surface = |piece: &Submesh| {
            let is_mirrored = piece
                .carrier
                .is_some_and(|joint| skin[piece.joints.start + joint].matrix3.determinant() < 0.0);
            let outward = |&[a, b, c]: &[u32; 3]| {
                if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize)
            };
            (
                piece.skinned(assets, &skin, &stance.local.morphs),
                assets.meshes[piece.mesh].triangles.iter().map(outward).collect(),
            )
        };
        self.pieces.iter().map(surface).collect()
    }

    /// A box in model space around the posed pieces.
    pub fn bounds(&self, assets: &Assets, stance: &ModelPose) -> Option<Bounds> {
        let skin: Vec<_> = self.skin_matrices(stance).collect();
        let around = |piece: &Submesh| {
            let mesh = &assets.meshes[piece.mesh];
            if mesh.morphs.iter().any(|morph| stance.local.morphs[morph.target] != 0.0) {
                return Bounds::around(piece.skinned(assets, &skin, &stance.local.morphs));
            }
            Bounds::around(mesh.bone_bounds.iter().flat_map(|part| {
                let matrix = skin[piece.joints.start + part.bone];
                part.bounds.corners().map(move |corner| matrix.transform_point3(corner))
            }))
        };
        self.pieces.iter().filter_map(around).reduce(Bounds::union)
    }
}

impl Submesh {
    fn skinned(&self, assets: &Assets, skin: &[DAffine3], morph_weights: &[f64]) -> Vec<DVec3> {
        let (mesh, skin, mut morphed) = (&assets.meshes[self.mesh], &skin[self.joints.clone()], Vec::new());
        let start = mesh.morph(morph_weights, &mut morphed);
        let skinned = mesh.skinned_vertices(mesh.positions_in(&morphed, start)).map(|(rest, joints)| {
            joints
                .map(|(joint, weight)| skin[joint].transform_point3(rest.as_dvec3()) * f64::from(weight))
                .sum()
        });
        skinned.collect()
    }
}
