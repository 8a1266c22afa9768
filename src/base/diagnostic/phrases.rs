//! Formats the names, lists and numbers that messages are made of.

use std::path::Path;

const MAX_QUOTED_CHARS: usize = 80;
const MAX_LISTED_NAMES: usize = 12;

/// Whether `c` is a control code, or changes the direction in which the text after it is shown.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with everything that could steer a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers_terminal(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// `text` in backticks, with its middle cut out if it is long.
pub fn quoted(text: &str) -> String {
    if text.chars().nth(MAX_QUOTED_CHARS).is_none() {
        return format!("`{text}`");
    }
    let head = &text[..text.floor_char_boundary(MAX_QUOTED_CHARS / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - MAX_QUOTED_CHARS / 2)..];
    format!("`{head}...{tail}`")
}

/// As [`quoted`], for a path.
pub fn quoted_path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

/// "`a`, `b`, `c`", cut short if there are many.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let list = listed_in_full(names.by_ref().take(MAX_LISTED_NAMES));
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// As [`listed`] but never cut short, for names that the reader has to choose from or account for.
pub fn listed_in_full<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// "1 bone" or "2 bones".
pub fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

/// `number` with at most this many decimal places, and no zeros at the end.
pub fn decimal(number: f64, places: usize) -> String {
    let rounded: f64 = format!("{number:.places$}").parse().unwrap_or(number);
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_spelled_out() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\u{202e}é"), "a\\u{1b}[2J\\u{9b}\\u{202e}é");
    }

    #[test]
    fn long_names_and_lists_are_cut_short() {
        assert_eq!(quoted(&"é".repeat(80)), format!("`{}`", "é".repeat(80)));
        assert_eq!(quoted(&"é".repeat(81)), format!("`{0}...{0}`", "é".repeat(20)));
        assert_eq!(listed(["a"; 14]), format!("{} and 2 more", ["`a`"; 12].join(", ")));
    }

    #[test]
    fn a_decimal_has_no_spare_zeros_and_no_negative_zero() {
        assert_eq!([1.2504, 3.0, -0.0001].map(|number| decimal(number, 3)), ["1.25", "3", "0"]);
    }
}
