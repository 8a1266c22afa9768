//! The skin of a foot with all of its weights, posed as it is drawn once planting has bent the leg.
//!
//! A leg's support points each follow one bone, which is enough to find its steps. But a heel that shares its weight with
//! the shin can be centimetres from its support point.

use glam::{DAffine3, DVec3, IVec3};

use super::feet::{Feet, Leg};
use super::trace::LegSample;
use crate::anim::{FootPose, Skeleton, TwoBones};
use crate::base::ids::{BoneId, TiSlice, TiVec};

/// A foot with more vertices than this keeps only its outermost.
const MAX_VERTICES: usize = 160;
/// Those lie furthest toward the points of a grid that reaches this many cells from its centre.
const GRID_REACH: i32 = 2;
/// They are chosen apart for each bone, and for each of this many levels of its weight, since those move differently.
const WEIGHT_LEVELS: f64 = 4.0;

/// One of a vertex's bones, the vertex in that bone's space, and its weight.
type Weight = (BoneId, DVec3, f64);

/// Empty unless the leg is planted.
#[derive(Default)]
pub struct SoleSkin {
    /// The thigh, the shin, and then each other bone that moves a vertex.
    bones: Vec<(BoneId, Segment)>,
    /// For each vertex: an index into `bones`, the vertex in that bone's space, and its weight.
    vertices: Vec<Vec<(usize, DVec3, f64)>>,
    /// The limb's bend hint, in the thigh's space.
    bend_hint: DVec3,
    /// The limb's tip in the shin's space. `None` if the foot is under the shin, and so its head is the tip.
    tip: Option<DVec3>,
}

/// The parts of a figure that planting moves whole.
#[derive(Clone, Copy)]
enum Segment {
    Body,
    Thigh,
    Shin,
    Foot,
}

struct Vertex {
    at_rest: DVec3,
    heaviest: Weight,
    weights: Vec<Weight>,
}

impl Feet {
    /// Takes every vertex of the body, so that planting can hold those of the soles still.
    pub fn add_skin(
        &mut self,
        skeleton: &Skeleton,
        body: impl Iterator<Item = impl Iterator<Item = Weight>>,
    ) {
        // A vertex is the foot's if a bone of the foot has most of it, or else if it is the shin's and as low as the sole.
        let owner = |bone: BoneId| {
            self.legs.iter().enumerate().find_map(|(index, leg)| match segment(skeleton, &leg.limb?, bone) {
                Segment::Foot => Some((index, f64::INFINITY)),
                Segment::Shin => Some((index, leg.sole_top())),
                Segment::Body | Segment::Thigh => None,
            })
        };
        let owners: TiVec<BoneId, _> = skeleton.bones().keys().map(owner).collect();
        let mut found: Vec<Vec<Vertex>> = self.legs.iter().map(|_| Vec::new()).collect();
        let mut weights = Vec::new();
        for vertex in body {
            weights.clear();
            weights.extend(vertex);
            let Some(&heaviest) = weights.iter().max_by(|a, b| a.2.total_cmp(&b.2)) else { continue };
            let Some((leg, top)) = owners[heaviest.0] else { continue };
            let share =
                |&(bone, point, weight): &Weight| skeleton.rest_matrix(bone).transform_point3(point) * weight;
            let at_rest: DVec3 = weights.iter().map(share).sum();
            if at_rest.y <= top {
                found[leg].push(Vertex { at_rest, heaviest, weights: weights.clone() });
            }
        }
        for (leg, vertices) in self.legs.iter_mut().zip(found) {
            leg.skin = SoleSkin::new(skeleton, leg, vertices);
        }
    }
}

