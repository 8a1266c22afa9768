//! A triangle mesh laid out for skinning many vertices at once.
//!
//! Vertices are sorted into groups that share the same bones. A group's matrices are then the same in every
//! SIMD lane and nothing has to be gathered. Positions are shared, and UVs and colours belong to triangles,
//! so a seam in the texture does not skin a vertex twice.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use crate::math::Bounds;
use crate::rig::Influences;

/// Per-vertex arrays have this many spare entries, so that the widest SIMD load at the last vertex is in range.
pub const MOST_LANES: usize = 16;

/// What a triangle looks like.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// (0, 0) is the texture's bottom left.
    pub uvs: [Vec2; 3],
    /// In 0..=1. The texture multiplies it.
    pub colour: Vec3,
}

/// A mesh in its author's order.
#[derive(Default)]
pub struct MeshParts {
    pub vertices: Vec<(Vec3, Influences)>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    pub surfaces: Vec<Surface>,
    pub double_sided: bool,
    pub repeat: bool,
}

#[derive(Clone)]
pub struct SkinGroup {
    pub bones: Vec<u16>,
    pub vertices: Range<usize>,
}

/// A box, at rest, around every vertex that one bone moves. A skinned vertex is a blend of points in its
/// bones' moved boxes, so the boxes bound any pose.
#[derive(Clone)]
pub struct BoneBounds {
    pub bone: usize,
    pub bounds: Bounds,
}

#[derive(Clone)]
pub struct Mesh {
    /// All the X, all the Y and all the Z.
    pub positions: [Vec<f32>; 3],
    /// For the first bone of each vertex's group, for the second, and so on.
    pub weights: [Vec<f32>; Influences::MOST],
    /// In order, and with no gaps.
    pub groups: Vec<SkinGroup>,
    pub triangles: Vec<[u32; 3]>,
    pub surfaces: Vec<Surface>,
    pub bone_bounds: Vec<BoneBounds>,
    pub double_sided: bool,
    /// Whether UVs outside 0..1 wrap. Otherwise they clamp.
    pub repeat: bool,
    /// Where each of the author's vertices went.
    pub slots: Vec<u32>,
}

impl Mesh {
    pub fn new(parts: MeshParts) -> Self {
        let MeshParts { vertices, mut triangles, surfaces, double_sided, repeat } = parts;
        let mut members: BTreeMap<&[u16], Vec<usize>> = BTreeMap::new();
        for (index, (_, influences)) in vertices.iter().enumerate() {
            members.entry(influences.bones()).or_default().push(index);
        }

        let padded = || vec![0.0; vertices.len() + MOST_LANES];
        let (mut positions, mut weights) =
            ([(); 3].map(|()| padded()), [(); Influences::MOST].map(|()| padded()));
        let mut slots = vec![0; vertices.len()];
        let mut groups: Vec<SkinGroup> = Vec::new();
        let mut boxes: BTreeMap<u16, Bounds> = BTreeMap::new();
        for (bones, members) in members {
            let start = groups.last().map_or(0, |group| group.vertices.end);
            for (slot, &index) in (start..).zip(&members) {
                let (position, influences) = vertices[index];
                slots[index] = slot as u32;
                positions.iter_mut().zip(position.to_array()).for_each(|(all, value)| all[slot] = value);
                weights.iter_mut().zip(influences.weights()).for_each(|(all, value)| all[slot] = value);
            }
            if let Some(around) = Bounds::around(members.iter().map(|&index| vertices[index].0.as_dvec3())) {
                for &bone in bones {
                    boxes.entry(bone).and_modify(|bounds| *bounds = bounds.union(around)).or_insert(around);
                }
            }
            groups.push(SkinGroup { bones: bones.to_vec(), vertices: start..start + members.len() });
        }

        triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = slots[*corner as usize]);
        let bone_bounds =
            boxes.into_iter().map(|(bone, bounds)| BoneBounds { bone: bone.into(), bounds }).collect();
        Self { positions, weights, groups, triangles, surfaces, bone_bounds, double_sided, repeat, slots }
    }

    pub fn vertex_count(&self) -> usize {
        self.slots.len()
    }

    pub fn position(&self, vertex: usize) -> Vec3 {
        Vec3::from(self.positions.each_ref().map(|all| all[vertex]))
    }

    /// Every vertex in the mesh's own order, with its bones and their weights.
    pub fn skinned_vertices(&self) -> impl Iterator<Item = (Vec3, impl Iterator<Item = (usize, f32)>)> {
        self.groups.iter().flat_map(move |group| {
            group.vertices.clone().map(move |vertex| {
                let weights = self.weights.iter().map(move |all| all[vertex]);
                (self.position(vertex), group.bones.iter().map(|&bone| usize::from(bone)).zip(weights))
            })
        })
    }

    /// The box around the vertices that faces use, or around all of them if there are no faces.
    pub fn rest_bounds(&self) -> Option<Bounds> {
        let at = |vertex: usize| -> DVec3 { self.position(vertex).as_dvec3() };
        let used = Bounds::around(self.triangles.as_flattened().iter().map(|&corner| at(corner as usize)));
        used.or_else(|| Bounds::around((0..self.vertex_count()).map(at)))
    }
}
