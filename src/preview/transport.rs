//! The playhead. It shows whole frames only, so what is seen is a frame of the film.

use std::time::Duration;

use crate::scene::Scene;

pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

/// How long the film's whole frames last, in seconds.
pub fn length(scene: &Scene) -> f64 {
    f64::from(scene.frame_count()) / scene.fps()
}

pub struct Transport {
    /// In the scene's seconds. Kept as it is when a reload shortens the film, in case the next one lengthens it.
    clock: f64,
    /// The window's time at the last advance, while playing.
    advanced_at: Option<f64>,
    playing: bool,
    pub looping: bool,
    pub speed: f64,
}

impl Transport {
    pub fn new(paused_at: Option<f64>) -> Self {
        Self {
            clock: paused_at.unwrap_or(0.0),
            advanced_at: None,
            playing: paused_at.is_none(),
            looping: true,
            speed: 1.0,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    pub fn frame(&self, scene: &Scene) -> u32 {
        ((self.clock * scene.fps() + 1e-6) as u32).min(scene.frame_count() - 1)
    }

    pub fn time(&self, scene: &Scene) -> f64 {
        f64::from(self.frame(scene)) / scene.fps()
    }

    pub fn toggle(&mut self, scene: &Scene) {
        if !self.playing && self.frame(scene) == scene.frame_count() - 1 {
            self.clock = 0.0;
        }
        (self.playing, self.advanced_at) = (!self.playing, None);
    }

    /// Pauses at this frame, or at the nearer end.
    pub fn seek(&mut self, frame: i64, scene: &Scene) {
        self.playing = false;
        self.clock = frame.clamp(0, i64::from(scene.frame_count()) - 1) as f64 / scene.fps();
    }

    pub fn step(&mut self, frames: i64, scene: &Scene) {
        let frame = i64::from(self.frame(scene)) + frames;
        self.seek(if self.looping { frame.rem_euclid(scene.frame_count().into()) } else { frame }, scene);
    }

    /// Goes this many places up the list of speeds.
    pub fn shift_speed(&mut self, places: isize) {
        let place = SPEEDS.iter().position(|&speed| speed == self.speed).unwrap_or(0);
        self.speed = SPEEDS[place.saturating_add_signed(places).min(SPEEDS.len() - 1)];
    }

    /// Catches up with the window's time `now`. Gives the wait until the next frame, unless it is paused.
    pub fn advance(&mut self, now: f64, scene: &Scene) -> Option<Duration> {
        if !self.playing {
            return None;
        }
        let length = length(scene);
        self.clock = self.clock.max(0.0) + (now - self.advanced_at.replace(now).unwrap_or(now)) * self.speed;
        if self.clock >= length && !self.looping {
            self.seek(i64::MAX, scene);
            return None;
        }
        self.clock %= length;
        let next = f64::from(self.frame(scene) + 1) / scene.fps();
        Duration::try_from_secs_f64((next - self.clock) / self.speed).ok().or(Some(Duration::ZERO))
    }
}
