//! Decides whether a skeleton is a humanoid, and finds its trunk and head from its limbs.
//!
//! Names only propose. The hierarchy settles what an ambiguous word means, and the shape has the last say. So a
//! quadruped with "arms" is refused, and a figure whose arms are called legs is still found.

use std::iter::successors;

use glam::DVec3;

use super::bone_names::Keyword;
use super::limb::LimbKind;
use super::limb_search::{self, FoundLimbs};
use super::{Figure, Humanoid, Limb, right_to_left};
use crate::anim::{Skeleton, SkinPoint};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::base::math::Bounds;

/// No person has more bones, and the searches here take time in proportion to the square of their number.
const MAX_BONES: usize = 1500;
/// The least cosine between each leg and the trunk, in a figure that stands.
const MIN_LEG_ALIGNMENT: f64 = 0.6;
/// The least cosine between the line across the shoulders and that across the hips.
const MIN_SHOULDER_ALIGNMENT: f64 = 0.5;
/// The feet point backward if their cosine with the figure's front is under this.
const FEET_BACKWARD: f64 = -0.25;
/// The share by which the left and right limbs may differ in length, when only the shape has found them.
const MAX_ASYMMETRY: f64 = 0.2;
/// A head without a name is at most this many bones above the chest.
const MAX_BONES_TO_HEAD: usize = 5;

/// The humanoid in a skeleton at rest. A bone without a tail is taken to end on the far side of its skin's centre.
pub fn recognise_humanoid(skeleton: &Skeleton, skin: &[SkinPoint]) -> Option<Humanoid> {
    let mut figure = Figure::new(skeleton, &skeleton.rest_pose());
    let mut skin_bounds: TiVec<BoneId, Option<Bounds>> = ti_vec![None; figure.heads.len()];
    for &(point, bone) in skin {
        let point = Bounds::at(point);
        skin_bounds[bone] = Some(skin_bounds[bone].map_or(point, |bounds| bounds.union(point)));
    }
    for (bone, bounds) in skin_bounds.into_iter_enumerated() {
        if figure.tails[bone].is_none() {
            figure.tails[bone] = bounds.map(|bounds| 2.0 * bounds.centre() - figure.heads[bone]);
        }
    }
    Humanoid::find(figure)
}

impl Humanoid {
    /// As [`recognise_humanoid`], without a skin.
    pub fn at_rest(skeleton: &Skeleton) -> Option<Self> {
        recognise_humanoid(skeleton, &[])
    }

    /// `None` unless the figure has two arms and two legs, and is more or less standing. One with a map may be in any pose.
    pub fn find(figure: Figure) -> Option<Self> {
        if !figure.body_map.is_empty() {
            return Self::from_map(figure);
        }
        if figure.heads.len() > MAX_BONES {
            return None;
        }
        if let Some(limbs) = limb_search::by_name(&figure)
            && let Some(humanoid) = Self::from_limbs(figure.clone(), limbs)
        {
            return Some(humanoid);
        }
        // Without names to go by, more is asked of the shape.
        let limbs = limb_search::by_shape(&figure)?;
        let humanoid = Self::from_limbs(figure, limbs)?;
        (humanoid.up() == DVec3::Y && humanoid.is_symmetrical()).then_some(humanoid)
    }

    fn from_limbs(mut figure: Figure, FoundLimbs { arms, legs }: FoundLimbs) -> Option<Self> {
        join_roots(&mut figure, [arms[0].upper, arms[1].upper, legs[0].upper, legs[1].upper]);
        let chest = figure.common_ancestor(arms[0].upper, arms[1].upper)?;
        let pelvis = figure.common_ancestor(legs[0].upper, legs[1].upper)?;
        let hips = figure.common_ancestor(chest, pelvis)?;
        let carries_trunk = |bone: BoneId| figure.is_under(chest, bone) || figure.is_under(pelvis, bone);
        if arms.iter().chain(&legs).any(|limb| carries_trunk(limb.upper)) {
            return None;
        }
        let arms = arms.map(|bones| Limb::new(&mut figure, LimbKind::Arm, bones, chest));
        let legs = legs.map(|bones| Limb::new(&mut figure, LimbKind::Leg, bones, pelvis));
        let spine = figure.chain(hips, chest);
        let mut humanoid = Self { figure, hips, spine, neck: Vec::new(), head: None, arms, legs };
        humanoid.find_head_and_neck(chest);

        if !humanoid.is_standing() || humanoid.is_twisted() {
            return None;
        }
        // Some artists name the sides as they see them from the front. The feet show which way the figure faces.
        if humanoid.has_feet_backward() {
            humanoid.arms.reverse();
            humanoid.legs.reverse();
        }
        Some(humanoid)
    }

