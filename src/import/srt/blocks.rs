//! Splits a subtitle file into blocks. Blank lines and numbers are often missing or doubled, so a block starts at its
//! times, and the lines above those are sorted into the last block's text and this one's number.

use super::{Messages, SYNTAX_HELP, times};
use crate::base::diagnostic::{Code, Finding, quoted};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The lines of one subtitle. Each is a slice of the file.
pub struct Block<'a> {
    /// It may be damaged.
    pub times_line: &'a str,
    pub text: Vec<&'a str>,
}

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    /// Trimmed.
    text: &'a str,
    /// Whether a blank line or the start of a file comes just before it.
    is_after_gap: bool,
}

pub fn split<'a>(text: &'a str, messages: &mut Messages) -> Vec<Block<'a>> {
    let mut lines = lines(text);
    let is_webvtt = lines.iter().any(|line| is_webvtt_header(*line));
    if is_webvtt {
        remove_webvtt_sections(&mut lines);
    }
    let mut splitter = Splitter { blocks: Vec::new(), pending: Vec::new(), last_number: None, is_webvtt };
    for line in lines {
        if splitter.is_times(line) {
            splitter.start_block(line, messages);
        } else {
            splitter.pending.push(line);
        }
    }
    splitter.finish(messages)
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut is_after_gap = true;
    for whole in text.lines() {
        // Files that were joined keep their byte order marks, and the first may have had no last line break.
        let parts = match whole.rsplit_once(BYTE_ORDER_MARK) {
            Some((end, start)) if number(start.trim()).is_some() => vec![end, "", start],
            _ => vec![whole],
        };
        for part in parts {
            let text =
                part.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == BYTE_ORDER_MARK);
            if !text.is_empty() {
                lines.push(Line { text, is_after_gap });
            }
            is_after_gap = text.is_empty();
        }
    }
    lines
}

fn first_word(line: Line<'_>) -> &str {
    line.text.split_whitespace().next().unwrap_or(line.text)
}

fn is_webvtt_header(line: Line) -> bool {
    line.is_after_gap && first_word(line) == "WEBVTT"
}

/// Removes the header, the comments, the style sheets and the regions.
fn remove_webvtt_sections(lines: &mut Vec<Line>) {
    let mut is_in_section = false;
    lines.retain(|&line| {
        if line.is_after_gap || line.text.contains(times::ARROW) {
            is_in_section = ["WEBVTT", "NOTE", "STYLE", "REGION"].contains(&first_word(line));
        }
        !is_in_section
    });
}

/// The number in `12`, `12.` or `#12`, among any direction marks.
fn number(line: &str) -> Option<u64> {
    let is_mark = |c| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    line.trim_matches(is_mark).trim_start_matches('#').trim_end_matches(['.', ')', ':']).parse().ok()
}

struct Splitter<'a> {
    blocks: Vec<Block<'a>>,
    /// The lines since the last times.
    pending: Vec<Line<'a>>,
    /// The number of the last block, if it had one.
    last_number: Option<u64>,
    is_webvtt: bool,
}

impl<'a> Splitter<'a> {
    /// Whether the line gives a subtitle's times, or was meant to. Text may hold an arrow or a time of day too.
    fn is_times(&self, line: Line) -> bool {
        let follows_number =
            self.pending.last().is_some_and(|last| last.is_after_gap && number(last.text).is_some());
        let has_arrow = line.text.contains(times::ARROW);
        match times::parse(line.text) {
            Some(times) => has_arrow || follows_number || times.have_fractions(),
            None if has_arrow => follows_number || times::starts_like_time(line.text),
            None => follows_number && times::starts_with_exact_time(line.text),
        }
    }

    fn start_block(&mut self, times_line: Line<'a>, messages: &mut Messages) {
        self.last_number = self.take_label(times_line, messages).and_then(number);
        if let Some(block) = self.blocks.last_mut() {
            block.text = self.pending.iter().map(|line| line.text).collect();
        } else if let Some(first) = self.pending.first() {
            let finding = Finding::warning(Code::LeftOut, "the text before the first subtitle is left out");
            messages.add(finding.help(SYNTAX_HELP), first.text);
        }
        self.pending.clear();
        self.blocks.push(Block { times_line: times_line.text, text: Vec::new() });
    }

    /// Removes the last pending line, if it is the number or the name of the block that `times_line` starts.
    fn take_label(&mut self, times_line: Line, messages: &mut Messages) -> Option<&'a str> {
        let last = *self.pending.last()?;
        let is_only_text = self.pending.len() == 1 && !self.blocks.is_empty();
        let is_label = if number(last.text).is_some() {
            let is_numbered = self.last_number.is_some() || !is_only_text;
            let is_plain = last.text.bytes().all(|byte| byte.is_ascii_digit());
            (is_plain && !times_line.is_after_gap)
                || (last.is_after_gap && is_numbered)
                || (self.is_next_number(last) && !is_only_text)
        } else {
            last.is_after_gap && !times_line.is_after_gap && (self.is_webvtt || !is_only_text)
        };
        if !is_label {
            return None;
        }
        if !self.is_webvtt && number(last.text).is_none() {
            messages.note(
                "a line where a subtitle's number belongs is taken for one, and is not drawn",
                last.text,
            );
        }
        self.pending.pop();
        Some(last.text)
    }

    fn is_next_number(&self, line: Line) -> bool {
        self.last_number.is_some_and(|last| number(line.text) == Some(last.wrapping_add(1)))
    }

    fn finish(mut self, messages: &mut Messages) -> Vec<Block<'a>> {
        if let [_, .., last] = self.pending[..]
            && last.is_after_gap
            && self.is_next_number(last)
        {
            messages.note("the file ends after this subtitle's number, so it may be cut short", last.text);
            self.pending.pop();
        }
        if let Some(block) = self.blocks.last_mut() {
            block.text = self.pending.iter().map(|line| line.text).collect();
        } else if let Some(line) = self.pending.iter().find(|line| number(line.text).is_none()) {
            let message = format!("expected a subtitle's number or times, but found {}", quoted(line.text));
            messages.add(Finding::error(Code::Syntax, message).help(SYNTAX_HELP), line.text);
        } else {
            let finding = Finding::error(Code::EmptyFile, "this file has no subtitles").help(SYNTAX_HELP);
            messages.add(finding, &messages.source.text);
        }
        self.blocks
    }
}
