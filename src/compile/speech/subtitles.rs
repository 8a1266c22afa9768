//! Splits a line into subtitles that are short enough for a vertical picture.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::sound::Syllable;

/// In the widths of a Latin letter. It is three or four rows of a vertical picture, and two of a wide one.
const MAX_COLUMNS: usize = 48;
/// A break after a sentence, a clause or a long word is worth this many columns of unevenness.
const SENTENCE_WORTH: usize = 30;
const CLAUSE_WORTH: usize = 22;
const LONG_WORD_WORTH: usize = 10;
/// A word of fewer columns, such as "the" or "to", usually belongs with the next.
const LONG_WORD: usize = 4;

/// Each subtitle's words and its seconds within the line. It appears with its first syllable, or with the line.
pub fn split<'a>(text: &'a str, syllables: &[Syllable], seconds: f64) -> Vec<(&'a str, Range<f64>)> {
    // A line that is cut short still shows all its words.
    let scale = syllables.last().map_or(1.0, |last| (seconds / last.end).min(1.0));
    let mut starts = vec![(0, 0.0)];
    for byte in breaks(text) {
        let syllable = syllables.get(syllables.partition_point(|syllable| syllable.byte < byte));
        let start = syllable.map(|syllable| scale * syllable.start);
        starts.extend(start.filter(|&t| t > starts[starts.len() - 1].1 && t < seconds).map(|t| (byte, t)));
    }
    starts.push((text.len(), seconds));
    let subtitles = starts.windows(2).map(|pair| (text[pair[0].0..pair[1].0].trim(), pair[0].1..pair[1].1));
    subtitles.filter(|(words, _)| !words.is_empty()).collect()
}

/// A place where Unicode lets a line break.
struct Opportunity {
    byte: usize,
    /// The width of the text before it.
    column: usize,
    worth: usize,
}

/// The bytes at which the subtitles after the first start.
fn breaks(text: &str) -> Vec<usize> {
    let opportunities = opportunities(text);
    let total = opportunities.last().map_or(0, |last| last.column);
    let mut rest = &opportunities[..opportunities.len().saturating_sub(1)];
    let mut breaks = Vec::new();
    let mut start = 0;
    while total - start > MAX_COLUMNS && !rest.is_empty() {
        let even = start + (total - start) / (total - start).div_ceil(MAX_COLUMNS);
        let fitting = rest.partition_point(|next| next.column <= start + MAX_COLUMNS);
        let cost = |&index: &usize| rest[index].column.abs_diff(even) + SENTENCE_WORTH - rest[index].worth;
        let best = (0..fitting).min_by_key(cost).unwrap_or(0);
        breaks.push(rest[best].byte);
        start = rest[best].column;
        rest = &rest[best + 1..];
    }
    breaks
}

/// The last is the end of the text.
fn opportunities(text: &str) -> Vec<Opportunity> {
    let (mut start, mut column): (usize, usize) = (0, 0);
    let opportunity = |(byte, _): (usize, _)| {
        let word = &text[start..byte];
        start = byte;
        column += word.width();
        let word = word.trim_end().trim_end_matches(['"', '\'', '”', '’', ')', '」']);
        let worth = if word.ends_with(['.', '?', '!', '…', '。', '？', '！']) {
            SENTENCE_WORTH
        } else if word.ends_with([',', ';', ':', '—', '、', '，']) {
            CLAUSE_WORTH
        } else if word.width() >= LONG_WORD {
            LONG_WORD_WORTH
        } else {
            0
        };
        Opportunity { byte, column, worth }
    };
    unicode_linebreak::linebreaks(text).map(opportunity).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::Utterance;

    fn words(text: &str) -> Vec<&str> {
        let utterance = Utterance::new(text);
        let subtitles = split(text, &utterance.syllables, utterance.seconds() + 1.0);
        assert!(
            subtitles
                .windows(2)
                .all(|pair| pair[0].1.end == pair[1].1.start && pair[0].1.start < pair[0].1.end)
        );
        subtitles.into_iter().map(|(words, _)| words).collect()
    }

    #[test]
    fn a_long_line_breaks_after_a_sentence_or_a_clause_or_else_evenly() {
        assert_eq!(words(" It was locked. Sorry. "), ["It was locked. Sorry."]);
        assert_eq!(
            words("I waited for an hour. The bridge was closed to cars, so I had to walk all the way."),
            ["I waited for an hour.", "The bridge was closed to cars,", "so I had to walk all the way."]
        );
        assert_eq!(words(&"word ".repeat(12)), ["word word word word word word"; 2]);
        assert_eq!(words(&"你好".repeat(15)).iter().map(|words| words.width()).collect::<Vec<_>>(), [30, 30]);
        assert_eq!(words("So I had to walk all the way around the old park.")[0], "So I had to walk");
        assert!(words(" ").is_empty());
    }
}