    fn find_head_and_neck(&mut self, chest: BoneId) {
        let heights = Heights { origin: self.mid_shoulders(), up: self.up() };
        self.head = self.head_by_name(chest).or_else(|| self.head_by_shape(chest, heights));
        self.neck = self.head.map_or(Vec::new(), |head| self.figure.chain(chest, head));
        self.neck.pop();

        // Where the arms hang from the hips, beside the spine, that chain holds the spine too. The arms go with its top.
        if chest == self.hips {
            let below_shoulders =
                self.neck.partition_point(|&bone| heights.of(self.figure.heads[bone]) < 0.0);
            self.spine = self.neck.drain(..below_shoulders).collect();
            if let Some(&top) = self.spine.last() {
                for arm in &self.arms {
                    self.figure.reparent(arm.clavicle.unwrap_or(arm.upper), top);
                }
            }
        }
    }

    fn head_by_name(&self, chest: BoneId) -> Option<BoneId> {
        let named = self.figure.named(&[Keyword::Head], None);
        named.into_iter().find(|&bone| self.is_apart_from_limbs(bone) && self.figure.is_under(bone, chest))
    }

    /// Climbs from the chest, as far as where the bones of the face branch off.
    fn head_by_shape(&self, chest: BoneId, heights: Heights) -> Option<BoneId> {
        let figure = &self.figure;
        let tip_height = |bone: BoneId| heights.of(figure.tip(bone).unwrap_or(figure.heads[bone]));
        let next_up = |&bone: &BoneId| {
            let children: Vec<_> =
                figure.children(bone).filter(|&child| self.is_apart_from_limbs(child)).collect();
            if bone != chest && children.len() != 1 {
                return None;
            }
            children.into_iter().max_by(|&a, &b| tip_height(a).total_cmp(&tip_height(b)))
        };
        let head = successors(next_up(&chest), next_up).take(MAX_BONES_TO_HEAD).last()?;
        (heights.of(figure.heads[head]) > 0.0).then_some(head)
    }

    /// Whether this is a bone of the body that is neither in a limb nor above one.
    fn is_apart_from_limbs(&self, bone: BoneId) -> bool {
        let figure = &self.figure;
        figure.names[bone].is_body()
            && self
                .limbs()
                .all(|limb| !figure.is_under(limb.upper, bone) && !figure.is_under(bone, limb.upper))
    }

    fn is_standing(&self) -> bool {
        let trunk = self.mid_shoulders() - self.pelvis();
        self.legs.iter().all(|leg| cosine(leg.root() - leg.tip(), trunk) > MIN_LEG_ALIGNMENT)
    }

    fn is_twisted(&self) -> bool {
        cosine(right_to_left(&self.arms), right_to_left(&self.legs)) < MIN_SHOULDER_ALIGNMENT
    }

    fn has_feet_backward(&self) -> bool {
        let feet = self.legs.iter().filter_map(|leg| self.figure.head_to_tip(leg.end?));
        cosine(feet.sum(), self.forward()) < FEET_BACKWARD
    }

    fn is_symmetrical(&self) -> bool {
        let is_even =
            |[left, right]: &[Limb; 2]| (left.length() / right.length() - 1.0).abs() < MAX_ASYMMETRY;
        is_even(&self.arms) && is_even(&self.legs)
    }
}

/// Hangs the limbs and the head from the trunk if each is a root, as in Minecraft's models.
fn join_roots(figure: &mut Figure, limbs: [BoneId; 4]) {
    let trunks = figure.named(&[Keyword::Hip, Keyword::Spine, Keyword::Chest, Keyword::Body], None);
    let Some(&trunk) = trunks.first() else { return };
    if limbs.iter().all(|&limb| figure.common_ancestor(limb, limbs[0]).is_some()) {
        return;
    }
    for bone in limbs.into_iter().chain(figure.named(&[Keyword::Head], None).first().copied()) {
        let root = figure.ancestors(bone).last().unwrap_or(bone);
        figure.reparent(root, trunk);
    }
}

/// Measures heights above `origin`, along the unit vector `up`.
#[derive(Clone, Copy)]
struct Heights {
    origin: DVec3,
    up: DVec3,
}

impl Heights {
    fn of(self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.up)
    }
}

/// Zero if either vector has no length.
fn cosine(a: DVec3, b: DVec3) -> f64 {
    a.normalize_or_zero().dot(b.normalize_or_zero())
}
