//! Turns shots by intent into camera keys, and films what a script leaves uncovered.
//!
//! 1. `written` divides the film among the camera's keys, the `shot` beats and automatic cutting. `intent` reads a
//!    written shot, and `holding` says when a `shot` beat ends.
//! 2. `events` and `cutting` turn each automatic stretch into shots, and `choices` gives each a few compositions.
//! 3. `filming` takes the shots in order. For each, `samples` poses the subjects, and `search` tries places for the camera.
//!    `layout`, `lens` and `operation` solve a place, and `sight`, `foreground` and `continuity` give it a cost.
//! 4. `keys` writes the result.

mod body;
mod choices;
mod continuity;
mod cutting;
mod events;
mod exits;
mod filming;
mod foreground;
mod groups;
mod holding;
mod intent;
mod keys;
mod layout;
mod lens;
mod operation;
mod samples;
mod search;
mod shot;
mod sight;
mod stage;
mod written;

use std::ops::Range;
use std::sync::Arc;

use self::continuity::Neighbours;
use self::cutting::Editor;
use self::filming::Crew;
pub use self::keys::report_lost_dissolves;
use self::keys::{Effects, Ending};
use self::search::Take;
use self::shot::{Shot, Source};
use self::stage::Stage;
use self::written::Stretch;
use super::edits::{ShotKey, rounded};
use super::object_table::ObjectTable;
use super::script::TAIL;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::document;
use crate::draw::{Assets, Fog};
use crate::scene::{Beat, Verb};

/// No automatic shot has fewer seconds. That is still over one when its ends are rounded to frames.
const SHORTEST_SHOT: f64 = 1.2;

/// What is filmed. The objects are baked whole, and named times are resolved.
pub struct Action<'a> {
    pub table: &'a ObjectTable<'a>,
    pub assets: &'a Arc<Assets>,
    /// One for each of `written_beats`.
    pub beats: &'a [Beat],
    pub written_beats: &'a [document::Beat],
    pub duration: f64,
    pub fps: f64,
    /// The picture's width over its height.
    pub aspect: f64,
    /// The share of the picture's height that a letterbox leaves. Shots are composed for that part, whose shape `aspect` is.
    pub open_height: f64,
    pub fog: Option<Fog>,
}

impl Action<'_> {
    /// A little after the last beat. Automatic shots up to then do not depend on the film's duration.
    fn script_end(&self) -> Option<f64> {
        self.beats.iter().map(|beat| rounded(beat.span.end + TAIL)).reduce(f64::max)
    }

    /// The end of the film, or of the script if the film cuts that short.
    fn end(&self) -> f64 {
        self.script_end().map_or(self.duration, |end| end.max(self.duration))
    }
}

/// A written key with its own `pos` or `look`, by its index; or else a shot, before or after it is filmed.
enum Entry<T> {
    Key(usize),
    Made(T),
}

/// The keys that take the place of the camera's. `None` if it has no shots and there is no script, or if a file gives its keys.
pub fn run(camera: &document::Camera, action: &Action, report: &mut Report) -> Option<Vec<ShotKey>> {
    if camera.from.is_some() {
        for beat in action.beats.iter().filter(|beat| beat.verb == Verb::Shot) {
            let message = "this shot is not used, because the camera comes from a glTF file";
            report.add(Finding::warning(Code::Overridden, message), &beat.place);
        }
        return None;
    }
    if action.beats.is_empty() && !camera.keys.iter().any(|key| key.framing.is_given()) {
        return None;
    }
    let stage = Stage::new(camera, action);
    let shortest = SHORTEST_SHOT.max(1.0 + 1.0 / action.fps);
    let stretches = written::stretches(camera, action, &stage, shortest, report);
    if report.has_errors() || stretches.is_empty() {
        return None;
    }
    let shots = plan(camera, action, &stage, stretches, shortest);
    let mut takes = film(camera, action, &stage, &shots, shortest);
    if let Some(Entry::Made(last)) = takes.last_mut() {
        last.hold_until(action.duration);
    }
    Some(write(camera, action, &takes))
}

