//! The parts of a human body, by the names that VRM 1 gives them.

use std::collections::BTreeMap;
use std::iter::successors;

use crate::base::ids::BoneId;

/// The bone of each part, as a skeleton's `humanoid` field gives it.
pub type BodyMap = BTreeMap<BodyPart, BoneId>;

const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const THUMB_BONES: [&str; 3] = ["Metacarpal", "Proximal", "Distal"];
const FINGER_BONES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

/// Each part sorts after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BodyPart {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    Eye(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    /// Which finger, from the thumb, and which of its three bones, from the hand.
    Finger(Side, usize, usize),
}

impl BodyPart {
    pub fn all() -> impl Iterator<Item = Self> {
        use BodyPart::*;
        let on_side = |side| {
            let parts = [Eye, UpperLeg, LowerLeg, Foot, Toes, Shoulder, UpperArm, LowerArm, Hand];
            let fingers = (0..FINGERS.len()).flat_map(move |finger| Self::finger(side, finger));
            parts.map(|part| part(side)).into_iter().chain(fingers)
        };
        let sided = [Side::Left, Side::Right].into_iter().flat_map(on_side);
        [Hips, Spine, Chest, UpperChest, Neck, Head, Jaw].into_iter().chain(sided)
    }

    /// The bones of one finger, from the hand outward.
    pub fn finger(side: Side, finger: usize) -> [Self; 3] {
        [0, 1, 2].map(|bone| Self::Finger(side, finger, bone))
    }

    pub fn name(self) -> String {
        let sided = |side, word: &str| format!("{}{word}", if side == Side::Left { "left" } else { "right" });
        match self {
            Self::Hips => "hips".into(),
            Self::Spine => "spine".into(),
            Self::Chest => "chest".into(),
            Self::UpperChest => "upperChest".into(),
            Self::Neck => "neck".into(),
            Self::Head => "head".into(),
            Self::Jaw => "jaw".into(),
            Self::Eye(side) => sided(side, "Eye"),
            Self::UpperLeg(side) => sided(side, "UpperLeg"),
            Self::LowerLeg(side) => sided(side, "LowerLeg"),
            Self::Foot(side) => sided(side, "Foot"),
            Self::Toes(side) => sided(side, "Toes"),
            Self::Shoulder(side) => sided(side, "Shoulder"),
            Self::UpperArm(side) => sided(side, "UpperArm"),
            Self::LowerArm(side) => sided(side, "LowerArm"),
            Self::Hand(side) => sided(side, "Hand"),
            Self::Finger(side, 0, bone) => sided(side, FINGERS[0]) + THUMB_BONES[bone],
            Self::Finger(side, finger, bone) => sided(side, FINGERS[finger]) + FINGER_BONES[bone],
        }
    }

    fn parent(self) -> Option<Self> {
        Some(match self {
            Self::Hips => return None,
            Self::Spine | Self::UpperLeg(_) => Self::Hips,
            Self::Chest => Self::Spine,
            Self::UpperChest => Self::Chest,
            Self::Neck | Self::Shoulder(_) => Self::UpperChest,
            Self::Head => Self::Neck,
            Self::Jaw | Self::Eye(_) => Self::Head,
            Self::LowerLeg(side) => Self::UpperLeg(side),
            Self::Foot(side) => Self::LowerLeg(side),
            Self::Toes(side) => Self::Foot(side),
            Self::UpperArm(side) => Self::Shoulder(side),
            Self::LowerArm(side) => Self::UpperArm(side),
            Self::Hand(side) => Self::LowerArm(side),
            Self::Finger(side, _, 0) => Self::Hand(side),
            Self::Finger(side, finger, bone) => Self::Finger(side, finger, bone - 1),
        })
    }

    /// The part that carries this one, and so on down to the hips.
    pub fn carriers(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |part| part.parent())
    }

    /// Whether every VRM must have it.
    pub fn is_main(self) -> bool {
        use BodyPart::*;
        matches!(
            self,
            Hips | Spine | Head | UpperLeg(_) | LowerLeg(_) | Foot(_) | UpperArm(_) | LowerArm(_) | Hand(_)
        )
    }
}
