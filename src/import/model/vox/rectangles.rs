//! Finds the faces of a model's voxels that can be seen, and merges those of one colour into rectangles.

use super::chunks::Voxel;

/// One of the six ways that a face can point.
#[derive(Clone, Copy)]
pub struct Side {
    axis: usize,
    is_positive: bool,
}

impl Side {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..3).flat_map(|axis| [false, true].map(|is_positive| Self { axis, is_positive }))
    }

    /// The axes U and V of the face's plane. From U to V is counter-clockwise as seen from outside.
    fn plane_axes(self) -> [usize; 2] {
        let [u, v] = [(self.axis + 1) % 3, (self.axis + 2) % 3];
        if self.is_positive { [u, v] } else { [v, u] }
    }
}

#[derive(Clone, Copy)]
pub struct Rectangle {
    side: Side,
    /// Which voxels along the side's axis it covers.
    layer: u8,
    /// The first and the last voxel along U.
    pub u: [u8; 2],
    pub v: [u8; 2],
    pub colour: u8,
}

impl Rectangle {
    /// The corner of voxels that is at `u` and `v` in its plane.
    pub fn point(&self, [u, v]: [u16; 2]) -> [u16; 3] {
        let [u_axis, v_axis] = self.side.plane_axes();
        let mut point = [u16::from(self.layer) + u16::from(self.side.is_positive); 3];
        (point[u_axis], point[v_axis]) = (u, v);
        point
    }
}

/// The colour at each place that a voxel can have. It is cleared voxel by voxel, so that a model costs by its voxels and
/// not by its box.
pub struct Grid {
    colours: Vec<u8>,
}

impl Grid {
    pub fn new() -> Self {
        Self { colours: vec![0; 1 << 24] }
    }

    pub fn fill(&mut self, voxels: &[Voxel]) {
        for &voxel in voxels {
            self.colours[index_of(voxel)] = voxel[3];
        }
    }

    pub fn clear(&mut self, voxels: &[Voxel]) {
        for &voxel in voxels {
            self.colours[index_of(voxel)] = 0;
        }
    }

    /// `voxels` are those that it was filled with. Faces join into rows, and then rows of the same span join.
    pub fn rectangles(&self, voxels: &[Voxel], side: Side) -> Vec<Rectangle> {
        let mut faces: Vec<_> = voxels.iter().filter_map(|&voxel| self.face(voxel, side)).collect();
        faces.sort_unstable_by_key(|face| (face.layer, face.v, face.u));
        // A file may list a voxel twice.
        faces.dedup_by_key(|face| (face.layer, face.v, face.u));
        let mut rows: Vec<_> = faces
            .chunk_by(|a, b| (a.layer, a.v, a.colour) == (b.layer, b.v, b.colour) && b.u[0] - a.u[0] == 1)
            .map(span)
            .collect();
        rows.sort_unstable_by_key(|row| (row.layer, row.u, row.v));
        rows.chunk_by(|a, b| (a.layer, a.u, a.colour) == (b.layer, b.u, b.colour) && b.v[0] - a.v[0] == 1)
            .map(span)
            .collect()
    }

    /// `None` if another voxel covers it.
    fn face(&self, voxel: Voxel, side: Side) -> Option<Rectangle> {
        let layer = voxel[side.axis];
        if let Some(next) = layer.checked_add_signed(if side.is_positive { 1 } else { -1 }) {
            let mut neighbour = voxel;
            neighbour[side.axis] = next;
            if self.colours[index_of(neighbour)] != 0 {
                return None;
            }
        }
        let colour = self.colours[index_of(voxel)];
        let [u, v] = side.plane_axes().map(|axis| [voxel[axis]; 2]);
        (colour != 0).then_some(Rectangle { side, layer, u, v, colour })
    }
}

fn index_of([x, y, z, _]: Voxel) -> usize {
    u32::from_le_bytes([x, y, z, 0]) as usize
}

/// The rectangle that a line of them makes.
fn span(line: &[Rectangle]) -> Rectangle {
    let (first, last) = (line[0], line[line.len() - 1]);
    Rectangle { u: [first.u[0], last.u[1]], v: [first.v[0], last.v[1]], ..first }
}
