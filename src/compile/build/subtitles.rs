//! Times the subtitles, and turns each into pixels.

use std::ops::Range;
use std::sync::Arc;

use super::world::bytes;
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::picture::Size;
use crate::compile::load::cache::FileCache;
use crate::document::{Scene, Subtitle, Subtitles};
use crate::draw::Caption;
use crate::import::srt;
use crate::json::Source;
use crate::text::Font;

/// A subtitle without `until` stays this long, and this much longer for each character, unless the next comes first.
const READING: (f64, f64) = (1.5, 0.06);

pub fn compile(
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
                .bytes(name, report)
                .map_or(Vec::new(), |(path, bytes)| srt::parse(&Source::new(&path, bytes), report));
            &from_file
        }
    };
    let data = scene.font.as_ref().map(|name| (name, cache.bytes(name, report)));
    let font = match &data {
        None => Some(Font::built_in(resolution)),
        Some((name, data)) => data.as_ref().and_then(|(_, data)| {
            let font = Font::from_file(data, resolution);
            if font.is_none() {
                let finding =
                    Finding::error(Code::BadFont, format!("the font {} cannot be read", quoted(&name.value)));
                report.add(finding.help("a font is a TrueType or OpenType file"), &name.place);
            }
            font
        }),
    };
    let Some(font) = font else { return Vec::new() };

    let caption = |(index, subtitle): (usize, &Subtitle)| {
        let Subtitle { t, text, row, .. } = subtitle;
        let (caption, missing) = font.caption(&text.value, subtitle.colour.map_or([255; 3], bytes), *row);
        if !missing.is_empty() {
            let missing: Vec<_> = missing.iter().map(|&c| format!("{c} (U+{:04X})", u32::from(c))).collect();
            let finding = Finding::warning(
                Code::MissingGlyph,
                format!("the font has no {}", listed(missing.iter().map(String::as_str))),
            );
            report.add(finding.help("give the scene a `font` that has them"), &text.place);
        }
        if caption.pixels.len() / caption.width >= resolution.height as usize {
            let finding = Finding::warning(
                Code::LeftOut,
                format!("the subtitle {} is too long to fit the picture", quoted(&text.value)),
            );
            report.add(finding.help("split it into several"), &text.place);
        }
        let next = subtitles
            .get(index + 1)
            .filter(|next| next.t > *t && next.row == *row)
            .map_or(f64::INFINITY, |next| next.t);
        (
            *t..subtitle
                .until
                .unwrap_or(next.min(t + READING.0 + READING.1 * text.value.chars().count() as f64)),
            caption.into(),
        )
    };
    subtitles.iter().enumerate().map(caption).collect()
}
