//! Reads `audio`, the footfalls and the camera. Gives the soundtrack, with each sound decoded once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use crate::anim::{Curve, Ease, FadeSpan};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::FileId;
use crate::compile::link::targets;
use crate::compile::load::cache::FileCache;
use crate::compile::object_table::ObjectTable;
use crate::document::Sound;
use crate::eval::Frame;
use crate::files;
use crate::json::Located;
use crate::rigging::drop_repeats;
use crate::scene::Camera;
use crate::sound::{self, Samples, Soundtrack, Voice};

/// A sound that has a place is at full strength within this many metres of the camera, and half that at twice as far.
const CLOSE: f64 = 3.0;
/// Its distance is measured this many times a second, and at most this many times.
const RATE: f64 = 30.0;
const MAX_SAMPLES: f64 = 20_000.0;

pub fn run(
    audio: &[Sound],
    table: &ObjectTable,
    camera: &Camera,
    duration: f64,
    cache: &mut FileCache,
    report: &mut Report,
) -> Soundtrack {
    let listener = Listener { table, camera, duration };
    let mut decoded = HashMap::new();
    let mut load = |sound: &Sound| {
        let samples = samples(&sound.file, &mut decoded, cache, report)?;
        Some(Voice {
            samples,
            span: sound.span,
            gain: sound.gain,
            distance_gain: listener.distance_gain(sound, report),
        })
    };
    let mut voices = Vec::new();
    for sound in audio {
        let Some(mut voice) = load(sound) else { continue };
        let end = if sound.looping { duration } else { voice.span.start + seconds(&voice.samples) };
        voice.span.until = voice.span.until.min(end);
        voices.push(voice);
    }
    for source in &table.sources {
        let Some(sound) = &source.written.acting.footsteps else { continue };
        let Some(step) = load(sound) else { continue };
        for &start in source.footfalls.iter().filter(|&&t| sound.span.weight(t) > 0.0) {
            let span = FadeSpan { start, until: start + seconds(&step.samples), fade: 0.0 };
            voices.push(Voice { span, gain: sound.gain * sound.span.weight(start), ..step.clone() });
        }
    }
    Soundtrack { voices }
}

fn seconds(samples: &Samples) -> f64 {
    samples.len() as f64 / f64::from(sound::RATE)
}

#[derive(PartialEq, Eq, Hash)]
enum SoundKey {
    File(FileId),
    DataUrl(String),
}

/// `decoded` has the sounds so far. `None` stands for a failure that has been reported.
fn samples(
    file: &Located<String>,
    decoded: &mut HashMap<SoundKey, Option<Samples>>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Samples> {
    let key = if files::is_data_url(&file.value) {
        SoundKey::DataUrl(file.value.clone())
    } else {
        let path = cache.find(file, report)?;
        SoundKey::File(cache.store.id(&path))
    };
    decoded.entry(key).or_insert_with(|| decode(file, cache, report)).clone()
}

fn decode(file: &Located<String>, cache: &mut FileCache, report: &mut Report) -> Option<Samples> {
    let (name, decoded) = if files::is_data_url(&file.value) {
        ("this sound".to_owned(), files::decode_data_url(&file.value).and_then(sound::decode))
    } else {
        let (path, bytes) = cache.read_bytes(file, report)?;
        let key = (cache.store.id(&path), cache.store.hash(&path)?);
        let decoded = cache.file_memos.sounds.get_or_make(key, report, |_| sound::decode(bytes));
        (format!("the sound {}", quoted(&file.value)), decoded)
    };
    match decoded {
        Ok(samples) => Some(samples),
        Err(cause) => {
            let finding = Finding::error(Code::BadSound, format!("{name} cannot be read: {cause}"));
            report.add(finding.help("a sound is a whole WAV, FLAC, Ogg Vorbis or MP3 file"), &file.place);
            None
        }
    }
}

/// Sounds are heard from the camera.
struct Listener<'a> {
    table: &'a ObjectTable<'a>,
    camera: &'a Camera,
    duration: f64,
}

impl Listener<'_> {
    /// The share of the sound that distance leaves. `None` if it has no place. The automatic camera is always close.
    fn distance_gain(&self, sound: &Sound, report: &mut Report) -> Option<Arc<Curve<f64>>> {
        let holder = sound.attach.as_ref().and_then(|name| targets::find(name, "attach", self.table, report));
        if holder.is_none() && sound.pos.is_none() {
            return None;
        }
        let offset = sound.pos.as_ref().map_or(DVec3::ZERO, |point| self.table.markers.locate(point, report));
        let count = (self.duration * RATE).ceil().min(MAX_SAMPLES);
        let mut frame = Frame::new(&self.table.objects, 0.0);
        let mut keys = Vec::new();
        for t in (0..=count as u32).map(|index| f64::from(index) * self.duration / count) {
            frame.set_time(t);
            let source =
                holder.map_or(offset, |holder| frame.holder_to_world(holder).transform_point3(offset));
            let ear = self.camera.position.sample_with(t, |&target| frame.locate(target).unwrap_or(source));
            keys.push((t, CLOSE / ear.distance(source).max(CLOSE)));
        }
        drop_repeats(&mut keys);
        Curve::new(keys, Ease::Linear).map(Arc::new)
    }
}
