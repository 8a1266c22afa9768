//! Animations. Step and cubic curves become keys joined by straight lines, which is all that a motion has.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, DVec4};

use super::data::Data;
use super::dialect::Value;
use crate::anim::Blend;
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::document::{Curves, Keys};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{NodeClip, frame_time, unit};
use crate::rigging::bake;

/// How far a baked cubic may stray: radians, or a share of the range of its values.
const TOLERANCE: f64 = 2e-5;

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// `morph_counts` has an entry for each node.
pub fn read(
    json: Value,
    data: &Data,
    morph_counts: &[usize],
    importer: &mut Importer,
) -> ImportResult<NodeClip> {
    let (samplers, mut clip) =
        (json.list("samplers")?, NodeClip { name: json.name().unwrap_or_default(), ..NodeClip::default() });
    let mut tracks: BTreeMap<usize, Curves> = BTreeMap::new();
    for channel in json.list("channels")? {
        let (target, sampler) =
            (channel.required("target")?, *channel.required("sampler")?.entry_in(&samplers)?);
        // Such a channel is for an extension, and the specification says to pass over it.
        let Some(node) = target.get("node") else {
            let message =
                format!("a channel of the clip {} moves no node, and is left out", quoted(&clip.name));
            importer.add_finding(Finding::note(Code::LeftOut, message));
            continue;
        };
        let (node, path) = (node.index_in(morph_counts)?, target.required("path")?);
        let (kind, curves) = match &*path.json.text() {
            "translation" | "scale" => ("VEC3", 1),
            "rotation" => ("VEC4", 1),
            "weights" if morph_counts[node] == 0 => continue,
            "weights" => ("SCALAR", morph_counts[node]),
            _ => return path.refuse("translation, rotation, scale or weights"),
        };
        let sampler = Sampler::read(sampler, kind, curves, data, importer)?;
        clip.duration = sampler.times.last().map_or(clip.duration, |&last| clip.duration.max(last));
        match &*path.json.text() {
            "translation" => {
                tracks.entry(node).or_default().pos = sampler.keys(0, DVec4::truncate, importer)?
            }
            "scale" => {
                tracks.entry(node).or_default().scale = sampler.keys::<DVec3>(0, DVec4::truncate, importer)?
            }
            "rotation" => {
                tracks.entry(node).or_default().quat =
                    sampler.keys(0, |raw| unit(DQuat::from_vec4(raw)), importer)?
            }
            _ => {
                clip.morphs.retain(|&(other, ..)| other != node);
                for curve in 0..curves {
                    clip.morphs.push((node, curve, sampler.keys(curve, |raw| raw.x, importer)?));
                }
            }
        }
    }
    clip.tracks = tracks.into_iter().collect();
    Ok(clip)
}

struct Sampler {
    interpolation: Interpolation,
    times: Vec<f64>,
    output: super::data::Numbers,
    /// Morph weights hold one curve for each target.
    curves: usize,
}

impl Sampler {
    fn read(
        json: Value,
        kind: &str,
        curves: usize,
        data: &Data,
        importer: &mut Importer,
    ) -> ImportResult<Self> {
        let interpolation = match json.get("interpolation") {
            None => Interpolation::Linear,
            Some(word) => match &*word.json.text() {
                "STEP" => Interpolation::Step,
                "LINEAR" => Interpolation::Linear,
                "CUBICSPLINE" => Interpolation::Cubic,
                _ => return word.refuse("STEP, LINEAR or CUBICSPLINE"),
            },
        };
        let input = json.required("input")?;
        let times: Vec<_> =
            data.read(input, &["SCALAR"], None, importer)?.values.into_iter().map(frame_time).collect();
        if !times.is_sorted() {
            return Err(input.error("has times that run backwards"));
        }
        let count = times.len() * curves * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        Ok(Self {
            interpolation,
            times,
            output: data.read(json.required("output")?, &[kind], Some(count), importer)?,
            curves,
        })
    }

    fn element(&self, index: usize, curve: usize) -> DVec4 {
        let (mut padded, own) = ([0.0; 4], self.output.at(index * self.curves + curve));
        padded[..own.len()].copy_from_slice(own);
        padded.into()
    }

    fn keys<V: Blend>(
        &self,
        curve: usize,
        convert: impl Fn(DVec4) -> V,
        importer: &mut Importer,
    ) -> ImportResult<Keys<V>> {
        let (times, element) = (&self.times, |index| self.element(index, curve));
        let mut keys = Vec::new();
        if self.interpolation != Interpolation::Cubic {
            for (index, &t) in times.iter().enumerate() {
                if self.interpolation == Interpolation::Step && index > 0 {
                    keys.push((t, convert(element(index - 1))));
                }
                keys.push((t, convert(element(index))));
            }
            return Ok(keys);
        }
        // Each key is an incoming tangent, a value and an outgoing tangent.
        let value = |key: usize| element(3 * key + 1);
        let range = (0..times.len()).map(|key| value(key).distance(value(0))).fold(0.0, f64::max);
        keys.extend(times.first().map(|&t| (t, convert(value(0)))));
        for (key, span) in times.windows(2).enumerate() {
            let (length, from, to) = (span[1] - span[0], value(key), value(key + 1));
            let (leaving, arriving) = (element(3 * key + 2) * length, element(3 * key + 3) * length);
            let hermite = |t: f64| {
                let u = if length > 0.0 { (t - span[0]) / length } else { 1.0 };
                convert(
                    from + (to - from) * (u * u * (3.0 - 2.0 * u))
                        + (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u)),
                )
            };
            let baked = bake(
                [span[0], span[1]],
                TOLERANCE * range.max(leaving.length()).max(arriving.length()).max(1e-3),
                hermite,
            );
            importer.spend(5 * baked.len())?;
            keys.extend(&baked[1..]);
        }
        Ok(keys)
    }
}
