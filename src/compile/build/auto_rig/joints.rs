//! The joints that an author fixes by hand, and the bones that are made of those that were fitted.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};

use crate::anim::Rest;
use crate::base::diagnostic::{Code, Finding, Report, listed_in_full, quoted};
use crate::document::Bone;
use crate::json::{Located, Place};
use crate::rigging::{BoneNames, FittedHumanoid, FittedJoint, fitted_bone_names};

/// The bits of each joint's place in model space, by the name of its bone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WrittenJoints(BTreeMap<&'static str, [u64; 3]>);

impl WrittenJoints {
    /// Entries that name no bone are reported and left out.
    pub fn new(written: &[(Located<String>, DVec3)], report: &mut Report) -> Self {
        let names = BoneNames::new(fitted_bone_names());
        let mut joints = BTreeMap::new();
        for (name, point) in written {
            let Some(bone) =
                names.find(&name.value).only().and_then(|bone| fitted_bone_names().nth(bone.into()))
            else {
                let message = format!("there is no joint {} to fix", quoted(&name.value));
                let finding = Finding::error(Code::UnknownBone, message)
                    .help(format!("the joints are {}", listed_in_full(fitted_bone_names())))
                    .correct(&name.value, fitted_bone_names);
                report.add(finding, &name.place);
                continue;
            };
            if joints.insert(bone, point.to_array().map(f64::to_bits)).is_some() {
                let message = format!("the joint `{bone}` is given twice, and only this last one is used");
                report.add(Finding::warning(Code::RepeatedKey, message).help("remove one"), &name.place);
            }
        }
        Self(joints)
    }

    pub fn points(&self) -> Vec<(&'static str, DVec3)> {
        self.0.iter().map(|(&name, bits)| (name, DVec3::from(bits.map(f64::from_bits)))).collect()
    }
}

/// `to_front` turns the figure to face +Z.
pub fn bones(fitted: &FittedHumanoid, to_front: DMat3, place: &Place) -> Vec<Bone> {
    let bone = |joint: &FittedJoint| Bone {
        name: place.of(joint.name.to_owned()),
        parent: joint.parent.map(|parent| place.of(parent.to_owned())),
        rest: Rest::Head(to_front * joint.head),
        tail: joint.tail.map(|tail| to_front * tail),
    };
    fitted.joints.iter().map(bone).collect()
}
