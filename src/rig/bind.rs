//! Automatic weights from the two nearest bones.

use glam::DVec3;

use super::Influences;

/// A vertex on a bone would otherwise weigh infinitely much.
const LEAST_DISTANCE: f64 = 1e-4;
/// Distances that round to the same multiple of this are a tie, which the bone listed first wins.
const TIE: f64 = 1e-5;

/// A bone at rest, in model space.
pub struct BoneShape {
    pub head: DVec3,
    pub tail: Option<DVec3>,
    pub parent: Option<usize>,
}

pub struct NearestBones {
    /// For each bone, its head and the way from there to the end of each of its segments.
    bones: Vec<(DVec3, Vec<DVec3>)>,
}

impl NearestBones {
    pub fn new(shapes: &[BoneShape]) -> Self {
        let mut bones: Vec<_> = shapes.iter().map(|shape| (shape.head, Vec::new())).collect();
        for child in shapes {
            if let Some(parent) = child.parent {
                bones[parent].1.push(child.head - shapes[parent].head);
            }
        }
        for (shape, (head, ways)) in shapes.iter().zip(&mut bones) {
            if let Some(tail) = shape.tail {
                *ways = vec![tail - *head];
            } else if ways.is_empty() {
                ways.push(shape.parent.map_or(DVec3::ZERO, |parent| *head - shapes[parent].head));
            }
        }
        Self { bones }
    }

    /// Weights in proportion to 1/d⁸.
    pub fn bind(&self, vertex: DVec3) -> Influences {
        let mut nearest = [(f64::INFINITY, 0, f64::INFINITY); 2];
        for (bone, (head, ways)) in self.bones.iter().enumerate() {
            let squared =
                ways.iter().map(|&way| squared_distance(vertex - *head, way)).fold(f64::INFINITY, f64::min);
            let distance = squared.sqrt().max(LEAST_DISTANCE);
            if distance < nearest[1].2 {
                let candidate = ((distance / TIE).round(), bone, distance);
                if candidate.0 < nearest[0].0 {
                    nearest = [candidate, nearest[0]];
                } else if candidate.0 < nearest[1].0 {
                    nearest[1] = candidate;
                }
            }
        }
        let weigh =
            |&(_, bone, distance): &(f64, usize, f64)| (bone, libm::pow(nearest[0].2 / distance, 8.0));
        let mut pairs = nearest.iter().take(self.bones.len()).map(weigh).collect();
        Influences::new(&mut pairs).unwrap_or(Influences::RIGID)
    }
}

/// From `point` to the segment between the origin and `end`.
fn squared_distance(point: DVec3, end: DVec3) -> f64 {
    let length = end.length_squared();
    let along = if length > 0.0 { (point.dot(end) / length).clamp(0.0, 1.0) } else { 0.0 };
    point.distance_squared(end * along)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upright(x: f64) -> BoneShape {
        BoneShape { head: DVec3::X * x, tail: Some(DVec3::new(x, 1.0, 0.0)), parent: None }
    }

    #[test]
    fn twice_as_far_weighs_a_256th() {
        let bound = NearestBones::new(&[upright(9.0), upright(-2.0), upright(1.0)]).bind(DVec3::Y / 2.0);
        assert_eq!(bound.bones(), [1, 2]);
        assert_eq!(bound.weights()[..2], [1.0 / 257.0, 256.0 / 257.0]);
    }

    #[test]
    fn a_tie_goes_to_the_bones_listed_first() {
        let bound = NearestBones::new(&[upright(1.000_001), upright(-1.0), upright(1.0)]).bind(DVec3::ZERO);
        assert_eq!(bound.bones(), [0, 1]);
    }

    #[test]
    fn a_leaf_goes_on_as_far_as_it_came() {
        let root = BoneShape { head: DVec3::ZERO, tail: None, parent: None };
        let leaf = BoneShape { head: DVec3::X, tail: None, parent: Some(0) };
        let bound = NearestBones::new(&[root, leaf]).bind(DVec3::X * 3.0);
        assert_eq!(bound.weights()[..2], [1.0 / 257.0, 256.0 / 257.0]);
    }
}
