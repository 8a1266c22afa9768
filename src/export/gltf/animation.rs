//! The whole film as one animation of straight lines, with a key at each frame and more where the motion needs them.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use super::container::{Container, Usage, append};
use crate::anim::{Blend, Clip};
use crate::base::error::Result;
use crate::base::math::{Bounds, Transform};
use crate::export::check_size;
use crate::rigging::{bake, drop_repeats};
use crate::scene::Scene;

/// Radians; a share of a translation's range, or of one unit if that is less; or a scale or a weight itself.
const TOLERANCE: f64 = 1e-4;

pub struct Animation {
    duration: f64,
    frames: Vec<f64>,
    /// `null` until something moves.
    channels: Value,
    samplers: Value,
}

impl Animation {
    pub fn new(scene: &Scene) -> Self {
        let frames = (0..=scene.frame_count()).map(|frame| f64::from(frame) / scene.fps()).collect();
        Self { duration: scene.duration(), frames, channels: Value::Null, samplers: Value::Null }
    }

    /// The frames and the end, with those of `keys` that fall between.
    pub fn times(&self, keys: impl Iterator<Item = f64>) -> Vec<f64> {
        let inside = self.frames.iter().copied().chain(keys).filter(|t| (0.0..self.duration).contains(t));
        let mut times: Vec<_> = inside.chain([self.duration]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// As `times`, with the keys in each of the clip's cycles. A cycle shorter than a frame counts once.
    pub fn times_in(&self, clip: &Clip, keys: impl Iterator<Item = f64>) -> Vec<f64> {
        let keys: Vec<_> = keys.filter(|&t| t < clip.duration).chain([clip.duration]).collect();
        let cycles = Some((self.duration / clip.duration).ceil())
            .filter(|&cycles| clip.looping && cycles <= self.frames.len() as f64);
        self.times(
            (0..cycles.unwrap_or(1.0) as u32)
                .flat_map(|cycle| keys.iter().map(move |t| t + f64::from(cycle) * clip.duration)),
        )
    }

    /// A loop's last key is where the loop ends, and not where it starts again.
    fn bake<V: Blend>(&self, times: &[f64], tolerance: f64, value: impl Fn(f64) -> V) -> Vec<(f64, V)> {
        let mut keys =
            bake(times.iter().copied(), tolerance, |t| value(t.min(self.duration * (1.0 - 1e-12))));
        drop_repeats(&mut keys);
        // A player takes the last key of all for the length.
        keys.extend(
            keys.last().filter(|last| last.0 < self.duration).map(|&(_, value)| (self.duration, value)),
        );
        keys
    }

    /// Adds a channel for each part of the node's transform that is ever unlike `rest`.
    pub fn add_transform(
        &mut self,
        out: &mut Container,
        node: usize,
        rest: Transform,
        times: &[f64],
        at: impl Fn(f64) -> Transform,
    ) -> Result<()> {
        let target = |path: &str| json!({"node": node, "path": path});
        let range =
            Bounds::around(times.iter().map(|&t| at(t).translation)).map_or(0.0, |range| range.radius());
        let translations = self.bake(times, TOLERANCE * range.clamp(1e-6, 1.0), |t| at(t).translation);
        let scales = self.bake(times, TOLERANCE * rest.scale.length().max(1e-6), |t| at(t).scale);
        for (path, keys, rest) in
            [("translation", translations, rest.translation), ("scale", scales, rest.scale)]
        {
            if keys.iter().any(|key| key.1.gap(rest) > 1e-9 * rest.length()) {
                self.add(out, target(path), keys, |value: DVec3| [value.as_vec3().to_array()])?;
            }
        }
        let mut turns = self.bake(times, TOLERANCE, |t| at(t).rotation.normalize());
        if turns.iter().any(|key| key.1.gap(rest.rotation) > 1e-9) {
            // Some players do not look for the short arc.
            for next in 1..turns.len() {
                turns[next].1 = turns[next].1 * turns[next].1.dot(turns[next - 1].1).signum();
            }
            self.add(out, target("rotation"), turns, |value: DQuat| [value.as_quat().to_array()])?;
        }
        Ok(())
    }

    /// One channel for the numbers that `at` gives for each index of `rest`. False if they never differ from those.
    pub fn add_numbers(
        &mut self,
        out: &mut Container,
        target: Value,
        rest: &[f64],
        times: &[f64],
        at: impl Fn(usize, f64) -> f64,
    ) -> Result<bool> {
        let curves: Vec<_> =
            (0..rest.len()).map(|index| self.bake(times, TOLERANCE, |t| at(index, t))).collect();
        if curves.iter().zip(rest).all(|(keys, &rest)| keys.iter().all(|key| key.1 == rest)) {
            return Ok(false);
        }
        let mut times: Vec<_> = curves.iter().flatten().map(|key| key.0).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let end = self.duration * (1.0 - 1e-12);
        let keys = times.into_iter().map(|t| (t, t.min(end))).collect();
        self.add(out, target, keys, |t| Vec::from_iter((0..rest.len()).map(|index| [at(index, t) as f32])))?;
        Ok(true)
    }

    fn add<V, E, const N: usize>(
        &mut self,
        out: &mut Container,
        target: Value,
        keys: Vec<(f64, V)>,
        elements: impl Fn(V) -> E,
    ) -> Result<()>
    where
        E: IntoIterator<Item = [f32; N]>,
    {
        // Times must rise. Narrowing can join the two sides of a jump, so the earlier is moved back.
        let mut later = f32::INFINITY;
        let narrowed = keys.into_iter().rev().map_while(|(t, value)| {
            later = (t as f32).min(later.next_down());
            (later >= 0.0).then_some(([later], value))
        });
        let (times, values): (Vec<_>, Vec<_>) = Vec::from_iter(narrowed).into_iter().rev().unzip();
        let values: Vec<_> = values.into_iter().flat_map(elements).collect();
        let sampler =
            json!({"input": out.floats(&times, Usage::Other), "output": out.floats(&values, Usage::Other)});
        append(&mut self.channels, json!({"sampler": append(&mut self.samplers, sampler), "target": target}));
        check_size(out.buffer.len())
    }

    pub fn finish(self, out: &mut Container) {
        if !self.channels.is_null() {
            out.push(
                "animations",
                json!({"name": "film", "channels": self.channels, "samplers": self.samplers}),
            );
        }
    }
}
