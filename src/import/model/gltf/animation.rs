//! glTF's animations. Step and cubic curves become keys joined by straight lines, which is all that a motion has.

use std::collections::BTreeMap;

use glam::{DQuat, DVec4};

use super::accessors::{Accessors, ElementType, Elements, SCALAR};
use super::channel_target::{self, Property};
use super::dialect::Value;
use crate::anim::Blend;
use crate::document::{Curves, Keys};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{
    MorphTarget, NodeClip, VisibilityKeys, normalize_or_identity, snap_to_frame,
};
use crate::rigging::bake;

/// How far a baked cubic may stray: radians, or a share of the range of its values.
const TOLERANCE: f64 = 2e-5;

/// `morph_counts` says how many morph targets each node has.
pub fn read(
    animation: Value,
    accessors: &Accessors,
    morph_counts: &[usize],
    importer: &mut Importer,
) -> ImportResult<(NodeClip, VisibilityKeys)> {
    let samplers = animation.list("samplers")?;
    let mut clip = NodeClip { name: animation.name().unwrap_or_default(), ..NodeClip::default() };
    let mut tracks: BTreeMap<usize, Curves> = BTreeMap::new();
    let mut morphs = BTreeMap::new();
    let mut visibility_keys = VisibilityKeys::new();
    for channel in animation.list("channels")? {
        let target = channel.required("target")?;
        let sampler = *channel.required("sampler")?.entry_in(&samplers)?;
        let Some((node, property)) = channel_target::read(target, morph_counts, importer)? else {
            continue;
        };
        let curve_count = if property == Property::MorphWeights { morph_counts[node] } else { 1 };
        if curve_count == 0 {
            continue;
        }
        let sampler = Sampler::read(sampler, property.element_type(), curve_count, accessors, importer)?;
        if let Some(&last) = sampler.times.last() {
            clip.duration = clip.duration.max(last);
        }
        match property {
            Property::Translation => {
                tracks.entry(node).or_default().pos = sampler.keys(0, DVec4::truncate, importer)?
            }
            Property::Rotation => {
                tracks.entry(node).or_default().quat = sampler.keys(0, rotation, importer)?
            }
            Property::Scale => {
                tracks.entry(node).or_default().scale = sampler.keys(0, DVec4::truncate, importer)?
            }
            Property::MorphWeights => {
                for index in 0..curve_count {
                    morphs.insert(
                        MorphTarget { node, index },
                        sampler.keys(index, |element| element.x, importer)?,
                    );
                }
            }
            Property::MorphWeight(index) => {
                morphs.insert(MorphTarget { node, index }, sampler.keys(0, |element| element.x, importer)?);
            }
            Property::Visibility => visibility_keys.push((node, sampler.flags())),
        }
    }
    clip.tracks = tracks.into_iter().collect();
    clip.morphs = morphs.into_iter().collect();
    Ok((clip, visibility_keys))
}

pub fn rotation(element: DVec4) -> DQuat {
    normalize_or_identity(DQuat::from_vec4(element))
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    /// Each key is three elements: an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

pub struct Sampler {
    interpolation: Interpolation,
    /// In seconds, sorted.
    times: Vec<f64>,
    output: Elements,
    /// How many curves are interleaved in `output`: one for each morph target, or else one.
    curve_count: usize,
}

impl Sampler {
    pub fn read(
        sampler: Value,
        element_type: ElementType,
        curve_count: usize,
        accessors: &Accessors,
        importer: &mut Importer,
    ) -> ImportResult<Self> {
        let interpolation = match sampler.get("interpolation") {
            None => Interpolation::Linear,
            Some(word) => match &*word.json.text() {
                "STEP" => Interpolation::Step,
                "LINEAR" => Interpolation::Linear,
                "CUBICSPLINE" => Interpolation::Cubic,
                _ => return word.refuse("STEP, LINEAR or CUBICSPLINE"),
            },
        };
        let input = sampler.required("input")?;
        let times = accessors.read(input, &[SCALAR], None, importer)?.numbers;
        let times: Vec<_> = times.into_iter().map(snap_to_frame).collect();
        if !times.is_sorted() {
            return Err(input.error("has times that run backwards"));
        }
        let count = times.len() * curve_count * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let output = accessors.read(sampler.required("output")?, &[element_type], Some(count), importer)?;
        Ok(Self { interpolation, times, output, curve_count })
    }

    /// Padded with zeros.
    fn element(&self, curve: usize, index: usize) -> DVec4 {
        let numbers = self.output.at(index * self.curve_count + curve);
        let mut padded = [0.0; 4];
        padded[..numbers.len()].copy_from_slice(numbers);
        padded.into()
    }

    /// Whether each key's value is other than zero.
    fn flags(&self) -> Keys<bool> {
        let value = |key: usize| {
            self.element(0, if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key })
        };
        self.times.iter().enumerate().map(|(key, &t)| (t, value(key).x != 0.0)).collect()
    }

    /// `convert` makes a value of an element.
    pub fn keys<V: Blend>(
        &self,
        curve: usize,
        convert: impl Fn(DVec4) -> V,
        importer: &mut Importer,
    ) -> ImportResult<Keys<V>> {
        if self.interpolation == Interpolation::Cubic {
            return self.baked_cubic_keys(curve, convert, importer);
        }
        let mut keys = Vec::new();
        for (index, &t) in self.times.iter().enumerate() {
            if self.interpolation == Interpolation::Step && index > 0 {
                keys.push((t, convert(self.element(curve, index - 1))));
            }
            keys.push((t, convert(self.element(curve, index))));
        }
        Ok(keys)
    }

    fn baked_cubic_keys<V: Blend>(
        &self,
        curve: usize,
        convert: impl Fn(DVec4) -> V,
        importer: &mut Importer,
    ) -> ImportResult<Keys<V>> {
        let Some(&first_time) = self.times.first() else { return Ok(Vec::new()) };
        let value = |key: usize| self.element(curve, 3 * key + 1);
        let range = (0..self.times.len()).map(|key| value(key).distance(value(0))).fold(0.0, f64::max);
        let mut keys = vec![(first_time, convert(value(0)))];
        for (key, span) in self.times.windows(2).enumerate() {
            let length = span[1] - span[0];
            let from = value(key);
            let to = value(key + 1);
            let leaving = self.element(curve, 3 * key + 2) * length;
            let arriving = self.element(curve, 3 * key + 3) * length;
            let hermite = |t: f64| {
                let u = if length > 0.0 { (t - span[0]) / length } else { 1.0 };
                convert(
                    from + (to - from) * (u * u * (3.0 - 2.0 * u))
                        + (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u)),
                )
            };
            let tolerance = TOLERANCE * range.max(leaving.length()).max(arriving.length()).max(1e-3);
            let baked = bake([span[0], span[1]], tolerance, hermite);
            importer.spend(5 * baked.len())?;
            keys.extend(&baked[1..]);
        }
        Ok(keys)
    }
}
