//! A humanoid whose skeleton says which bone is which.

use std::sync::LazyLock;

use super::bone_names::ParsedName;
use super::limb::{LimbKind, LongBones};
use super::{Figure, Humanoid, Limb};
use crate::anim::{BodyMap, BodyPart, Side, ancestors};
use crate::base::diagnostic::quoted;
use crate::base::ids::{BoneId, TiSlice};
use crate::base::names::{NameIndex, caseless};

const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// The least that makes a humanoid, which then has limbs of one bone.
pub const NEEDED_PARTS: [BodyPart; 5] = [
    BodyPart::Hips,
    BodyPart::UpperArm(Side::Left),
    BodyPart::UpperArm(Side::Right),
    BodyPart::UpperLeg(Side::Left),
    BodyPart::UpperLeg(Side::Right),
];

/// The part of this name, whatever its letter case and separators.
pub fn body_part_named(name: &str) -> Option<BodyPart> {
    static INDEX: LazyLock<NameIndex> = LazyLock::new(|| {
        let names: Vec<_> = BodyPart::all().map(BodyPart::name).collect();
        NameIndex::with_forms(
            names.iter().map(String::as_str),
            &[|name| caseless(name).replace(['_', '-', ' '], "")],
        )
    });
    BodyPart::all().nth(INDEX.find(name).only()?)
}

/// The part that a bone of this name would be, as `thigh_l` would be `leftUpperLeg`.
pub fn body_part_like(bone_name: &str) -> Option<BodyPart> {
    let parsed = ParsedName::new(bone_name);
    BodyPart::all().find(|part| parsed.keyword.is_some() && ParsedName::new(&part.name()) == parsed)
}

/// A part whose bone cannot be that part, and a sentence that says why. `parents` hold no cycle.
///
/// A part may hang from a bone that is no part, as a foot made for inverse kinematics does. A limb may also hang from any
/// part of the trunk, as 3ds Max hangs thighs from the spine.
pub fn misplaced_part(
    map: &BodyMap,
    parents: &TiSlice<BoneId, Option<BoneId>>,
) -> Option<(BodyPart, String)> {
    let pairs = || map.keys().flat_map(|&part| map.keys().map(move |&other| (part, other)));
    let fault = |(part, other): (BodyPart, BodyPart), relation: &str| {
        (part, format!("{} {relation} {}", quoted(&part.name()), quoted(&other.name())))
    };
    if let Some(pair) = pairs().find(|(part, other)| other < part && map[part] == map[other]) {
        return Some(fault(pair, "is the same bone as"));
    }
    let hangs_wrongly = |&(part, other): &(BodyPart, BodyPart)| {
        let is_trunk = other <= BodyPart::Neck;
        let may_carry = part.carriers().any(|carrier| carrier == other)
            || is_trunk && other.carriers().all(|carrier| carrier != part);
        !may_carry && ancestors(parents, map[&part]).skip(1).any(|above| above == map[&other])
    };
    pairs().find(hangs_wrongly).map(|pair| fault(pair, "cannot hang from"))
}

/// The bone of the nearest part that carries this one.
pub fn carrier_bone(map: &BodyMap, part: BodyPart) -> Option<BoneId> {
    part.carriers().find_map(|carrier| map.get(&carrier).copied())
}

impl Figure {
    /// Names each bone of the map after its part, and hangs it from the part that should carry it.
    pub(super) fn follow(&mut self, map: &BodyMap) {
        for (&part, &bone) in map {
            self.names[bone] = ParsedName::new(&part.name());
            if let Some(carrier) = carrier_bone(map, part) {
                self.reparent(bone, carrier);
            }
        }
        self.body_map = map.clone();
    }
}

impl Humanoid {
    /// `None` if the figure's trunk or a leg has no length.
    pub(super) fn from_map(figure: Figure) -> Option<Self> {
        let bone = |part| figure.body_map.get(&part).copied();
        let bones = |parts: &[BodyPart]| Vec::from_iter(parts.iter().filter_map(|&part| bone(part)));
        let hips = bone(BodyPart::Hips)?;
        let spine = bones(&[BodyPart::Spine, BodyPart::Chest, BodyPart::UpperChest]);
        let chest = spine.last().copied().unwrap_or(hips);
        // Many maps leave out fingers and toes that the skeleton has, and those stay as their names found them.
        let correct = |digit: &mut Vec<BoneId>, parts: &[BodyPart]| {
            let mapped = bones(parts);
            if !mapped.is_empty() {
                *digit = mapped;
            }
        };
        let arm = |side| {
            let long =
                LongBones { upper: bone(BodyPart::UpperArm(side))?, lower: bone(BodyPart::LowerArm(side)) };
            let mut arm = Limb::of_bones(&figure, LimbKind::Arm, long, bone(BodyPart::Hand(side)), chest);
            arm.clavicle = bone(BodyPart::Shoulder(side));
            for (finger, digit) in arm.digits.iter_mut().enumerate() {
                correct(digit, &BodyPart::finger(side, finger));
            }
            Some(arm)
        };
        let leg = |side| {
            let long =
                LongBones { upper: bone(BodyPart::UpperLeg(side))?, lower: bone(BodyPart::LowerLeg(side)) };
            let mut leg = Limb::of_bones(&figure, LimbKind::Leg, long, bone(BodyPart::Foot(side)), hips);
            for digit in &mut leg.digits {
                correct(digit, &[BodyPart::Toes(side)]);
            }
            Some(leg)
        };
        let [left, right] = SIDES;
        let (arms, legs) = ([arm(left)?, arm(right)?], [leg(left)?, leg(right)?]);
        let (neck, head) = (bones(&[BodyPart::Neck]), bone(BodyPart::Head));
        let humanoid = Self { figure, hips, spine, neck, head, arms, legs };
        let has_legs = humanoid.legs.iter().all(|leg| leg.length() > 0.0);
        (has_legs && humanoid.mid_shoulders() != humanoid.pelvis()).then_some(humanoid)
    }

    /// The jaw and the eyes, which only a map gives.
    pub(super) fn face(&self) -> [Option<BoneId>; 3] {
        [BodyPart::Jaw, BodyPart::Eye(Side::Left), BodyPart::Eye(Side::Right)]
            .map(|part| self.figure.body_map.get(&part).copied())
    }

    /// The bone that the map gives to the part of this name.
    pub(super) fn mapped_bone(&self, name: &str) -> Option<BoneId> {
        self.figure.body_map.get(&body_part_named(name)?).copied()
    }
}
