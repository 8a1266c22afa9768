//! The small pieces that messages are made of.

const LONGEST_QUOTE: usize = 80;
const LONGEST_LIST: usize = 12;

/// `text` with everything that could steer a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || reorders(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// `text` in backticks, with its middle cut out if it is long.
pub fn quoted(text: &str) -> String {
    if text.chars().nth(LONGEST_QUOTE).is_none() {
        return format!("`{text}`");
    }
    let head = &text[..text.floor_char_boundary(LONGEST_QUOTE / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - LONGEST_QUOTE / 2)..];
    format!("`{head}...{tail}`")
}

/// "`a`, `b`, `c`", cut short if there are many.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let list = names.by_ref().take(LONGEST_LIST).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// As `listed`, for names that the reader has to choose from or account for.
pub fn listed_in_full<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// "1 bone" or "2 bones".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// With at most this many decimals, and no zeros at the end.
pub fn decimal(number: f64, places: usize) -> String {
    let rounded: f64 = format!("{number:.places$}").parse().unwrap_or(number);
    (rounded + 0.0).to_string()
}

/// The known name that `name` is most likely a slip for, if any is close. The first wins a tie.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    Speller::new(known).nearest(name, None)
}

/// [`nearest`] for many names against one list.
pub struct Speller<'a> {
    known: Vec<&'a str>,
    /// Of `known`, once one is needed. Most scenes have no wrong name.
    spellings: Option<Vec<Spelling>>,
    /// Thousands of wrong names against thousands of right ones would take minutes, so suggestions run out.
    comparisons_left: usize,
}

impl<'a> Speller<'a> {
    pub fn new(known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { known: known.into_iter().collect(), spellings: None, comparisons_left: 1 << 20 }
    }

    pub fn nearest(&mut self, name: &str, except: Option<&str>) -> Option<&'a str> {
        self.comparisons_left = self.comparisons_left.checked_sub(self.known.len())?;
        let name = Spelling::of(name);
        let spellings =
            self.spellings.get_or_insert_with(|| self.known.iter().copied().map(Spelling::of).collect());
        let known = self.known.iter().zip(&*spellings).filter(|(other, _)| Some(**other) != except);
        let scored = known.filter_map(|(other, spelling)| Some((name.distance(spelling)?, *other)));
        scored.min_by_key(|&(distance, _)| distance).map(|(_, other)| other)
    }
}

/// A name's letters and digits in lower case, with any word for left or right taken out.
struct Spelling {
    letters: String,
    side: Option<char>,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let name = name.rsplit([':', '|']).next().unwrap_or(name);
        let mut spaced = String::new();
        let mut after_lower = false;
        for c in name.chars().take(LONGEST_QUOTE) {
            if after_lower && c.is_uppercase() {
                spaced.push(' ');
            }
            after_lower = c.is_lowercase();
            spaced.extend(c.to_lowercase());
        }
        let mut spelling = Self { letters: String::new(), side: None };
        for word in spaced.split(|c: char| !c.is_alphanumeric()) {
            match word {
                "l" | "left" | "r" | "right" => spelling.side = word.chars().next(),
                _ => spelling.letters += word,
            }
        }
        spelling
    }

    /// Lower is closer; `None` is too far to be worth suggesting.
    fn distance(&self, other: &Self) -> Option<usize> {
        let side = match (self.side, other.side) {
            (a, b) if a == b => 0,
            (Some(_), Some(_)) => return None,
            _ => 1,
        };
        let (a, b) = (&self.letters, &other.letters);
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        let extra = long.chars().count().abs_diff(short.chars().count());
        let allowed = long.chars().count().max(3) / 3;
        if extra <= allowed {
            let edits = strsim::osa_distance(a, b);
            if edits <= allowed && edits < long.chars().count() {
                return Some(2 * edits + side);
            }
        }
        // `rotation` for `rot`, or `mixamorigHips` for `hips`: worse than any slip of the fingers.
        let contained = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
        contained.then_some(LONGEST_QUOTE + extra + side)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn control_codes_are_spelled_out() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\u{202e}é"), "a\\u{1b}[2J\\u{9b}\\u{202e}é");
    }
}
