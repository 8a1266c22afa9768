//! Finds the legs of any skeleton, and the soles of their feet. All points are in model space, at rest.

use glam::DVec3;

use super::sole_skin::SoleSkin;
use crate::anim::{Clip, Skeleton, SkinPoint, Track, TwoBones};
use crate::base::ids::{BoneId, ti_vec};
use crate::base::math::Bounds;
use crate::rigging::Humanoid;
use crate::rigging::support_points::support_points;

/// A rolling foot that is higher than this share of its leg's length is not on the floor.
const ROLLING_CONTACT_HEIGHT: f64 = 0.05;
/// The same for a stiff foot, which swings through an arc and so is seldom on the floor.
const STIFF_CONTACT_HEIGHT: f64 = 0.16;
/// A foot rolls if a track with more keys than this rotates it.
const MAX_STIFF_KEYS: usize = 3;
/// A bone is near the floor if it is within this share of the skeleton's height from the lowest.
const NEAR_FLOOR: f64 = 0.2;
/// A point within this share of the leg's length from the foot's lowest is on the sole, even if it is above the ankle.
const SOLE_THICKNESS: f64 = 0.1;

pub struct Feet {
    /// At least one.
    pub legs: Vec<Leg>,
    /// The height of the lowest sole.
    pub(super) floor: f64,
    /// Whether the feet are rolling, and not stiff.
    pub(super) rolls: bool,
}

pub struct Leg {
    /// `None` for a leg of one bone, which cannot be planted.
    pub limb: Option<TwoBones>,
    /// The bone whose head is the hip joint.
    pub thigh: BoneId,
    /// The foot, or else the leg's last bone.
    pub foot: BoneId,
    pub ankle: DVec3,
    /// From hip to knee to ankle. Above zero.
    pub length: f64,
    /// The support points of the foot and toes, or their joints if they have no skin. At least one.
    pub(super) soles: Vec<SkinPoint>,
    pub(super) skin: SoleSkin,
}

/// What a [`Leg`] is made from.
struct LegBones {
    thigh: BoneId,
    shin: Option<BoneId>,
    foot: Option<BoneId>,
    /// Where the leg ends if it has no foot.
    tip: DVec3,
    /// Which way the knee bends.
    bend_hint: DVec3,
}

impl Feet {
    /// A humanoid's two legs, or else every branch that ends near the floor. `None` if there are none.
    pub fn find<'a>(
        skeleton: &Skeleton,
        humanoid: Option<&Humanoid>,
        skin: &[SkinPoint],
        clips: impl Iterator<Item = &'a Clip>,
    ) -> Option<Self> {
        let bones = humanoid.map_or_else(|| animal_legs(skeleton, skin), humanoid_legs);
        let legs: Vec<_> = bones
            .into_iter()
            .map(|bones| Leg::new(skeleton, skin, bones))
            .filter(|leg| leg.length > 0.0)
            .collect();
        let floor = legs.iter().flat_map(|leg| &leg.soles).map(|(point, _)| point.y).reduce(f64::min)?;
        let rolls_a_foot = |track: &Track| {
            legs.iter().any(|leg| leg.foot_bone() == Some(track.bone))
                && track.rotation.is_some()
                && track.times().count() > MAX_STIFF_KEYS
        };
        let rolls = clips.flat_map(|clip| &clip.tracks).any(rolls_a_foot);
        Some(Self { legs, floor, rolls })
    }

    /// How high the leg's foot may be and still be in contact, in model space.
    pub(super) fn contact_height(&self, leg: &Leg) -> f64 {
        leg.length * if self.rolls { ROLLING_CONTACT_HEIGHT } else { STIFF_CONTACT_HEIGHT }
    }
}

