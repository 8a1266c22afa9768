//! Reads `audio` and `footsteps`. Opens their files and resolves their names, and leaves the rest to [`voices`](super::voices).

use glam::DVec3;

use super::voices::{Placement, SoundSource, Trigger};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::link::targets;
use crate::compile::load::cache::FileCache;
use crate::compile::load::sounds::{Sounds, babble};
use crate::compile::object_table::ObjectTable;
use crate::document::Sound;

pub fn run(
    audio: &[Sound],
    table: &ObjectTable,
    duration: f64,
    decodes_whole: bool,
    cache: &mut FileCache,
    report: &mut Report,
) -> Vec<SoundSource> {
    let mut triggers = Vec::from_iter(
        audio.iter().map(|sound| (sound, if sound.looping { Trigger::Loop } else { Trigger::Once })),
    );
    for actor in table.ids() {
        if let Some(sound) = &table.sources[actor].written.acting.footsteps {
            triggers.push((sound, Trigger::Footfalls(actor)));
        }
    }
    // An earlier error may have cut the film short.
    let is_duration_known = !report.has_errors();
    let mut sounds = Sounds::new(decodes_whole);
    let mut sources = Vec::new();
    for (sound, trigger) in triggers {
        let file =
            if sound.is_babble() { babble(sound, report) } else { sounds.open(&sound.file, cache, report) };
        let Some(file) = file else { continue };
        if is_duration_known && sound.span.start >= duration {
            report.add(never_heard(sound.span.start, duration), &sound.file.place);
        }
        let placement = placement(sound, table, report);
        sources.push(SoundSource { sound: file, span: sound.span, gain: sound.gain, trigger, placement });
    }
    sources
}

fn placement(sound: &Sound, table: &ObjectTable, report: &mut Report) -> Option<Placement> {
    let holder = sound.attach.as_ref().and_then(|name| targets::find(name, "attach", table, report));
    if holder.is_none() && sound.pos.is_none() {
        return None;
    }
    let offset = sound.pos.as_ref().map_or(DVec3::ZERO, |point| table.markers.locate(point, report));
    Some(Placement { holder, offset })
}

fn never_heard(start: f64, duration: f64) -> Finding {
    let [start, duration] = [start, duration].map(|seconds| (seconds * 1000.0).round() / 1000.0);
    let message = format!(
        "this sound is never heard, because it starts at {start} s and the film ends at {duration} s"
    );
    Finding::note(Code::LeftOut, message).help(
        "sounds do not lengthen the film; give the sound an earlier `t`, or the scene a longer `duration`",
    )
}
