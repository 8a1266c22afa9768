//! Joins rectangles into a closed mesh.
//!
//! A corner that lay on another face's edge would open a crack, once vertices snap to pixels or bones bend them. So each
//! rectangle has a vertex wherever any corner touches its outline.

use std::collections::HashMap;

use glam::DVec3;

use super::chunks::Palette;
use super::rectangles::Rectangle;
use crate::document::{Colour, Mesh};

pub struct Surface {
    /// In voxels.
    pub vertices: Vec<DVec3>,
    pub mesh: Mesh,
}

/// A vertex on a rectangle's outline.
#[derive(Clone, Copy)]
struct OutlinePoint {
    vertex: u32,
    /// The sum of its U and V.
    distance: u16,
}

impl Surface {
    pub fn new(rectangles: &[Rectangle], palette: &Palette) -> Self {
        let mut surface = Self { vertices: Vec::new(), mesh: Mesh::default() };
        let mut indices = HashMap::new();
        for rectangle in rectangles {
            let [[left, right], [bottom, top]] = edges(rectangle);
            for corner in [[left, bottom], [right, bottom], [right, top], [left, top]] {
                indices.entry(rectangle.point(corner)).or_insert_with_key(|point| {
                    surface.vertices.push(point.map(f64::from).into());
                    surface.vertices.len() as u32 - 1
                });
            }
        }
        for rectangle in rectangles {
            let [[left, right], [bottom, top]] = edges(rectangle);
            let find = |[u, v]: [u16; 2]| {
                Some(OutlinePoint { vertex: *indices.get(&rectangle.point([u, v]))?, distance: u + v })
            };
            let lower = (left..right).map(|u| [u, bottom]).chain((bottom..=top).map(|v| [right, v]));
            let upper = (bottom..top).map(|v| [left, v]).chain((left..=right).map(|u| [u, top]));
            let lower: Vec<_> = lower.filter_map(find).collect();
            let upper: Vec<_> = upper.filter_map(find).collect();
            surface.fill_between(&lower, &upper, palette[usize::from(rectangle.colour)]);
        }
        surface
    }

    pub fn triangle_count(&self) -> usize {
        self.mesh.faces.len()
    }

    /// `lower` and `upper` are the two ways round a rectangle, from one corner to the opposite one. Each triangle has
    /// a point of both, so none is without area.
    fn fill_between(&mut self, lower: &[OutlinePoint], upper: &[OutlinePoint], colour: Colour) {
        let mut add = |points: [OutlinePoint; 3]| {
            self.mesh.corners.extend(points.map(|point| point.vertex));
            self.mesh.close_face(Some(colour));
        };
        add([lower[0], lower[1], upper[1]]);
        let (mut below, mut above) = (1, 1);
        // The far corner ends both lists, and has the greatest distance.
        while below + 2 < lower.len() || above + 2 < upper.len() {
            if lower[below + 1].distance <= upper[above + 1].distance {
                add([lower[below], lower[below + 1], upper[above]]);
                below += 1;
            } else {
                add([lower[below], upper[above + 1], upper[above]]);
                above += 1;
            }
        }
        add([lower[below], lower[below + 1], upper[above]]);
    }
}

/// Where the rectangle starts and ends along U, and along V.
fn edges(rectangle: &Rectangle) -> [[u16; 2]; 2] {
    [rectangle.u, rectangle.v].map(|[first, last]| [first.into(), u16::from(last) + 1])
}
