//! A triangle mesh laid out for skinning many vertices at once.
//!
//! Vertices are sorted into groups that share the same bones. A group's matrices are then the same in every
//! SIMD lane and nothing has to be gathered. Positions are shared, and UVs and colours belong to triangles,
//! so a seam in the texture does not skin a vertex twice.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3};

use super::Wrap;
use crate::anim::Influences;
use crate::base::math::Bounds;

/// Per-vertex arrays have this many spare entries, so that the widest SIMD load at the last vertex is in range.
pub const MOST_LANES: usize = 16;

/// What a triangle looks like.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Surface {
    /// (0, 0) is the texture's bottom left.
    pub uvs: [Vec2; 3],
    /// In 0..=1. The texture multiplies it.
    pub colour: Vec3,
    /// The author's number for the face that it is cut from.
    pub face: u32,
}

/// A mesh in its author's order.
#[derive(Default)]
pub struct MeshParts {
    pub vertices: Vec<(Vec3, Influences)>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    pub surfaces: Vec<Surface>,
    /// One for each vertex, or empty.
    pub colours: Vec<Vec3>,
    pub morphs: Vec<Morph>,
    pub needs_normals: bool,
    pub double_sided: bool,
    pub wrap: [Wrap; 2],
}

/// What one of a model's morph targets does to this mesh.
#[derive(Clone)]
pub struct Morph {
    /// Which of the model's weights drives it.
    pub target: usize,
    /// The vertices that it moves, and how far at a weight of one.
    pub offsets: Vec<(u32, Vec3)>,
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

pub struct SplitCorner {
    pub vertex: usize,
    pub uv: Vec2,
    pub colour: Vec3,
}

/// All the X, all the Y and all the Z of a mesh's vertices before skinning.
#[derive(Clone, Copy)]
pub struct Positions<'a>(pub [&'a [f32]; 3]);

impl Positions<'_> {
    pub fn at(self, vertex: usize) -> Vec3 {
        Vec3::from(self.0.map(|all| all[vertex]))
    }
}

#[derive(Clone)]
pub struct Mesh {
    positions: [Vec<f32>; 3],
    /// For the first bone of each vertex's group, for the second, and so on.
    pub weights: [Vec<f32>; Influences::MOST],
    /// In order, and with no gaps.
    pub groups: Vec<SkinGroup>,
    pub triangles: Vec<[u32; 3]>,
    /// The same, a register at a time: the first corners, the second and the third. The last is filled up with zeros.
    pub corner_lanes: Vec<[[u32; MOST_LANES]; 3]>,
    pub surfaces: Vec<Surface>,
    pub bone_bounds: Vec<BoneBounds>,
    /// For each vertex, or empty. Blended across each triangle, and multiplied by its colour.
    pub colours: Vec<Vec3>,
    /// For each vertex at rest, or empty.
    pub normals: Vec<Vec3>,
    pub morphs: Vec<Morph>,
    pub double_sided: bool,
    /// For U and for V.
    pub wrap: [Wrap; 2],
    /// Where each of the author's vertices went.
    pub slots: Vec<u32>,
}

impl Mesh {
    pub fn new(parts: MeshParts) -> Self {
        let MeshParts {
            vertices,
            mut triangles,
            surfaces,
            colours: given,
            mut morphs,
            needs_normals,
            double_sided,
            wrap,
        } = parts;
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
        for (vertex, _) in morphs.iter_mut().flat_map(|morph| &mut morph.offsets) {
            *vertex = slots[*vertex as usize];
        }
        let mut colours = given.clone();
        given.into_iter().zip(&slots).for_each(|(colour, &slot)| colours[slot as usize] = colour);
        let at_rest = Positions(positions.each_ref().map(Vec::as_slice));
        let normals = if needs_normals { normals(at_rest, slots.len(), &triangles) } else { Vec::new() };
        let bone_bounds =
            boxes.into_iter().map(|(bone, bounds)| BoneBounds { bone: bone.into(), bounds }).collect();
        let lanes = |some: &[[u32; 3]]| {
            [0, 1, 2].map(|corner| std::array::from_fn(|lane| some.get(lane).map_or(0, |own| own[corner])))
        };
        Self {
            corner_lanes: triangles.chunks(MOST_LANES).map(lanes).collect(),
            positions,
            weights,
            groups,
            triangles,
            surfaces,
            bone_bounds,
            colours,
            normals,
            morphs,
            double_sided,
            wrap,
            slots,
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.slots.len()
    }

    pub fn unmorphed(&self) -> Positions<'_> {
        Positions(self.positions.each_ref().map(Vec::as_slice))
    }

