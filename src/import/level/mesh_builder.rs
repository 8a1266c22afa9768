//! Builds a model face by face. No vertex is shared between faces.

use glam::{DVec2, DVec3};

use crate::base::math::Bounds;
use crate::document::{Colour, Face, Mesh, Model};
use crate::scene::{MaterialOverride, Solidity};

pub struct MeshBuilder {
    /// Faces are added to its last mesh.
    pub model: Model,
    /// The colour of the faces to come, in place of the mesh's.
    pub face_colour: Option<Colour>,
}

impl MeshBuilder {
    /// `mesh` has a material and no faces.
    pub fn new(mesh: Mesh) -> Self {
        Self { model: Model { meshes: vec![mesh], ..Model::default() }, face_colour: None }
    }

    /// The faces to come go in `mesh`, which has a material and no faces.
    pub fn start_mesh(&mut self, mesh: Mesh) {
        self.model.meshes.push(mesh);
    }

    /// Each corner is a position and a UV, counter-clockwise from the front.
    pub fn add_face(&mut self, corners: impl IntoIterator<Item = (DVec3, DVec2)>) {
        let Model { vertices, meshes, .. } = &mut self.model;
        let Some(mesh) = meshes.last_mut() else { return };
        let start = mesh.corners.len();
        for (position, uv) in corners {
            mesh.corners.push(vertices.len() as u32);
            vertices.push(position);
            if mesh.texture.is_some() {
                mesh.corner_uvs.push(uv.as_vec2());
            }
        }
        mesh.faces.push(Face { corners: start..mesh.corners.len(), colour: self.face_colour });
    }

    /// As `add_face`, for `triangles` of indices into `corners`. They share those vertices.
    pub fn add_triangles(
        &mut self,
        corners: &[(DVec3, DVec2)],
        triangles: impl IntoIterator<Item = [usize; 3]>,
    ) {
        let Model { vertices, meshes, .. } = &mut self.model;
        let Some(mesh) = meshes.last_mut() else { return };
        let first_vertex = vertices.len();
        vertices.extend(corners.iter().map(|&(position, _)| position));
        for triangle in triangles {
            let start = mesh.corners.len();
            mesh.corners.extend(triangle.map(|corner| (first_vertex + corner) as u32));
            if mesh.texture.is_some() {
                mesh.corner_uvs.extend(triangle.map(|corner| corners[corner].1.as_vec2()));
            }
            mesh.faces.push(Face { corners: start..start + 3, colour: self.face_colour });
        }
    }

    /// A rectangle that faces +Z, with the texture on it `repeats` times across.
    pub fn add_card(&mut self, bottom_left: DVec3, size: DVec2, repeats: f64) {
        let corner = |unit: DVec2| (bottom_left + (unit * size).extend(0.0), unit * DVec2::new(repeats, 1.0));
        self.add_face([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(corner));
    }

    pub fn add_box(&mut self, bounds: Bounds) {
        const FACES: [[usize; 4]; 6] =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let corners: Vec<_> = bounds.corners().collect();
        for face in FACES {
            self.add_face(face.map(|corner| (corners[corner], DVec2::ZERO)));
        }
    }

    /// A floor at Y = 0, cut at these Xs and these Zs, with the texture stretched over it. The `colours`, if there are
    /// any, make a chequered pattern.
    pub fn add_floor(&mut self, xs: &[f64], zs: &[f64], colours: &[Colour]) {
        let min = DVec2::new(xs[0], zs[0]);
        let max = DVec2::new(xs[xs.len() - 1], zs[zs.len() - 1]);
        let corner = |(x, z)| (DVec3::new(x, 0.0, z), uv_from_top((DVec2::new(x, z) - min) / (max - min)));
        for (row, z) in zs.windows(2).enumerate() {
            for (column, x) in xs.windows(2).enumerate() {
                self.face_colour = colours.get((row + column) % colours.len().max(1)).copied();
                self.add_face([(x[0], z[1]), (x[1], z[1]), (x[1], z[0]), (x[0], z[0])].map(corner));
            }
        }
        self.face_colour = None;
    }
}

/// Where to cut a floor along one axis, ends included. Vertex snapping tilts a small face less than a large one.
pub fn floor_cuts(from: f64, to: f64) -> Vec<f64> {
    /// In metres.
    const FACE_SIDE: f64 = 4.0;
    let count = ((to - from) / FACE_SIDE).ceil().clamp(1.0, 32.0);
    (0..=count as u32).map(|index| from + (to - from) * f64::from(index) / count).collect()
}

/// From a UV that is measured from the image's top left to ours.
pub fn uv_from_top(uv: DVec2) -> DVec2 {
    uv.with_y(1.0 - uv.y)
}

pub fn solid(solidity: Solidity) -> MaterialOverride {
    MaterialOverride { solid: Some(solidity), ..MaterialOverride::default() }
}

/// For art that has its light painted in, unless the scene has light of its own.
pub fn lit_only_if(is_lit: bool) -> MaterialOverride {
    MaterialOverride { unlit: Some(!is_lit), ..MaterialOverride::default() }
}

/// A mesh without faces, for a wall or a floor that is not drawn.
pub fn invisible_mesh(solidity: Solidity) -> Mesh {
    Mesh { material: MaterialOverride { opacity: Some(0.0), ..solid(solidity) }, ..Mesh::default() }
}
