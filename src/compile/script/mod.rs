//! Turns a script into ordinary fields: paths, cues, constraints, attachments, sounds and subtitles.
//!
//! Each step needs the objects as the one before left them, so each works on a [`Draft`] of the scene:
//!
//! 1. `names` and `repertoire` find who does what, and with which clips.
//! 2. `director` plans the beats, with those clips bound. The named times are then known.
//! 3. `fit` corrects the planned poses for the seats and props that there are.

mod actor;
mod avoidance;
mod bend;
mod body;
mod clip_names;
mod director;
mod fit;
mod gaze;
mod gestures;
mod grip;
mod handling;
mod movement;
mod names;
mod no_route;
mod playing;
mod props;
mod reaching;
mod repertoire;
mod resting_place;
mod seat;
mod setup;
mod sitting;
mod times;
mod walking;
mod writing;

use std::mem;
use std::sync::Arc;

use serde_json::json;

use self::clip_names::IDLE;
use self::director::Director;
use self::fit::Unfitted;
use self::repertoire::{Chosen, Libraries, Part, Repertoire, ScriptClip};
use self::times::BeatTimes;
use super::draft::{Draft, ObjectPasses};
use super::edits::{Edit, Edits, rounded};
use super::route::Navigator;
use super::speech::{self, Speech, SpokenLine};
use crate::anim::Clip;
use crate::base::diagnostic::Report;
use crate::base::ids::{ObjectId, TiVec, ti_vec};
use crate::base::limits;
use crate::compile::build::titles;
use crate::document::{self, EditedField, InlineOrFile, NamedTime};
use crate::eval::Raycaster;
use crate::json::Located;
use crate::rigging::{self, Humanoid};
use crate::scene::{Beat, MaterialOverride, Solidity, is_or_hangs_from};

/// The seconds by which the film outlasts its last beat.
pub const TAIL: f64 = 1.0;

/// What an actor needs for its part.
struct Casting {
    humanoid: Option<Humanoid>,
    clips: Chosen,
    /// How many entries its `play` was written with.
    own_cues: usize,
}

struct Plan {
    beats: Vec<Beat>,
    times: BeatTimes,
    end: f64,
    unfitted: Unfitted,
}

/// Gives the beats with their times, and adds what they come to both to `edits` and to `scene`. `None` after an error.
pub fn run(
    scene: &mut document::Scene,
    camera: &mut document::Camera,
    passes: &mut ObjectPasses,
    edits: &mut Edits,
    report: &mut Report,
) -> Option<Vec<Beat>> {
    if scene.script.is_empty() && scene.actors.iter().all(|actor| actor.acting.scripted.sit.is_none()) {
        resolve_times(&BeatTimes::new(&[], report), scene, camera, edits, report);
        return Some(Vec::new());
    }
    speech::prepare(scene, edits);
    edits.apply(scene, report);
    let cast = passes.with_draft(scene, report, |draft, report| Some(cast(scene, draft, report)))?;

    // A clip is bound by being played, so each gets a cue after the end of any film, for one draft.
    for (id, casting) in cast.iter_enumerated() {
        for clip in casting.clips.values() {
            let cue = json!({"t": limits::NUMBER, "clip": clip.value, "rootMotion": "keep"});
            Edit {
                owner: Some(id),
                field: EditedField::Play,
                value: json!([cue]),
                origin: clip.place.clone(),
            }
            .apply(scene, report);
        }
    }
    let plan = passes.with_draft(scene, report, |draft, report| plan(scene, &cast, draft, edits, report))?;
    for (actor, casting) in scene.actors.iter_mut().zip(&cast) {
        actor.acting.play.truncate(casting.own_cues);
    }
    resolve_times(&plan.times, scene, camera, edits, report);
    edits.apply(scene, report);

    if !plan.unfitted.sittings.is_empty() || !plan.unfitted.grasps.is_empty() {
        passes.with_draft(scene, report, |draft, _| {
            fit::run(&plan.unfitted, draft.table, plan.end, edits);
            Some(())
        })?;
        edits.apply(scene, report);
    }
    Some(plan.beats)
}

fn cast(scene: &document::Scene, draft: Draft, report: &mut Report) -> TiVec<ObjectId, Casting> {
    let table = draft.table;
    let mut done: TiVec<ObjectId, Vec<&document::Beat>> = ti_vec![Vec::new(); table.objects.len()];
    let mut received = done.clone();
    for beat in names::link(&scene.script, table, report) {
        if let Some(who) = beat.who {
            done[who].push(beat.written);
        }
        if let Some(to) = beat.to {
            received[to].push(beat.written);
        }
    }
    let mut libraries = Libraries::default();
    let casting = |(index, written): (usize, &document::Object)| {
        let (id, object) = (ObjectId(index), &table.objects[ObjectId(index)]);
        let humanoid = rigging::recognise_humanoid(&object.skeleton, &object.body.skin);
        let part = Part {
            object,
            written,
            is_humanoid: humanoid.is_some(),
            beats: mem::take(&mut done[id]),
            receives: mem::take(&mut received[id]),
            place: &names::place_of(written),
        };
        let mut clips = libraries.choose(&part, scene, draft.cache, report);
        if let InlineOrFile::File(animation) = &written.acting.animation {
            clips.insert(IDLE.to_owned(), animation.clone());
        }
        // Without a script, only those who start seated are posed by one.
        if scene.script.is_empty() && written.acting.scripted.sit.is_none() {
            clips.clear();
        }
        Casting { humanoid, clips, own_cues: written.acting.play.len() }
    };
    scene.actors.iter().enumerate().map(casting).collect()
}

