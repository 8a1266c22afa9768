//! The playhead. It shows whole frames only, so what is seen is a frame of the film.
//!
//! While it is paused it may be past the end, since a key there is how a film gets longer.

use std::time::Duration;

use crate::base::limits;
use crate::scene::Scene;

pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

/// How long the film's whole frames last, in seconds.
pub fn film_length(scene: &Scene) -> f64 {
    scene.time_of(scene.frame_count())
}

pub struct Transport {
    /// In the scene's seconds.
    playhead: f64,
    /// The window's time at the last advance, while playing.
    advanced_at: Option<f64>,
    is_playing: bool,
    pub is_looping: bool,
    /// One of `SPEEDS`.
    pub speed: f64,
}

impl Transport {
    pub fn new(paused_at: Option<f64>) -> Self {
        Self {
            playhead: paused_at.unwrap_or(0.0),
            advanced_at: None,
            is_playing: paused_at.is_none(),
            is_looping: true,
            speed: 1.0,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// The number of the frame that shows, from 0.
    pub fn frame_number(&self, scene: &Scene) -> u32 {
        // A playhead that was put on a frame must not be a hair before it.
        ((self.playhead * scene.fps() + 1e-6) as u32).min(limits::FRAMES)
    }

    /// The time of the frame that shows, in seconds.
    pub fn time(&self, scene: &Scene) -> f64 {
        scene.time_of(self.frame_number(scene))
    }

    /// Playing from the last frame starts again at the first.
    pub fn play_or_pause(&mut self, scene: &Scene) {
        if !self.is_playing && self.frame_number(scene) >= scene.frame_count() - 1 {
            self.playhead = 0.0;
        }
        self.is_playing = !self.is_playing;
        self.advanced_at = None;
    }

    pub fn pause(&mut self) {
        self.is_playing = false;
    }

    /// Pauses at this frame.
    pub fn seek(&mut self, frame_number: i64, scene: &Scene) {
        self.pause();
        self.playhead = frame_number.clamp(0, limits::FRAMES.into()) as f64 / scene.fps();
    }

    /// Pauses this many frames on.
    pub fn step(&mut self, frames: i64, scene: &Scene) {
        self.seek(i64::from(self.frame_number(scene)) + frames, scene);
    }

    /// Goes this many places up the list of speeds.
    pub fn shift_speed(&mut self, places: isize) {
        let index = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or(0);
        self.speed = SPEEDS[index.saturating_add_signed(places).min(SPEEDS.len() - 1)];
    }

    /// Catches up with the window's time `now`. Gives the wait until the next frame, unless it is paused.
    pub fn advance(&mut self, now: f64, scene: &Scene) -> Option<Duration> {
        if !self.is_playing {
            return None;
        }
        let elapsed = now - self.advanced_at.unwrap_or(now);
        self.advanced_at = Some(now);
        self.playhead = self.playhead.max(0.0) + elapsed * self.speed;

        let length = film_length(scene);
        if self.playhead >= length && !self.is_looping {
            self.seek(i64::from(scene.frame_count()) - 1, scene);
            return None;
        }
        self.playhead %= length;
        let next_frame_time = scene.time_of(self.frame_number(scene) + 1);
        let wait = (next_frame_time - self.playhead) / self.speed;
        Some(Duration::try_from_secs_f64(wait).unwrap_or(Duration::ZERO))
    }
}
