//! Finds the bone that a name means.

use std::collections::HashMap;

#[derive(Debug, PartialEq)]
pub enum NameMatch<'a> {
    Exact(usize),
    /// The same but for letter case, separators and a namespace.
    Loose(usize),
    /// Several bones fit loosely.
    Ambiguous(&'a [usize]),
    None,
}

#[derive(Default)]
pub struct BoneNames {
    exact: HashMap<String, usize>,
    loose: HashMap<String, Vec<usize>>,
}

impl BoneNames {
    /// Of a repeated name, the first counts.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (bone, name) in names.into_iter().enumerate() {
            if *index.exact.entry(name.to_owned()).or_insert(bone) == bone {
                index.loose.entry(loosen(name)).or_default().push(bone);
            }
        }
        index.loose.remove("");
        index
    }

    pub fn exact(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied()
    }

    pub fn find(&self, name: &str) -> NameMatch<'_> {
        if let Some(bone) = self.exact(name) {
            return NameMatch::Exact(bone);
        }
        match self.loose.get(&loosen(name)).map(Vec::as_slice) {
            Some(&[bone]) => NameMatch::Loose(bone),
            Some(bones) => NameMatch::Ambiguous(bones),
            None => NameMatch::None,
        }
    }
}

/// `:` ends a namespace in Maya and Mixamo, and `|` an object's name in Blender's FBX files.
fn loosen(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loose_name_matches_only_if_one_bone_fits() {
        let names = BoneNames::new(["thigh_l", "Arm.L", "arm_l"]);
        assert_eq!(names.find("mixamorig:Thigh.L"), NameMatch::Loose(0));
        assert_eq!(names.find("arm_l"), NameMatch::Exact(2));
        assert_eq!(names.find("ARM-L"), NameMatch::Ambiguous(&[1, 2]));
        assert_eq!(names.find("thigh"), NameMatch::None);
    }
}
