//! VRM's spring bones. Their colliders are not read, since the simulation makes its own from the skin.

use super::super::dialect::Value;
use super::{index_below, list_in};
use crate::base::limits;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Graph, NodeSpring};

const NO_NODE: &str = "these springs name nodes that are not in the file";

/// `extension` is `VRMC_springBone`. Each spring is a chain, whose last joint only marks its end.
pub fn read_version_1(extension: Value, graph: &mut Graph, importer: &mut Importer) -> ImportResult<()> {
    for (number, chain) in extension.objects("springs")?.into_iter().enumerate() {
        let joints = chain.objects("joints")?;
        let mut above = None;
        for (index, &joint) in joints.iter().enumerate() {
            let Some(node) = index_below(joint.get("node"), graph.nodes.len())? else {
                importer.leave_out(NO_NODE, &chain.name().unwrap_or_else(|| format!("spring{number}")));
                continue;
            };
            graph.nodes[node].is_joint = true;
            let [_, upward, _] = joint.numbers_or("gravityDir", [0.0, -1.0, 0.0])?;
            let spring = spring(
                joint,
                joint.number_or("stiffness", 1.0)?,
                joint.number_or("dragForce", 0.5)?,
                upward,
            )?;
            note_other_gravity(joint, upward, &graph.nodes[node].name, importer)?;
            // A spring covers the bones below its own.
            if index + 1 < joints.len() && above != Some(spring) {
                graph.springs.entry(node).or_insert(spring);
            }
            above = Some(spring);
        }
    }
    Ok(())
}

pub fn read_version_0(avatar: Value, graph: &mut Graph, importer: &mut Importer) -> ImportResult<()> {
    for (number, group) in list_in(avatar, "secondaryAnimation", "boneGroups")?.into_iter().enumerate() {
        let upward = group.get("gravityDir").map_or(Ok(-1.0), |direction| direction.number_or("y", 0.0))?;
        // The specification spells it so.
        let stiffness = group.number_or("stiffiness", 1.0)?;
        let spring = spring(group, stiffness, group.number_or("dragForce", 0.4)?, upward)?;
        for root in group.list("bones")? {
            if let Some(node) = index_below(Some(root), graph.nodes.len())? {
                graph.nodes[node].is_joint = true;
                graph.springs.entry(node).or_insert(spring);
                note_other_gravity(group, upward, &graph.nodes[node].name, importer)?;
            } else if root.number()? >= 0.0 {
                let name = group.optional_text("comment")?.unwrap_or_else(|| format!("spring{number}"));
                importer.leave_out(NO_NODE, &name);
            }
        }
    }
    Ok(())
}

fn note_other_gravity(written: Value, upward: f64, bone: &str, importer: &mut Importer) -> ImportResult<()> {
    if written.number_or("gravityPower", 0.0)? > 0.0 && upward > -0.99 {
        importer.leave_out("only the downward part of these springs' gravity is used", bone);
    }
    Ok(())
}

/// `upward` is the Y of the direction of gravity. Only its pull downward is kept.
fn spring(written: Value, stiffness: f64, drag: f64, upward: f64) -> ImportResult<NodeSpring> {
    let gravity = written.number_or("gravityPower", 0.0)? * (0.0 - upward);
    Ok(NodeSpring {
        stiffness: stiffness.clamp(0.0, limits::NUMBER),
        drag: drag.clamp(0.0, 1.0),
        gravity: gravity.clamp(0.0, limits::NUMBER),
    })
}
