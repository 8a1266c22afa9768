//! Finds the bone that a name means, and the name of its twin on the other side.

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

/// An index of one skeleton's bones by name.
#[derive(Default)]
pub struct BoneNames {
    exact: HashMap<String, usize>,
    /// By [`loose_form`].
    loose: HashMap<String, Vec<usize>>,
}

impl BoneNames {
    /// Of a repeated name, the first counts.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (bone, name) in names.into_iter().enumerate() {
            let first = *index.exact.entry(name.to_owned()).or_insert(bone);
            if first == bone {
                index.loose.entry(loose_form(name)).or_default().push(bone);
            }
        }
        // Names without a letter or a digit do not resemble each other.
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

/// The name with its word for left or right swapped, in the same letter case. `None` if it has neither.
pub fn other_side(name: &str) -> Option<String> {
    const SIDES: [[&str; 2]; 5] =
        [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"], ["l", "r"], ["L", "R"]];
    SIDES.into_iter().find_map(|[left, right]| {
        replace_last_word(name, left, right).or_else(|| replace_last_word(name, right, left))
    })
}

fn replace_last_word(name: &str, word: &str, replacement: &str) -> Option<String> {
    let is_whole =
        |&start: &usize| is_word_boundary(name, start) && is_word_boundary(name, start + word.len());
    let start = name.rmatch_indices(word).map(|(start, _)| start).find(is_whole)?;
    Some(format!("{}{replacement}{}", &name[..start], &name[start + word.len()..]))
}

/// Whether a word starts or ends at this byte, in snake case or camel case.
fn is_word_boundary(name: &str, at: usize) -> bool {
    match (name[..at].chars().next_back(), name[at..].chars().next()) {
        (Some(before), Some(after)) => {
            !before.is_alphabetic() || !after.is_alphabetic() || before.is_lowercase() && after.is_uppercase()
        }
        _ => true,
    }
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
