//! Gives one mesh its own vertices and joints, out of the model's.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};

use crate::anim::Influences;
use crate::compile::build::skeleton::Rig;
use crate::document::{Mesh, Model};
use crate::draw;
use crate::draw::{MeshParts, Morph};
use crate::scene::{Joint, Submesh};

/// A mesh on its way to being a piece.
pub struct SubmeshBuilder<'a> {
    pub mesh: &'a Mesh,
    pub texture: Option<usize>,
    pub parts: MeshParts,
    /// The model's vertices that it takes, in rising order.
    pub sources: Vec<u32>,
    pub bone: Option<usize>,
    pub inverse_binds: HashMap<usize, DAffine3>,
}

impl SubmeshBuilder<'_> {
    /// Moves its vertices to where they are at rest, if it was bound in another pose.
    pub fn settle(&self, model: &Model, rig: &Rig, given: &[Option<Influences>], at_rest: &mut [DVec3]) {
        for vertex in
            self.sources.iter().filter(|_| !self.inverse_binds.is_empty()).map(|&vertex| vertex as usize)
        {
            let written = model.vertices[vertex];
            let moved = |bone| {
                self.inverse_binds
                    .get(&bone)
                    .map_or(written, |bind| (rig.skeleton.at_rest(bone) * *bind).transform_point3(written))
            };
            at_rest[vertex] = given[vertex]
                .map_or(written, |given| given.pairs().map(|(bone, weight)| moved(bone) * weight).sum());
        }
    }
}

/// A model's vertices, once their weights are known.
pub struct WeightedModel<'a> {
    pub model: &'a Model,
    pub at_rest: &'a [DVec3],
    pub influences: &'a [Influences],
    /// For each vertex, the targets that move it and by how much. Empty if there are none at all.
    pub morphs: &'a [Vec<(usize, Vec3)>],
    /// How many joints are bound at rest.
    pub shared_joints: usize,
    pub longest_edge: Option<f32>,
}

impl WeightedModel<'_> {
    /// `slots` is room for each of the model's vertices' numbers in the piece.
    pub fn piece(
        &self,
        draft: SubmeshBuilder,
        slots: &mut [u32],
        joints: &mut Vec<Joint>,
        out: &mut Vec<draw::Mesh>,
    ) -> Submesh {
        let SubmeshBuilder { mesh, texture, mut parts, sources, bone, inverse_binds } = draft;
        let each = || sources.iter().map(|&vertex| vertex as usize);
        each().zip(0..).for_each(|(vertex, slot)| slots[vertex] = slot);
        parts.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = slots[*corner as usize]);
        let (mut range, mut carrier) = (0..self.shared_joints, bone);
        if inverse_binds.is_empty() {
            parts.vertices =
                each().map(|vertex| (self.at_rest[vertex].as_vec3(), self.influences[vertex])).collect();
        } else {
            let mut bones: Vec<_> =
                each().flat_map(|vertex| self.influences[vertex].pairs()).map(|(bone, _)| bone).collect();
            bones.sort_unstable();
            bones.dedup();
            let own = |bone: usize| bones.partition_point(|&other| other < bone);
            let vertex = |vertex: usize| {
                (self.model.vertices[vertex].as_vec3(), self.influences[vertex].renumbered(own))
            };
            (parts.vertices, carrier) =
                (each().map(vertex).collect(), bone.filter(|_| !bones.is_empty()).map(own));
            range = joints.len()..joints.len() + bones.len();
            for &bone in &bones {
                joints.push(
                    inverse_binds
                        .get(&bone)
                        .map_or(joints[bone], |&inverse_bind| Joint { bone, inverse_bind }),
                );
            }
        }

        parts.colours = each().filter_map(|vertex| self.model.vertex_colours.get(vertex).copied()).collect();
        if parts.colours.iter().all(|&colour| colour == Vec3::ONE) {
            parts.colours.clear();
        }
        let moves = each().zip(0..).filter_map(|(vertex, slot)| {
            Some(self.morphs.get(vertex)?.iter().map(move |&(target, offset)| (target, (slot, offset))))
        });
        let mut moves: Vec<_> = moves.flatten().collect();
        moves.sort_by_key(|&(target, _)| target);
        let morph = |run: &[(usize, (u32, Vec3))]| Morph {
            target: run[0].0,
            offsets: run.iter().map(|one| one.1).collect(),
        };
        parts.morphs = moves.chunk_by(|a, b| a.0 == b.0).map(morph).collect();
        self.longest_edge.inspect(|&longest| super::subdivide::split(&mut parts, longest));
        out.push(draw::Mesh::new(parts));
        Submesh {
            name: mesh.name.clone(),
            mesh: out.len() - 1,
            texture,
            finish: mesh.finish,
            joints: range,
            carrier,
            sources,
            place: mesh.place.clone().or_else(|| self.model.place.clone()),
        }
    }
}
