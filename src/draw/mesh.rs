//! A triangle mesh laid out for skinning many vertices at once.
//!
//! Vertices are sorted into groups that share the same bones. A group's matrices are then the same in every
//! SIMD lane and nothing has to be gathered. Positions are shared, and UVs and colours belong to triangles,
//! so a seam in the texture does not skin a vertex twice.

use std::array;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3};

use super::Wrap;
use crate::anim::{Influences, MAX_INFLUENCES};
use crate::base::math::Bounds;
use crate::base::shells;

/// Per-vertex arrays have this many spare entries, so that the widest SIMD load at the last vertex is in range.
pub const MAX_LANES: usize = 16;

/// A mesh with more triangles is not searched for solids, which would take longer than a short film could save.
const MOST_SEARCHED_TRIANGLES: usize = 20_000;

/// The UVs and the colour of one triangle.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Surface {
    /// For each corner. (0, 0) is the texture's bottom left.
    pub uvs: [Vec2; 3],
    /// In 0..=1. The texture multiplies it.
    pub colour: Vec3,
    /// The index, in the source model, of the face that the triangle is cut from.
    pub face: u32,
}

/// What a [`Mesh`] is built from, with the vertices in their source's order.
#[derive(Default)]
pub struct MeshSource {
    /// Each vertex's position in model space at rest, and the bones that move it.
    pub vertices: Vec<(Vec3, Influences)>,
    /// Indices into `vertices`, counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// One for each triangle.
    pub surfaces: Vec<Surface>,
    /// One for each vertex, or empty.
    pub colours: Vec<Vec3>,
    pub morphs: Vec<Morph>,
    /// Whether to work out vertex normals, which only a smooth material uses.
    pub needs_normals: bool,
    pub double_sided: bool,
    /// For U and for V.
    pub wrap: [Wrap; 2],
}

/// What one of a model's morph targets does to this mesh.
#[derive(Clone)]
pub struct Morph {
    /// The index of the model's morph weight that drives it.
    pub target: usize,
    /// The vertices that it moves, and how far at a weight of one, in model space.
    pub offsets: Vec<(u32, Vec3)>,
}

/// A run of vertices that the same bones move.
#[derive(Clone)]
pub struct SkinGroup {
    /// Indices into a draw's matrices.
    pub bones: Vec<u16>,
    pub vertices: Range<usize>,
}

/// A box, in model space at rest, around every vertex that one bone moves. A skinned vertex is a blend of points in
/// its bones' moved boxes, so the boxes bound any pose.
#[derive(Clone)]
pub struct BoneBounds {
    /// An index into a draw's matrices.
    pub bone: usize,
    pub bounds: Bounds,
}

/// A vertex, with one of the pairs of UV and colour that its triangles give it.
pub struct SplitVertex {
    pub vertex: usize,
    pub uv: Vec2,
    pub colour: Vec3,
}

/// All the X, all the Y and all the Z of a mesh's vertices, in model space before skinning. Each is padded by
/// [`MAX_LANES`].
#[derive(Clone, Copy)]
pub struct Positions<'a>(pub [&'a [f32]; 3]);

impl Positions<'_> {
    pub fn at(self, vertex: usize) -> Vec3 {
        Vec3::from(self.0.map(|axis| axis[vertex]))
    }
}

/// A skinned mesh. Every vertex index in it is in the sorted order.
#[derive(Clone)]
pub struct Mesh {
    /// As [`Positions`].
    positions: [Vec<f32>; 3],
    /// Each vertex's weight for the first bone of its group, for the second, and so on. Padded by [`MAX_LANES`].
    pub weights: [Vec<f32>; MAX_INFLUENCES],
    /// In the order of their vertices, with no gaps.
    pub groups: Vec<SkinGroup>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// `triangles`, a register at a time: the first corners, the second and the third. The last is padded with zeros.
    pub corner_lanes: Vec<[[u32; MAX_LANES]; 3]>,
    /// One for each triangle.
    pub surfaces: Vec<Surface>,
    /// In order of bone, for the bones that move any vertex.
    pub bone_bounds: Vec<BoneBounds>,
    /// One for each vertex, or empty. They are blended across each triangle, and multiplied by its colour.
    pub colours: Vec<Vec3>,
    /// One for each vertex, in model space at rest, or empty. Zero for a vertex that has no face with an area.
    pub normals: Vec<Vec3>,
    pub morphs: Vec<Morph>,
    pub double_sided: bool,
    /// Whether all that faces up is level with its top, as on a plane or a box. Light from above then shades none of that.
    pub is_flat_topped: bool,
    /// For U and for V.
    pub wrap: [Wrap; 2],
    /// The sorted index of each of [`MeshSource::vertices`].
    pub sorted_indices: Vec<u32>,
    solid_faces: OnceLock<Vec<i32>>,
}