impl SoleSkin {
    fn new(skeleton: &Skeleton, leg: &Leg, mut vertices: Vec<Vertex>) -> Self {
        let Some(limb) = leg.limb else { return Self::default() };
        // A vertex is repeated for each normal and material that it has.
        vertices.sort_by_key(|vertex| vertex.at_rest.to_array().map(f64::to_bits));
        vertices.dedup_by(|a, b| a.weights == b.weights);
        let kept =
            if vertices.len() > MAX_VERTICES { outermost(&vertices) } else { (0..vertices.len()).collect() };

        let mut bones = vec![limb.upper, limb.lower];
        let mut number = |&(bone, point, weight): &Weight| {
            let index = bones.iter().position(|&known| known == bone).unwrap_or(bones.len());
            if index == bones.len() {
                bones.push(bone);
            }
            (index, point, weight)
        };
        let vertices =
            kept.into_iter().map(|index| vertices[index].weights.iter().map(&mut number).collect()).collect();
        let ends_in_foot = limb.end.is_some_and(|end| skeleton.is_under(end, limb.lower));
        Self {
            bones: bones.into_iter().map(|bone| (bone, segment(skeleton, &limb, bone))).collect(),
            vertices,
            bend_hint: skeleton.inverse_rest_matrix(limb.upper).transform_vector3(limb.bend_hint),
            tip: (!ends_in_foot).then(|| skeleton.inverse_rest_matrix(limb.lower).transform_point3(limb.tip)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    /// Whether more than one bone of the foot moves the skin.
    pub fn has_toes(&self) -> bool {
        self.bones.iter().filter(|(_, segment)| matches!(segment, Segment::Foot)).count() > 1
    }

    /// The matrices of a pose that [`Self::posed`] needs.
    pub fn matrices(&self, pose: &TiSlice<BoneId, DAffine3>) -> Vec<DAffine3> {
        self.bones.iter().map(|&(bone, _)| pose[bone]).collect()
    }

    /// The vertices in world space, when the body has sunk by `crouch` and the leg has put its foot at `foot`, in model
    /// space. This follows `Planting::apply`, but moves only the leg.
    pub fn posed(
        &self,
        sample: &LegSample,
        crouch: f64,
        foot: FootPose,
        model_to_world: DAffine3,
    ) -> Vec<DVec3> {
        let [thigh, shin] = [sample.bones[0], sample.bones[1]];
        let tip = self.tip.map_or(sample.ankle, |tip| shin.transform_point3(tip));
        let hint = thigh.transform_vector3(self.bend_hint).normalize_or_zero();
        let sunk = DVec3::NEG_Y * crouch;
        let [thigh_turn, shin_turn] =
            TwoBones::turns([sample.hip, shin.translation, tip], hint, foot.ankle - sunk);
        let moved = |from: DVec3, rotation, to: DVec3| {
            model_to_world * DAffine3::from_rotation_translation(rotation, to - rotation * from)
        };
        let moves = [
            model_to_world * DAffine3::from_translation(sunk),
            moved(sample.hip, thigh_turn, sample.hip + sunk),
            moved(tip, shin_turn, foot.ankle),
            moved(sample.ankle, foot.rotation * sample.foot_rotation.inverse(), foot.ankle),
        ];
        let bones = self.bones.iter().zip(&sample.bones);
        let to_world: Vec<_> = bones.map(|(&(_, segment), &bone)| moves[segment as usize] * bone).collect();
        let skinned = |weights: &Vec<(usize, DVec3, f64)>| {
            // Weights are rounded, so their sum must not scale a place far from the origin.
            let first = to_world[weights[0].0].transform_point3(weights[0].1);
            let pull = |&(bone, point, weight): &(usize, DVec3, f64)| {
                (to_world[bone].transform_point3(point) - first) * weight
            };
            first + weights[1..].iter().map(pull).sum::<DVec3>()
        };
        self.vertices.iter().map(skinned).collect()
    }
}

fn segment(skeleton: &Skeleton, limb: &TwoBones, bone: BoneId) -> Segment {
    if limb.end.is_some_and(|end| skeleton.is_under(bone, end)) {
        Segment::Foot
    } else if skeleton.is_under(bone, limb.lower) {
        Segment::Shin
    } else if skeleton.is_under(bone, limb.upper) {
        Segment::Thigh
    } else {
        Segment::Body
    }
}

/// The indices of the vertices that can be the lowest of those that move like them, in order.
fn outermost(vertices: &[Vertex]) -> Vec<usize> {
    let kind = |index: usize| {
        let (bone, _, weight) = vertices[index].heaviest;
        (bone, (weight * WEIGHT_LEVELS).round() as u8)
    };
    let mut order: Vec<_> = (0..vertices.len()).collect();
    order.sort_by_key(|&index| kind(index));
    let mut kept = Vec::new();
    for alike in order.chunk_by(|&a, &b| kind(a) == kind(b)) {
        for direction in downward_directions() {
            let reach = |index: usize| vertices[index].at_rest.dot(direction);
            kept.extend(alike.iter().copied().max_by(|&a, &b| reach(a).total_cmp(&reach(b))));
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// They are closest together near straight down, where a flat sole has many vertices at nearly one height.
fn downward_directions() -> impl Iterator<Item = DVec3> {
    let across = || -GRID_REACH..=GRID_REACH;
    let depths = [0, 1, GRID_REACH, 2 * GRID_REACH, 6 * GRID_REACH].into_iter();
    let cells = depths
        .flat_map(move |depth| across().flat_map(move |x| across().map(move |z| IVec3::new(x, -depth, z))));
    cells.filter(|&cell| cell != IVec3::ZERO).map(|cell| cell.as_dvec3())
}
