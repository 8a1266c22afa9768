//! Gathers one channel's linear keys, a stretch of the film at a time, in the form that the file holds.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::{DQuat, DVec3, Quat};

use crate::anim::Blend;
use crate::rigging::bake;

/// A value that a channel can animate, as `N` floats.
pub trait KeyValue<const N: usize>: Blend {
    /// `previous` is what the key before holds.
    fn floats(self, previous: Option<[f32; N]>) -> [f32; N];
}

impl KeyValue<1> for f64 {
    fn floats(self, _: Option<[f32; 1]>) -> [f32; 1] {
        [self as f32]
    }
}

impl KeyValue<3> for DVec3 {
    fn floats(self, _: Option<[f32; 3]>) -> [f32; 3] {
        self.as_vec3().to_array()
    }
}

impl KeyValue<4> for DQuat {
    /// Some players do not look for the short arc, so each key takes the sign that is nearer to the one before.
    fn floats(self, previous: Option<[f32; 4]>) -> [f32; 4] {
        let rotation = self.as_quat();
        let sign = previous.map_or(1.0, |previous| rotation.dot(Quat::from_array(previous)).signum());
        (rotation * sign).to_array()
    }
}

pub struct Channel<V, const N: usize> {
    rest: V,
    /// How far the keys may stray from the motion.
    tolerance: f64,
    /// The greatest distance of any key from `rest`.
    pub reach: f64,
    /// The latest key, and whether it is left out so far because it only repeats the one before.
    latest: Option<(f64, V, bool)>,
    pub times: Vec<f64>,
    pub values: Vec<[f32; N]>,
}

impl<V: KeyValue<N>, const N: usize> Channel<V, N> {
    pub fn new(rest: V, tolerance: f64) -> Self {
        Self { rest, tolerance, reach: 0.0, latest: None, times: Vec::new(), values: Vec::new() }
    }

    /// Bakes a stretch, which starts at the time at which the one before it ended.
    pub fn extend(&mut self, times: &[f64], value_at: impl Fn(f64) -> V) {
        let shared_keys = usize::from(self.latest.is_some());
        for &(t, value) in &bake(times.iter().copied(), self.tolerance, value_at)[shared_keys..] {
            let is_repeat = self.latest.is_some_and(|(_, latest, _)| latest.distance_to(value) == 0.0);
            if !is_repeat {
                self.end_hold();
                self.push(t, value);
            }
            self.latest = Some((t, value, is_repeat));
        }
    }

    /// Gives a value that is being held its last key. A player takes the latest key for the animation's length.
    pub fn end_hold(&mut self) {
        if let Some((t, value, true)) = self.latest {
            self.push(t, value);
            self.latest = Some((t, value, false));
        }
    }

    /// What its keys take in the file.
    pub fn bytes(&self) -> usize {
        self.times.len() * size_of::<f32>() * (1 + N)
    }

    fn push(&mut self, t: f64, value: V) {
        self.reach = self.reach.max(value.distance_to(self.rest));
        self.times.push(t);
        self.values.push(value.floats(self.values.last().copied()));
    }
}

/// Cuts `times` into short stretches, each of which starts at the last time of the one before.
pub fn stretches(times: &[f64]) -> impl Iterator<Item = &[f64]> {
    const SPANS: usize = 16;
    let starts = (0..times.len().max(2) - 1).step_by(SPANS);
    starts.map(|start| &times[start..times.len().min(start + SPANS + 1)])
}

/// Samples of one stretch. Each channel is baked alone, and most of them ask for the same times.
pub struct Samples<T, F> {
    sample: F,
    /// By the bits of the time.
    known: RefCell<HashMap<u64, Vec<T>>>,
}

impl<T: Copy, F: Fn(f64) -> Vec<T>> Samples<T, F> {
    pub fn new(sample: F) -> Self {
        Self { sample, known: Default::default() }
    }

    pub fn get(&self, t: f64, index: usize) -> T {
        self.known.borrow_mut().entry(t.to_bits()).or_insert_with(|| (self.sample)(t))[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hold_across_stretches_keeps_only_its_two_ends() {
        let times: Vec<_> = (0..=50).map(f64::from).collect();
        let mut channel = Channel::new(0.0, 1e-4);
        for stretch in stretches(&times) {
            channel.extend(stretch, |t| t.min(2.0) + (t - 40.0).clamp(0.0, 1.0));
        }
        channel.end_hold();
        assert_eq!(channel.times, [0.0, 1.0, 2.0, 40.0, 41.0, 50.0]);
        assert_eq!(channel.values.as_flattened(), [0.0, 1.0, 2.0, 2.0, 3.0, 3.0]);
        assert_eq!(channel.reach, 3.0);
    }
}