    /// Appends the positions under these morph weights to `out`, and says where they start. `None` if nothing moves.
    pub fn morph(&self, weights: &[f64], out: &mut Vec<f32>) -> Option<usize> {
        let mut active = self.morphs.iter().filter(|morph| weights[morph.target] != 0.0).peekable();
        active.peek()?;
        let (start, length) = (out.len(), self.positions[0].len());
        self.positions.iter().for_each(|all| out.extend(all));
        for morph in active {
            for &(vertex, offset) in &morph.offsets {
                for axis in 0..3 {
                    out[start + axis * length + vertex as usize] +=
                        offset[axis] * weights[morph.target] as f32;
                }
            }
        }
        Some(start)
    }

    /// As [`Self::morph`], with a new position for each of the author's vertices.
    pub fn reshape(&self, points: impl Iterator<Item = Vec3>, out: &mut Vec<f32>) -> usize {
        let (start, length) = (out.len(), self.positions[0].len());
        out.resize(start + 3 * length, 0.0);
        for (point, &slot) in points.zip(&self.slots) {
            (0..3).for_each(|axis| out[start + axis * length + slot as usize] = point[axis]);
        }
        start
    }

    /// The positions that [`Self::morph`] left in `out`.
    pub fn positions_in<'a>(&'a self, out: &'a [f32], start: Option<usize>) -> Positions<'a> {
        let length = self.positions[0].len();
        start.map_or(self.unmorphed(), |start| {
            Positions([0, 1, 2].map(|axis| &out[start + axis * length..][..length]))
        })
    }

    /// For a GPU or a glTF file, where a vertex has one UV and one colour: each vertex once for every pair that its
    /// triangles give it, and three indices into those for each triangle.
    pub fn split_corners(&self) -> (Vec<SplitCorner>, Vec<u32>) {
        let (mut corners, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (triangle, surface) in self.triangles.iter().zip(&self.surfaces) {
            for (&vertex, uv) in triangle.iter().zip(surface.uvs) {
                let colour = surface.colour * self.colours.get(vertex as usize).unwrap_or(&Vec3::ONE);
                let key = (vertex, uv.to_array().map(f32::to_bits), colour.to_array().map(f32::to_bits));
                indices.push(*known.entry(key).or_insert_with(|| {
                    corners.push(SplitCorner { vertex: vertex as usize, uv, colour });
                    corners.len() as u32 - 1
                }));
            }
        }
        (corners, indices)
    }

    /// Every vertex in the mesh's own order, with its bones and their weights.
    pub fn skinned_vertices(
        &self,
        positions: Positions,
    ) -> impl Iterator<Item = (Vec3, impl Iterator<Item = (usize, f32)>)> {
        self.groups.iter().flat_map(move |group| {
            group.vertices.clone().map(move |vertex| {
                let weights = self.weights.iter().map(move |all| all[vertex]);
                (positions.at(vertex), group.bones.iter().map(|&bone| usize::from(bone)).zip(weights))
            })
        })
    }
}

/// Each face counts by its angle at the vertex. Vertices at one place share a normal, so that seams do not show.
fn normals(positions: Positions, count: usize, triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let place = |vertex: usize| (positions.at(vertex) + 0.0).to_array().map(f32::to_bits);
    let mut sums: HashMap<_, DVec3> = HashMap::new();
    for [a, b, c] in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        let [u, v] =
            [b, c].map(|other| positions.at(other as usize).as_dvec3() - positions.at(a as usize).as_dvec3());
        *sums.entry(place(a as usize)).or_default() +=
            u.cross(v).try_normalize().map_or(DVec3::ZERO, |unit| unit * u.angle_between(v));
    }
    (0..count)
        .map(|vertex| sums.get(&place(vertex)).map_or(Vec3::ZERO, |sum| sum.normalize_or_zero().as_vec3()))
        .collect()
}
