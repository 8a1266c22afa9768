//! SubRip subtitle files.

use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::document::{Row, Subtitle};
use crate::json::{Place, Source};

/// Tags such as `<i>` are dropped, and `{\an8}` puts a subtitle at the top.
pub fn parse(source: &Source, report: &mut Report) -> Vec<Subtitle> {
    let (place, mut subtitles) = (Place::File(source.path.as_path().into()), Vec::<Subtitle>::new());
    if source.text.trim().is_empty() {
        report.add(Finding::error(Code::EmptyFile, "the subtitle file is empty"), &place);
    }
    let (mut lines, mut is_open) = (source.text.lines().map(str::trim).peekable(), false);
    while let Some(line) = lines.next() {
        let is_number = line.parse::<u64>().is_ok() && lines.peek().is_some_and(|next| next.contains("-->"));
        if line.is_empty() || is_number {
            is_open = false;
            continue;
        }
        let problem = match (
            line.split_once("-->").filter(|_| !is_open || line.starts_with(|c: char| c.is_ascii_digit())),
            subtitles.last_mut(),
        ) {
            (Some((from, to)), _) => {
                match seconds(from).zip(to.split_whitespace().next().and_then(seconds)) {
                    Some((t, until)) if until >= t => {
                        subtitles.push(Subtitle {
                            t,
                            until: Some(until),
                            text: place.of(String::new()),
                            colour: None,
                            row: Row::Bottom,
                        });
                        is_open = true;
                        continue;
                    }
                    Some(_) => "this subtitle ends before it starts".to_owned(),
                    None => format!("{} is not a pair of times", quoted(line)),
                }
            }
            (None, Some(last)) => {
                if line.contains("{\\an8}") {
                    last.row = Row::Top;
                }
                last.text.value += if last.text.value.is_empty() { "" } else { "\n" };
                last.text.value += &without_tags(line);
                continue;
            }
            (None, None) => format!("expected a subtitle's number or times, but found {}", quoted(line)),
        };
        let help = "each subtitle has a line such as `00:00:01,500 --> 00:00:04,000`, and then its text";
        report.add(Finding::error(Code::Syntax, problem).help(help), &source.locate_word(line));
        break;
    }
    subtitles
}

/// From `01:02:03,450`. The hours may be left out, and the comma may be a point.
fn seconds(time: &str) -> Option<f64> {
    let parts: Vec<f64> =
        time.trim().split(':').map(|part| part.replace(',', ".").parse().ok()).collect::<Option<_>>()?;
    let is_sound = (2..=3).contains(&parts.len()) && parts.iter().all(|part| (0.0..1e4).contains(part));
    is_sound.then(|| parts.iter().fold(0.0, |total, part| 60.0 * total + part))
}

fn without_tags(mut line: &str) -> String {
    let mut plain = String::new();
    while let Some(first) = line.chars().next() {
        let name = line
            .trim_start_matches(['<', '/'])
            .split([' ', '>'])
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let end = match first {
            '<' if ["i", "b", "u", "s", "font"].contains(&name.as_str()) => line.find('>'),
            '{' if line.starts_with("{\\") => line.find('}'),
            _ => None,
        };
        plain.extend(end.is_none().then_some(first));
        line = &line[end.map_or(first.len_utf8(), |end| end + 1)..];
    }
    plain
}
