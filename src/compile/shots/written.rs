//! Reads the camera's keys and the `shot` beats, and says which of them governs each stretch of the film.

use std::ops::Range;

use super::intent::Intent;
use super::samples::INSTANT;
use super::shot::{Shot, Source};
use super::stage::{Stage, View};
use super::{Action, holding};
use crate::anim::Ease;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::link::targets;
use crate::document::{self, CameraKey, ShotSize};
use crate::scene::{Camera, Target, Verb};

/// A subject whose path jumps by this share of its size is cut to.
const MIN_JUMP: f64 = 0.5;

pub enum Stretch {
    /// The key of this index, with its own `pos` or `look`.
    Key(usize),
    Shot(Shot),
    Automatic(Range<f64>),
}

/// A key or a `shot` beat, by its index.
#[derive(Clone, Copy)]
enum Cue {
    Key(usize),
    Beat(usize),
}

struct Reader<'a> {
    camera: &'a document::Camera,
    intent: Intent<'a>,
    /// Each with its start. Their spans end where they start, until all are known.
    stretches: Vec<(f64, Stretch)>,
}

/// Whether a key says where the camera is. Any other only fades, rolls, shakes or zooms the shot that it falls in.
pub fn places_camera(key: &CameraKey) -> bool {
    key.pos.is_some() || key.look.is_some() || key.follow.is_some() || key.framing.is_given()
}

/// In order of time. No automatic stretch is under `shortest` seconds, unless it is the whole film.
pub fn stretches(
    camera: &document::Camera,
    action: &Action,
    stage: &Stage,
    shortest: f64,
    report: &mut Report,
) -> Vec<Stretch> {
    let mut cues =
        Vec::from_iter(camera.keys.iter().enumerate().map(|(index, key)| (key.t + 0.0, Cue::Key(index))));
    let shot_beats = action.beats.iter().enumerate().filter(|(_, beat)| beat.verb == Verb::Shot);
    cues.extend(shot_beats.map(|(index, beat)| (beat.span.start, Cue::Beat(index))));
    cues.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut reader = Reader { camera, intent: Intent { action, stage, report }, stretches: Vec::new() };
    let is_filmed = !action.beats.is_empty() && !stage.actors.is_empty();
    // When automatic cutting next takes over.
    let mut release = is_filmed.then_some(0.0);
    for (t, cue) in cues {
        if let Some(start) = release.take_if(|start| *start <= t) {
            reader.stretches.push((start, Stretch::Automatic(start..start)));
        }
        match cue {
            Cue::Key(index) => {
                reader.add_key(index);
                if places_camera(&camera.keys[index]) {
                    release = None;
                }
            }
            Cue::Beat(index) => release = reader.add_beat(index, shortest).filter(|_| is_filmed),
        }
    }
    reader.stretches.extend(release.map(|start| (start, Stretch::Automatic(start..start))));
    with_spans(reader.stretches, action.end(), shortest, reader.intent.report)
        .into_iter()
        .flat_map(|stretch| cut_at_jumps(stage, stretch))
        .collect()
}

impl Reader<'_> {
    fn add_key(&mut self, index: usize) {
        let camera = self.camera;
        let key = &camera.keys[index];
        let source = Source::Key(key.ease.unwrap_or(camera.ease));
        let previous = match self.stretches.last() {
            Some((_, Stretch::Shot(shot))) => Some(shot.clone()),
            _ => None,
        };
        let is_in_made_shot =
            matches!(self.stretches.last(), Some((_, Stretch::Shot(_) | Stretch::Automatic(_))));
        if key.framing.is_given() {
            let subjects = previous.as_ref().map(|shot| shot.subjects().to_vec());
            let Some(mut shot) = self.intent.shot(&key.framing, subjects, key.t, source, &key.place) else {
                return;
            };
            shot.fov = key.fov.or(camera.fov);
            shot.position = position(key, self.intent.action, self.intent.report);
            shot.is_cut = key.cut || is_in_made_shot && !previous.is_some_and(|shot| shot.can_move_on());
            self.stretches.push((key.t, Stretch::Shot(shot)));
        } else if places_camera(key) || !is_in_made_shot {
            self.stretches.push((key.t, Stretch::Key(index)));
        }
    }

    /// Gives the time at which automatic cutting takes over from it.
    fn add_beat(&mut self, index: usize, shortest: f64) -> Option<f64> {
        let Intent { action, stage, .. } = self.intent;
        let beat = &action.beats[index];
        let written = &action.written_beats[index];
        let is_of_everyone = written.framing.size == Some(ShotSize::Wide) && written.who.is_none();
        let later = &action.beats[index + 1..];
        let who = beat.who.or_else(|| later.iter().find_map(|beat| beat.who)).filter(|_| !is_of_everyone);
        let mut shot = self.intent.shot(
            &written.framing,
            who.map(|who| vec![who.into()]),
            beat.span.start,
            Source::Beat,
            &beat.place,
        )?;
        shot.fov = self.camera.fov;

        let release = match &written.length {
            Some(length) => Some(beat.span.start + length.value),
            None => holding::end(stage, &shot, later).map(|end| end.max(beat.span.start + shortest)),
        };
        self.stretches.push((beat.span.start, Stretch::Shot(shot)));
        release
    }
}