fn repertoire(casting: &Casting, bound: &[Option<Arc<Clip>>]) -> Repertoire {
    let clips = casting.clips.iter().zip(&bound[casting.own_cues..]);
    let entry = |((name, reference), clip): ((&String, &Located<String>), &Option<_>)| {
        Some((name.clone(), ScriptClip { reference: reference.value.clone(), clip: clip.clone()? }))
    };
    Repertoire(clips.filter_map(entry).collect())
}

fn plan(
    scene: &document::Scene,
    cast: &TiVec<ObjectId, Casting>,
    draft: Draft,
    edits: &mut Edits,
    report: &mut Report,
) -> Option<Plan> {
    let Draft { table, assets, cache } = draft;
    let linked = names::link(&scene.script, table, report);
    let mut times = BeatTimes::new(&scene.script, report);
    let mut speech = Speech::default();
    let lines: Vec<_> = linked
        .iter()
        .map(|beat| {
            let speaker = table.sources[beat.who.filter(|_| beat.written.say.is_some())?].written;
            Some(speech.line(beat.written, speaker, cache, report))
        })
        .collect();
    let seat_of = |id: ObjectId| {
        let name = table.sources[id].written.acting.scripted.sit.as_ref()?;
        Some((id, name.place.of(names::object(name, None, table, report)?)))
    };
    let seats: Vec<_> = cast.keys().filter_map(seat_of).collect();
    if report.has_errors() {
        return None;
    }

    let actor = |(id, casting): (ObjectId, &Casting)| {
        let clips = repertoire(casting, &table.sources[id].cue_clips);
        setup::actor(table, id, casting.humanoid.as_ref(), clips, casting.own_cues)
    };
    let actors = cast.iter_enumerated().map(actor).collect();
    let handled = setup::handled_props(table, &actors, &linked);
    let is_carried = |id: ObjectId| {
        is_or_hangs_from(&table.objects, id, &|id| table.objects[id].is_actor() || handled.contains(&id))
    };
    let is_in_the_way =
        |material: MaterialOverride| material.solid != Some(Solidity::None) && material.is_tangible();
    let obstacles = Raycaster::new(&table.objects, assets, is_in_the_way).among(|id| !is_carried(id));
    let mut director = Director {
        table,
        assets,
        navigator: Navigator::new(&table.objects, assets, &is_carried),
        obstacles: &obstacles,
        actors,
        props: Default::default(),
        sittings: Vec::new(),
        grasps: Vec::new(),
        edits,
        notes: Vec::new(),
    };
    let seconds: Vec<_> = lines.iter().map(|line| line.as_ref().map_or(0.0, |line| line.seconds)).collect();
    let planned = director
        .begin(&handled, &seats)
        .and_then(|()| director.run(&scene.script, &linked, &seconds, &mut times));
    for (note, place) in director.notes.drain(..) {
        report.add(note, &place);
    }
    let beats = planned.map_err(|(finding, place)| report.add(finding, &place)).ok()?;

    let title_end = |title: &document::Title| {
        let mut end = title.until.unwrap_or(title.t);
        if NamedTime::is_placeholder(end) {
            times.resolve(&title.place, &mut Report::default(), |resolver| resolver.time(&mut end));
        }
        if title.until.is_some() { end } else { end + titles::usual_seconds(title) }
    };
    let last_beat_end = beats.iter().map(|beat| beat.span.end).fold(0.0, f64::max);
    let ends_of_titles = scene.titles.iter().filter(|_| scene.duration.is_none()).map(title_end);
    let natural_end = rounded(ends_of_titles.fold(last_beat_end + TAIL, f64::max));
    let mut written_end = scene.duration.as_ref().map_or(0.0, |duration| duration.value);
    if let Some(duration) =
        scene.duration.as_ref().filter(|duration| NamedTime::is_placeholder(duration.value))
    {
        times.resolve(&duration.place, &mut Report::default(), |resolver| resolver.time(&mut written_end));
    }
    let end = natural_end.max(written_end);
    director.finish(end);
    let Director { actors, props, sittings, grasps, .. } = director;
    if let Some(place) =
        scene.place.as_ref().and_then(|place| place.field("script")).filter(|_| scene.duration.is_none())
    {
        edits.set(None, EditedField::Duration, natural_end.into(), &place);
    }
    let spoken = |((line, beat), written): ((Option<_>, &Beat), _)| {
        Some(SpokenLine { speaker: beat.who?, span: beat.span.clone(), line: line?, beat: written })
    };
    let spoken: Vec<_> = lines.into_iter().zip(&beats).zip(&scene.script).filter_map(spoken).collect();
    if !scene.script.is_empty() {
        speech::write(&spoken, table, edits, report);
    }
    let bodies = actors.into_iter().map(|actor| actor.body).collect();
    Some(Plan { beats, times, end, unfitted: Unfitted { bodies, props, sittings, grasps } })
}

fn resolve_times(
    times: &BeatTimes,
    scene: &mut document::Scene,
    camera: &mut document::Camera,
    edits: &mut Edits,
    report: &mut Report,
) {
    // The camera may be in a file of its own, so it is walked apart from the scene.
    let written_camera = mem::take(&mut scene.camera);
    if let Some(file) = scene.place.clone().filter(|place| place.field("script").is_some()) {
        edits.times.extend(times.resolve(&file, report, |resolver| scene.walk(resolver)));
    }
    scene.camera = written_camera;
    if let Some(file) = camera.keys.first().map(|key| key.place.clone()) {
        edits.times.extend(times.resolve(&file, report, |resolver| camera.walk(resolver)));
    }
}
