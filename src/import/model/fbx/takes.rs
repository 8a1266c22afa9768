//! Takes, baked by ufbx to keys that are joined by straight lines.

use std::collections::HashMap;

use super::{bounded, failure, quaternion, vector};
use crate::document::Curves;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{NodeClip, frame_time};

/// Takes that begin later than this are moved to begin at 0. Those that begin on frame 1 keep their times.
const LATE_START: f64 = 0.1;

/// `None` for the empty take that many exporters leave.
pub(super) fn read_clip(
    scene: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    channels: &HashMap<u32, Vec<(usize, usize)>>,
    importer: &mut Importer,
) -> ImportResult<Option<NodeClip>> {
    let options = ufbx::BakeOpts {
        temp_allocator: bounded(importer),
        result_allocator: bounded(importer),
        trim_start_time: stack.time_begin.abs() > LATE_START,
        resample_rate: 60.0,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| failure(error, importer))?;
    let mut clip = NodeClip { name: stack.element.name.to_string(), ..NodeClip::default() };
    let vectors =
        |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (frame_time(key.time), vector(key.value))).collect();
    for node in baked.nodes.iter().filter(|node| !scene.nodes[node.typed_id as usize].is_root) {
        importer
            .spend(5 * (node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len()))?;
        let quat =
            node.rotation_keys.iter().map(|key| (frame_time(key.time), quaternion(key.value))).collect();
        let curves = Curves {
            quat,
            pos: vectors(&node.translation_keys),
            scale: vectors(&node.scale_keys),
            ..Curves::default()
        };
        clip.tracks.push((node.typed_id as usize, curves));
    }
    for element in baked.elements.iter() {
        let Some(percent) = element.props.iter().find(|prop| prop.name == "DeformPercent") else { continue };
        for &(node, target) in channels.get(&element.element_id).into_iter().flatten() {
            importer.spend(2 * percent.keys.len())?;
            clip.morphs.push((
                node,
                target,
                percent.keys.iter().map(|key| (frame_time(key.time), key.value.x / 100.0)).collect(),
            ));
        }
    }
    let weights = clip.morphs.iter().flat_map(|(.., keys)| keys).map(|key| key.0);
    clip.duration =
        clip.tracks.iter().flat_map(|(_, curves)| curves.times()).chain(weights).fold(0.0, f64::max);
    Ok(Some(clip).filter(|clip| !(clip.tracks.is_empty() && clip.morphs.is_empty())))
}
