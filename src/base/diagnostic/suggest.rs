//! Finds the known name that a wrong one was probably meant to be.

use std::collections::BinaryHeap;

/// Only the start of a longer name is compared.
const MAX_COMPARED_CHARS: usize = 80;
/// Thousands of wrong names against thousands of right ones would take minutes, so suggestions run out.
const MAX_COMPARISONS: usize = 1 << 20;
/// The distance from a name to a longer one that it starts or ends. It ranks below any slip of the fingers.
const AFFIX_DISTANCE: usize = 80;

/// The known name that `name` is most likely a slip for, if any is close. The first wins a tie.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    Speller::new(known).nearest(name, None)
}

/// Asks whether the [`nearest`] name was meant, as the start of a longer help. It is empty if none is close.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map_or(String::new(), |meant| format!("did you mean {}? ", super::quoted(meant)))
}

/// The field or the choice that `word` is a slip of the fingers for, if no other is as close. `scaleX` is not `scale`.
pub fn certain_word<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    only_slip(word, known, Spelling::is_slip_for_word)
}

/// As [`certain_word`], but stricter, since a name that is like a known one may be that of something which is missing:
/// `grandpa` is not `grandma`, `Daniela` is not `Daniel`, and `spine2` is not `spine1`.
pub fn certain_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    only_slip(name, known, Spelling::is_slip_for_name)
}

fn only_slip<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    is_slip: fn(&Spelling, &Spelling) -> bool,
) -> Option<&'a str> {
    let wrong = Spelling::of(name);
    let mut close: Vec<_> =
        known.into_iter().filter_map(|known| Some((wrong.distance(&Spelling::of(known))?, known))).collect();
    close.sort_unstable();
    close.dedup();
    let &(least, meant) = close.first()?;
    let has_rival = close.get(1).is_some_and(|&(next, _)| next == least);
    let right = Spelling::of(meant);
    let is_short = name.chars().count() <= MAX_COMPARED_CHARS;
    (is_short && !has_rival && name != meant && wrong.side == right.side && is_slip(&wrong, &right))
        .then_some(meant)
}

/// Finds the [`nearest`] of one list for many names.
pub struct Speller<'a> {
    known: Vec<&'a str>,
    /// The spelling of each known name, once one is needed. Most scenes have no wrong name.
    spellings: Option<Vec<Spelling>>,
    comparisons_left: usize,
}

impl<'a> Speller<'a> {
    pub fn new(known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { known: known.into_iter().collect(), spellings: None, comparisons_left: MAX_COMPARISONS }
    }

    /// Never suggests `except`.
    pub fn nearest(&mut self, name: &str, except: Option<&str>) -> Option<&'a str> {
        self.comparisons_left = self.comparisons_left.checked_sub(self.known.len())?;
        let wrong = Spelling::of(name);
        let spellings =
            self.spellings.get_or_insert_with(|| self.known.iter().copied().map(Spelling::of).collect());
        let mut best = None;
        let mut least = usize::MAX;
        for (&candidate, spelling) in self.known.iter().zip(&*spellings) {
            if Some(candidate) != except
                && let Some(distance) = wrong.distance(spelling)
                && distance < least
            {
                best = Some(candidate);
                least = distance;
            }
        }
        best
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

/// What is compared of a name.
struct Spelling {
    /// Its letters and digits in lower case, without any namespace or any word for a side.
    letters: String,
    side: Option<Side>,
    /// Its digits, and its words of one letter, which tell the members of a series apart.
    marks: String,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let without_namespace = name.rsplit([':', '|']).next().unwrap_or(name);
        let mut spelling = Self { letters: String::new(), side: None, marks: String::new() };
        for word in lower_case_words(without_namespace).split(|c: char| !c.is_alphanumeric()) {
            match word {
                "l" | "left" => spelling.side = Some(Side::Left),
                "r" | "right" => spelling.side = Some(Side::Right),
                _ => {
                    spelling.letters += word;
                    spelling.marks.extend(word.chars().filter(|c| c.is_numeric() || word.len() == 1));
                }
            }
        }
        spelling
    }

