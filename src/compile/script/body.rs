//! An actor's measures, and the bones that a script moves. Lengths are in metres, as the actor stands in its idle pose.

use std::rc::Rc;

use glam::{DAffine3, DQuat, DVec3};

use crate::anim::{Clip, Side, TwoBones};
use crate::base::ids::{BoneId, TiVec};
use crate::base::math::{Bounds, rotation_from_degrees};
use crate::compile::build::skeleton::Rig;
use crate::compile::route::BodySize;
use crate::rigging::{Feet, Humanoid, Limb};
use crate::scene::Object;

/// The height for which distances are given, before [`Body::scaled`].
const LIFE_HEIGHT: f64 = 1.8;
/// The most that a body's radius is, as a share of its height. Anything wider is a weapon, a wing or an outstretched arm.
const WIDEST: f64 = 0.26;
/// The eyes' share of the way from the head's joint to the top of the head.
const EYE_SHARE: f64 = 0.42;
/// The least and the most flesh under a hip joint, as shares of the height.
const SEAT_FLESH: [f64; 2] = [0.03, 0.09];
/// The least height of a person's head joint, as a share of the height.
const USUAL_NECK_HEIGHT: f64 = 0.8;
/// The most that a hand reaches from its wrist, as a share of the height.
const LARGEST_HAND: f64 = 0.22;
/// The most that the middle of a hand is from its wrist, as a share of the arm's length.
const FURTHEST_PALM: f64 = 0.3;

pub struct Body {
    pub size: BodySize,
    /// How far it reaches in front of its origin. For an animal, that is more than its radius.
    pub ahead: f64,
    /// Metres for each unit of model space.
    pub scale: f64,
    /// How far the model's front is turned from +Z, in degrees.
    pub front: f64,
    /// The bone that looks, and how far the eyes are above its joint.
    pub head: Option<(BoneId, f64)>,
    /// The height of the eyes, or of the middle if there is no head.
    pub eye_height: f64,
    pub human: Option<Rc<Human>>,
    pub feet: Option<Feet>,
}

pub struct Human {
    pub hips: BoneId,
    /// From above the hips up to the bone that carries the arms.
    pub spine: Vec<BoneId>,
    /// The lowest bone of the neck, or else the head.
    pub neck: Option<BoneId>,
    /// Left, then right.
    pub arms: [Arm; 2],
    pub thighs: [BoneId; 2],
    /// The height of the hip joints.
    pub pelvis_height: f64,
    pub thigh_length: f64,
    pub leg_length: f64,
    /// How far the hip joints are above a seat.
    pub seat_flesh: f64,
    /// The share of a person's lean that it can make over a table, before its head is in the way.
    pub lean_share: f64,
}

pub struct Arm {
    /// The clavicle, or else the upper arm.
    pub root: BoneId,
    pub upper: BoneId,
    pub lower: Option<BoneId>,
    pub hand: Option<BoneId>,
    /// Whether the model itself has something large in this hand, such as a sword.
    pub is_armed: bool,
    /// From the shoulder to the wrist.
    pub length: f64,
    /// From the wrist to the middle of the hand, in the space of what is attached to the hand.
    pub palm: DVec3,
    /// From between the hip joints to the shoulder joint, with the actor facing +Z.
    pub shoulder: DVec3,
    /// The arm's last joint, and where that is from the actor's origin.
    pub end: (BoneId, DVec3),
}

pub fn side_index(side: Side) -> usize {
    usize::from(side == Side::Right)
}

pub fn yaw(degrees: f64) -> DQuat {
    rotation_from_degrees(DVec3::Y * degrees)
}

/// The idle pose, in metres from the actor's origin, facing +Z.
struct Stance<'a> {
    object: &'a Object,
    pose: TiVec<BoneId, DAffine3>,
    from_model: DAffine3,
    scale: f64,
}

impl Stance<'_> {
    fn head(&self, bone: BoneId) -> DVec3 {
        self.from_model.transform_point3(self.pose[bone].translation)
    }

    fn skin(&self, is_kept: impl Fn(BoneId) -> bool) -> impl Iterator<Item = DVec3> {
        self.object.body.skin.iter().filter(move |&&(_, bone)| is_kept(bone)).map(|&(point, bone)| {
            self.from_model.transform_point3(self.object.skeleton.posed_point(&self.pose, bone, point))
        })
    }

    fn bounds(&self) -> Bounds {
        let at_rest = || Some(self.object.body.rest_bounds?.transformed(self.from_model));
        let around_bones = || Bounds::around(self.pose.keys().map(|bone| self.head(bone)));
        Bounds::around(self.skin(|_| true))
            .or_else(at_rest)
            .or_else(around_bones)
            .unwrap_or(Bounds::at(DVec3::ZERO))
    }
}

