//! A model as it is bound to one skeleton. Actors that look alike share one body.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Lines, MaterialOverride};
use crate::anim::{Influences, LocalPose, SkinPoint};
use crate::base::ids::{BoneId, MeshId, TextureId, TiVec};
use crate::base::math::Bounds;
use crate::draw::Assets;
use crate::json::Place;

pub struct Body {
    pub submeshes: Vec<Submesh>,
    /// First one for each bone, bound at rest; then those of the submeshes that were bound in another pose.
    pub joints: Vec<Joint>,
    /// Each morph target's name, and its weight where no motion gives one.
    pub morphs: Vec<(String, f64)>,
    /// Second names of morph targets, each with its index in `morphs`.
    pub morph_aliases: Vec<(String, usize)>,
    /// The names of the model's meshes, hidden ones too.
    pub mesh_names: Vec<String>,
    /// It only shows the bones of a file that has no faces.
    pub is_stick_figure: bool,
    /// In model space, around the vertices that faces use. `None` without vertices.
    pub rest_bounds: Option<Bounds>,
    /// Each vertex at rest, with the bone that moves it most. Empty without bones.
    pub skin: Vec<SkinPoint>,
    /// All the weights of each of those. Both lists have each submesh's `model_vertices` in turn.
    pub skin_weights: Vec<Influences<BoneId>>,
    /// The place of the skeleton's `weights`, if the body is bound by them.
    pub weights_place: Option<Place>,
    pub is_bound_by_heat: bool,
    /// Its bones were fitted to it by `"skeleton": "auto"`.
    pub is_auto_rigged: bool,
    /// Set if the model is lines or points.
    pub lines: Option<Arc<Lines>>,
}

/// One of the matrices that vertices are weighted to.
#[derive(Clone, Copy)]
pub struct Joint {
    /// A model without bones has one joint, whose bone is 0 and does not exist.
    pub bone: BoneId,
    /// From the vertices' space to the bone's.
    pub inverse_bind: DAffine3,
}

/// The faces that share a material, and so make one draw.
pub struct Submesh {
    pub name: Option<String>,
    /// Its index among the model's meshes, hidden ones too.
    pub model_mesh: usize,
    pub mesh: MeshId,
    pub texture: Option<TextureId>,
    pub material: MaterialOverride,
    /// Its share of the body's `joints`. The mesh's weights count from the first of these.
    pub joints: Range<usize>,
    /// The one joint that moves all of it, counted in the same way. Mirroring that joint turns it inside out.
    pub rigid_joint: Option<usize>,
    /// The model's number for each of the mesh's vertices, in the author's order.
    pub model_vertices: Vec<u32>,
    /// The place of its list of faces, or else of its model.
    pub place: Option<Place>,
}

/// A body's bones and morph weights at one moment.
#[derive(Default)]
pub struct ModelPose {
    pub local: LocalPose,
    /// From each bone's space to model space.
    pub bones: TiVec<BoneId, DAffine3>,
}

impl Body {
    /// The matrices that skin the vertices into model space, one for each joint.
    pub fn skin_matrices(&self, pose: &ModelPose) -> impl Iterator<Item = DAffine3> {
        self.joints.iter().map(|joint| {
            pose.bones.get(joint.bone).map_or(DAffine3::IDENTITY, |bone| *bone * joint.inverse_bind)
        })
    }

    /// Each submesh's vertices in model space, in its mesh's order.
    pub fn skinned_vertices(&self, assets: &Assets, pose: &ModelPose) -> Vec<Vec<DVec3>> {
        let skin: Vec<_> = self.skin_matrices(pose).collect();
        self.submeshes.iter().map(|submesh| submesh.skinned_vertices(assets, &skin, pose)).collect()
    }

    /// Each submesh's vertices in model space, and its triangles, counter-clockwise from the front.
    pub fn surfaces(&self, assets: &Assets, pose: &ModelPose) -> Vec<(Vec<DVec3>, Vec<[usize; 3]>)> {
        let skin: Vec<_> = self.skin_matrices(pose).collect();
        let surface = |submesh: &Submesh| {
            (submesh.skinned_vertices(assets, &skin, pose), submesh.outward_triangles(assets, &skin))
        };
        self.submeshes.iter().map(surface).collect()
    }

    /// A box in model space around the posed submeshes.
    pub fn bounds(&self, assets: &Assets, pose: &ModelPose) -> Option<Bounds> {
        let skin: Vec<_> = self.skin_matrices(pose).collect();
        self.submeshes.iter().filter_map(|submesh| submesh.bounds(assets, &skin, pose)).reduce(Bounds::union)
    }
}

/// Each method's `skin` is the body's skin matrices.
impl Submesh {
    fn skinned_vertices(&self, assets: &Assets, skin: &[DAffine3], pose: &ModelPose) -> Vec<DVec3> {
        let mesh = &assets.meshes[self.mesh];
        let skin = &skin[self.joints.clone()];
        let mut morphed = Vec::new();
        let start = mesh.morph(&pose.local.morphs, &mut morphed);
        let skinned = mesh.skinned_vertices(mesh.positions_in(&morphed, start)).map(|(rest, joints)| {
            joints
                .map(|(joint, weight)| skin[joint].transform_point3(rest.as_dvec3()) * f64::from(weight))
                .sum()
        });
        skinned.collect()
    }

    fn outward_triangles(&self, assets: &Assets, skin: &[DAffine3]) -> Vec<[usize; 3]> {
        let is_mirrored =
            self.rigid_joint.is_some_and(|joint| skin[self.joints.start + joint].matrix3.determinant() < 0.0);
        let outward = |&[a, b, c]: &[u32; 3]| {
            if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize)
        };
        assets.meshes[self.mesh].triangles.iter().map(outward).collect()
    }

    fn bounds(&self, assets: &Assets, skin: &[DAffine3], pose: &ModelPose) -> Option<Bounds> {
        let mesh = &assets.meshes[self.mesh];
        // A morph target can move vertices out of their bones' boxes.
        if mesh.morphs.iter().any(|morph| pose.local.morphs[morph.target] != 0.0) {
            return Bounds::around(self.skinned_vertices(assets, skin, pose));
        }
        Bounds::around(mesh.bone_bounds.iter().flat_map(|bone_bounds| {
            let matrix = skin[self.joints.start + bone_bounds.bone];
            bone_bounds.bounds.corners().map(move |corner| matrix.transform_point3(corner))
        }))
    }
}
