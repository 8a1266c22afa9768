//! Loads the sounds, each once, and lays them along the film.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::library::{Library, identity};
use super::objects::Cast;
use super::targets;
use crate::assets;
use crate::diagnostic::{Finding, Report, quoted};
use crate::format::document::{Placed, Sound};
use crate::rig::{Curve, Ease, Window, drop_repeats};
use crate::scene::{Camera, Troupe};
use crate::sound::{self, Samples, Soundtrack, Voice};

/// A sound that has a place is at full strength within this many metres of the camera, and half that at twice as far.
const CLOSE: f64 = 3.0;
/// Its distance is measured this often, and at most this many times.
const RATE: f64 = 30.0;
const MOST_SAMPLES: f64 = 20_000.0;

pub struct Stage<'a> {
    pub cast: &'a Cast,
    pub camera: &'a Camera,
    pub duration: f64,
}

impl Stage<'_> {
    /// `None` if it has no place. The automatic camera is always close.
    fn nearness(&self, sound: &Sound, report: &mut Report) -> Option<Arc<Curve<f64>>> {
        let holder = sound.attach.as_ref().and_then(|name| targets::find(name, "attach", self.cast, report));
        let offset = sound
            .pos
            .as_ref()
            .map(|spot| self.cast.markers.locate(spot, report))
            .or(holder.map(|_| DVec3::ZERO))?;
        let (troupe, count) =
            (Troupe::new(&self.cast.objects), (self.duration * RATE).ceil().min(MOST_SAMPLES));
        let at = |t: f64| {
            let source = holder.map_or(offset, |holder| troupe.frame(holder, t).transform_point3(offset));
            let ear =
                self.camera.position.sample_with(t, |&target| troupe.locate(target, t).unwrap_or(source));
            (t, CLOSE / ear.distance(source).max(CLOSE))
        };
        let mut keys = (0..=count as u32).map(|index| at(f64::from(index) * self.duration / count)).collect();
        drop_repeats(&mut keys);
        Curve::new(keys, Ease::Linear).map(Arc::new)
    }
}

fn decode(file: &Placed<String>, library: &mut Library, report: &mut Report) -> Option<Samples> {
    let (name, bytes) = match assets::is_data_url(&file.value) {
        true => ("this sound".to_owned(), assets::decode_data_url(&file.value)),
        false => (format!("the sound {}", quoted(&file.value)), Ok(library.bytes(file, report)?.1)),
    };
    let unreadable = |cause| {
        Finding::error("bad-sound", format!("{name} cannot be read: {cause}"))
            .help("a sound is a whole WAV, FLAC, Ogg Vorbis or MP3 file")
    };
    bytes.and_then(sound::decode).map_err(|cause| report.add(unreadable(cause), &file.place)).ok()
}

/// `steps` has each walker's sound, and the times of its footfalls.
pub fn compile<'a>(
    audio: &[Sound],
    steps: impl Iterator<Item = (&'a Sound, Vec<f64>)>,
    stage: &Stage,
    library: &mut Library,
    report: &mut Report,
) -> Soundtrack {
    let mut decoded = HashMap::new();
    let mut load = |own @ Sound { file, .. }: &Sound| {
        let key = if assets::is_data_url(&file.value) {
            file.value.clone().into()
        } else {
            identity(&library.find(file, report)?)
        };
        let samples = decoded.entry(key).or_insert_with(|| decode(file, library, report)).clone()?;
        Some(Voice { samples, window: own.window, gain: own.gain, nearness: stage.nearness(own, report) })
    };
    let timed = |mut voice: Voice, looping: bool| {
        let length = voice.samples.len() as f64 / f64::from(sound::RATE);
        voice.window.until =
            voice.window.until.min(if looping { stage.duration } else { voice.window.start + length });
        voice
    };
    let mut voices: Vec<_> = audio.iter().filter_map(|own| Some(timed(load(own)?, own.looping))).collect();
    for (own, times) in steps {
        let Some(voice) = load(own) else { continue };
        voices.extend(times.into_iter().filter(|&t| own.window.weight(t) > 0.0).map(|start| {
            let window = Window { start, until: f64::INFINITY, fade: 0.0 };
            timed(Voice { window, gain: own.gain * own.window.weight(start), ..voice.clone() }, false)
        }));
    }
    Soundtrack { voices }
}