impl Body {
    pub fn measure(
        object: &Object,
        rig: &Rig,
        humanoid: Option<&Humanoid>,
        clips: &[&Clip],
        idle: Option<&Clip>,
    ) -> Self {
        let skeleton = &object.skeleton;
        // An actor may grow from nothing as it appears.
        let scales = object.transform.scale_curve.iter().flat_map(|curve| curve.keys()).map(|key| key.1);
        let own_scale =
            scales.max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())).unwrap_or(object.transform.scale);
        let front = rig.facing_degrees(idle);
        // Two negative scales turn a model round, which is how one that faces -Z is made to face +Z.
        let from_object = DAffine3::from_quat(yaw(-front)) * DAffine3::from_scale(own_scale);
        let stance = Stance {
            object,
            pose: idle.map_or_else(|| skeleton.rest_pose(), |clip| skeleton.pose(clip, 0.0)),
            from_model: object.fit.map_or(from_object, |fit| from_object * fit.matrix()),
            scale: (own_scale.y.abs() * object.fit_scale()).max(f64::MIN_POSITIVE),
        };
        let bounds = stance.bounds();
        let height = if bounds.max.y > bounds.min.y.max(0.0) { bounds.max.y } else { LIFE_HEIGHT };
        let half_width = (bounds.max.x - bounds.min.x) / 2.0;
        let radius = if humanoid.is_some() { half_width.min(WIDEST * height) } else { half_width };
        let head = humanoid.and_then(|humanoid| humanoid.head).or_else(|| rig.bone("head")).map(|bone| {
            let joint = stance.head(bone).y;
            let top = stance
                .skin(|other| skeleton.is_under(other, bone))
                .map(|point| point.y)
                .fold(joint, f64::max);
            (bone, EYE_SHARE * (top - joint))
        });
        Self {
            size: BodySize { radius: radius.max(0.05 * height), height },
            ahead: if humanoid.is_some() { radius } else { bounds.max.z.max(radius) },
            scale: stance.scale,
            front,
            eye_height: head.map_or(bounds.centre().y, |(bone, rise)| stance.head(bone).y + rise),
            head,
            human: humanoid.map(|humanoid| Human::measure(humanoid, &stance, height).into()),
            feet: Feet::find(skeleton, humanoid, &object.body.skin, clips.iter().copied()),
        }
    }

    /// A distance that suits a life-size figure, for one of this size.
    pub fn scaled(&self, metres: f64) -> f64 {
        metres * self.size.height / LIFE_HEIGHT
    }

    /// The legs that have knees.
    pub fn legs(&self) -> impl Iterator<Item = &TwoBones> {
        self.feet.iter().flat_map(|feet| &feet.legs).filter_map(|leg| leg.limb.as_ref())
    }
}

impl Human {
    fn measure(humanoid: &Humanoid, stance: &Stance, height: f64) -> Self {
        let thighs = humanoid.legs.each_ref().map(|leg| leg.upper);
        let pelvis = stance.head(thighs[0]).midpoint(stance.head(thighs[1]));
        let leg = &humanoid.legs[0];
        let neck_height = humanoid.head.map_or(height, |head| stance.head(head).y);
        let flesh = thigh_radius(stance, leg).unwrap_or(0.0);
        Self {
            hips: humanoid.hips,
            spine: humanoid.spine.clone(),
            neck: humanoid.neck.first().copied().or(humanoid.head),
            arms: humanoid.arms.each_ref().map(|arm| Arm::measure(arm, stance, pelvis, height)),
            thighs,
            lean_share: libm::pow(neck_height / height / USUAL_NECK_HEIGHT, 2.0).min(1.0),
            pelvis_height: pelvis.y,
            thigh_length: leg.root().distance(leg.middle()) * stance.scale,
            leg_length: humanoid.leg_length() * stance.scale,
            seat_flesh: flesh.clamp(SEAT_FLESH[0] * height, SEAT_FLESH[1] * height),
        }
    }

    pub fn arm(&self, side: Side) -> &Arm {
        &self.arms[side_index(side)]
    }
}

/// The mean distance of the thigh's skin from its bone.
fn thigh_radius(stance: &Stance, leg: &Limb) -> Option<f64> {
    let hip = stance.head(leg.upper);
    let along = (stance.head(leg.lower?) - hip).try_normalize()?;
    let radii: Vec<_> = stance
        .skin(|bone| bone == leg.upper)
        .map(|point| (point - hip).reject_from_normalized(along).length())
        .collect();
    (!radii.is_empty()).then(|| radii.iter().sum::<f64>() / radii.len() as f64)
}

impl Arm {
    pub fn can_reach(&self) -> bool {
        self.lower.is_some() && self.hand.is_some()
    }

    fn measure(arm: &Limb, stance: &Stance, pelvis: DVec3, height: f64) -> Self {
        let Object { skeleton, body, .. } = stance.object;
        // Some rigs hang their fingers straight from the forearm.
        let fingers =
            skeleton.bones().keys().filter(|&bone| arm.lower.is_some() && skeleton.parent(bone) == arm.lower);
        let hand = arm.end.or_else(|| fingers.max_by(|&a, &b| stance.head(b).y.total_cmp(&stance.head(a).y)));
        let palm = arm.end.and_then(|hand| {
            let is_of_hand = |bone| bone == hand || arm.digits.iter().flatten().any(|&digit| digit == bone);
            let skin = body.skin.iter().filter(|&&(_, bone)| is_of_hand(bone)).map(|&(point, _)| point);
            Some(Bounds::around(skin)?.centre() - skeleton.head(hand))
        });
        let end = hand.unwrap_or(arm.last_long_bone());
        Self {
            end: (end, stance.head(end)),
            is_armed: hand.is_some_and(|hand| {
                let is_far = |point: DVec3| point.distance(stance.head(hand)) > LARGEST_HAND * height;
                stance.skin(|bone| skeleton.is_under(bone, hand)).any(is_far)
            }),
            root: arm.clavicle.unwrap_or(arm.upper),
            upper: arm.upper,
            lower: arm.lower,
            hand,
            length: arm.length() * stance.scale,
            palm: palm.unwrap_or_default().clamp_length_max(FURTHEST_PALM * arm.length())
                * stance.object.fit_scale(),
            shoulder: stance.head(arm.upper) - pelvis,
        }
    }
}
