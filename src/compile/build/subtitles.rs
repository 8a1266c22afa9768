//! Reads `subtitles`, `font` and `duration`. Gives the subtitles, and the titles, with the seconds in which they show, and reports those
//! that cannot be shown whole. It draws none of them.

use std::ops::Range;

use super::caption_text::{caption_text, check_glyphs, end_of_reading};
use super::titles;
use crate::base::diagnostic::{Code, Finding, Locate, Location, Report, decimal, quoted};
use crate::base::picture::Size;
use crate::compile::load::cache::FileCache;
use crate::document::{Scene, Subtitle};
use crate::draw::CaptionText;
use crate::import::srt;
use crate::json::{Located, Place, Source};
use crate::text::{Captions, Font};

/// A subtitle from the scene or from a file.
struct Written<'a> {
    t: f64,
    until: Option<f64>,
    text: CaptionText,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Scene(&'a Place),
    /// A file, and a slice of its text.
    File(&'a Source, &'a str),
}

impl Locate for Origin<'_> {
    fn locate(&self) -> Location {
        match self {
            Self::Scene(place) => place.locate(),
            Self::File(source, line) => source.locate_word(line),
        }
    }
}

pub fn run(scene: &Scene, resolution: Size, cache: &mut FileCache, report: &mut Report) -> Captions {
    let mut read =
        |name| cache.read_bytes(name, report).map(|(path, bytes)| srt::decode(&path, bytes, report));
    let files: Vec<_> = scene.subtitles.files.iter().filter_map(&mut read).collect();
    let mut subtitles: Vec<_> = files.iter().flat_map(|source| from_file(source, report)).collect();
    subtitles.extend(scene.subtitles.list.iter().map(from_scene));
    let font = match &scene.font {
        None => Some(Font::built_in(resolution)),
        Some(name) => read_font(name, resolution, cache, report),
    };
    let Some(font) = font else { return Captions::new(Font::built_in(resolution), [], Vec::new()) };
    let spans: Vec<_> =
        (0..subtitles.len()).map(|index| time_span(&subtitles[index], subtitles.get(index + 1))).collect();
    for subtitle in &subtitles {
        check_text(subtitle, &font, report);
    }
    if let Some(duration) = &scene.duration {
        note_late_subtitles(&subtitles, &spans, duration.value, report);
    }
    let titles = titles::run(scene, &font, cache, report);
    Captions::new(font, spans.into_iter().zip(subtitles.into_iter().map(|subtitle| subtitle.text)), titles)
}

fn from_scene(subtitle: &Subtitle) -> Written<'_> {
    let text = caption_text(&subtitle.text.value, subtitle.colour, subtitle.at, subtitle.size, subtitle.edge);
    Written { t: subtitle.t, until: subtitle.until, text, origin: Origin::Scene(&subtitle.text.place) }
}

fn from_file<'a>(source: &'a Source, report: &mut Report) -> Vec<Written<'a>> {
    let written = |cue: srt::Cue<'a>| Written {
        t: cue.start,
        until: cue.end,
        text: cue.text,
        origin: Origin::File(source, cue.line),
    };
    srt::parse(source, report).into_iter().map(written).collect()
}

/// `None` if the report says why.
fn read_font(
    name: &Located<String>,
    resolution: Size,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Font> {
    let (_, bytes) = cache.read_bytes(name, report)?;
    let font = Font::from_file(bytes, resolution);
    if font.is_none() {
        let finding =
            Finding::error(Code::BadFont, format!("the font {} cannot be read", quoted(&name.value)));
        report.add(finding.help("a font is a TrueType or OpenType file"), &name.place);
    }
    font
}

fn time_span(subtitle: &Written, next: Option<&Written>) -> Range<f64> {
    if let Some(until) = subtitle.until {
        return subtitle.t..until;
    }
    let replaced_at = match next {
        Some(next)
            if next.t > subtitle.t
                && (next.text.row, next.text.style.point)
                    == (subtitle.text.row, subtitle.text.style.point) =>
        {
            next.t
        }
        _ => f64::INFINITY,
    };
    subtitle.t..replaced_at.min(end_of_reading(subtitle.t, &subtitle.text))
}

fn check_text(Written { text, origin, .. }: &Written, font: &Font, report: &mut Report) {
    check_glyphs(text, origin, font, report);
    if !font.sized(text.style.size).fits_picture(text) {
        let message = format!("the subtitle {} is too long to fit the picture", quoted(&text.plain()));
        report.add(Finding::warning(Code::LeftOut, message).help("split it into several"), origin);
    }
}

/// One note covers them all, since a short film may well use the start of a long file.
fn note_late_subtitles(subtitles: &[Written], spans: &[Range<f64>], duration: f64, report: &mut Report) {
    let mut late = subtitles.iter().filter(|subtitle| subtitle.t >= duration);
    let Some(first) = late.next() else { return };
    let outcome = match late.count() {
        0 => "it never shows".to_owned(),
        more => format!("it and {more} more never show"),
    };
    let message = format!(
        "this subtitle starts at {} s and the film ends at {} s, so {outcome}",
        decimal(first.t, 3),
        decimal(duration, 3)
    );
    let last_end = spans.iter().map(|span| span.end).fold(duration, f64::max);
    let help = format!("raise the scene's `duration` to {}, or leave it out", decimal(last_end, 3));
    report.add(Finding::note(Code::LeftOut, message).help(help), &first.origin);
}
