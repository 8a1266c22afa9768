//! Lays a scene's sounds along any stretch of the film, when the mixer comes to it. Sounds are heard from the camera.

use std::io;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::SHORT_FILM;
use crate::anim::{Curve, Ease, FadeSpan};
use crate::base::ids::{ObjectId, TiVec};
use crate::eval::Frame;
use crate::scene::{Object, Target, footfalls};
use crate::sound::{SoundFile, Voice, Voices};

/// A sound that has a place is at full strength within this many metres of the camera, and half that at twice as far.
const CLOSE: f64 = 3.0;
/// Its distance is measured this many times a second, and at most this many times in a film.
const MEASURES_PER_SECOND: f64 = 30.0;
const MAX_MEASURES: f64 = 20_000.0;

/// A sound as the scene gives it.
pub struct SoundSource {
    pub sound: Arc<SoundFile>,
    pub span: FadeSpan,
    pub gain: f64,
    pub trigger: Trigger,
    pub placement: Option<Placement>,
}

pub enum Trigger {
    /// From the start of the span.
    Once,
    /// All through the span.
    Loop,
    /// Each time within the span that this actor's foot lands.
    Footfalls(ObjectId),
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub holder: Option<Target>,
    /// In the holder's space, or else in world space.
    pub offset: DVec3,
}

pub struct SceneVoices {
    pub sources: Vec<SoundSource>,
    pub objects: Arc<TiVec<ObjectId, Object>>,
    /// The camera's position.
    pub listener: Curve<Target>,
    pub duration: f64,
    /// Worked out when it is first asked for.
    pub is_silent: OnceLock<bool>,
}

/// The distance gain of one voice, while it is being measured.
struct Measured {
    voice: usize,
    placement: Placement,
    /// The numbers of the measures that it needs.
    measures: RangeInclusive<u32>,
    keys: Vec<(f64, f64)>,
}

impl Voices for SceneVoices {
    fn is_empty(&self) -> bool {
        *self.is_silent.get_or_init(|| !self.sources.iter().any(|source| self.may_sound(source)))
    }

    fn during(&self, seconds: Range<f64>) -> io::Result<Vec<Voice>> {
        let mut voices = Vec::new();
        let mut placed = Vec::new();
        for source in self.sources.iter().filter(|source| source.span.start < seconds.end) {
            for (span, gain) in self.playings(source, &seconds)? {
                if let Some(placement) = source.placement {
                    let measures =
                        self.measures_around(span.start.max(seconds.start)..span.until.min(seconds.end));
                    placed.push(Measured { voice: voices.len(), placement, measures, keys: Vec::new() });
                }
                voices.push(Voice { sound: Arc::clone(&source.sound), span, gain, distance_gain: None });
            }
        }
        self.measure_distances(&mut placed, seconds);
        for Measured { voice, keys, .. } in placed {
            voices[voice].distance_gain = Curve::new(keys, Ease::Linear);
        }
        Ok(voices)
    }
}

impl SceneVoices {
    /// Only a short film is searched for footfalls, since a shard must not pay for the whole of a long one.
    fn may_sound(&self, source: &SoundSource) -> bool {
        let Trigger::Footfalls(actor) = source.trigger else { return true };
        let has_footfall = |second: u32| {
            let start = f64::from(second);
            let landings = footfalls(&self.objects, actor, start..self.duration.min(start + 1.0));
            landings.into_iter().any(|t| source.span.weight(t) > 0.0)
        };
        self.duration > SHORT_FILM || (0..self.duration.ceil() as u32).any(has_footfall)
    }

    /// The span and the gain of each of the source's voices within `seconds`.
    fn playings(&self, source: &SoundSource, seconds: &Range<f64>) -> io::Result<Vec<(FadeSpan, f64)>> {
        let SoundSource { span, gain, .. } = *source;
        let length = source.sound.seconds()?;
        let ending_by = |end: f64| vec![(FadeSpan { until: span.until.min(end), ..span }, gain)];
        let mut playings = match source.trigger {
            Trigger::Once => ending_by(span.start + length),
            Trigger::Loop => ending_by(self.duration),
            Trigger::Footfalls(actor) => {
                let first = (seconds.start - length).max(span.start).max(0.0);
                let end = seconds.end.min(span.until).min(self.duration).max(first);
                let landings = footfalls(&self.objects, actor, first..end).into_iter();
                let step =
                    |start| (FadeSpan { start, until: start + length, fade: 0.0 }, gain * span.weight(start));
                landings.map(step).collect()
            }
        };
        playings.retain(|(span, _)| span.until > seconds.start);
        Ok(playings)
    }

    /// Poses the scene once for each measure, whatever the number of voices.
    fn measure_distances(&self, placed: &mut [Measured], seconds: Range<f64>) {
        let mut frame = Frame::new(&self.objects, 0.0);
        for measure in self.measures_around(seconds) {
            let t = f64::from(measure) * self.duration / self.last_measure();
            frame.set_time(t);
            for voice in placed.iter_mut().filter(|voice| voice.measures.contains(&measure)) {
                voice.keys.push((t, self.distance_gain(voice.placement, &frame)));
            }
        }
    }

    /// The share of the sound that distance leaves. The automatic camera is always close.
    fn distance_gain(&self, Placement { holder, offset }: Placement, frame: &Frame) -> f64 {
        let source = holder.map_or(offset, |holder| frame.holder_to_world(holder).transform_point3(offset));
        let ear = self.listener.sample_with(frame.time(), |&target| frame.locate(target).unwrap_or(source));
        CLOSE / ear.distance(source).max(CLOSE)
    }

    /// Measures are evenly spaced from the film's start, which is number 0, to its end.
    fn last_measure(&self) -> f64 {
        (self.duration * MEASURES_PER_SECOND).ceil().min(MAX_MEASURES)
    }

    /// There is one to spare on each side, for rounding.
    fn measures_around(&self, seconds: Range<f64>) -> RangeInclusive<u32> {
        let last = self.last_measure();
        let first = (seconds.start / self.duration * last).floor() - 1.0;
        let end = (seconds.end / self.duration * last).ceil() + 1.0;
        first.min(last) as u32..=end.min(last) as u32
    }
}
