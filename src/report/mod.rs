//! The JSON that `rigreel check --json` and `rigreel pose` print, for the binary and for bindings.
//!
//! Scripts read it, so no field may change its name or its meaning.

mod check;
mod measurements;
mod pose;

use crate::base::diagnostic::steers_terminal;

/// To a millionth, which hides rounding noise such as 6e-17. Adding zero turns -0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// Makes JSON safe to print. serde_json escapes only the first 32 control codes.
fn escape_for_terminal(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        // The codes below a space that are left are line ends between the values.
        if c > ' ' && steers_terminal(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_lose_their_noise_and_their_negative_zero() {
        assert_eq!(
            [0.1 + 0.2, -6e-17, 1.000_000_6].map(|number| rounded(number).to_string()),
            ["0.3", "0", "1.000001"]
        );
    }

    #[test]
    fn the_codes_that_serde_json_leaves_are_escaped() {
        let json = "[\n  \"é\u{7f}\u{9b}\u{9b}\u{202e}\"\n]";
        assert_eq!(escape_for_terminal(json), "[\n  \"é\\u007f\\u009b\\u009b\\u202e\"\n]");
    }
}
