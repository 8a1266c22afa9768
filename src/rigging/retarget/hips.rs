//! Places the target's hips, since rotations alone would leave its feet in the air or in the floor.
//!
//! The hips go as far across the floor as the source's, and as high as puts the feet as far off the floor as the source's.
//! Both distances are scaled by leg length. Each point is in the model space of its skeleton, unless it says otherwise.

use glam::{DAffine3, DVec3};

use super::delta::Delta;
use super::source::Source;
use crate::anim::SkinPoint;
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::base::math::inverse;
use crate::rigging::Humanoid;
use crate::rigging::support_points::support_points;

/// A foot within this share of the leg's length from its height in the reference pose is on the floor. Capture is seldom
/// level, and a rest pose seldom has flat feet.
const FLOOR_TOLERANCE: f64 = 0.15;
/// A planted foot wobbles by this share of the leg's length.
const WOBBLE: f64 = 0.02;
/// This share of the samples is taken to be noise below the floor.
const OUTLIERS: f64 = 0.05;
/// The floor is estimated from at most this many poses.
const MAX_POSES: usize = 400;

pub struct HipPlacement<'a> {
    from: &'a Humanoid,
    to: &'a Humanoid,
    /// The target's leg length over the source's.
    leg_ratio: f64,
    /// The source's ankles, and its toes if it has any.
    probes: Vec<FloorProbe>,
    /// Where the source's pelvis is when the target's is at rest. It is at rest too, unless the clip starts far from there.
    source_origin: DVec3,
    /// The support points of the target's shins and feet.
    soles: Vec<SkinPoint>,
    /// Those of its trunk and head, which must not sink when it lies down.
    upper_body: Vec<SkinPoint>,
    /// The height of the target's floor.
    floor: f64,
}

impl<'a> HipPlacement<'a> {
    pub fn new(source: &Source, from: &'a Humanoid, to: &'a Humanoid, skin: &[SkinPoint]) -> Self {
        let stride = source.times.len().div_ceil(MAX_POSES);
        let poses: Vec<_> = source.times.iter().step_by(stride).map(|&t| source.pose(t)).collect();
        let mut probes: Vec<_> = [ankles(from), toes(from)]
            .into_iter()
            .filter(|points| !points.is_empty())
            .map(|points| FloorProbe::new(&points, source, &poses, from.leg_length()))
            .collect();
        // A modelled character that never touches its floor is in the air, as in the middle clip of a jump.
        if source.is_modelled && probes.iter().all(|probe| probe.clearance > WOBBLE * from.leg_length()) {
            for probe in &mut probes {
                probe.floor = probe.height(&source.reference);
            }
        }

        let at_rest = pelvis(from, |bone| source.heads[bone]);
        let at_start = pelvis(from, |bone| poses[0][bone].translation);
        let starts_far_off = (at_start - at_rest).with_y(0.0).length() > from.leg_length();

        let leg_ratio = to.leg_length() / from.leg_length();
        let soles = soles(to, skin);
        let lowest_sole = soles.iter().map(|(point, _)| point.y).fold(f64::INFINITY, f64::min);
        Self {
            from,
            to,
            leg_ratio: if leg_ratio.is_finite() { leg_ratio } else { 1.0 },
            probes,
            source_origin: if starts_far_off { at_start } else { at_rest },
            soles,
            upper_body: upper_body(to, skin),
            floor: if to.up() == DVec3::Y { lowest_sole } else { 0.0 },
        }
    }

    /// What has to be added to the target's `deltas` when the source is in `pose`.
    pub fn translation(&self, pose: &TiSlice<BoneId, DAffine3>, deltas: &TiSlice<BoneId, Delta>) -> DVec3 {
        let heads = &self.to.figure.heads;
        let travel = (pelvis(self.from, |bone| pose[bone].translation) - self.source_origin) * self.leg_ratio;
        let horizontal = self.to.pelvis() + travel - pelvis(self.to, |bone| deltas[bone].apply(heads[bone]));

        let lowest = |points: &[SkinPoint]| {
            points.iter().map(|&(point, bone)| deltas[bone].apply(point).y).fold(f64::INFINITY, f64::min)
        };
        let height = self.source_foot_height(pose);
        let for_feet = height * self.leg_ratio - lowest(&self.soles);
        let for_upper_body = -lowest(&self.upper_body) + height.min(0.0) * self.leg_ratio;
        horizontal.with_y(self.floor + for_feet.max(for_upper_body))
    }

