//! Swaps left and right in a name, to name a mirrored twin.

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
}
