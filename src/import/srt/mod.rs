//! SubRip subtitle files, as people and tools really write them, and WebVTT files as far as they are alike.

mod blocks;
mod markup;
mod times;

use std::collections::HashSet;
use std::path::Path;

use self::blocks::Block;
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::draw::CaptionText;
use crate::json::Source;
use crate::json::encoding::TextEncoding;

const SYNTAX_HELP: &str =
    "each subtitle has a line such as `00:00:01,500 --> 00:00:04,000`, and then its text";

/// One subtitle of a file.
pub struct Cue<'a> {
    /// In seconds.
    pub start: f64,
    /// `None` if the file's is before the start.
    pub end: Option<f64>,
    pub text: CaptionText,
    /// The slice of the file at which messages about the subtitle point.
    pub line: &'a str,
}

/// The file's text. A file that is not UTF-8 gets a note that says how it was read.
pub fn decode(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Source {
    let valid_length = str::from_utf8(&bytes).map_or_else(|error| error.valid_up_to(), str::len);
    let reading = match TextEncoding::decode(bytes.clone()).1 {
        TextEncoding::Utf8 if valid_length == bytes.len() => return Source::new(path, bytes),
        TextEncoding::Utf8 => "UTF-8 with `\u{fffd}` in place of each bad byte",
        TextEncoding::Utf16Le | TextEncoding::Utf16Be => "UTF-16",
        TextEncoding::Utf32Le | TextEncoding::Utf32Be => "UTF-32",
        TextEncoding::Windows1252 => "Windows-1252 (Western European)",
    };
    let bad_line = bytes[..valid_length].split(|&byte| byte == b'\n').count() - 1;
    let source = Source::new(path, bytes);
    let finding = Finding::note(Code::LeftOut, format!("this file is not UTF-8, so it is read as {reading}"))
        .help("if its letters come out wrong, save it as UTF-8");
    report.add(finding, &source.locate_word(source.text.lines().nth(bad_line).unwrap_or(&source.text)));
    source
}

/// The subtitles, in the file's order.
pub fn parse<'a>(source: &'a Source, report: &mut Report) -> Vec<Cue<'a>> {
    if source.text.trim().is_empty() {
        report.add(Finding::error(Code::EmptyFile, "the subtitle file is empty"), &source.path.as_path());
        return Vec::new();
    }
    let mut messages = Messages { source, report, noted: HashSet::new() };
    let mut cues: Vec<Cue> = Vec::new();
    for block in blocks::split(&source.text, &mut messages) {
        let Some(cue) = read_cue(&block, &mut messages) else { continue };
        if cues
            .last()
            .is_some_and(|last| (last.start, last.end, &last.text) == (cue.start, cue.end, &cue.text))
        {
            messages.note("this subtitle repeats the one before it, and is left out", cue.line);
        } else {
            cues.push(cue);
        }
    }
    cues
}

/// `None` if a message says why.
fn read_cue<'a>(block: &Block<'a>, messages: &mut Messages) -> Option<Cue<'a>> {
    let line = block.times_line;
    let Some(times) = times::parse(line) else {
        let message = format!("{} is not a pair of times", quoted(line));
        let finding = if line.contains(times::ARROW) {
            Finding::error(Code::Syntax, message)
        } else {
            Finding::note(Code::LeftOut, format!("{message}, so this subtitle is left out"))
        };
        messages.add(finding.help(SYNTAX_HELP), line);
        return None;
    };
    let (start, end) = (times.start.seconds, times.end.seconds);
    if times.start.has_unusual_fraction() || times.end.has_unusual_fraction() {
        messages.note("a fraction without three digits is read as a decimal, so `,5` is half a second", line);
    }
    if !times.settings.is_empty() {
        messages.note("positions and anything else after a subtitle's times are not used", times.settings);
    }
    if end < start {
        let message = "this subtitle ends before it starts, so it stays for as long as one without `until`";
        messages.add(Finding::warning(Code::BadValue, message).help("correct its second time"), line);
    } else if end <= start.max(0.0) && !block.text.is_empty() {
        messages.note("this subtitle lasts no time, so it never shows", line);
    }
    let text = markup::read(&block.text, messages);
    Some(Cue { start, end: (end >= start).then_some(end), text, line: block.text.first().unwrap_or(&line) })
}

/// Reports what is found in one file.
struct Messages<'a> {
    source: &'a Source,
    report: &'a mut Report,
    noted: HashSet<String>,
}

impl Messages<'_> {
    /// `slice` is of the file's text.
    fn add(&mut self, finding: Finding, slice: &str) {
        self.report.add(finding, &self.source.locate_word(slice));
    }

    /// Says that something is dropped or guessed, where that first happens. A tool's habit runs through a whole file.
    fn note(&mut self, message: &str, slice: &str) {
        /// Finding a column takes as long as its line, so a line of countless different tags must not get a note for each.
        const MOST_NOTES: usize = 100;
        if self.noted.len() < MOST_NOTES && self.noted.insert(message.to_owned()) {
            self.add(Finding::note(Code::LeftOut, message), slice);
        }
    }
}
