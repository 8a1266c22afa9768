//! What a bone's name says about it, in any of the usual naming schemes.

pub use crate::anim::Side;
use crate::rigging::is_added_bone;
use crate::rigging::names::without_namespace;

/// The rest of a longer name is not read.
const MAX_LETTERS: usize = 200;

impl Side {
    pub fn in_name(name: &str) -> Option<Self> {
        ParsedName::new(name).side
    }

    /// The colour of a bone wherever bones are drawn: red on the left, blue on the right, and otherwise yellow.
    pub fn colour_of(bone_name: &str) -> [u8; 3] {
        match Self::in_name(bone_name) {
            Some(Self::Left) => [255, 110, 100],
            Some(Self::Right) => [110, 190, 255],
            None => [255, 214, 90],
        }
    }

    fn from_token(token: &str) -> Option<Self> {
        match token {
            "l" | "left" => Some(Self::Left),
            "r" | "right" => Some(Self::Right),
            _ => None,
        }
    }
}

/// The anatomical word in a name. Schemes disagree about some, so a keyword is not yet a role in the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// From the thumb, which is 0.
    Finger(usize),
    Toe,
    Foot,
    Shin,
    Thigh,
    /// The shin in Mixamo's scheme, and the thigh or the whole leg in others.
    Leg,
    /// The thigh if it has a side, and the pelvis if not.
    Hip,
    Forearm,
    UpperArm,
    Clavicle,
    /// The clavicle in Mixamo's scheme, and the upper arm in 3ds Max's.
    Shoulder,
    /// The upper arm, or the whole arm.
    Arm,
    Hand,
    Wrist,
    Head,
    Neck,
    Chest,
    Spine,
    /// The whole trunk, in a blocky figure.
    Body,
}

/// The first that fits counts, so `LeftHandThumb` is a thumb and `LeftUpLeg` a thigh.
const SPELLINGS: [(Keyword, &[&str]); 23] = [
    (Keyword::Finger(0), &["thumb"]),
    (Keyword::Finger(1), &["index"]),
    (Keyword::Finger(2), &["middle", "mid"]),
    (Keyword::Finger(3), &["ring"]),
    (Keyword::Finger(4), &["pinky", "little"]),
    (Keyword::Toe, &["toe", "toes", "toebase", "ball"]),
    (Keyword::Foot, &["foot", "feet", "ankle"]),
    (Keyword::Shin, &["lowerleg", "lowleg", "downleg", "leglower", "shin", "calf", "knee", "tibia"]),
    (Keyword::Thigh, &["upperleg", "upleg", "legupper", "thigh", "femur"]),
    (Keyword::Leg, &["leg"]),
    (Keyword::Hip, &["hip", "hips", "pelvis"]),
    (Keyword::Forearm, &["forearm", "lowerarm", "lowarm", "downarm", "armlower", "elbow", "radius"]),
    (Keyword::UpperArm, &["upperarm", "uparm", "armupper", "humerus", "shldr", "bicep"]),
    (Keyword::Clavicle, &["clavicle", "collar", "scapula"]),
    (Keyword::Shoulder, &["shoulder"]),
    (Keyword::Arm, &["arm"]),
    (Keyword::Hand, &["hand", "palm"]),
    (Keyword::Wrist, &["wrist"]),
    (Keyword::Head, &["head"]),
    (Keyword::Neck, &["neck", "lowerneck", "upperneck"]),
    (Keyword::Chest, &["chest", "torso", "thorax", "ribcage"]),
    (Keyword::Spine, &["spine", "abdomen", "waist", "lowerback", "upperback", "belly"]),
    (Keyword::Body, &["body"]),
];

/// Words for controls: bones that an animator pulls, which are not in the body.
const CONTROLS: [&str; 9] = ["ik", "pole", "target", "ctrl", "control", "mch", "tweak", "vis", "wgt"];
/// Words for helpers: bones that lie along a bone of the body, or mark its end.
const HELPERS: [&str; 10] =
    ["end", "nub", "tip", "top", "roll", "slot", "handslot", "socket", "share", "twist"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedName {
    pub side: Option<Side>,
    pub keyword: Option<Keyword>,
    pub is_control: bool,
    pub is_helper: bool,
}

impl ParsedName {
    pub fn new(name: &str) -> Self {
        let mut tokens = tokens(without_namespace(name));
        let mut side = tokens.iter().find_map(|token| Side::from_token(token));
        if side.is_none()
            && let Some(first) = tokens.first_mut()
            && let Some((prefix, word)) = split_side_prefix(first)
        {
            side = Some(prefix);
            *first = word.to_owned();
        }
        // `UpperArm` and `upperarm` are the same word.
        let joined: Vec<_> = tokens.windows(2).map(<[_]>::concat).collect();
        let has = |words: &[&str]| tokens.iter().chain(&joined).any(|token| words.contains(&token.as_str()));
        let keyword = SPELLINGS.iter().find(|(_, spellings)| has(spellings)).map(|&(keyword, _)| keyword);
        Self { side, keyword, is_control: has(&CONTROLS) || is_added_bone(name), is_helper: has(&HELPERS) }
    }

    /// Whether the bone is neither a control nor a helper.
    pub fn is_body(self) -> bool {
        !self.is_control && !self.is_helper
    }
}

/// Splits a token such as `lfemur` or `leftarm`, which has nothing between its side and its keyword.
fn split_side_prefix(token: &str) -> Option<(Side, &str)> {
    ["left", "right", "l", "r"].into_iter().find_map(|prefix| {
        let word = token.strip_prefix(prefix)?;
        let is_keyword = SPELLINGS.iter().any(|(_, spellings)| spellings.contains(&word));
        if is_keyword { Some((Side::from_token(prefix)?, word)) } else { None }
    })
}

/// The runs of letters in lower case, split where the case changes: `LHipJoint2` is `l`, `hip` and `joint`.
fn tokens(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(MAX_LETTERS).collect();
    let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_names_the_left_thigh() {
        let names = "mixamorig:LeftUpLeg lThighBend DEF-thigh.L thigh_l J_Bip_L_UpperLeg leftUpperLeg upperleg.l lfemur Bip01_L_Thigh";
        for name in names.split(' ') {
            let parsed = ParsedName::new(name);
            assert_eq!(
                (parsed.side, parsed.keyword, parsed.is_body()),
                (Some(Side::Left), Some(Keyword::Thigh), true),
                "{name}"
            );
        }
    }

    #[test]
    fn lookalikes_mean_nothing() {
        for name in ["Armature", "forehead", "spring", "armor_l", "handslot.l"] {
            assert_eq!(ParsedName::new(name).keyword, None, "{name}");
        }
        assert!(
            ["kneeIK.l", "Foot.L_end", "thigh_twist_01_l"]
                .iter()
                .all(|name| !ParsedName::new(name).is_body())
        );
    }
}