impl Mesh {
    pub fn new(source: MeshSource) -> Self {
        let MeshSource {
            vertices,
            mut triangles,
            surfaces,
            colours,
            mut morphs,
            needs_normals,
            double_sided,
            wrap,
        } = source;
        let SortedVertices { positions, weights, groups, bone_bounds, sorted_indices } =
            SortedVertices::new(&vertices);

        for vertex in triangles.as_flattened_mut() {
            *vertex = sorted_indices[*vertex as usize];
        }
        for (vertex, _) in morphs.iter_mut().flat_map(|morph| &mut morph.offsets) {
            *vertex = sorted_indices[*vertex as usize];
        }
        let mut sorted_colours = colours.clone();
        for (colour, &sorted_index) in colours.into_iter().zip(&sorted_indices) {
            sorted_colours[sorted_index as usize] = colour;
        }
        let at_rest = Positions(positions.each_ref().map(Vec::as_slice));
        let normals = if needs_normals {
            vertex_normals(at_rest, sorted_indices.len(), &triangles)
        } else {
            Vec::new()
        };
        Self {
            is_flat_topped: is_flat_topped(&vertices, at_rest, &triangles, double_sided),
            corner_lanes: triangles.chunks(MAX_LANES).map(corner_lanes).collect(),
            positions,
            weights,
            groups,
            triangles,
            surfaces,
            bone_bounds,
            colours: sorted_colours,
            normals,
            morphs,
            double_sided,
            wrap,
            sorted_indices,
            solid_faces: OnceLock::new(),
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.sorted_indices.len()
    }

    /// For each triangle, -1 if it is the outside of a closed, rigid solid, and otherwise 0. The back of such a face cannot
    /// be seen from outside the solid. It is empty if there are none.
    pub fn solid_faces(&self) -> &[i32] {
        self.solid_faces.get_or_init(|| {
            let mut faces = Vec::new();
            if self.bone_bounds.len() > 1 || self.triangles.len() > MOST_SEARCHED_TRIANGLES {
                return faces;
            }
            let vertices: Vec<_> =
                (0..self.vertex_count()).map(|vertex| self.rest_positions().at(vertex).as_dvec3()).collect();
            let triangles: Vec<_> =
                self.triangles.iter().map(|corners| corners.map(|at| at as usize)).collect();
            let shells = shells::find(&vertices, &triangles).into_iter();
            for face in shells
                .filter(|shell| shell.is_closed && shell.reversed.is_empty())
                .flat_map(|shell| shell.forward)
            {
                faces.resize(triangles.len(), 0);
                faces[face] = -1;
            }
            faces
        })
    }

    pub fn rest_positions(&self) -> Positions<'_> {
        Positions(self.positions.each_ref().map(Vec::as_slice))
    }

    /// The floats that one axis of the positions takes, with its padding.
    fn axis_length(&self) -> usize {
        self.positions[0].len()
    }

