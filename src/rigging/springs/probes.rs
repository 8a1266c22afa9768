//! Fits a box to the skin of each bone of the trunk, the head and the legs, and pairs those with the joints that reach them.

use glam::{DAffine3, DVec3};

use crate::anim::{BoxFace, Collider, Probe, Skeleton, SkinPoint, SpringJoint, SpringRig, parents_first};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::base::math::Bounds;
use crate::rigging::Humanoid;

/// The most colliders of one figure. The largest are kept.
const MAX_COLLIDERS: usize = 16;
/// A joint has a probe for each stretch of this share of the figure's size, so that no limb fits between two.
const PROBE_SPACING: f64 = 0.15;
/// A joint may meet a box that at rest is this many times as far as the joint reaches, since the body bends.
const REACH_MARGIN: f64 = 1.2;
/// A joint hangs if the cosine of its angle from straight down is more.
const HANGING_COSINE: f64 = 0.5;

/// A skeleton with its skin.
pub struct SkinnedFigure<'a> {
    pub skeleton: &'a Skeleton,
    pub humanoid: Option<&'a Humanoid>,
    pub skin: &'a [SkinPoint],
    /// Around the body at rest.
    pub bounds: Option<Bounds>,
}

/// The actor that a cape or a wig is attached to.
pub struct Wearer<'a> {
    pub figure: SkinnedFigure<'a>,
    /// From the model space of what is worn to the wearer's, at rest.
    pub from_worn: DAffine3,
}

impl Wearer<'_> {
    pub(super) fn scale(&self) -> f64 {
        self.from_worn.matrix3.y_axis.length()
    }
}

/// A joint at rest, in model space.
pub struct Rod {
    pub bone: BoneId,
    /// The nearest rod above it.
    pub parent: Option<usize>,
    pub head: DVec3,
    pub tail: DVec3,
    /// How far its skin stands off its line, along each axis.
    pub half_width: DVec3,
}

impl Rod {
    /// The axis that it lies most nearly along.
    pub fn long_axis(&self) -> usize {
        (self.tail - self.head).abs().max_position()
    }

    fn transformed(&self, matrix: DAffine3) -> Self {
        let [head, tail] = [self.head, self.tail].map(|point| matrix.transform_point3(point));
        Self { head, tail, half_width: matrix.matrix3.abs() * self.half_width, ..*self }
    }
}

/// Sets the rig's colliders and its joints' probes. `rods` has one for each joint.
pub fn add_probes(rig: &mut SpringRig, rods: &[Rod], figure: &SkinnedFigure, wearer: Option<&Wearer>) {
    let mut is_sprung = ti_vec![false; figure.skeleton.bones().len()];
    for sprung in &rig.bones {
        is_sprung[sprung.bone] = true;
    }
    pair(rig, rods, figure, |bone| is_sprung[bone], false);
    if let Some(wearer) = wearer {
        let rods: Vec<_> = rods.iter().map(|rod| rod.transformed(wearer.from_worn)).collect();
        pair(rig, &rods, &wearer.figure, |_| false, true);
    }
}

/// A humanoid's trunk, head and legs, or any other figure's bones, each with a box around its skin. The largest is first.
fn boxes(figure: &SkinnedFigure, is_sprung: impl Fn(BoneId) -> bool) -> Vec<(BoneId, Bounds)> {
    let skeleton = figure.skeleton;
    let owners = owners(figure, is_sprung);
    let mut boxes: TiVec<BoneId, Option<Bounds>> = ti_vec![None; owners.len()];
    for &(point, bone) in figure.skin {
        if let Some(owner) = owners[bone] {
            boxes[owner] = Some(boxes[owner].unwrap_or(Bounds::at(point)).union(Bounds::at(point)));
        }
    }
    // Skin with few rings would leave a gap at each joint.
    for bone in skeleton.bones().keys() {
        if let Some(parent) = skeleton.parent(bone).and_then(|parent| owners[parent])
            && let (Some(own), Some(parents)) = (boxes[bone], boxes[parent])
        {
            let joint = Bounds::at(skeleton.head(bone));
            (boxes[bone], boxes[parent]) = (Some(own.union(joint)), Some(parents.union(joint)));
        }
    }
    let mut boxes: Vec<_> =
        boxes.into_iter_enumerated().filter_map(|(bone, bounds)| Some((bone, bounds?))).collect();
    boxes.sort_by(|a, b| b.1.radius().total_cmp(&a.1.radius()));
    boxes
}

