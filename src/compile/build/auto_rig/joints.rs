//! The joints that an author fixes by hand, and the bones that are made of those that were fitted.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};

use crate::anim::Rest;
use crate::base::diagnostic::{Code, Finding, Report, listed_in_full, nearest, quoted};
use crate::base::math::Bounds;
use crate::base::sides::other_side;
use crate::document::Bone;
use crate::json::{Located, Place};
use crate::rigging::{BoneNames, FittedHumanoid, FittedJoint, NotFound, fit_humanoid};

/// The built-in figure's bones, each with its parent.
const BONES: [(&str, Option<&str>); 19] = [
    ("hips", None),
    ("spine", Some("hips")),
    ("chest", Some("spine")),
    ("neck", Some("chest")),
    ("head", Some("neck")),
    ("arm_l", Some("chest")),
    ("forearm_l", Some("arm_l")),
    ("hand_l", Some("forearm_l")),
    ("thigh_l", Some("hips")),
    ("shin_l", Some("thigh_l")),
    ("foot_l", Some("shin_l")),
    ("toe_l", Some("foot_l")),
    ("arm_r", Some("chest")),
    ("forearm_r", Some("arm_r")),
    ("hand_r", Some("forearm_r")),
    ("thigh_r", Some("hips")),
    ("shin_r", Some("thigh_r")),
    ("foot_r", Some("shin_r")),
    ("toe_r", Some("foot_r")),
];

/// A figure whose hips are within this share of its height from an axis was modelled around that axis.
const CENTRED: f64 = 0.02;

pub fn bone_names() -> impl Iterator<Item = &'static str> {
    BONES.into_iter().map(|(name, _)| name)
}

/// The bits of each joint's place in model space, by the name of its bone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FixedJoints(BTreeMap<&'static str, [u64; 3]>);

impl FixedJoints {
    /// Entries that name no bone are reported and left out.
    pub fn new(written: &[(Located<String>, DVec3)], report: &mut Report) -> Self {
        let names = BoneNames::new(bone_names());
        let mut joints = BTreeMap::new();
        for (name, point) in written {
            let Some(bone) = names.find(&name.value).only() else {
                let message = format!("there is no joint {} to fix", quoted(&name.value));
                let finding = Finding::error(Code::UnknownBone, message)
                    .help(format!("the joints are {}", listed_in_full(bone_names())))
                    .suggest(nearest(&name.value, bone_names()));
                report.add(finding, &name.place);
                continue;
            };
            let (bone, _) = BONES[usize::from(bone)];
            if joints.insert(bone, point.to_array().map(f64::to_bits)).is_some() {
                let message = format!("the joint `{bone}` is given twice, and only this last one is used");
                report.add(Finding::warning(Code::RepeatedKey, message).help("remove one"), &name.place);
            }
        }
        Self(joints)
    }

    /// Fits the other joints around these. Twins need the figure's plane of symmetry, and so a second fit.
    pub fn fit(&self, vertices: &[DVec3], triangles: &[[u32; 3]]) -> Result<FittedHumanoid, NotFound> {
        let given: Vec<_> =
            self.0.iter().map(|(&name, bits)| (name, DVec3::from(bits.map(f64::from_bits)))).collect();
        let fitted = fit_humanoid(vertices, triangles, &given)?;
        let left = DVec3::Y.cross(fitted.facing);
        let middle = middle(&fitted, left);
        let twin = |&(name, point): &(&str, DVec3)| {
            let other = other_side(name)?;
            let twin = bone_names().find(|&bone| bone == other && !self.0.contains_key(bone))?;
            Some((twin, point - left * 2.0 * (point.dot(left) - middle)))
        };
        let twins: Vec<_> = given.iter().filter_map(twin).collect();
        if twins.is_empty() {
            Ok(fitted)
        } else {
            fit_humanoid(vertices, triangles, &[given, twins].concat())
        }
    }
}

/// How far the figure's plane of symmetry is along `left`.
fn middle(fitted: &FittedHumanoid, left: DVec3) -> f64 {
    let bounds = Bounds::around(fitted.joints.iter().map(|joint| joint.head));
    let height = bounds.map_or(0.0, |bounds| bounds.max.y - bounds.min.y);
    let hips = fitted.joints[0].head.dot(left);
    if hips.abs() < CENTRED * height { 0.0 } else { hips }
}

/// `to_front` turns the figure to face +Z.
pub fn bones(fitted: &FittedHumanoid, to_front: DMat3, place: &Place) -> Vec<Bone> {
    let bone = |(joint, (_, parent)): (&FittedJoint, (&str, Option<&str>))| Bone {
        name: place.of(joint.name.to_owned()),
        parent: parent.map(|parent| place.of(parent.to_owned())),
        rest: Rest::Head(to_front * joint.head),
        tail: joint.tail.map(|tail| to_front * tail),
    };
    fitted.joints.iter().zip(BONES).map(bone).collect()
}
