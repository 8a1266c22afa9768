//! Reads `titles` and `duration`. Gives the titles with the seconds in which they show, and reports those that cannot be
//! shown whole.

use std::sync::Arc;

use super::caption_text::{caption_text, check_glyphs, end_of_reading};
use crate::base::diagnostic::{Code, Finding, Report, decimal, quoted};
use crate::compile::load::cache::FileCache;
use crate::document;
use crate::text::{Font, Title};

const TEXT_SIZE: f32 = 2.0;
/// An image without `until` stays for these seconds, beside its fades.
const IMAGE_SECONDS: f64 = 3.0;
/// Credits without `until` take these seconds, and so many more for each line at a size of 1.
const ROLL_SECONDS: f64 = 7.0;
const ROLL_SECONDS_A_LINE: f64 = 0.35;

pub fn run(scene: &document::Scene, font: &Font, cache: &mut FileCache, report: &mut Report) -> Vec<Title> {
    if let Some(duration) = &scene.duration
        && let Some(late) = scene.titles.iter().find(|title| title.t >= duration.value)
    {
        let message = format!(
            "this title starts after the film ends at {} s, so it never shows",
            decimal(duration.value, 3)
        );
        report.add(Finding::note(Code::LeftOut, message).help("raise the scene's `duration`"), &late.place);
    }
    scene.titles.iter().map(|written| title(written, font, cache, report)).collect()
}

fn title(written: &document::Title, font: &Font, cache: &mut FileCache, report: &mut Report) -> Title {
    let words = written.text.as_ref().map_or("", |text| &text.value);
    let size = written.size.unwrap_or(if written.text.is_some() && !written.rolls { TEXT_SIZE } else { 1.0 });
    let text = Arc::new(caption_text(words, written.colour, written.at, size, written.edge));
    let image = written.image.as_ref().and_then(|image| cache.texture(image, report));
    let title = Title {
        span: written.t..written.until.unwrap_or(written.t + usual_seconds(written)),
        image: image.map(|image| cache.textures.picture(image)),
        text,
        fade: written.fade,
        typed: written.typed,
        rolls: written.rolls,
    };
    if let Some(words) = &written.text {
        check_glyphs(&title.text, &words.place, font, report);
        let count = words.value.chars().count();
        if written.typed.is_some_and(|rate| (title.span.end - title.span.start) * rate + 1.0 < count as f64) {
            let message = format!("the title {} has gone before all of it is typed", quoted(&words.value));
            report
                .add(Finding::warning(Code::LeftOut, message).help("raise `typed` or `until`"), &words.place);
        }
        if !font.for_title(&title).fits_picture(&title.text) {
            let message = format!("the title {} is too long to fit the picture", quoted(&words.value));
            let help =
                if written.rolls { "split it into several" } else { "lower its `size`, or let it `roll`" };
            report.add(Finding::warning(Code::LeftOut, message).help(help), &words.place);
        }
    }
    title
}

/// How long it shows, if it has no `until`.
pub fn usual_seconds(title: &document::Title) -> f64 {
    let Some(words) = title.text.as_ref().map(|text| &text.value) else {
        return if title.rolls { 2.0 * ROLL_SECONDS } else { IMAGE_SECONDS + 2.0 * title.fade };
    };
    if title.rolls {
        return ROLL_SECONDS
            + ROLL_SECONDS_A_LINE * words.lines().count() as f64 * f64::from(title.size.unwrap_or(1.0));
    }
    let typing = title.typed.map_or(0.0, |rate| words.chars().count() as f64 / rate);
    end_of_reading(0.0, &caption_text(words, None, title.at, 1.0, None)) + typing + 2.0 * title.fade
}
