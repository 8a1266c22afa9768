//! Splits a face into triangles that keep its outline and its winding.

use earcut::Earcut;
use glam::DVec3;

use crate::base::limits;

#[derive(Default)]
pub struct Triangulator {
    points: Vec<DVec3>,
    corners: Vec<usize>,
    earcut: Earcut<f64>,
}

impl Triangulator {
    /// Triangles of indices into `outline`, which has three points or more. `None` if it is concave and over the limit.
    pub fn split(&mut self, outline: impl Iterator<Item = DVec3>) -> Option<&[[usize; 3]]> {
        self.points.clear();
        self.points.extend(outline);
        let points = &self.points;
        let area = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
        let fan = (2..points.len()).map(|last| [0, last - 1, last]);
        let normal: DVec3 = fan.clone().map(area).sum();

        // A fan keeps the outline unless one of its triangles is turned over.
        let is_turned = |triangle| area(triangle).dot(normal) < -1e-9 * normal.length_squared();
        if fan.clone().any(is_turned)
            && let Some(unit) = normal.try_normalize()
        {
            if points.len() > limits::CONCAVE_CORNERS {
                return None;
            }
            let (u, v) = unit.any_orthonormal_pair();
            let flat = points.iter().map(|&point| [(point - points[0]).dot(u), (point - points[0]).dot(v)]);
            self.earcut.earcut(flat, &[], &mut self.corners);
            let triangles = self.corners.as_chunks_mut::<3>().0;
            for triangle in triangles.iter_mut() {
                if area(*triangle).dot(unit) < 0.0 {
                    triangle.swap(1, 2);
                }
            }
            // An outline that crosses itself has no inside to keep, and ear cutting would lose parts of it.
            let covered: f64 = triangles.iter().map(|&triangle| area(triangle).dot(unit)).sum();
            if (covered - normal.length()).abs() <= 1e-6 * covered {
                return Some(self.corners.as_chunks().0);
            }
        }
        self.corners.clear();
        self.corners.extend(fan.flatten());
        Some(self.corners.as_chunks().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn areas(outline: &[[f64; 2]]) -> Vec<f64> {
        let points: Vec<_> = outline.iter().map(|&[x, z]| DVec3::new(x, 5.0, z)).collect();
        let area = |&[a, b, c]: &[usize; 3]| (points[c] - points[a]).cross(points[b] - points[a]).y / 2.0;
        Triangulator::default().split(points.iter().copied()).unwrap().iter().map(area).collect()
    }

    #[test]
    fn a_convex_face_is_a_fan_from_its_first_corner() {
        let square = [DVec3::ZERO, DVec3::X, DVec3::new(1.0, 1.0, 0.3), DVec3::Y];
        assert_eq!(Triangulator::default().split(square.into_iter()).unwrap(), [[0, 1, 2], [0, 2, 3]]);
    }

    #[test]
    fn a_concave_face_keeps_its_area_and_winding_from_any_corner() {
        let mut u_shape = [[0., 0.], [3., 0.], [3., 3.], [2., 3.], [2., 1.], [1., 1.], [1., 3.], [0., 3.]];
        for sign in [1.0, -1.0] {
            for _ in 0..u_shape.len() {
                let areas = areas(&u_shape);
                assert!(areas.iter().all(|area| area * sign >= 0.0), "{areas:?}");
                assert_eq!(areas.iter().sum::<f64>(), 7.0 * sign);
                u_shape.rotate_left(1);
            }
            u_shape.reverse();
        }
    }

    #[test]
    fn a_face_that_crosses_itself_loses_no_triangle() {
        assert_eq!(areas(&[[0., 0.], [4., 0.], [1., 2.], [3., 2.]]).len(), 2);
    }
}
