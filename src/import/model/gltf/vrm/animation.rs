//! VRM animations, in `.vrma` files. Nodes stand for a humanoid's bones, for its expressions and for its gaze.

use std::collections::BTreeMap;
use std::mem;

use super::super::dialect::Value;
use super::{humanoid, index_below, named_expressions};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::expressions::Expression;
use crate::import::model::graph::{Graph, MorphTarget};

pub fn read(motion: Value, graph: &mut Graph, importer: &mut Importer) -> ImportResult<()> {
    // One that moves only a face has no humanoid.
    if motion.get("humanoid").is_some() {
        humanoid::read(motion, graph, importer)?;
    }
    let mut channels: BTreeMap<usize, Vec<MorphTarget>> = BTreeMap::new();
    for (name, written) in named_expressions(motion) {
        let Some(node) = index_below(written.get("node"), graph.nodes.len())? else {
            importer.leave_out("these expressions name no node, and are not played", &name);
            continue;
        };
        // Counting down keeps clear of any targets that the node's mesh has.
        let channel = MorphTarget { node, index: usize::MAX - graph.expressions.len() };
        channels.entry(node).or_default().push(channel);
        graph.expressions.push(Expression { name, alias: None, targets: Vec::new(), channel: Some(channel) });
    }
    let gaze = index_below(motion.get("lookAt").and_then(|gaze| gaze.get("node")), graph.nodes.len())?;
    for clip in &mut graph.clips {
        for (node, curves) in mem::take(&mut clip.tracks) {
            if let Some(channels) = channels.get(&node) {
                importer.spend(2 * curves.pos.len() * channels.len())?;
                let weights: Vec<_> =
                    curves.pos.iter().map(|&(t, position)| (t, position.x.clamp(0.0, 1.0))).collect();
                if !weights.is_empty() {
                    clip.morphs.extend(channels.iter().map(|&channel| (channel, weights.clone())));
                }
            } else if Some(node) == gaze {
                importer.leave_out("the eyes do not follow this part of the animation", "lookAt");
            } else {
                clip.tracks.push((node, curves));
            }
        }
    }
    Ok(())
}