impl Leg {
    fn new(skeleton: &Skeleton, skin: &[SkinPoint], bones: LegBones) -> Self {
        let LegBones { thigh, shin, foot: end, tip, bend_hint } = bones;
        let foot = end.or(shin).unwrap_or(thigh);
        let ankle = end.map_or(tip, |end| skeleton.head(end));
        let knee = shin.map_or(ankle, |shin| skeleton.head(shin));

        let foot_and_toes = skeleton.bones().keys().filter(|&bone| skeleton.is_under(bone, foot));
        let mut soles = support_points(foot_and_toes.clone(), skin.iter());
        if soles.is_empty() {
            soles.extend(foot_and_toes.map(|bone| (skeleton.head(bone), bone)));
            soles.push((ankle, foot));
        }
        Self {
            limb: shin.map(|lower| TwoBones { upper: thigh, lower, tip: ankle, end, bend_hint }),
            thigh,
            foot,
            ankle,
            length: skeleton.head(thigh).distance(knee) + knee.distance(ankle),
            soles,
            skin: SoleSkin::default(),
        }
    }

    /// The height below which a point of the foot can touch the floor.
    pub(super) fn sole_top(&self) -> f64 {
        let lowest = self.soles.iter().map(|(point, _)| point.y).fold(f64::INFINITY, f64::min);
        self.ankle.y.max(lowest + SOLE_THICKNESS * self.length)
    }

    /// The foot, if it is a bone apart from the thigh and the shin, so that planting can turn it.
    pub(super) fn foot_bone(&self) -> Option<BoneId> {
        self.limb?.end
    }
}

fn humanoid_legs(humanoid: &Humanoid) -> Vec<LegBones> {
    let bend_hint = humanoid.forward();
    let legs = humanoid.legs.iter();
    legs.map(|leg| LegBones { thigh: leg.upper, shin: leg.lower, foot: leg.end, tip: leg.tip(), bend_hint })
        .collect()
}

/// A leg for each bone that is near the floor when its parent and grandparent are not.
fn animal_legs(skeleton: &Skeleton, skin: &[SkinPoint]) -> Vec<LegBones> {
    let Some(bounds) = Bounds::around(skeleton.heads()) else { return Vec::new() };
    let bones = skeleton.bones().keys();
    let height = |bone: BoneId| skeleton.head(bone).y;
    let is_low = |bone: BoneId| height(bone) < bounds.min.y + NEAR_FLOOR * (bounds.max.y - bounds.min.y);
    let chain_to = |bottom: BoneId| {
        let middle = skeleton.parent(bottom)?;
        let top = skeleton.parent(middle)?;
        (is_low(bottom) && !is_low(middle) && !is_low(top)).then_some([top, middle, bottom])
    };
    let chains: Vec<_> = bones.clone().filter_map(chain_to).collect();
    let mut chains_under = ti_vec![0; bones.len()];
    for ancestor in chains.iter().flat_map(|&[top, ..]| skeleton.ancestors(top)) {
        chains_under[ancestor] += 1;
    }

    let lowest_child = |parent: BoneId| {
        let children = bones.clone().filter(|&bone| skeleton.parent(bone) == Some(parent));
        children.min_by(|&a, &b| height(a).total_cmp(&height(b)))
    };
    let leg = |[top, middle, bottom]: [BoneId; 3]| {
        // On short legs the knee is low too, so the chain starts in the trunk, which bending the leg must not turn.
        let (thigh, shin, foot) = if chains_under[top] == 1 {
            (top, middle, Some(bottom))
        } else {
            (middle, bottom, lowest_child(bottom))
        };
        LegBones { thigh, shin: Some(shin), foot, tip: shin_tip(skeleton, skin, shin), bend_hint: DVec3::Z }
    };
    chains.into_iter().map(leg).collect()
}

/// The shin's tail, or else the point under the knee that is as low as its skin.
fn shin_tip(skeleton: &Skeleton, skin: &[SkinPoint], shin: BoneId) -> DVec3 {
    skeleton.bones()[shin].tail.unwrap_or_else(|| {
        let knee = skeleton.head(shin);
        let heights = skin.iter().filter(|&&(_, bone)| bone == shin).map(|(point, _)| point.y);
        knee.with_y(heights.fold(knee.y, f64::min))
    })
}
