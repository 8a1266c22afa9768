//! Bakes the whole film to one animation of linear keys: one at each frame, and more where the motion needs them.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use super::glb::{GlbBuilder, ViewUsage};
use crate::anim::{Blend, Clip};
use crate::base::error::Result;
use crate::base::math::{Bounds, Transform};
use crate::rigging::{bake, drop_repeats};
use crate::scene::Scene;

/// How far the keys may stray from the motion. It is in radians for a rotation, and absolute for a single number. For a
/// scale it is a share of the scale at rest, and for a translation, of its range or of one unit if that is less.
const TOLERANCE: f64 = 1e-4;
/// A part of a transform that stays this close to its rest value needs no channel. It is in radians for a rotation,
/// and otherwise a share of the rest value.
const STILL: f64 = 1e-9;

pub struct FilmAnimation {
    duration: f64,
    /// The time of each frame, and of the one after the last.
    frame_times: Vec<f64>,
    channels: Vec<Value>,
    /// One for each channel.
    samplers: Vec<Value>,
}

impl FilmAnimation {
    pub fn new(scene: &Scene) -> Self {
        let frame_times = (0..=scene.frame_count()).map(|frame| scene.time_of(frame)).collect();
        Self { duration: scene.duration(), frame_times, channels: Vec::new(), samplers: Vec::new() }
    }

    /// The times at which to start baking, in order: the frames, the film's end, and any of `key_times` in between.
    pub fn sample_times(&self, key_times: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let times = self.frame_times.iter().copied().chain(key_times);
        sorted_once_each(times.filter(|t| (0.0..self.duration).contains(t)).chain([self.duration]))
    }

    /// As `sample_times`, for keys in clip time. They are repeated for each cycle, unless it is shorter than a frame.
    pub fn sample_times_in_clip(&self, clip: &Clip, key_times: impl Iterator<Item = f64>) -> Vec<f64> {
        let in_cycle: Vec<_> = key_times.filter(|&t| t < clip.duration).chain([clip.duration]).collect();
        let cycles_in_film = (self.duration / clip.duration).ceil();
        let repeats = clip.looping && cycles_in_film <= self.frame_times.len() as f64;
        let cycles = if repeats { cycles_in_film as u32 } else { 1 };
        let starts = (0..cycles).map(|cycle| f64::from(cycle) * clip.duration);
        self.sample_times(starts.flat_map(|start| in_cycle.iter().map(move |t| t + start)))
    }

    /// Adds a channel for each of the node's translation, scale and rotation that ever differs from `rest`.
    pub fn add_transform(
        &mut self,
        glb: &mut GlbBuilder,
        node: usize,
        rest: Transform,
        times: &[f64],
        transform_at: impl Fn(f64) -> Transform,
    ) -> Result<()> {
        let target = |path: &str| json!({"node": node, "path": path});

        let positions = times.iter().map(|&t| transform_at(t).translation);
        let range = Bounds::around(positions).map_or(0.0, |bounds| bounds.radius());
        let translations =
            self.bake(times, TOLERANCE * range.clamp(1e-6, 1.0), |t| transform_at(t).translation);
        self.add_vectors(glb, target("translation"), rest.translation, &translations)?;

        let scales = self.bake(times, TOLERANCE * rest.scale.length().max(1e-6), |t| transform_at(t).scale);
        self.add_vectors(glb, target("scale"), rest.scale, &scales)?;

        let rotations = self.bake(times, TOLERANCE, |t| transform_at(t).rotation.normalize());
        self.add_rotations(glb, target("rotation"), rest.rotation, rotations)
    }

    /// Adds one channel for a list of numbers, and returns true, unless they never differ from `rest`.
    /// `number_at` takes an index into `rest`, and a time.
    pub fn add_numbers(
        &mut self,
        glb: &mut GlbBuilder,
        target: Value,
        rest: &[f64],
        times: &[f64],
        number_at: impl Fn(usize, f64) -> f64,
    ) -> Result<bool> {
        let curves: Vec<_> =
            (0..rest.len()).map(|index| self.bake(times, TOLERANCE, |t| number_at(index, t))).collect();
        if curves.iter().zip(rest).all(|(keys, &rest)| keys.iter().all(|&(_, number)| number == rest)) {
            return Ok(false);
        }
        // The numbers share a channel, so each has a key wherever any of them needs one.
        let times = sorted_once_each(curves.iter().flatten().map(|&(t, _)| t));
        let keys: Vec<_> = times.into_iter().map(|t| (t, self.before_end(t))).collect();
        let numbers = |t: f64| Vec::from_iter((0..rest.len()).map(|index| [number_at(index, t) as f32]));
        self.add_channel(glb, target, &keys, numbers)?;
        Ok(true)
    }