/// Cuts the automatic stretches into shots.
fn plan(
    camera: &document::Camera,
    action: &Action,
    stage: &Stage,
    stretches: Vec<Stretch>,
    shortest: f64,
) -> Vec<Entry<Shot>> {
    let events = events::of(stage, action.beats);
    let script_end = action.script_end().unwrap_or(0.0);
    let mut editor = None;
    let mut entries = Vec::new();
    for stretch in stretches {
        match stretch {
            Stretch::Key(index) => entries.push(Entry::Key(index)),
            Stretch::Shot(shot) => entries.push(Entry::Made(shot)),
            Stretch::Automatic(span) => {
                let editor = editor
                    .get_or_insert_with(|| Editor::new(stage, action.beats[0].place.clone(), script_end));
                let mut segments = Vec::new();
                for span in split_at_script_end(span, action, shortest) {
                    segments.extend(events::segments(&events, span, shortest));
                }
                let shots = editor.shots(&segments);
                entries.extend(shots.into_iter().map(|shot| Entry::Made(Shot { fov: camera.fov, ..shot })));
            }
        }
    }
    entries
}

/// What the film has after the script gets a shot of its own, or is left out if it is too short for one.
fn split_at_script_end(span: Range<f64>, action: &Action, shortest: f64) -> Vec<Range<f64>> {
    let Some(end) = action.script_end().filter(|end| (span.start + shortest..span.end).contains(end)) else {
        return vec![span];
    };
    let mut spans = vec![span.start..end, end..span.end];
    if span.end - end < shortest {
        spans.pop();
        // A key that follows has to be met.
        if span.end < action.end() {
            spans[0].end = span.end;
        }
    }
    spans
}

fn film(
    camera: &document::Camera,
    action: &Action,
    stage: &Stage,
    entries: &[Entry<Shot>],
    shortest: f64,
) -> Vec<Entry<Take>> {
    let shots = entries.iter().filter_map(|entry| match entry {
        Entry::Made(shot) => Some(shot),
        Entry::Key(_) => None,
    });
    let mut crew = Crew::new(stage, shots, shortest);
    let mut filmed: Vec<Entry<Take>> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let shot = match entry {
            Entry::Made(shot) => shot,
            &Entry::Key(key) => {
                filmed.push(Entry::Key(key));
                continue;
            }
        };
        let mut neighbours = Neighbours::default();
        match filmed.last() {
            Some(Entry::Made(take)) => {
                (neighbours.before, neighbours.line) = (Some(take.last()), take.shot.line)
            }
            Some(&Entry::Key(key)) => {
                neighbours.before = written::view_of(camera, key, action, stage, shot.span.start)
            }
            None => {}
        }
        neighbours.after = match entries.get(index + 1) {
            _ if shot.source != Source::Automatic => None,
            Some(Entry::Made(next)) if next.has_fixed_angle() => Some(crew.first_view(next)),
            Some(&Entry::Key(key)) => written::view_of(camera, key, action, stage, shot.span.end),
            _ => None,
        };
        for mut take in crew.film(shot.clone(), neighbours) {
            if let Some(Entry::Made(before)) = filmed.last_mut()
                && !take.shot.is_cut
            {
                filming::move_between(stage, before, &mut take);
            }
            filmed.push(Entry::Made(take));
        }
    }
    filmed
}

fn write(camera: &document::Camera, action: &Action, entries: &[Entry<Take>]) -> Vec<ShotKey> {
    let shot_beats = action.beats.iter().filter(|beat| beat.verb == Verb::Shot).map(|beat| beat.span.start);
    let effects = Effects::new(camera, !action.beats.is_empty(), action.open_height, shot_beats);
    let mut keys = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        match entry {
            &Entry::Key(key) => keys.push(ShotKey::Written(key)),
            Entry::Made(take) => {
                let ending = match entries.get(index + 1) {
                    Some(Entry::Made(next)) if !next.shot.is_cut => Ending::RunsOn,
                    Some(&Entry::Key(key)) if !camera.keys[key].cut && take.shot.can_move_on() => {
                        Ending::Leaves
                    }
                    Some(&Entry::Key(key)) if !camera.keys[key].cut => Ending::Jump,
                    _ => Ending::Cut,
                };
                keys.extend(effects.keys_of(take, ending));
            }
        }
    }
    keys
}
