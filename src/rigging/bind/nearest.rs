//! Automatic weights by inverse distance to the two nearest bones. It needs no faces, so it can bind any vertex.

use glam::DVec3;

use super::BoneShape;
use crate::anim::Influences;
use crate::base::ids::BoneId;

/// A vertex on a bone would otherwise weigh infinitely much.
const MIN_DISTANCE: f64 = 1e-4;
/// Distances that round to the same multiple of this are a tie, which the bone listed first wins.
const TIE: f64 = 1e-5;
/// A weight is in inverse proportion to this power of the distance.
const FALLOFF: f64 = 8.0;

pub struct NearestBones<'a>(pub &'a [BoneShape]);

#[derive(Clone, Copy)]
struct Candidate {
    bone: BoneId,
    distance: f64,
    /// The distance in whole multiples of [`TIE`].
    rank: f64,
}

impl NearestBones<'_> {
    /// `vertex` is in model space, at rest.
    pub fn bind(&self, vertex: DVec3) -> Influences<BoneId> {
        let mut first = Candidate { bone: BoneId(0), distance: f64::INFINITY, rank: f64::INFINITY };
        let mut second = first;
        for shape in self.0 {
            let distance = shape.offset_from(vertex).length().max(MIN_DISTANCE);
            if distance < second.distance {
                let candidate = Candidate { bone: shape.bone, distance, rank: (distance / TIE).round() };
                if candidate.rank < first.rank {
                    second = first;
                    first = candidate;
                } else if candidate.rank < second.rank {
                    second = candidate;
                }
            }
        }
        let weigh = |near: Candidate| (near.bone, libm::pow(first.distance / near.distance, FALLOFF));
        let mut pairs = [first, second].into_iter().take(self.0.len()).map(weigh).collect();
        Influences::new(&mut pairs).unwrap_or(Influences::RIGID)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::{Rest, Skeleton};

    fn bind(bones: &[(Option<BoneId>, DVec3, Option<DVec3>)], vertex: DVec3) -> Influences<BoneId> {
        let skeleton = Skeleton::new(
            bones.iter().map(|&(parent, head, tail)| (String::new(), parent, Rest::Head(head), tail)),
        );
        NearestBones(&BoneShape::all(&skeleton, |_| true)).bind(vertex)
    }

    fn upright(x: f64) -> (Option<BoneId>, DVec3, Option<DVec3>) {
        (None, DVec3::X * x, Some(DVec3::new(x, 1.0, 0.0)))
    }

    #[test]
    fn twice_as_far_weighs_a_256th() {
        let bound = bind(&[upright(9.0), upright(-2.0), upright(1.0)], DVec3::Y / 2.0);
        assert_eq!(bound.bones(), [1, 2]);
        assert_eq!(bound.weights()[..2], [1.0 / 257.0, 256.0 / 257.0]);
    }

    #[test]
    fn a_tie_goes_to_the_bones_listed_first() {
        let bound = bind(&[upright(1.000_001), upright(-1.0), upright(1.0)], DVec3::ZERO);
        assert_eq!(bound.bones(), [0, 1]);
    }

    #[test]
    fn a_leaf_goes_on_as_far_as_it_came() {
        let bound = bind(&[(None, DVec3::ZERO, None), (Some(BoneId(0)), DVec3::X, None)], DVec3::X * 3.0);
        assert_eq!(bound.weights()[..2], [1.0 / 257.0, 256.0 / 257.0]);
    }
}