    /// Adds the animation to the file, if anything moves.
    pub fn finish(self, glb: &mut GlbBuilder) {
        if !self.channels.is_empty() {
            glb.add(
                "animations",
                json!({"name": "film", "channels": self.channels, "samplers": self.samplers}),
            );
        }
    }

    /// The time at which to sample a key. A loop's last key must be where it ends, and not where it starts again.
    fn before_end(&self, t: f64) -> f64 {
        t.min(self.duration * (1.0 - 1e-12))
    }

    fn bake<V: Blend>(&self, times: &[f64], tolerance: f64, value_at: impl Fn(f64) -> V) -> Vec<(f64, V)> {
        let mut keys = bake(times.iter().copied(), tolerance, |t| value_at(self.before_end(t)));
        drop_repeats(&mut keys);
        // A player takes the latest key for the animation's length.
        if let Some(&(t, value)) = keys.last()
            && t < self.duration
        {
            keys.push((self.duration, value));
        }
        keys
    }

    fn add_vectors(
        &mut self,
        glb: &mut GlbBuilder,
        target: Value,
        rest: DVec3,
        keys: &[(f64, DVec3)],
    ) -> Result<()> {
        if !keys.iter().any(|&(_, vector)| vector.distance_to(rest) > STILL * rest.length()) {
            return Ok(());
        }
        self.add_channel(glb, target, keys, |vector| [vector.as_vec3().to_array()])
    }

    fn add_rotations(
        &mut self,
        glb: &mut GlbBuilder,
        target: Value,
        rest: DQuat,
        mut keys: Vec<(f64, DQuat)>,
    ) -> Result<()> {
        if !keys.iter().any(|&(_, rotation)| rotation.distance_to(rest) > STILL) {
            return Ok(());
        }
        // Some players do not look for the short arc, so each key takes the sign that is nearer to the one before.
        for index in 1..keys.len() {
            let previous = keys[index - 1].1;
            let rotation = keys[index].1;
            keys[index].1 = rotation * rotation.dot(previous).signum();
        }
        self.add_channel(glb, target, &keys, |rotation| [rotation.as_quat().to_array()])
    }

    /// `elements` gives what the sampler's output holds for one key.
    fn add_channel<V: Copy, E, const N: usize>(
        &mut self,
        glb: &mut GlbBuilder,
        target: Value,
        keys: &[(f64, V)],
        elements: impl Fn(V) -> E,
    ) -> Result<()>
    where
        E: IntoIterator<Item = [f32; N]>,
    {
        let times = narrowed_times(keys.iter().map(|&(t, _)| t));
        let kept_keys = &keys[keys.len() - times.len()..];
        let values: Vec<_> = kept_keys.iter().flat_map(|&(_, value)| elements(value)).collect();
        let input = glb.add_floats(&times, ViewUsage::Other);
        let output = glb.add_floats(&values, ViewUsage::Other);
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers.push(json!({"input": input, "output": output}));
        glb.check_size()
    }
}

fn sorted_once_each(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// The times as `f32`s that rise strictly, as glTF demands. Narrowing can join the two sides of a jump, so the earlier
/// one is moved back. Any at the start that this moves below zero are left out.
fn narrowed_times(times: impl DoubleEndedIterator<Item = f64>) -> Vec<[f32; 1]> {
    let mut narrowed = Vec::new();
    let mut earliest = f32::INFINITY;
    for t in times.rev() {
        earliest = (t as f32).min(earliest.next_down());
        if earliest < 0.0 {
            break;
        }
        narrowed.push([earliest]);
    }
    narrowed.reverse();
    narrowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_that_narrow_to_one_value_still_rise() {
        let times = narrowed_times([0.0, 1.0, 1.0 + 1e-12].into_iter());
        assert_eq!(times, [[0.0], [1.0_f32.next_down()], [1.0]]);
    }

    #[test]
    fn no_time_is_moved_below_zero() {
        assert_eq!(narrowed_times([0.0, 1e-60, 2.0].into_iter()), [[0.0], [2.0]]);
    }
}
