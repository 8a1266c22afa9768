//! FBX takes, baked by ufbx to keys that are joined by straight lines.

use glam::DVec3;

use super::{BlendChannels, bounded_allocator, quaternion, unreadable, vector};
use crate::document::{Curves, Keys};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{NodeClip, snap_to_frame};

/// A take that begins later than this many seconds is moved to begin at 0. One that begins on frame 1 keeps its times.
const LATE_START: f64 = 0.1;

pub fn read(
    scene: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    blend_channels: &BlendChannels,
    importer: &mut Importer,
) -> ImportResult<NodeClip> {
    let options = ufbx::BakeOpts {
        temp_allocator: bounded_allocator(importer),
        result_allocator: bounded_allocator(importer),
        trim_start_time: stack.time_begin.abs() > LATE_START,
        resample_rate: 60.0,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| unreadable(error, importer))?;
    let mut clip = NodeClip { name: stack.element.name.to_string(), ..NodeClip::default() };
    for node in baked.nodes.iter().filter(|node| !scene.nodes[node.typed_id as usize].is_root) {
        importer
            .spend(5 * (node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len()))?;
        let curves = Curves {
            quat: node
                .rotation_keys
                .iter()
                .map(|key| (snap_to_frame(key.time), quaternion(key.value)))
                .collect(),
            pos: vector_keys(&node.translation_keys),
            scale: vector_keys(&node.scale_keys),
            ..Curves::default()
        };
        clip.tracks.push((node.typed_id as usize, curves));
    }
    for element in baked.elements.iter() {
        let Some(targets) = blend_channels.get(&element.element_id) else { continue };
        let Some(percent) = element.props.iter().find(|prop| prop.name == "DeformPercent") else { continue };
        for &target in targets {
            importer.spend(2 * percent.keys.len())?;
            let weights = percent.keys.iter().map(|key| (snap_to_frame(key.time), key.value.x / 100.0));
            clip.morphs.push((target, weights.collect()));
        }
    }
    let track_times = clip.tracks.iter().flat_map(|(_, curves)| curves.times());
    let morph_times = clip.morphs.iter().flat_map(|(_, keys)| keys).map(|&(t, _)| t);
    clip.duration = track_times.chain(morph_times).fold(0.0, f64::max);
    Ok(clip)
}

fn vector_keys(keys: &[ufbx::BakedVec3]) -> Keys<DVec3> {
    keys.iter().map(|key| (snap_to_frame(key.time), vector(key.value))).collect()
}
