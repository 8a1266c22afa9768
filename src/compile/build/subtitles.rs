//! Reads `subtitles` and `font`. Gives each subtitle as pixels, with the seconds in which it shows.

use std::ops::Range;
use std::sync::Arc;

use super::world::colour_bytes;
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::picture::Size;
use crate::compile::load::cache::FileCache;
use crate::document::{Scene, Subtitle, Subtitles};
use crate::draw::Caption;
use crate::import::srt;
use crate::json::{Located, Source};
use crate::text::Font;

/// A subtitle without `until` stays for these seconds, unless the next comes first.
const BASE_SECONDS: f64 = 1.5;
const SECONDS_PER_CHARACTER: f64 = 0.06;

pub fn run(
    scene: &Scene,
    resolution: Size,
    cache: &mut FileCache,
    report: &mut Report,
) -> Vec<(Range<f64>, Arc<Caption>)> {
    let from_file;
    let subtitles: &[Subtitle] = match &scene.subtitles {
        Subtitles::None => &[],
        Subtitles::List(list) => list,
        Subtitles::File(name) => {
            from_file = cache
                .read_bytes(name, report)
                .map_or(Vec::new(), |(path, bytes)| srt::parse(&Source::new(&path, bytes), report));
            &from_file
        }
    };
    let font_file;
    let font = match &scene.font {
        None => Some(Font::built_in(resolution)),
        Some(name) => {
            font_file = cache.read_bytes(name, report);
            font_file.as_ref().and_then(|(_, bytes)| read_font(name, bytes, resolution, report))
        }
    };
    let Some(font) = font else { return Vec::new() };
    let timed_caption = |(index, subtitle)| {
        (time_span(subtitle, subtitles.get(index + 1)), caption(subtitle, &font, resolution, report).into())
    };
    subtitles.iter().enumerate().map(timed_caption).collect()
}

fn read_font<'a>(
    name: &Located<String>,
    bytes: &'a [u8],
    resolution: Size,
    report: &mut Report,
) -> Option<Font<'a>> {
    let font = Font::from_file(bytes, resolution);
    if font.is_none() {
        let finding =
            Finding::error(Code::BadFont, format!("the font {} cannot be read", quoted(&name.value)));
        report.add(finding.help("a font is a TrueType or OpenType file"), &name.place);
    }
    font
}

fn time_span(subtitle: &Subtitle, next: Option<&Subtitle>) -> Range<f64> {
    let replaced_at = match next {
        Some(next) if next.t > subtitle.t && next.row == subtitle.row => next.t,
        _ => f64::INFINITY,
    };
    let read_by =
        subtitle.t + BASE_SECONDS + SECONDS_PER_CHARACTER * subtitle.text.value.chars().count() as f64;
    subtitle.t..subtitle.until.unwrap_or(replaced_at.min(read_by))
}

fn caption(subtitle: &Subtitle, font: &Font, resolution: Size, report: &mut Report) -> Caption {
    let text = &subtitle.text;
    let (caption, missing) =
        font.caption(&text.value, subtitle.colour.map_or([255; 3], colour_bytes), subtitle.row);
    if !missing.is_empty() {
        let missing: Vec<_> = missing.iter().map(|&c| format!("{c} (U+{:04X})", u32::from(c))).collect();
        let message = format!("the font has no {}", listed(missing.iter().map(String::as_str)));
        report.add(
            Finding::warning(Code::MissingGlyph, message).help("give the scene a `font` that has them"),
            &text.place,
        );
    }
    if caption.pixels.len() / caption.width >= resolution.height as usize {
        let message = format!("the subtitle {} is too long to fit the picture", quoted(&text.value));
        report.add(Finding::warning(Code::LeftOut, message).help("split it into several"), &text.place);
    }
    caption
}