    /// Appends the positions under these morph weights to `out`, laid out as [`Positions`], and says where they
    /// start. `None` if no morph has any weight.
    pub fn morph(&self, weights: &[f64], out: &mut Vec<f32>) -> Option<usize> {
        let mut active = self.morphs.iter().filter(|morph| weights[morph.target] != 0.0).peekable();
        active.peek()?;
        let start = out.len();
        let length = self.axis_length();
        for axis in &self.positions {
            out.extend(axis);
        }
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

    /// As [`Self::morph`], but with a new position for each of [`MeshSource::vertices`], in their order.
    pub fn reshape(&self, points: impl Iterator<Item = Vec3>, out: &mut Vec<f32>) -> usize {
        let start = out.len();
        let length = self.axis_length();
        out.resize(start + 3 * length, 0.0);
        for (point, &sorted_index) in points.zip(&self.sorted_indices) {
            for axis in 0..3 {
                out[start + axis * length + sorted_index as usize] = point[axis];
            }
        }
        start
    }

    /// The positions that [`Self::morph`] put at `start` in `morphed`, or the rest shape if it gave `None`.
    pub fn positions_in<'a>(&'a self, morphed: &'a [f32], start: Option<usize>) -> Positions<'a> {
        let Some(start) = start else { return self.rest_positions() };
        let length = self.axis_length();
        Positions([0, 1, 2].map(|axis| &morphed[start + axis * length..][..length]))
    }

    /// For a GPU or a glTF file, where a vertex has one UV and one colour: each vertex once for every pair that its
    /// triangles give it, and three indices into those for each triangle.
    pub fn split_vertices(&self) -> (Vec<SplitVertex>, Vec<u32>) {
        let mut copies = Vec::new();
        let mut indices = Vec::new();
        let mut index_of = HashMap::new();
        for (triangle, surface) in self.triangles.iter().zip(&self.surfaces) {
            for (&vertex, uv) in triangle.iter().zip(surface.uvs) {
                let colour = surface.colour * self.colours.get(vertex as usize).unwrap_or(&Vec3::ONE);
                let key = (vertex, uv.to_array().map(f32::to_bits), colour.to_array().map(f32::to_bits));
                indices.push(*index_of.entry(key).or_insert_with(|| {
                    copies.push(SplitVertex { vertex: vertex as usize, uv, colour });
                    copies.len() as u32 - 1
                }));
            }
        }
        (copies, indices)
    }

    /// Every vertex's position, in the sorted order, with its bones and their weights.
    pub fn skinned_vertices(
        &self,
        positions: Positions,
    ) -> impl Iterator<Item = (Vec3, impl Iterator<Item = (usize, f32)>)> {
        self.groups.iter().flat_map(move |group| {
            group.vertices.clone().map(move |vertex| {
                let weights = self.weights.iter().map(move |weights| weights[vertex]);
                (positions.at(vertex), group.bones.iter().map(|&bone| usize::from(bone)).zip(weights))
            })
        })
    }
}

/// A mesh's vertices, sorted into skin groups. The fields are those of [`Mesh`].
struct SortedVertices {
    positions: [Vec<f32>; 3],
    weights: [Vec<f32>; MAX_INFLUENCES],
    groups: Vec<SkinGroup>,
    bone_bounds: Vec<BoneBounds>,
    sorted_indices: Vec<u32>,
}

impl SortedVertices {
    fn new(vertices: &[(Vec3, Influences)]) -> Self {
        let mut by_bones: BTreeMap<&[u16], Vec<usize>> = BTreeMap::new();
        for (index, (_, influences)) in vertices.iter().enumerate() {
            by_bones.entry(influences.bones()).or_default().push(index);
        }

        let padded = |_| vec![0.0; vertices.len() + MAX_LANES];
        let mut positions: [_; 3] = array::from_fn(padded);
        let mut weights: [_; MAX_INFLUENCES] = array::from_fn(padded);
        let mut sorted_indices = vec![0; vertices.len()];
        let mut groups: Vec<SkinGroup> = Vec::new();
        let mut bounds_of_bone: BTreeMap<u16, Bounds> = BTreeMap::new();
        for (bones, members) in by_bones {
            let start = groups.last().map_or(0, |group| group.vertices.end);
            for (sorted_index, &index) in (start..).zip(&members) {
                let (position, influences) = vertices[index];
                sorted_indices[index] = sorted_index as u32;
                for (axis, value) in positions.iter_mut().zip(position.to_array()) {
                    axis[sorted_index] = value;
                }
                for (weights, weight) in weights.iter_mut().zip(influences.weights()) {
                    weights[sorted_index] = weight;
                }
            }
            if let Some(group_bounds) =
                Bounds::around(members.iter().map(|&index| vertices[index].0.as_dvec3()))
            {
                for &bone in bones {
                    bounds_of_bone
                        .entry(bone)
                        .and_modify(|bounds| *bounds = bounds.union(group_bounds))
                        .or_insert(group_bounds);
                }
            }
            groups.push(SkinGroup { bones: bones.to_vec(), vertices: start..start + members.len() });
        }
        let bone_bounds = bounds_of_bone
            .into_iter()
            .map(|(bone, bounds)| BoneBounds { bone: bone.into(), bounds })
            .collect();
        Self { positions, weights, groups, bone_bounds, sorted_indices }
    }
}

fn is_flat_topped(
    vertices: &[(Vec3, Influences)],
    positions: Positions,
    triangles: &[[u32; 3]],
    double_sided: bool,
) -> bool {
    let top = vertices.iter().map(|(position, _)| position.y).fold(f32::MIN, f32::max);
    triangles.iter().all(|corners| {
        let [a, b, c] = corners.map(|corner| positions.at(corner as usize));
        let rise = (b - a).cross(c - a).y;
        rise == 0.0 || rise < 0.0 && !double_sided || [a.y, b.y, c.y] == [top; 3]
    })
}

/// One entry of [`Mesh::corner_lanes`], from up to a register of triangles.
fn corner_lanes(triangles: &[[u32; 3]]) -> [[u32; MAX_LANES]; 3] {
    [0, 1, 2].map(|corner| array::from_fn(|lane| triangles.get(lane).map_or(0, |triangle| triangle[corner])))
}

/// Each face counts by its angle at the vertex. Vertices at one position share a normal, so that seams do not show.
fn vertex_normals(positions: Positions, vertex_count: usize, triangles: &[[u32; 3]]) -> Vec<Vec3> {
    // Adding zero turns -0 into 0, which has other bits.
    let key = |vertex: usize| (positions.at(vertex) + 0.0).to_array().map(f32::to_bits);
    let mut sums: HashMap<_, DVec3> = HashMap::new();
    for [a, b, c] in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        let [u, v] =
            [b, c].map(|other| positions.at(other as usize).as_dvec3() - positions.at(a as usize).as_dvec3());
        *sums.entry(key(a as usize)).or_default() +=
            u.cross(v).try_normalize().map_or(DVec3::ZERO, |unit| unit * u.angle_between(v));
    }
    (0..vertex_count)
        .map(|vertex| sums.get(&key(vertex)).map_or(Vec3::ZERO, |sum| sum.normalize_or_zero().as_vec3()))
        .collect()
}
