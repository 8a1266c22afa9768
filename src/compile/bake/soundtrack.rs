//! Loads the sounds, each once, and lays them along the film.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use crate::anim::{Curve, Ease, FadeSpan};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::compile::build::objects::ObjectTable;
use crate::compile::link::targets;
use crate::compile::load::cache::{FileCache, identity};
use crate::document::Sound;
use crate::json::Located;
use crate::rigging::drop_repeats;
use crate::scene::{Camera, Troupe};
use crate::sound::{Samples, Soundtrack, Voice};
use crate::{files, sound};

/// A sound that has a place is at full strength within this many metres of the camera, and half that at twice as far.
const CLOSE: f64 = 3.0;
/// Its distance is measured this often, and at most this many times.
const RATE: f64 = 30.0;
const MOST_SAMPLES: f64 = 20_000.0;

pub struct Listener<'a> {
    pub cast: &'a ObjectTable,
    pub camera: &'a Camera,
    pub duration: f64,
}

impl Listener<'_> {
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

fn decode(file: &Located<String>, cache: &mut FileCache, report: &mut Report) -> Option<Samples> {
    let (name, bytes) = match files::is_data_url(&file.value) {
        true => ("this sound".to_owned(), files::decode_data_url(&file.value)),
        false => (format!("the sound {}", quoted(&file.value)), Ok(cache.bytes(file, report)?.1)),
    };
    let unreadable = |cause| {
        Finding::error(Code::BadSound, format!("{name} cannot be read: {cause}"))
            .help("a sound is a whole WAV, FLAC, Ogg Vorbis or MP3 file")
    };
    bytes.and_then(sound::decode).map_err(|cause| report.add(unreadable(cause), &file.place)).ok()
}

/// `steps` has each walker's sound, and the times of its footfalls.
pub fn compile<'a>(
    audio: &[Sound],
    steps: impl Iterator<Item = (&'a Sound, Vec<f64>)>,
    stage: &Listener,
    cache: &mut FileCache,
    report: &mut Report,
) -> Soundtrack {
    let mut decoded = HashMap::new();
    let mut load = |own @ Sound { file, .. }: &Sound| {
        let key = if files::is_data_url(&file.value) {
            file.value.clone().into()
        } else {
            identity(&cache.find(file, report)?)
        };
        let samples = decoded.entry(key).or_insert_with(|| decode(file, cache, report)).clone()?;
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
            let window = FadeSpan { start, until: f64::INFINITY, fade: 0.0 };
            timed(Voice { window, gain: own.gain * own.window.weight(start), ..voice.clone() }, false)
        }));
    }
    Soundtrack { voices }
}
