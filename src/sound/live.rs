//! An endless stream of samples for a sound device, which follows a playhead.
//!
//! Finding a point in a long sound takes time that the device cannot wait for, so another thread mixes ahead of it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::mix::Mixer;
use super::{RATE, Sample, Soundtrack, sample_at};

/// The device is given this many samples at a time.
const BLOCK_SAMPLES: usize = 480;
/// This many are mixed at a time, until `AHEAD_SAMPLES` are ready.
const MIXED_SAMPLES: usize = RATE as usize / 10;
const AHEAD_SAMPLES: usize = RATE as usize / 4;
/// The sound is moved only when it is this far from the picture, since each move is a click.
const MAX_DRIFT_SECONDS: f64 = 0.1;

/// What the window's thread, the mixing thread and the device's thread share.
#[derive(Default)]
pub struct Playback(Mutex<State>);

#[derive(Default)]
struct State {
    /// `None` for silence.
    track: Option<Arc<Soundtrack>>,
    /// The first of the film's samples that the device has not been given.
    next_sample: i64,
    /// The samples from that one on that have been mixed.
    ready: VecDeque<Sample>,
    /// Why the soundtrack could not be mixed, until the window has been told.
    failure: Option<String>,
}

impl State {
    fn first_unmixed(&self) -> i64 {
        self.next_sample + self.ready.len() as i64
    }
}

impl Playback {
    /// `playhead` is a soundtrack and a time in it, in seconds, or `None` for silence. An error is given once for each
    /// soundtrack that cannot be mixed.
    pub fn follow(&self, playhead: Option<(&Arc<Soundtrack>, f64)>) -> Result<(), String> {
        let mut state = self.state();
        if let Some((_, t)) = playhead
            && (state.track.is_none()
                || (state.next_sample - sample_at(t)).abs() >= sample_at(MAX_DRIFT_SECONDS))
        {
            state.next_sample = sample_at(t);
            state.ready.clear();
        }
        state.track = playhead.map(|(track, _)| Arc::clone(track));
        state.failure.take().map_or(Ok(()), Err)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What has not been mixed in time is silent, so that the sound stays in step.
    fn take_block(&self) -> [Sample; BLOCK_SAMPLES] {
        let mut block = [[0.0; 2]; BLOCK_SAMPLES];
        let mut state = self.state();
        if state.track.is_some() {
            block.fill_with(|| state.ready.pop_front().unwrap_or_default());
            state.next_sample += BLOCK_SAMPLES as i64;
        }
        block
    }
}

/// Keeps a playback supplied with samples.
#[derive(Default)]
pub struct LiveMixer {
    track: Option<Arc<Soundtrack>>,
    /// `None` once `track` has failed.
    mixer: Option<Mixer>,
}

impl LiveMixer {
    /// Mixes the next samples that `playback` lacks. Returns `false` if there was nothing to do.
    pub fn mix_ahead(&mut self, playback: &Playback) -> bool {
        let state = playback.state();
        let Some(track) = state.track.clone() else { return false };
        let first = state.first_unmixed();
        if state.ready.len() >= AHEAD_SAMPLES {
            return false;
        }
        drop(state);

        if !self.track.as_ref().is_some_and(|known| Arc::ptr_eq(known, &track)) {
            *self = Self { track: Some(Arc::clone(&track)), mixer: Some(Mixer::default()) };
        }
        let Some(mixer) = &mut self.mixer else { return false };
        let mut mixed = vec![[0.0; 2]; MIXED_SAMPLES];
        if let Err(cause) = mixer.mix(&track, first, &mut mixed) {
            playback.state().failure = Some(cause.to_string());
            self.mixer = None;
            return false;
        }
        // The device or the playhead may have moved meanwhile.
        let mut state = playback.state();
        if let Ok(passed) = usize::try_from(state.first_unmixed() - first) {
            state.ready.extend(mixed.into_iter().skip(passed));
        }
        true
    }
}

/// Gives the left and the right channel in turn.
pub struct Stream {
    playback: Arc<Playback>,
    block: [Sample; BLOCK_SAMPLES],
    /// The index of the next level in the flattened block. At 0, the block is used up.
    next_index: usize,
}

impl Stream {
    pub fn new(playback: Arc<Playback>) -> Self {
        Self { playback, block: [[0.0; 2]; BLOCK_SAMPLES], next_index: 0 }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next_index == 0 {
            self.block = self.playback.take_block();
        }
        let level = self.block.as_flattened()[self.next_index];
        self.next_index = (self.next_index + 1) % (2 * BLOCK_SAMPLES);
        Some(level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::FadeSpan;
    use crate::sound::Voice;
    use crate::sound::testing::sound_of;

    fn track_of(samples: &[Sample]) -> Arc<Soundtrack> {
        let span = FadeSpan { start: 0.0, until: 1.0, fade: 0.0 };
        let voice = Voice { sound: sound_of(samples), span, gain: 1.0, distance_gain: None };
        Arc::new(Soundtrack { voices: Box::new(vec![voice]) })
    }

    #[test]
    fn the_stream_follows_a_seek_runs_on_through_small_drift_and_is_silent_when_paused() {
        let track = track_of(&Vec::from_iter((0..RATE).map(|index| [index as f32 / RATE as f32; 2])));
        let mut stream = Stream::new(Arc::default());
        let mut mixer = LiveMixer::default();
        let heard = [Some(0.5), Some(0.55), Some(0.25), None].map(|t| {
            stream.playback.follow(t.map(|t| (&track, t))).unwrap();
            while mixer.mix_ahead(&stream.playback) {}
            Vec::from_iter(stream.by_ref().take(2 * BLOCK_SAMPLES))[0]
        });
        assert_eq!(heard, [0.5, 0.51, 0.25, 0.0]);
    }

    #[test]
    fn a_sound_that_cannot_be_read_is_reported_once() {
        let track = track_of(&[]);
        let playback = Playback::default();
        let mut mixer = LiveMixer::default();
        let results = [0.0; 3].map(|t| {
            mixer.mix_ahead(&playback);
            playback.follow(Some((&track, t)))
        });
        assert_eq!(results, [Ok(()), Err("the sound cannot be read: it is empty".into()), Ok(())]);
    }
}
