//! An endless stream of samples for a sound device, steered by a playhead.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Soundtrack, sample_at};

/// The samples that are mixed at a time.
const BLOCK: usize = 480;
/// The sound is moved only when it is this many seconds from the picture, since each move is a click.
const MOST_DRIFT: f64 = 0.1;

/// What is playing, and its next sample.
pub type Playing = Arc<Mutex<Option<(Arc<Soundtrack>, i64)>>>;

/// `now` is `None` for silence.
pub fn steer(playing: &Playing, now: Option<(&Arc<Soundtrack>, f64)>) {
    let mut playing = playing.lock().unwrap_or_else(PoisonError::into_inner);
    *playing = now.map(|(track, t)| {
        let on_course = playing
            .as_ref()
            .map(|&(_, at)| at)
            .filter(|at| (at - sample_at(t)).abs() < sample_at(MOST_DRIFT));
        (Arc::clone(track), on_course.unwrap_or(sample_at(t)))
    });
}

pub struct Stream {
    playing: Playing,
    block: [[f32; 2]; BLOCK],
    next: usize,
}

impl Stream {
    pub fn new(playing: Playing) -> Self {
        Self { playing, block: [[0.0; 2]; BLOCK], next: 0 }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 0 {
            match &mut *self.playing.lock().unwrap_or_else(PoisonError::into_inner) {
                Some((track, at)) => track.mix(std::mem::replace(at, *at + BLOCK as i64), &mut self.block),
                None => self.block.fill([0.0; 2]),
            }
        }
        let sample = self.block.as_flattened()[self.next];
        self.next = (self.next + 1) % (2 * BLOCK);
        Some(sample)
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
                window: FadeSpan { start: 0.0, until: 1.0, fade: 0.0 },
                gain: 1.0,
                nearness: None,
            }],
        });
        let mut stream = Stream::new(Playing::default());
        let heard = [Some(0.5), Some(0.55), Some(0.25), None].map(|t| {
            steer(&stream.playing, t.map(|t| (&track, t)));
            Vec::from_iter(stream.by_ref().take(2 * BLOCK))[0]
        });
        assert_eq!(heard, [0.5, 0.51, 0.25, 0.0]);
    }
}
