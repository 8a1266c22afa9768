//! Finds the bone that a name means.

use std::ops::Deref;

use crate::base::ids::BoneId;
use crate::base::names::{NameIndex, caseless, composed};

/// An index of one skeleton's bones. Names fit whatever their letter case, separators and namespace.
#[derive(Default)]
pub struct BoneNames(NameIndex<BoneId>);

impl BoneNames {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(NameIndex::with_forms(names, &[composed, loose_form]))
    }
}

impl Deref for BoneNames {
    type Target = NameIndex<BoneId>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// `:` ends a namespace in Maya and Mixamo, and `|` an object's name in Blender's FBX files.
pub(super) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The name's letters and digits, in lower case.
fn loose_form(name: &str) -> String {
    caseless(without_namespace(name)).chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::names::NameMatch;

    #[test]
    fn a_loose_name_matches_only_if_one_bone_fits() {
        let names = BoneNames::new(["thigh_l", "Arm.L", "arm_l"]);
        assert_eq!(names.find("mixamorig:Thigh.L"), NameMatch::Loose(BoneId(0)));
        assert_eq!(names.find("arm_l"), NameMatch::Exact(BoneId(2)));
        assert_eq!(names.find("ARM-L"), NameMatch::Ambiguous(vec![BoneId(1), BoneId(2)]));
        assert_eq!(names.find("thigh"), NameMatch::None);
    }
}
