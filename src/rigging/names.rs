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

/// The name with its word for left or right swapped, in the same letter case. `None` if it has neither.
pub fn other_side(name: &str) -> Option<String> {
    const SIDES: [[&str; 2]; 5] =
        [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"], ["l", "r"], ["L", "R"]];
    let is_break = |at: usize| match (name[..at].chars().next_back(), name[at..].chars().next()) {
        (Some(a), Some(b)) => {
            !a.is_alphabetic() || !b.is_alphabetic() || a.is_lowercase() && b.is_uppercase()
        }
        _ => true,
    };
    SIDES.into_iter().flat_map(|[left, right]| [(left, right), (right, left)]).find_map(|(own, other)| {
        let (at, _) = name.rmatch_indices(own).find(|&(at, _)| is_break(at) && is_break(at + own.len()))?;
        Some(format!("{}{other}{}", &name[..at], &name[at + own.len()..]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_is_swapped_only_where_it_is_a_word() {
        for pair in [
            ["leg_l", "leg_r"],
            ["Arm.L.001", "Arm.R.001"],
            ["LeftUpLeg", "RightUpLeg"],
            ["lHand", "rHand"],
            ["earL", "earR"],
        ] {
            assert_eq!(pair.map(other_side), [pair[1], pair[0]].map(|name| Some(name.to_owned())));
        }
        assert_eq!(["tail", "Leg", "bright", "TAIL"].map(other_side), [None, None, None, None]);
    }

    #[test]
    fn a_loose_name_matches_only_if_one_bone_fits() {
        let names = BoneNames::new(["thigh_l", "Arm.L", "arm_l"]);
        assert_eq!(names.find("mixamorig:Thigh.L"), NameMatch::Loose(0));
        assert_eq!(names.find("arm_l"), NameMatch::Exact(2));
        assert_eq!(names.find("ARM-L"), NameMatch::Ambiguous(&[1, 2]));
        assert_eq!(names.find("thigh"), NameMatch::None);
    }
}
