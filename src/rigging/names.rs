//! Finds the bone that a name means.

use std::collections::HashMap;

use crate::base::ids::BoneId;

#[derive(Debug, PartialEq)]
pub enum NameMatch<'a> {
    Exact(BoneId),
    /// The same but for letter case, separators and a namespace.
    Loose(BoneId),
    /// Several bones fit loosely.
    Ambiguous(&'a [BoneId]),
    None,
}

/// An index of one skeleton's bones by name.
#[derive(Default)]
pub struct BoneNames {
    exact: HashMap<String, BoneId>,
    /// By [`loose_form`].
    loose: HashMap<String, Vec<BoneId>>,
}

impl BoneNames {
    /// Of a repeated name, the first counts.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (name, bone) in names.into_iter().zip((0..).map(BoneId)) {
            let first = *index.exact.entry(name.to_owned()).or_insert(bone);
            if first == bone {
                index.loose.entry(loose_form(name)).or_default().push(bone);
            }
        }
        // Names without a letter or a digit do not resemble each other.
        index.loose.remove("");
        index
    }

    pub fn exact(&self, name: &str) -> Option<BoneId> {
        self.exact.get(name).copied()
    }

    pub fn find(&self, name: &str) -> NameMatch<'_> {
        if let Some(bone) = self.exact(name) {
            return NameMatch::Exact(bone);
        }
        match self.loose.get(&loose_form(name)).map(Vec::as_slice) {
            Some(&[bone]) => NameMatch::Loose(bone),
            Some(bones) => NameMatch::Ambiguous(bones),
            None => NameMatch::None,
        }
    }
}

/// `:` ends a namespace in Maya and Mixamo, and `|` an object's name in Blender's FBX files.
pub(super) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The name's letters and digits, in lower case.
fn loose_form(name: &str) -> String {
    without_namespace(name).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loose_name_matches_only_if_one_bone_fits() {
        let names = BoneNames::new(["thigh_l", "Arm.L", "arm_l"]);
        assert_eq!(names.find("mixamorig:Thigh.L"), NameMatch::Loose(BoneId(0)));
        assert_eq!(names.find("arm_l"), NameMatch::Exact(BoneId(2)));
        assert_eq!(names.find("ARM-L"), NameMatch::Ambiguous(&[BoneId(1), BoneId(2)]));
        assert_eq!(names.find("thigh"), NameMatch::None);
    }
}
