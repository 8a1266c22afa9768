//! Turns a script's lines into subtitles, sounds and the motion of faces.
//!
//! `line` measures a line, from its text or its `recording`, and gives it `visemes`. `mouth` finds what an actor has to
//! show those with, and `clips` writes the motion.

mod clips;
mod line;
mod morph_names;
mod mouth;
mod recording;
mod subtitles;
mod visemes;

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use self::line::Voice;
pub use self::line::{Line, Speech};
use self::mouth::Mouth;
use super::edits::{Edits, rounded};
use super::object_table::ObjectTable;
use crate::base::diagnostic::Report;
use crate::base::ids::ObjectId;
use crate::document::{self, EditedField, InlineOrFile, Sound};
use crate::json::Place;
use crate::scene::Object;

/// The pitch of each actor that gives none, in turn. Neighbours are at least five semitones apart.
const PITCHES: [f64; 6] = [1.2, 0.8, 1.5, 0.95, 0.67, 1.35];
/// A voice that is cut off fades over these seconds, so that it does not click.
const CUT_FADE: f64 = 0.01;
/// An actor whose own clips give a blink's morph more than this weight is left to blink by those.
const OWN_BLINK: f64 = 0.5;

/// Runs before anything is built. It gives each built-in figure a face that can move.
pub fn prepare(scene: &document::Scene, edits: &mut Edits) {
    if scene.script.is_empty() {
        return;
    }
    for (index, actor) in scene.actors.iter().enumerate() {
        if let InlineOrFile::File(name) = &actor.model
            && name.value.eq_ignore_ascii_case("builtin:humanoid")
        {
            edits.set(Some(ObjectId(index)), EditedField::Model, json!("builtin:humanoid-face"), &name.place);
        }
    }
}

pub struct SpokenLine<'a> {
    pub speaker: ObjectId,
    pub span: Range<f64>,
    pub line: Line,
    pub beat: &'a document::Beat,
}

impl SpokenLine<'_> {
    /// A span of the line, as it is written in the film's seconds. `None` if it rounds to nothing.
    fn in_film(&self, seconds: Range<f64>) -> Option<[f64; 2]> {
        let [t, until] = [seconds.start, seconds.end].map(|seconds| rounded(self.span.start + seconds));
        (t < until).then_some([t, until])
    }

    fn seconds(&self) -> f64 {
        self.span.end - self.span.start
    }

    fn mouth_keys(&self) -> Vec<visemes::MouthKey> {
        visemes::within(&self.line.mouth_keys, self.seconds())
    }
}

/// Adds the subtitles, the sounds, and each actor's mouth and blinks. `lines` are in the script's order.
pub fn write(lines: &[SpokenLine], table: &ObjectTable, edits: &mut Edits, report: &mut Report) {
    let mut by_speaker: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for spoken in lines {
        write_subtitles(spoken, edits);
        write_sound(spoken, table, edits);
        by_speaker.entry(spoken.speaker).or_default().push(spoken);
    }
    for id in table.ids().take_while(|&id| table.objects[id].is_actor()) {
        let (actor, source) = (&table.objects[id], &table.sources[id]);
        let Some(rig) = &source.rig else { continue };
        let lines = by_speaker.remove(&id).unwrap_or_default();
        let written = source.written.acting.scripted.speaking.mouth.as_ref();
        let mouth = match written {
            Some(written) => mouth::as_written(written, actor, rig, report),
            None if lines.is_empty() => None,
            None => mouth::recognised(&actor.body, rig),
        };
        match (&mouth, written) {
            (Some(Mouth::Flipbook { mesh, grid, cells }), Some(written)) => {
                let flipbook = json!({"mesh": mesh, "grid": grid, "keys": flipbook_keys(cells, lines)});
                edits.append(Some(id), EditedField::Flipbook, flipbook, &written.place);
            }
            (Some(mouth), _) => {
                for spoken in lines {
                    write_layer(spoken, mouth, edits);
                }
            }
            (None, _) => {}
        }
        if let Some(place) = &source.written.place {
            write_blinks(id, actor, place, edits);
        }
    }
}

fn write_subtitles(spoken: &SpokenLine, edits: &mut Edits) {
    let Some(text) = &spoken.beat.say else { return };
    for (words, seconds) in subtitles::split(&text.value, &spoken.line.utterance.syllables, spoken.seconds())
    {
        if let Some([t, until]) = spoken.in_film(seconds) {
            edits.append(
                None,
                EditedField::Subtitles,
                json!({"t": t, "until": until, "text": words}),
                &text.place,
            );
        }
    }
}

fn write_sound(spoken: &SpokenLine, table: &ObjectTable, edits: &mut Edits) {
    let Some([t, until]) = spoken.in_film(0.0..spoken.seconds()) else { return };
    match (&spoken.line.voice, &spoken.beat.say) {
        (Voice::File { name, is_cut }, _) => {
            let mut sound = json!({"file": name.value, "t": t});
            if *is_cut {
                sound["until"] = until.into();
                sound["fade"] = CUT_FADE.into();
            }
            edits.append(None, EditedField::Audio, sound, &name.place);
        }
        (Voice::Babble { is_hurried }, Some(text)) => {
            let pitch = table.sources[spoken.speaker].written.acting.scripted.speaking.pitch;
            let pitch = pitch.unwrap_or(PITCHES[spoken.speaker.0 % PITCHES.len()]);
            let mut sound = json!({"file": Sound::BABBLE, "t": t, "text": text.value, "pitch": pitch});
            if *is_hurried {
                sound["for"] = spoken.line.utterance.seconds().into();
            }
            edits.append(None, EditedField::Audio, sound, &text.place);
        }
        _ => {}
    }
}

fn write_layer(spoken: &SpokenLine, mouth: &Mouth, edits: &mut Edits) {
    if let Some([t, until]) = spoken.in_film(0.0..spoken.seconds())
        && let Some(clip) = clips::speaking(mouth, &spoken.mouth_keys())
    {
        let layer = json!({"t": t, "until": until, "add": true, "clip": clip});
        edits.append(Some(spoken.speaker), EditedField::Play, layer, &spoken.beat.place);
    }
}

/// The keys for all of one actor's lines. The mouth is closed before, between and after them.
fn flipbook_keys(cells: &[u32], lines: Vec<&SpokenLine>) -> Vec<Value> {
    let mut changes = vec![(0.0, cells[0])];
    for spoken in lines {
        let in_line = clips::cell_changes(cells, &spoken.mouth_keys());
        changes.extend(in_line.into_iter().map(|(t, cell)| (rounded(spoken.span.start + t), cell)));
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    changes.dedup_by_key(|&mut (_, cell)| cell);
    changes.into_iter().map(|(t, cell)| json!({"t": t, "frame": cell})).collect()
}

fn write_blinks(id: ObjectId, actor: &Object, place: &Place, edits: &mut Edits) {
    let morphs = morph_names::blink(&actor.body);
    let mut own_curves = actor.clips.played.iter().flat_map(|played| &played.clip.morphs);
    let has_own_blinks = own_curves.any(|(morph, curve)| {
        morphs.contains(morph) && curve.keys().iter().any(|&(_, weight)| weight > OWN_BLINK)
    });
    if !morphs.is_empty() && !has_own_blinks {
        let clip =
            clips::blinking(morphs.iter().map(|&morph| actor.body.morphs[morph].0.as_str()), id.0 as u64);
        edits.append(Some(id), EditedField::Play, json!({"add": true, "clip": clip}), place);
    }
}
