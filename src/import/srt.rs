//! SubRip subtitle files.

use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::document::Subtitle;
use crate::draw::CaptionRow;
use crate::json::{Place, Source};

const ARROW: &str = "-->";

/// The subtitles up to the first error. Tags such as `<i>` are dropped, and `{\an8}` puts a subtitle at the top.
pub fn parse(source: &Source, report: &mut Report) -> Vec<Subtitle> {
    let place = Place::File(source.path.as_path().into());
    if source.text.trim().is_empty() {
        report.add(Finding::error(Code::EmptyFile, "the subtitle file is empty"), &place);
    }
    let mut subtitles = Vec::new();
    let mut lines = source.text.lines().map(str::trim).peekable();
    // Between a subtitle's times and the next blank line, an arrow may be a part of its text.
    let mut is_in_text = false;
    while let Some(line) = lines.next() {
        let is_number = line.parse::<u64>().is_ok() && lines.peek().is_some_and(|next| next.contains(ARROW));
        let is_times =
            line.contains(ARROW) && (!is_in_text || line.starts_with(|c: char| c.is_ascii_digit()));
        let result = if line.is_empty() || is_number {
            is_in_text = false;
            Ok(())
        } else if is_times {
            is_in_text = true;
            start_subtitle(line, &mut subtitles, &place)
        } else {
            add_text(line, &mut subtitles)
        };
        if let Err(message) = result {
            let help = "each subtitle has a line such as `00:00:01,500 --> 00:00:04,000`, and then its text";
            report.add(Finding::error(Code::Syntax, message).help(help), &source.locate_word(line));
            break;
        }
    }
    subtitles
}

fn start_subtitle(line: &str, subtitles: &mut Vec<Subtitle>, place: &Place) -> Result<(), String> {
    let (t, until) = parse_times(line).ok_or_else(|| format!("{} is not a pair of times", quoted(line)))?;
    if until < t {
        return Err("this subtitle ends before it starts".to_owned());
    }
    let text = place.of(String::new());
    subtitles.push(Subtitle { t, until: Some(until), text, colour: None, row: CaptionRow::Bottom });
    Ok(())
}

fn add_text(line: &str, subtitles: &mut [Subtitle]) -> Result<(), String> {
    let Some(subtitle) = subtitles.last_mut() else {
        return Err(format!("expected a subtitle's number or times, but found {}", quoted(line)));
    };
    if line.contains("{\\an8}") {
        subtitle.row = CaptionRow::Top;
    }
    if !subtitle.text.value.is_empty() {
        subtitle.text.value.push('\n');
    }
    subtitle.text.value += &without_tags(line);
    Ok(())
}

/// The start and the end, in seconds. A position may follow them, and is passed over.
fn parse_times(line: &str) -> Option<(f64, f64)> {
    let (from, to) = line.split_once(ARROW)?;
    Some((parse_seconds(from)?, parse_seconds(to.split_whitespace().next()?)?))
}

/// From `01:02:03,450`. The hours may be left out, and the comma may be a point.
fn parse_seconds(time: &str) -> Option<f64> {
    let fields: Vec<f64> =
        time.trim().split(':').map(|field| field.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
    let is_valid = (2..=3).contains(&fields.len()) && fields.iter().all(|field| (0.0..1e4).contains(field));
    is_valid.then(|| fields.iter().fold(0.0, |total, field| 60.0 * total + field))
}

fn without_tags(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some(first) = rest.chars().next() {
        if let Some(end) = end_of_tag(rest) {
            rest = &rest[end + 1..];
        } else {
            plain.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    plain
}

/// If `text` starts with a tag, the index of that tag's last byte.
fn end_of_tag(text: &str) -> Option<usize> {
    if text.starts_with("{\\") {
        return text.find('}');
    }
    let name = text.strip_prefix('<')?.trim_start_matches(['<', '/']).split([' ', '>']).next()?;
    let is_known = ["i", "b", "u", "s", "font"].iter().any(|known| name.eq_ignore_ascii_case(known));
    if is_known { text.find('>') } else { None }
}
