//! What a bone's name says about it, in any of the usual naming schemes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn in_name(name: &str) -> Option<Self> {
        Meaning::of(name).side
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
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
    Arm,
    Hand,
    Wrist,
    Head,
    Neck,
    Chest,
    Spine,
}

/// The first that fits counts, so `LeftHandThumb` is a thumb and `LeftUpLeg` a thigh.
const WORDS: [(Word, &[&str]); 22] = [
    (Word::Finger(0), &["thumb"]),
    (Word::Finger(1), &["index"]),
    (Word::Finger(2), &["middle", "mid"]),
    (Word::Finger(3), &["ring"]),
    (Word::Finger(4), &["pinky", "little"]),
    (Word::Toe, &["toe", "toes", "toebase", "ball"]),
    (Word::Foot, &["foot", "ankle"]),
    (Word::Shin, &["lowerleg", "lowleg", "downleg", "leglower", "shin", "calf", "knee", "tibia"]),
    (Word::Thigh, &["upperleg", "upleg", "legupper", "thigh", "femur"]),
    (Word::Leg, &["leg"]),
    (Word::Hip, &["hip", "hips", "pelvis"]),
    (Word::Forearm, &["forearm", "lowerarm", "lowarm", "downarm", "armlower", "elbow", "radius"]),
    (Word::UpperArm, &["upperarm", "uparm", "armupper", "humerus", "shldr", "bicep"]),
    (Word::Clavicle, &["clavicle", "collar", "scapula"]),
    (Word::Shoulder, &["shoulder"]),
    (Word::Arm, &["arm"]),
    (Word::Hand, &["hand", "palm"]),
    (Word::Wrist, &["wrist"]),
    (Word::Head, &["head"]),
    (Word::Neck, &["neck", "lowerneck", "upperneck"]),
    (Word::Chest, &["chest", "torso", "thorax", "ribcage"]),
    (Word::Spine, &["spine", "abdomen", "waist", "lowerback", "upperback", "belly"]),
];

/// Bones that an animator pulls, which are not part of the body.
const CONTROLS: [&str; 9] = ["ik", "pole", "target", "ctrl", "control", "mch", "tweak", "vis", "wgt"];
/// Bones that lie along a part of the body, or mark its end, without being it.
const MARKERS: [&str; 9] = ["end", "nub", "tip", "top", "roll", "slot", "socket", "share", "twist"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meaning {
    pub side: Option<Side>,
    pub word: Option<Word>,
    pub is_control: bool,
    pub is_marker: bool,
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        let mut tokens = tokens(name.rsplit([':', '|']).next().unwrap_or(name));
        let side_of = |token: &str| match token {
            "l" | "left" => Some(Side::Left),
            "r" | "right" => Some(Side::Right),
            _ => None,
        };
        let mut side = tokens.iter().find_map(|token| side_of(token));
        // `lfemur` and `leftarm` have nothing between the side and the word.
        for prefix in ["left", "right", "l", "r"] {
            if let (None, [token, ..]) = (side, &mut tokens[..])
                && let Some(rest) =
                    token.strip_prefix(prefix).filter(|rest| WORDS.iter().any(|(_, all)| all.contains(rest)))
            {
                (side, *token) = (side_of(prefix), rest.to_owned());
            }
        }
        let pairs: Vec<_> = tokens.windows(2).map(<[_]>::concat).collect();
        let has = |words: &[&str]| tokens.iter().chain(&pairs).any(|token| words.contains(&token.as_str()));
        let word = WORDS.iter().find(|(_, spellings)| has(spellings)).map(|&(word, _)| word);
        Self { side, word, is_control: has(&CONTROLS), is_marker: has(&MARKERS) }
    }

    pub fn is_body(self) -> bool {
        !self.is_control && !self.is_marker
    }
}

/// The runs of letters in lower case, split where the case changes: `LHipJoint2` is `l`, `hip` and `joint`.
fn tokens(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(200).collect();
    let mut spaced = String::new();
    for (i, &c) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|c| c.is_lowercase());
        if c.is_uppercase() && (is_lower(i.wrapping_sub(1)) || is_lower(i + 1)) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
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
            let meaning = Meaning::of(name);
            assert_eq!(
                (meaning.side, meaning.word, meaning.is_body()),
                (Some(Side::Left), Some(Word::Thigh), true),
                "{name}"
            );
        }
    }

    #[test]
    fn lookalikes_mean_nothing() {
        for name in ["Armature", "forehead", "spring", "armor_l", "handslot.l"] {
            assert_eq!(Meaning::of(name).word, None, "{name}");
        }
        assert!(
            ["kneeIK.l", "Foot.L_end", "thigh_twist_01_l"].iter().all(|name| !Meaning::of(name).is_body())
        );
    }
}