    /// How far the source's lower foot is above its floor. There is a dead zone on each side, in which it is zero.
    fn source_foot_height(&self, pose: &TiSlice<BoneId, DAffine3>) -> f64 {
        let height =
            self.probes.iter().map(|probe| probe.height(pose) - probe.floor).fold(f64::INFINITY, f64::min);
        let leg_length = self.from.leg_length();
        (height - WOBBLE * leg_length).max(0.0).min(height + FLOOR_TOLERANCE * leg_length)
    }
}

/// The source's two ankles, or its two toes.
struct FloorProbe {
    /// Each one's point in bone space, and its bone.
    points: Vec<(DVec3, BoneId)>,
    /// The height of the lower one when it is on the floor.
    floor: f64,
    /// How far it stays, all through the clip, above where it is in the reference pose and at rest.
    clearance: f64,
}

impl FloorProbe {
    /// `points` are as they lie in the reference pose. The floor is about as low as they get in `poses`, if that is
    /// plausible.
    fn new(
        points: &[(DVec3, BoneId)],
        source: &Source,
        poses: &[TiVec<BoneId, DAffine3>],
        leg_length: f64,
    ) -> Self {
        let reference = &source.reference;
        let to_bone_space = |&(point, bone): &(DVec3, BoneId)| {
            (inverse(reference[bone]).unwrap_or_default().transform_point3(point), bone)
        };
        let mut probe =
            Self { points: points.iter().map(to_bone_space).collect(), floor: 0.0, clearance: 0.0 };
        let mut heights: Vec<_> = poses.iter().map(|pose| probe.height(pose)).collect();
        heights.sort_by(f64::total_cmp);
        let lowest = heights[(heights.len() as f64 * OUTLIERS) as usize];
        let standing = probe.height(reference);
        probe.floor =
            if (lowest - standing).abs() < FLOOR_TOLERANCE * leg_length { lowest } else { standing };
        probe.clearance = heights[0] - standing.max(probe.height(&source.skeleton.rest_pose()));
        probe
    }

    fn height(&self, pose: &TiSlice<BoneId, DAffine3>) -> f64 {
        self.points
            .iter()
            .map(|&(point, bone)| pose[bone].transform_point3(point).y)
            .fold(f64::INFINITY, f64::min)
    }
}

/// The point between the hip joints, when each bone's head is where `head` says.
fn pelvis(humanoid: &Humanoid, head: impl Fn(BoneId) -> DVec3) -> DVec3 {
    head(humanoid.legs[0].upper).midpoint(head(humanoid.legs[1].upper))
}

/// Each ankle, and the bone that it moves with.
fn ankles(humanoid: &Humanoid) -> Vec<(DVec3, BoneId)> {
    let heads = &humanoid.figure.heads;
    humanoid
        .legs
        .iter()
        .map(|leg| leg.end.map_or((leg.tip(), leg.last_long_bone()), |foot| (heads[foot], foot)))
        .collect()
}

/// The tip of each foot that has one, and that foot.
fn toes(humanoid: &Humanoid) -> Vec<(DVec3, BoneId)> {
    let feet = humanoid.legs.iter().filter_map(|leg| leg.end);
    feet.filter_map(|foot| Some((humanoid.figure.tip(foot)?, foot))).collect()
}

/// The support points of each bone from the knee down. Without a skin, the joints stand in.
fn soles(humanoid: &Humanoid, skin: &[SkinPoint]) -> Vec<SkinPoint> {
    let figure = &humanoid.figure;
    let bones = || {
        figure
            .bones()
            .filter(|&bone| humanoid.legs.iter().any(|leg| figure.is_under(bone, leg.last_long_bone())))
    };
    let mut soles = support_points(bones(), skin.iter());
    if soles.is_empty() {
        soles.extend(bones().map(|bone| (figure.heads[bone], bone)));
        soles.extend(humanoid.legs.iter().map(|leg| (leg.tip(), leg.last_long_bone())));
    }
    soles
}

/// The support points of the trunk and head. What hangs below the hips, such as a cape, may trail through the floor.
fn upper_body(humanoid: &Humanoid, skin: &[SkinPoint]) -> Vec<SkinPoint> {
    let pelvis = humanoid.pelvis();
    let up = humanoid.up();
    let bones = [humanoid.hips].into_iter().chain(humanoid.spine.iter().copied()).chain(humanoid.head);
    support_points(bones, skin.iter().filter(|(point, _)| (*point - pelvis).dot(up) >= 0.0))
}
