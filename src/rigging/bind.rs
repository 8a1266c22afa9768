//! Automatic weights from the two nearest bones.

use glam::DVec3;

use crate::anim::{Influences, Skeleton};

/// A vertex on a bone would otherwise weigh infinitely much.
const LEAST_DISTANCE: f64 = 1e-4;
/// Distances that round to the same multiple of this are a tie, which the bone listed first wins.
const TIE: f64 = 1e-5;

/// A bone at rest, in model space.
#[derive(Clone)]
pub struct BoneShape {
    pub bone: usize,
    pub head: DVec3,
    /// From the head to the end of each of its segments. There is at least one.
    pub ways: Vec<DVec3>,
    /// It has no tail and no child, so its one segment is a guess.
    pub is_leaf: bool,
}

impl BoneShape {
    /// Of the bones that `takes_part` accepts. Children that lead to none of those, such as a rig's controls, count
    /// only if there are no others.
    pub fn all(skeleton: &Skeleton, takes_part: impl Fn(usize) -> bool) -> Vec<Self> {
        let bones = skeleton.bones();
        let mut leads = vec![false; bones.len()];
        for bone in (0..bones.len()).filter(|&bone| takes_part(bone)) {
            skeleton
                .line(bone)
                .take_while(|&above| !std::mem::replace(&mut leads[above], true))
                .for_each(drop);
        }
        let mut children = vec![[Vec::new(), Vec::new()]; bones.len()];
        for (child, parent) in
            bones.iter().enumerate().filter_map(|(child, bone)| Some((child, bone.parent?)))
        {
            children[parent][usize::from(!leads[child])].push(skeleton.head(child) - skeleton.head(parent));
        }
        let shape = |(bone, [leading, others]): (usize, [Vec<DVec3>; 2])| {
            let head = skeleton.head(bone);
            let mut ways = bones[bone]
                .tail
                .map_or(if leading.is_empty() { others } else { leading }, |tail| vec![tail - head]);
            let is_leaf = ways.is_empty();
            let parent = bones[bone].parent.filter(|&parent| takes_part(parent));
            ways.extend(is_leaf.then(|| parent.map_or(DVec3::ZERO, |parent| head - skeleton.head(parent))));
            Self { bone, head, ways, is_leaf }
        };
        children.into_iter().enumerate().filter(|&(bone, _)| takes_part(bone)).map(shape).collect()
    }

    /// From `vertex` to the nearest point of any of its segments.
    pub fn way_from(&self, vertex: DVec3) -> DVec3 {
        let point = vertex - self.head;
        let to_segment = |&end: &DVec3| {
            let length = end.length_squared();
            end * if length > 0.0 { (point.dot(end) / length).clamp(0.0, 1.0) } else { 0.0 } - point
        };
        let nearest = self
            .ways
            .iter()
            .map(to_segment)
            .reduce(|a, b| if b.length_squared() < a.length_squared() { b } else { a });
        nearest.unwrap_or(-point)
    }
}

pub struct NearestBones<'a>(pub &'a [BoneShape]);

impl NearestBones<'_> {
    /// Weights in proportion to 1/d⁸.
    pub fn bind(&self, vertex: DVec3) -> Influences {
        let mut nearest = [(f64::INFINITY, 0, f64::INFINITY); 2];
        for shape in self.0 {
            let (bone, distance) = (shape.bone, shape.way_from(vertex).length().max(LEAST_DISTANCE));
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
        let mut pairs = nearest.iter().take(self.0.len()).map(weigh).collect();
        Influences::new(&mut pairs).unwrap_or(Influences::RIGID)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::Rest;

    fn bind(bones: &[(Option<usize>, DVec3, Option<DVec3>)], vertex: DVec3) -> Influences {
        let skeleton = Skeleton::new(
            bones.iter().map(|&(parent, head, tail)| (String::new(), parent, Rest::Head(head), tail)),
        );
        NearestBones(&BoneShape::all(&skeleton, |_| true)).bind(vertex)
    }

    fn upright(x: f64) -> (Option<usize>, DVec3, Option<DVec3>) {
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
        let bound = bind(&[(None, DVec3::ZERO, None), (Some(0), DVec3::X, None)], DVec3::X * 3.0);
        assert_eq!(bound.weights()[..2], [1.0 / 257.0, 256.0 / 257.0]);
    }
}
