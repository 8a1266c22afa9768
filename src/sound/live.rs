//! An endless stream of samples for a sound device, which follows a playhead.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Soundtrack, sample_at};

/// This many samples are mixed at a time.
const BLOCK_SAMPLES: usize = 480;
/// The sound is moved only when it is this far from the picture, since each move is a click.
const MAX_DRIFT_SECONDS: f64 = 0.1;

/// What the window's thread and the device's thread share. It holds `None` for silence.
pub type SharedPlayback = Arc<Mutex<Option<Playback>>>;

pub struct Playback {
    track: Arc<Soundtrack>,
    /// The first of the film's samples that has not been mixed.
    next_sample: i64,
}

/// Makes the stream follow the playhead: a soundtrack and a time in it, in seconds, or `None` for silence.
pub fn follow_playhead(shared: &SharedPlayback, playhead: Option<(&Arc<Soundtrack>, f64)>) {
    let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let Some((track, t)) = playhead else {
        *shared = None;
        return;
    };
    let mut next_sample = sample_at(t);
    if let Some(playback) = &*shared
        && (playback.next_sample - next_sample).abs() < sample_at(MAX_DRIFT_SECONDS)
    {
        next_sample = playback.next_sample;
    }
    *shared = Some(Playback { track: Arc::clone(track), next_sample });
}

/// Gives the left and the right channel in turn.
pub struct Stream {
    shared: SharedPlayback,
    block: [[f32; 2]; BLOCK_SAMPLES],
    /// The index of the next level in the flattened block. At 0, the block is used up.
    next_index: usize,
}

impl Stream {
    pub fn new(shared: SharedPlayback) -> Self {
        Self { shared, block: [[0.0; 2]; BLOCK_SAMPLES], next_index: 0 }
    }

    fn mix_block(&mut self) {
        match &mut *self.shared.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(playback) => {
                playback.track.mix(playback.next_sample, &mut self.block);
                playback.next_sample += BLOCK_SAMPLES as i64;
            }
            None => self.block.fill([0.0; 2]),
        }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next_index == 0 {
            self.mix_block();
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
    use crate::sound::{RATE, Voice};

    #[test]
    fn the_stream_follows_a_seek_runs_on_through_small_drift_and_is_silent_when_paused() {
        let samples = (0..RATE).map(|index| [index as f32 / RATE as f32; 2]).collect();
        let track = Arc::new(Soundtrack {
            voices: vec![Voice {
                samples,
                span: FadeSpan { start: 0.0, until: 1.0, fade: 0.0 },
                gain: 1.0,
                distance_gain: None,
            }],
        });
        let mut stream = Stream::new(SharedPlayback::default());
        let heard = [Some(0.5), Some(0.55), Some(0.25), None].map(|t| {
            follow_playhead(&stream.shared, t.map(|t| (&track, t)));
            Vec::from_iter(stream.by_ref().take(2 * BLOCK_SAMPLES))[0]
        });
        assert_eq!(heard, [0.5, 0.51, 0.25, 0.0]);
    }
}