    /// Two neighbouring letters are swapped, or a long name has one too many or too few before its end.
    fn is_slip_for_name(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|spelling| spelling.letters.as_str());
        let [our_count, their_count] = [ours, theirs].map(|letters| letters.chars().count());
        let is_allowed = if our_count == their_count {
            strsim::levenshtein(ours, theirs) != 1
        } else {
            our_count.max(their_count) >= 6 && ours.chars().last() == theirs.chars().last()
        };
        is_allowed && strsim::osa_distance(ours, theirs) <= 1 && self.is_slip_for_word(other)
    }

    fn is_slip_for_word(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|spelling| Vec::from_iter(spelling.letters.chars()));
        let length = ours.len().max(theirs.len());
        let sorted = |letters: &[char]| BinaryHeap::from(letters.to_vec()).into_sorted_vec();
        let is_shuffled = sorted(&ours) == sorted(&theirs);
        let most_edits = match length {
            ..3 => 0,
            3 => usize::from(is_shuffled),
            // Another letter in a short word often makes another word.
            4..6 => usize::from(is_shuffled || ours.len() != theirs.len()),
            6..9 => 1,
            9.. => 2,
        };
        self.marks == other.marks
            && (ours.first() == theirs.first() || is_shuffled)
            && strsim::osa_distance(&self.letters, &other.letters) <= most_edits
    }

    /// Lower is closer; `None` is too far to be worth suggesting.
    fn distance(&self, other: &Self) -> Option<usize> {
        let side_distance = match (self.side, other.side) {
            (a, b) if a == b => 0,
            (Some(_), Some(_)) => return None,
            _ => 1,
        };
        Some(letter_distance(&self.letters, &other.letters)? + side_distance)
    }
}

/// `name` in lower case, with a space between the words of any camel case.
pub fn lower_case_words(name: &str) -> String {
    let mut words = String::new();
    let mut is_after_lower_case = false;
    for c in name.chars().take(MAX_COMPARED_CHARS) {
        if is_after_lower_case && c.is_uppercase() {
            words.push(' ');
        }
        is_after_lower_case = c.is_lowercase();
        words.extend(c.to_lowercase());
    }
    words
}

/// Each edit counts 2, so that it outweighs a side that only one name has.
fn letter_distance(a: &str, b: &str) -> Option<usize> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let long_chars = long.chars().count();
    let extra_chars = long_chars.abs_diff(short.chars().count());
    let allowed_edits = long_chars.max(3) / 3;
    if extra_chars <= allowed_edits {
        let edits = strsim::osa_distance(a, b);
        if edits <= allowed_edits && edits < long_chars {
            return Some(2 * edits);
        }
    }
    // Such as `rotation` for `rot`, or `mixamorigHips` for `hips`.
    let is_affix = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
    is_affix.then_some(AFFIX_DISTANCE + extra_chars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slip_that_leaves_no_doubt_is_certain() {
        let known = [
            "walk",
            "spine",
            "spine1",
            "scale",
            "hand_l",
            "hand_r",
            "shoulder",
            "cart",
            "card",
            "rot",
            "rot",
            "head",
            "grandma",
            "Daniel",
            "guard_north",
            "policeman",
        ];
        for (name, wanted) in [
            ("wlak", Some("walk")),
            ("spnie1", Some("spine1")),
            ("sholder", Some("shoulder")),
            ("hnad_l", Some("hand_l")),
            ("rto", Some("rot")),
            ("haed", Some("head")),
            ("grandpa", None),
            ("Daniela", None),
            ("guard_south", None),
            ("policewoman", None),
            ("walks", None),
            ("talk", None),
            ("wall", None),
            ("spine2", None),
            ("scaleX", None),
            ("hand", None),
            ("cardt", None),
            ("shoulderPad", None),
        ] {
            assert_eq!(certain_name(name, known), wanted, "{name}");
        }
        assert_eq!(["actor", "actorsX"].map(|word| certain_word(word, ["actors"])), [Some("actors"), None]);
    }

    #[test]
    fn suggestions_are_close_and_on_the_same_side() {
        let bones = ["hips", "spine", "head", "thigh_l", "thigh_r", "hand_l", "forearm_r"];
        for (name, wanted) in [
            ("spnie", Some("spine")),
            ("RightThigh", Some("thigh_r")),
            ("thihg.R", Some("thigh_r")),
            ("mixamorigHips", Some("hips")),
            ("mixamorig:RightForeArm", Some("forearm_r")),
            ("hand_r", None),
            ("tail", None),
            ("", None),
        ] {
            assert_eq!(nearest(name, bones), wanted, "{name}");
        }
    }
}
