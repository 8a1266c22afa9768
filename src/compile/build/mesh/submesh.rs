//! Gives one mesh its own vertices and joints, out of the model's.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};

use super::subdivide;
use crate::anim::Influences;
use crate::base::ids::{BoneId, MeshId, TextureId};
use crate::compile::build::skeleton::Rig;
use crate::document::{Mesh, Model};
use crate::draw::{self, MeshSource, Morph};
use crate::scene::{Joint, Submesh};

/// A mesh of the model, triangulated but not yet weighted.
pub struct SubmeshBuilder<'a> {
    pub mesh: &'a Mesh,
    /// The index of `mesh` in the model.
    pub model_mesh: usize,
    pub texture: Option<TextureId>,
    /// Its triangles use the model's vertex numbers.
    pub source: MeshSource,
    /// The model's vertices that it takes, in rising order.
    pub model_vertices: Vec<u32>,
    /// The one bone that moves all of it.
    pub rigid_bone: Option<BoneId>,
    /// From its vertices to the space of each bone that it was not bound to at rest.
    pub inverse_binds: HashMap<BoneId, DAffine3>,
}

impl SubmeshBuilder<'_> {
    /// Moves its vertices to where they are at rest, if it was bound in another pose.
    pub fn move_to_rest(
        &self,
        model: &Model,
        rig: &Rig,
        weights: &[Option<Influences<BoneId>>],
        at_rest: &mut [DVec3],
    ) {
        if self.inverse_binds.is_empty() {
            return;
        }
        for vertex in self.vertices() {
            let written = model.vertices[vertex];
            let moved_by = |bone| match self.inverse_binds.get(&bone) {
                Some(&inverse_bind) => {
                    (rig.skeleton.rest_matrix(bone) * inverse_bind).transform_point3(written)
                }
                None => written,
            };
            at_rest[vertex] = match weights[vertex] {
                Some(influences) => influences.pairs().map(|(bone, weight)| moved_by(bone) * weight).sum(),
                None => written,
            };
        }
    }

    fn vertices(&self) -> impl Iterator<Item = usize> {
        self.model_vertices.iter().map(|&vertex| vertex as usize)
    }
}

/// A model's vertices, once their weights are known.
pub struct WeightedModel<'a> {
    pub model: &'a Model,
    pub at_rest: &'a [DVec3],
    pub influences: &'a [Influences<BoneId>],
    /// For each vertex, the morph targets that move it and by how much. Empty if there are none at all.
    pub morphs: &'a [Vec<(usize, Vec3)>],
    /// How many of the body's joints, at the start, are bound at rest.
    pub rest_joint_count: usize,
    /// In model space, if larger triangles are to be split.
    pub longest_edge: Option<f32>,
}

impl WeightedModel<'_> {
    /// The submesh, and the mesh that it names as `mesh`. It may add to the body's `joints`.
    /// `scratch` is as long as the model's vertices.
    pub fn submesh(
        &self,
        mut builder: SubmeshBuilder,
        mesh: MeshId,
        scratch: &mut [u32],
        joints: &mut Vec<Joint>,
    ) -> (Submesh, draw::Mesh) {
        let mut source = std::mem::take(&mut builder.source);
        for (vertex, number) in builder.vertices().zip(0..) {
            scratch[vertex] = number;
        }
        for corner in source.triangles.as_flattened_mut() {
            *corner = scratch[*corner as usize];
        }
        let (joint_range, rigid_joint) = if builder.inverse_binds.is_empty() {
            // The first joints are one for each bone, in order.
            let at_rest = |vertex: usize| {
                (self.at_rest[vertex].as_vec3(), self.influences[vertex].by_joint(usize::from))
            };
            source.vertices = builder.vertices().map(at_rest).collect();
            (0..self.rest_joint_count, builder.rigid_bone.map(usize::from))
        } else {
            let first = joints.len();
            let rigid_joint = self.add_bind_pose_joints(&builder, &mut source, joints);
            (first..joints.len(), rigid_joint)
        };
        source.colours =
            builder.vertices().filter_map(|vertex| self.model.vertex_colours.get(vertex).copied()).collect();
        if source.colours.iter().all(|&colour| colour == Vec3::ONE) {
            source.colours.clear();
        }
        source.morphs = self.morphs_of(&builder);
        if let Some(longest_edge) = self.longest_edge {
            subdivide::split(&mut source, longest_edge);
        }
        let submesh = Submesh {
            name: builder.mesh.name.clone(),
            model_mesh: builder.model_mesh,
            mesh,
            texture: builder.texture,
            material: builder.mesh.material,
            joints: joint_range,
            rigid_joint,
            place: builder.mesh.place.clone().or_else(|| self.model.place.clone()),
            model_vertices: builder.model_vertices,
        };
        (submesh, draw::Mesh::new(source))
    }

    /// A mesh that was bound in another pose keeps its vertices, and gets joints of its own. Gives its rigid joint.
    fn add_bind_pose_joints(
        &self,
        builder: &SubmeshBuilder,
        source: &mut MeshSource,
        joints: &mut Vec<Joint>,
    ) -> Option<usize> {
        let influences = builder.vertices().flat_map(|vertex| self.influences[vertex].pairs());
        let mut bones: Vec<_> = influences.map(|(bone, _)| bone).collect();
        bones.sort_unstable();
        bones.dedup();
        for &bone in &bones {
            let at_rest = joints[usize::from(bone)].inverse_bind;
            let inverse_bind = builder.inverse_binds.get(&bone).copied().unwrap_or(at_rest);
            joints.push(Joint { bone, inverse_bind });
        }
        let joint_of = |bone: BoneId| bones.partition_point(|&other| other < bone);
        let vertex = |vertex: usize| {
            (self.model.vertices[vertex].as_vec3(), self.influences[vertex].by_joint(joint_of))
        };
        source.vertices = builder.vertices().map(vertex).collect();
        if bones.is_empty() { None } else { builder.rigid_bone.map(joint_of) }
    }

    /// The morph targets that move any of its vertices, in order.
    fn morphs_of(&self, builder: &SubmeshBuilder) -> Vec<Morph> {
        if self.morphs.is_empty() {
            return Vec::new();
        }
        let mut moves = Vec::new();
        for (vertex, number) in builder.vertices().zip(0..) {
            moves.extend(self.morphs[vertex].iter().map(|&(target, offset)| (target, (number, offset))));
        }
        moves.sort_by_key(|&(target, _)| target);
        let morph = |run: &[(usize, (u32, Vec3))]| Morph {
            target: run[0].0,
            offsets: run.iter().map(|&(_, moved)| moved).collect(),
        };
        moves.chunk_by(|a, b| a.0 == b.0).map(morph).collect()
    }
}
