//! Loads the sounds, each once, and lays them along the film.

use std::collections::HashMap;
use std::sync::Arc;

use super::library::{Library, identity};
use crate::diagnostic::{Finding, Report, quoted};
use crate::format::document::Sound;
use crate::rig::Window;
use crate::sound::{self, Samples, Soundtrack, Voice};

/// `steps` has each walker's sound, and the times of its footfalls.
pub fn compile<'a>(
    audio: &[Sound],
    steps: impl Iterator<Item = (&'a Sound, Vec<f64>)>,
    duration: f64,
    library: &mut Library,
    report: &mut Report,
) -> Soundtrack {
    let mut decoded = HashMap::new();
    let mut load = |Sound { file, .. }: &Sound| -> Option<Samples> {
        let entry = decoded.entry(identity(&library.find(file, report)?)).or_insert_with(|| {
            let unreadable = |cause| {
                let finding = Finding::error(
                    "bad-sound",
                    format!("the sound {} cannot be read: {cause}", quoted(&file.value)),
                );
                finding.help("a sound is a whole WAV, FLAC, Ogg Vorbis or MP3 file")
            };
            sound::decode(library.bytes(file, report)?.1)
                .map_err(|cause| report.add(unreadable(cause), &file.place))
                .ok()
        });
        entry.clone()
    };
    let voice = |samples: &Samples, window: Window, gain: f64, looping: bool| {
        let end =
            if looping { duration } else { window.start + samples.len() as f64 / f64::from(sound::RATE) };
        Voice {
            samples: Arc::clone(samples),
            window: Window { until: window.until.min(end), ..window },
            gain,
        }
    };
    let mut voices: Vec<_> =
        audio.iter().filter_map(|own| Some(voice(&load(own)?, own.window, own.gain, own.looping))).collect();
    for (own, times) in steps {
        let Some(samples) = load(own) else { continue };
        let heard = times.into_iter().filter(|&t| own.window.weight(t) > 0.0);
        voices.extend(heard.map(|start| {
            voice(
                &samples,
                Window { start, until: f64::INFINITY, fade: 0.0 },
                own.gain * own.window.weight(start),
                false,
            )
        }));
    }
    Soundtrack { voices }
}
