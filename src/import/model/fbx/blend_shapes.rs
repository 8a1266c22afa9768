//! An FBX mesh's blend channels. Each becomes a morph that leads straight to its last shape, and one more for each
//! in-between shape, which adds what that shape differs from the straight way by.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::{affine, index, vector};
use crate::anim::Blend;
use crate::base::diagnostic::decimal;
use crate::document::{Keys, Morph};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::MorphTarget;

/// For the element id of each blend channel, the morph targets that it drives.
pub type BlendChannels = HashMap<u32, Vec<(MorphTarget, Option<InBetween>)>>;

/// The morphs of the node's mesh. `sources` has the file's index for each of the shape's vertices.
pub fn read(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    sources: &[usize],
    channels: &mut BlendChannels,
    importer: &mut Importer,
) -> ImportResult<Vec<Morph>> {
    let geometry_to_node = affine(&node.geometry_to_node);
    let mut morphs = Vec::new();
    for channel in mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()) {
        importer.spend(channel.keyframes.len().max(1) * (30 + 3 * sources.len()))?;
        let name = channel_name(channel, morphs.len());
        let driven = channels.entry(channel.element.element_id).or_default();
        let mut add = |name, weight, offsets: &[DVec3], in_between| {
            driven.push((MorphTarget { node: index(&node.element), index: morphs.len() }, in_between));
            morphs.push(Morph { name, alias: None, weight, offsets: sparse(offsets, geometry_to_node) });
        };
        let Some((last, earlier)) = channel.keyframes.split_last() else {
            add(name, channel.weight, &[], None);
            continue;
        };
        let full_weight = if last.target_weight == 0.0 { 1.0 } else { last.target_weight };
        let straight: Vec<_> = offsets_of(&last.shape, sources).map(|offset| offset / full_weight).collect();
        add(name.clone(), channel.weight, &straight, None);

        let mut stops: Vec<_> = channel.keyframes.iter().map(|key| key.target_weight).chain([0.0]).collect();
        stops.sort_by(f64::total_cmp);
        stops.dedup();
        for (key, next) in earlier.iter().zip(channel.keyframes.iter().skip(1)) {
            let stop = key.target_weight;
            if stop == 0.0 || stop == next.target_weight || !stop.is_finite() {
                importer.leave_out(
                    "these blend channels have an in-between shape that no weight leads to",
                    &name,
                );
                continue;
            }
            let in_between = InBetween::at(stop, &stops);
            let differences =
                offsets_of(&key.shape, sources).zip(&straight).map(|(offset, &end)| offset - end * stop);
            let name = format!("{name}@{}", decimal(100.0 * stop, 3));
            add(name, in_between.share(channel.weight), &Vec::from_iter(differences), Some(in_between));
        }
    }
    Ok(morphs)
}

/// Its name, or else its shape's, or else one that is made of `number`.
fn channel_name(channel: &ufbx::BlendChannel, number: usize) -> String {
    let elements = [Some(&channel.element), channel.target_shape.as_deref().map(|shape| &shape.element)];
    let named = elements.into_iter().flatten().find(|element| !element.name.is_empty());
    named.map_or_else(|| format!("morph{number}"), |element| element.name.to_string())
}

/// How far the shape moves each of `sources`.
fn offsets_of(shape: &ufbx::BlendShape, sources: &[usize]) -> impl Iterator<Item = DVec3> {
    let offset_at = |source: usize| {
        let entry = ufbx::get_blend_shape_offset_index(shape, source) as usize;
        Some(vector(*shape.position_offsets.get(entry)?) * shape.offset_weights.get(entry).unwrap_or(&1.0))
    };
    sources.iter().map(move |&source| offset_at(source).unwrap_or_default())
}

/// The offsets that are not zero, in the node's space.
fn sparse(offsets: &[DVec3], geometry_to_node: DAffine3) -> Vec<(u32, DVec3)> {
    let in_node = offsets.iter().map(|&offset| geometry_to_node.transform_vector3(offset));
    (0..).zip(in_node).filter(|&(_, offset)| offset != DVec3::ZERO).collect()
}

/// How much of an in-between shape applies at each weight of its channel.
pub struct InBetween {
    /// At least two weights, rising, each with the shape's share. The lines between them run on past the ends.
    points: Vec<(f64, f64)>,
}

impl InBetween {
    /// `stops` are zero and the weight at which each of the channel's shapes is whole, rising. `stop` is this shape's.
    fn at(stop: f64, stops: &[f64]) -> Self {
        let position = stops.partition_point(|other| other.total_cmp(&stop).is_lt());
        let near = &stops[position.saturating_sub(2)..stops.len().min(position + 3)];
        Self { points: near.iter().map(|&other| (other, f64::from(other == stop))).collect() }
    }

    fn share(&self, weight: f64) -> f64 {
        let next = self.points.partition_point(|point| point.0 <= weight).clamp(1, self.points.len() - 1);
        let (from, to) = (self.points[next - 1], self.points[next]);
        from.1.blend(to.1, (weight - from.0) / (to.0 - from.0))
    }

    /// The keys of its share, from those of the channel's weight.
    pub fn keys(&self, weights: &[(f64, f64)]) -> Keys<f64> {
        let mut keys: Keys<f64> = weights.iter().map(|&(t, weight)| (t, self.share(weight))).collect();
        for (&(start, from), &(end, to)) in weights.iter().zip(weights.iter().skip(1)) {
            let passed = self.points.iter().filter(|point| from.min(to) < point.0 && point.0 < from.max(to));
            keys.extend(passed.map(|&(stop, share)| (start.blend(end, (stop - from) / (to - from)), share)));
        }
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        keys
    }
}
