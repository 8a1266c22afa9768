//! Builds a model face by face.

use glam::{DVec2, DVec3};

use crate::base::math::Bounds;
use crate::document::{Colour, Face, Mesh, Model};
use crate::scene::{MaterialOverride, Solidity};

#[derive(Default)]
pub struct MeshBuilder {
    pub model: Model,
    /// Of the faces to come.
    pub colour: Option<Colour>,
}

pub fn solid(solidity: Solidity) -> MaterialOverride {
    MaterialOverride { solid: Some(solidity), ..MaterialOverride::default() }
}

/// A wall that is not drawn.
pub fn barrier(solidity: Solidity) -> Mesh {
    Mesh { finish: MaterialOverride { opacity: Some(0.0), ..solid(solidity) }, ..Mesh::default() }
}

/// A UV that is measured from the image's top left.
pub fn from_top(uv: DVec2) -> DVec2 {
    uv.with_y(1.0 - uv.y)
}

impl MeshBuilder {
    /// `look` is a mesh without faces.
    pub fn new(look: Mesh) -> Self {
        let mut sketch = Self::default();
        sketch.model.meshes.push(look);
        sketch
    }

    /// Each corner has its UV.
    pub fn face(&mut self, corners: impl IntoIterator<Item = (DVec3, DVec2)>) {
        let Model { vertices, meshes, .. } = &mut self.model;
        let Some(mesh) = meshes.last_mut() else { return };
        let start = mesh.corners.len();
        for (point, uv) in corners {
            mesh.corners.push(vertices.len() as u32);
            mesh.corner_uvs.extend(mesh.texture.is_some().then_some(uv.as_vec2()));
            vertices.push(point);
        }
        mesh.faces.push(Face { corners: start..mesh.corners.len(), colour: self.colour });
    }

    /// A rectangle that faces +Z, with the image on it this many times across.
    pub fn card(&mut self, bottom_left: DVec3, size: DVec2, repeats: f64) {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        self.face(
            corners.map(|own| (bottom_left + (own * size).extend(0.0), own * DVec2::new(repeats, 1.0))),
        );
    }

    pub fn cuboid(&mut self, bounds: Bounds) {
        const FACES: [[usize; 4]; 6] =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let corners: Vec<_> = bounds.corners().collect();
        FACES.into_iter().for_each(|face| self.face(face.map(|corner| (corners[corner], DVec2::ZERO))));
    }

    /// A box that stands on the origin.
    pub fn block(&mut self, size: DVec3) {
        self.cuboid(Bounds { min: (size / -2.0).with_y(0.0), max: (size / 2.0).with_y(size.y) });
    }

    /// Level ground between these Xs and these Zs, with the image stretched over it. Two of the `colours` alternate.
    pub fn floor(&mut self, xs: &[f64], zs: &[f64], colours: &[Colour]) {
        let (least, most) = (DVec2::new(xs[0], zs[0]), DVec2::new(xs[xs.len() - 1], zs[zs.len() - 1]));
        for (row, z) in zs.windows(2).enumerate() {
            for (column, x) in xs.windows(2).enumerate() {
                self.colour = colours.get((row + column) % colours.len().max(1)).copied();
                let corners = [(x[0], z[1]), (x[1], z[1]), (x[1], z[0]), (x[0], z[0])];
                self.face(corners.map(|(x, z)| {
                    (DVec3::new(x, 0.0, z), from_top((DVec2::new(x, z) - least) / (most - least)))
                }));
            }
        }
        self.colour = None;
    }
}

/// Where to cut a floor. Snapping tilts a small face less than a large one.
pub fn cuts(from: f64, to: f64) -> Vec<f64> {
    const SIDE: f64 = 4.0;
    let count = ((to - from) / SIDE).ceil().clamp(1.0, 32.0);
    (0..=count as u32).map(|index| from + (to - from) * f64::from(index) / count).collect()
}