impl Shot {
    /// Whether the camera moves from it to a following key that has no `cut`.
    pub fn can_move_on(&self) -> bool {
        matches!(self.source, Source::Key(ease) if ease != Ease::Step)
    }
}

/// A key's `pos`, with its `follow`.
fn position(key: &CameraKey, action: &Action, report: &mut Report) -> Option<Target> {
    let offset = action.table.markers.locate(key.pos.as_ref()?, report);
    let followed =
        key.follow.as_ref().and_then(|name| targets::find(name, "follow", action.table, report)?.object());
    Some(followed.map_or(Target::Point(offset), |object| Target::Beside { object, offset }))
}

/// The view of a key that has both `pos` and `look`. Its mistakes are reported when the camera is baked.
pub fn view_of(
    camera: &document::Camera,
    index: usize,
    action: &Action,
    stage: &Stage,
    t: f64,
) -> Option<View> {
    let key = &camera.keys[index];
    let unheard = &mut Report::default();
    let frame = stage.frame(t);
    Some(View {
        position: frame.locate(position(key, action, unheard)?)?,
        look: frame.locate(targets::resolve(key.look.as_ref()?, "look", action.table, unheard)?)?,
        fov: key.fov.or(camera.fov).unwrap_or(Camera::DEFAULT_FOV),
    })
}

/// Each stretch lasts until the next starts. The first lasts from the start of the film.
fn with_spans(
    stretches: Vec<(f64, Stretch)>,
    duration: f64,
    shortest: f64,
    report: &mut Report,
) -> Vec<Stretch> {
    let mut kept = Vec::new();
    let mut next_start: Option<f64> = None;
    let count = stretches.len();
    for (start, mut stretch) in stretches.into_iter().rev() {
        let end = next_start.unwrap_or(duration.max(start));
        match &mut stretch {
            Stretch::Automatic(_) if count > 1 && end.min(duration) - start < shortest => continue,
            Stretch::Automatic(span) => span.end = end.min(duration),
            Stretch::Shot(shot) if next_start == Some(start) => {
                let message = "this shot never shows, because another starts at the same time";
                report.add(Finding::note(Code::Overridden, message), &shot.place);
                continue;
            }
            Stretch::Shot(shot) => shot.span.end = end,
            Stretch::Key(_) => {}
        }
        next_start = Some(start);
        kept.push(stretch);
    }
    kept.reverse();
    if let Some(Stretch::Shot(first)) = kept.first_mut() {
        first.span.start = first.span.start.min(0.0);
    }
    kept
}

/// A camera cannot follow a subject whose path jumps.
fn cut_at_jumps(stage: &Stage, stretch: Stretch) -> Vec<Stretch> {
    let Stretch::Shot(mut shot) = stretch else { return vec![stretch] };
    let subject = shot.subjects()[0].object;
    let times = &stage.objects[subject].transform.key_times;
    let end = shot.span.end;
    let mut stretches = Vec::new();
    for &t in times[times.partition_point(|&t| t <= shot.span.start)..].iter().take_while(|&&t| t < end) {
        let jump = stage.origin(subject, t).distance(stage.origin(subject, t - INSTANT));
        if t > shot.span.start && jump > MIN_JUMP * stage.stature(subject, t) {
            let rest = shot.split_off(t);
            stretches.push(Stretch::Shot(std::mem::replace(&mut shot, rest)));
        }
    }
    stretches.push(Stretch::Shot(shot));
    stretches
}
