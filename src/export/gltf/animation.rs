//! Bakes the whole film, or one clip, to one animation of linear keys: one at each frame, and more where the motion needs them.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use super::channel::{Channel, Samples, stretches};
use super::glb::{GlbBuilder, ViewUsage};
use crate::anim::Clip;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::math::{Bounds, Transform};
use crate::draw::Mesh;
use crate::scene::{Body, ModelPose, Scene};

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

    pub fn of_clip(duration: f64, fps: f64) -> Self {
        let count = (duration * fps).min(limits::FRAMES.into()) as u32;
        let frame_times = (0..count).map(|frame| f64::from(frame) / fps).collect();
        Self { duration, frame_times, channels: Vec::new(), samplers: Vec::new() }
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
        self.add_transforms(glb, &[(node, rest)], times, |t| vec![transform_at(t)])
    }

    /// As `add_transform`, for nodes that are posed together. `transforms_at` gives one for each, in order.
    pub fn add_transforms(
        &mut self,
        glb: &mut GlbBuilder,
        nodes: &[(usize, Transform)],
        times: &[f64],
        transforms_at: impl Fn(f64) -> Vec<Transform>,
    ) -> Result<()> {
        let ranges = translation_ranges(times, &transforms_at);
        let mut all_channels: Vec<_> =
            nodes.iter().zip(ranges).map(|(&(_, rest), range)| TransformChannels::new(rest, range)).collect();
        for stretch in stretches(times) {
            let samples = Samples::new(|t| transforms_at(self.before_end(t)));
            for (index, channels) in all_channels.iter_mut().enumerate() {
                channels.translation.extend(stretch, |t| samples.get(t, index).translation);
                channels.scale.extend(stretch, |t| samples.get(t, index).scale);
                channels.rotation.extend(stretch, |t| samples.get(t, index).rotation.normalize());
            }
            glb.check_size_with(all_channels.iter().map(TransformChannels::bytes).sum())?;
        }
        for (&(node, rest), channels) in nodes.iter().zip(all_channels) {
            let target = |path: &str| json!({"node": node, "path": path});
            let TransformChannels { mut translation, mut scale, mut rotation } = channels;
            if translation.reach > STILL * rest.translation.length() {
                translation.end_hold();
                self.add_channel(glb, target("translation"), &translation.times, &translation.values)?;
            }
            if scale.reach > STILL * rest.scale.length() {
                scale.end_hold();
                self.add_channel(glb, target("scale"), &scale.times, &scale.values)?;
            }
            if rotation.reach > STILL {
                rotation.end_hold();
                self.add_channel(glb, target("rotation"), &rotation.times, &rotation.values)?;
            }
        }
        Ok(())
    }

    /// Adds one channel for a list of numbers, and returns true, unless they never differ from `rest`.
    pub fn add_numbers(
        &mut self,
        glb: &mut GlbBuilder,
        target: Value,
        rest: &[f64],
        times: &[f64],
        numbers_at: impl Fn(f64) -> Vec<f64>,
    ) -> Result<bool> {
        let mut channels: Vec<_> = rest.iter().map(|&rest| Channel::new(rest, TOLERANCE)).collect();
        for stretch in stretches(times) {
            let samples = Samples::new(|t| numbers_at(self.before_end(t)));
            for (index, channel) in channels.iter_mut().enumerate() {
                channel.extend(stretch, |t| samples.get(t, index));
            }
            glb.check_size_with(channels.iter().map(|channel| size_of_val(&channel.values[..])).sum())?;
        }
        if channels.iter().all(|channel| channel.reach == 0.0) {
            return Ok(false);
        }
        // The numbers share a channel, so each has a key wherever any of them needs one.
        let times = sorted_once_each(channels.into_iter().flat_map(|mut channel| {
            channel.end_hold();
            channel.times
        }));
        glb.check_size_with(times.len() * rest.len() * size_of::<f32>())?;
        let numbers = times.iter().flat_map(|&t| numbers_at(self.before_end(t)));
        self.add_channel(glb, target, &times, &Vec::from_iter(numbers.map(|number| [number as f32])))?;
        Ok(true)
    }

    /// Adds a channel for the weights of the morph targets of a node's mesh, if they ever change.
    pub fn add_morph_weights(
        &mut self,
        glb: &mut GlbBuilder,
        node: usize,
        Mesh { morphs, .. }: &Mesh,
        body: &Body,
        times: &[f64],
        pose_at: impl Fn(f64) -> Arc<ModelPose>,
    ) -> Result<()> {
        if morphs.is_empty() {
            return Ok(());
        }
        let rest: Vec<_> = morphs.iter().map(|morph| body.morphs[morph.target].1).collect();
        let weights_at = |t: f64| {
            let pose = pose_at(t);
            morphs.iter().map(|morph| pose.local.morphs[morph.target]).collect()
        };
        self.add_numbers(glb, json!({"node": node, "path": "weights"}), &rest, times, weights_at)?;
        Ok(())
    }

    /// If nothing moves, adds a channel that holds a node at its `rest` translation.
    pub fn hold_if_empty(&mut self, glb: &mut GlbBuilder, (node, rest): (usize, Transform)) -> Result<()> {
        if !self.channels.is_empty() {
            return Ok(());
        }
        let times = sorted_once_each([0.0, self.duration].into_iter());
        let values = vec![rest.translation.as_vec3().to_array(); times.len()];
        self.add_channel(glb, json!({"node": node, "path": "translation"}), &times, &values)
    }

    /// Adds the animation to the file, if anything moves. `entry` has its name.
    pub fn finish(self, glb: &mut GlbBuilder, mut entry: Value) {
        if !self.channels.is_empty() {
            entry["channels"] = self.channels.into();
            entry["samplers"] = self.samplers.into();
            glb.add("animations", entry);
        }
    }

    /// The time at which to sample a key. A loop's last key must be where it ends, and not where it starts again.
    fn before_end(&self, t: f64) -> f64 {
        t.min(self.duration * (1.0 - 1e-12))
    }

    /// `values` has the same number of elements for each of `times`.
    fn add_channel<const N: usize>(
        &mut self,
        glb: &mut GlbBuilder,
        target: Value,
        times: &[f64],
        values: &[[f32; N]],
    ) -> Result<()> {
        let kept_times = narrowed_times(times.iter().copied());
        let first_value = (times.len() - kept_times.len()) * (values.len() / times.len());
        let input = glb.add_floats(&kept_times, ViewUsage::Other);
        let output = glb.add_floats(&values[first_value..], ViewUsage::Other);
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers.push(json!({"input": input, "output": output}));
        glb.check_size_with(0)
    }
}

struct TransformChannels {
    translation: Channel<DVec3, 3>,
    scale: Channel<DVec3, 3>,
    rotation: Channel<DQuat, 4>,
}

impl TransformChannels {
    /// `range` is the box that the translation stays in.
    fn new(rest: Transform, range: Bounds) -> Self {
        Self {
            translation: Channel::new(rest.translation, TOLERANCE * range.radius().clamp(1e-6, 1.0)),
            scale: Channel::new(rest.scale, TOLERANCE * rest.scale.length().max(1e-6)),
            rotation: Channel::new(rest.rotation, TOLERANCE),
        }
    }

    fn bytes(&self) -> usize {
        self.translation.bytes() + self.scale.bytes() + self.rotation.bytes()
    }
}

/// The box that each transform's translation stays in. There is at least one time.
fn translation_ranges(times: &[f64], transforms_at: impl Fn(f64) -> Vec<Transform>) -> Vec<Bounds> {
    let mut ranges: Vec<_> =
        transforms_at(times[0]).iter().map(|first| Bounds::at(first.translation)).collect();
    for &t in &times[1..] {
        for (range, transform) in ranges.iter_mut().zip(transforms_at(t)) {
            *range = range.union(Bounds::at(transform.translation));
        }
    }
    ranges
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
