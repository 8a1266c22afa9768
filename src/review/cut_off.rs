//! `cut-off`: a beat, a subtitle or a sound that the film's end cuts or never reaches.

use std::ops::Range;

use super::finding::FaultFinding;
use super::samples::SampledFilm;
use crate::base::diagnostic::{Fault, decimal, quoted};
use crate::base::ids::ObjectId;
use crate::json::Place;
use crate::scene::{PassageContent, Scene, Verb};

/// To lose fewer seconds than this is not noticed.
const MIN_LOST_SECONDS: f64 = 0.15;
/// A subtitle's time allows for slow readers, so it may lose this share.
const SPARE_READING_SHARE: f64 = 0.25;
/// A sound dies away, so it may lose this share.
const SPARE_SOUND_SHARE: f64 = 0.1;
/// A sound that runs under this share of the film is a bed, and ends with the film.
const BED_SHARE: f64 = 2.0 / 3.0;

/// Something that the film does not play to its end.
struct Unfinished {
    span: Range<f64>,
    /// In words.
    subject: String,
    object: Option<ObjectId>,
    place: Option<Place>,
}

/// There is one finding for each kind of thing, since they all have one cure.
pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let kinds = [
        (beats(scene), "shorten the script"),
        (subtitles(scene), "give the subtitle an earlier time"),
        (sounds(scene), "give the sound an earlier `t`, or an `until` and a `fade`"),
    ];
    kinds.into_iter().filter_map(|(unfinished, otherwise)| finding(scene, unfinished, otherwise)).collect()
}

fn is_cut(scene: &Scene, span: &Range<f64>, spare_share: f64) -> bool {
    let lost = span.end - scene.duration();
    span.start >= scene.duration() || lost > MIN_LOST_SECONDS.max(spare_share * (span.end - span.start))
}

fn beats(scene: &Scene) -> Vec<Unfinished> {
    let mut unfinished = Vec::new();
    for beat in &scene.beats {
        let is_allowed =
            beat.who.is_some_and(|who| scene.objects[who].provenance.allowed.contains(&Fault::CutOff));
        if beat.verb != Verb::Wait && !is_allowed && is_cut(scene, &beat.span, 0.0) {
            unfinished.push(Unfinished {
                span: beat.span.clone(),
                subject: format!("the beat {}", quoted(&beat.summary(&scene.objects))),
                object: beat.who,
                place: Some(beat.place.clone()),
            });
        }
    }
    unfinished
}

fn subtitles(scene: &Scene) -> Vec<Unfinished> {
    let mut unfinished = Vec::new();
    for passage in &scene.passages {
        if let PassageContent::Subtitle(span) = &passage.content
            && is_cut(scene, span, SPARE_READING_SHARE)
        {
            let place = passage.place.clone();
            unfinished.push(Unfinished {
                span: span.clone(),
                subject: "a subtitle".into(),
                object: None,
                place,
            });
        }
    }
    unfinished
}

fn sounds(scene: &Scene) -> Vec<Unfinished> {
    let mut unfinished = Vec::new();
    for passage in &scene.passages {
        // A sound that cannot be measured fails the render, with its own message.
        if let PassageContent::Sound { start, file } = &passage.content
            && *start > (1.0 - BED_SHARE) * scene.duration()
            && let Ok(seconds) = file.seconds()
            && is_cut(scene, &(*start..start + seconds), SPARE_SOUND_SHARE)
        {
            let (span, place) = (*start..start + seconds, passage.place.clone());
            unfinished.push(Unfinished { span, subject: "a sound".into(), object: None, place });
        }
    }
    unfinished
}

/// It points at the earliest, and counts the others.
fn finding(scene: &Scene, unfinished: Vec<Unfinished>, otherwise: &str) -> Option<FaultFinding> {
    let others = unfinished.len().checked_sub(1)?;
    let last_end = unfinished.iter().map(|one| one.span.end).fold(scene.duration(), f64::max);
    let Unfinished { span, subject, object, place } =
        unfinished.into_iter().min_by(|a, b| a.span.start.total_cmp(&b.span.start))?;
    let mut message = if span.start < scene.duration() {
        format!("the film's end cuts {} s from {subject}", decimal(span.end - scene.duration(), 2))
    } else {
        format!("the film ends before {subject} starts, at {} s", decimal(span.start, 2))
    };
    if others > 0 {
        message += &format!(", and {others} more will be cut or missed");
    }
    // The next tenth of a second, since what takes no time needs a frame after it.
    let enough = ((last_end * 10.0).floor() + 1.0) / 10.0;
    let help = format!(r#"give the scene `"duration": {}`; or {otherwise}"#, decimal(enough, 1));
    Some(FaultFinding { fault: Fault::CutOff, object, span, message, help, place })
}