/// For each bone, the bone whose box holds its skin. A jaw or a twist bone goes with the bone above it.
fn owners(figure: &SkinnedFigure, is_sprung: impl Fn(BoneId) -> bool) -> TiVec<BoneId, Option<BoneId>> {
    let bones = figure.skeleton.bones();
    let Some(humanoid) = figure.humanoid else {
        return bones.keys().map(|bone| (!is_sprung(bone)).then_some(bone)).collect();
    };
    let trunk = [humanoid.hips].into_iter().chain(humanoid.spine.iter().chain(&humanoid.neck).copied());
    let legs = humanoid.legs.iter().flat_map(|leg| [Some(leg.upper), leg.lower, leg.end]).flatten();
    let mut owners = ti_vec![None; bones.len()];
    for bone in trunk.chain(humanoid.head).chain(legs) {
        owners[bone] = Some(bone);
    }
    let parents: TiVec<BoneId, _> = bones.iter().map(|bone| bone.parent).collect();
    for bone in parents_first(&parents) {
        if is_sprung(bone) || humanoid.arms.iter().any(|arm| arm.upper == bone) {
            owners[bone] = None;
        } else if owners[bone].is_none() {
            owners[bone] = parents[bone].and_then(|parent| owners[parent]);
        }
    }
    owners
}

/// Adds a collider for each box that a joint reaches. The rods are in the boxes' space.
fn pair(
    rig: &mut SpringRig,
    rods: &[Rod],
    figure: &SkinnedFigure,
    is_sprung: impl Fn(BoneId) -> bool,
    is_wearers: bool,
) {
    // For each rod, the head of its chain, and the way along the chain from there to its own head.
    let mut chains: Vec<(DVec3, f64)> = Vec::new();
    for rod in rods {
        let from_parent =
            |parent: usize| (chains[parent].0, chains[parent].1 + rods[parent].head.distance(rod.head));
        chains.push(rod.parent.map_or((rod.head, 0.0), from_parent));
    }
    let most = rig.colliders.len() + MAX_COLLIDERS;
    for (bone, bounds) in boxes(figure, is_sprung) {
        let collider = rig.colliders.len();
        if collider == most {
            break;
        }
        let mut legs = figure.humanoid.iter().flat_map(|humanoid| &humanoid.legs);
        let is_leg = legs.any(|leg| [Some(leg.upper), leg.lower, leg.end].contains(&Some(bone)));
        for ((joint, rod), &(top, above)) in rig.joints.iter_mut().zip(rods).zip(&chains) {
            // Posing the legs would cost more than all else that a tail needs.
            if is_leg && !hangs(joint, rod) {
                continue;
            }
            let grown = Bounds { min: bounds.min - rod.half_width, max: bounds.max + rod.half_width };
            let gap = top.distance(top.max(grown.min).min(grown.max));
            let count = (joint.mass / PROBE_SPACING).ceil() as u32;
            let shares = (1..=count).map(|number| f64::from(number) / f64::from(count));
            let reaches = |share: &f64| gap < REACH_MARGIN * (above + share * rod.head.distance(rod.tail));
            joint.probes.extend(
                shares
                    .filter(reaches)
                    .filter_map(|share| probe(rod, share, collider, grown, figure.skeleton.head(bone))),
            );
        }
        if rig.joints.iter().any(|joint| joint.probes.last().is_some_and(|probe| probe.collider == collider))
        {
            rig.colliders.push(Collider { bone, is_wearers });
        }
    }
}

/// Whether the joint points down when it is at rest under its gravity.
fn hangs(joint: &SpringJoint, rod: &Rod) -> bool {
    let direction = (rod.tail - rod.head).normalize_or_zero();
    let pull = direction * joint.stiffness - DVec3::Y * joint.gravity;
    -pull.normalize_or(DVec3::NEG_Y).y > HANGING_COSINE
}

/// The box is cut back to where the point is at rest, so that the rest pose touches nothing. `None` if nothing is left.
/// `core` is the head of the box's bone.
fn probe(rod: &Rod, share: f64, collider: usize, mut bounds: Bounds, core: DVec3) -> Option<Probe> {
    let point = rod.head.lerp(rod.tail, share);
    let distance = |face: &BoxFace| face.distance(&bounds, point);
    let outward = |face: &BoxFace| face.sign * (point - core)[face.axis];
    let best = |is_along: bool, measure: &dyn Fn(&BoxFace) -> f64| {
        let faces = BoxFace::all().filter(|face| (face.axis == rod.long_axis()) == is_along);
        faces.max_by(|a, b| measure(a).total_cmp(&measure(b)))
    };
    // A rod turns, and cannot give way along its own length, so a face beside it comes first.
    let outside =
        [best(false, &distance)?, best(true, &distance)?].into_iter().find(|face| distance(face) >= 0.0);
    // A backpack can stretch a box far past the point, whose nearest face is then on the wrong side of the body.
    let home = outside.or_else(|| best(false, &outward))?;
    if distance(&home) < 0.0 {
        let face = if home.sign > 0.0 { &mut bounds.max } else { &mut bounds.min };
        face[home.axis] = point[home.axis];
    }
    (bounds.max[home.axis] > bounds.min[home.axis]).then_some(Probe { share, collider, bounds, home })
}
