//! Gives a skeleton what an avatar's file says about its nodes: which are the parts of its body, and which swing.

use std::collections::BTreeMap;

use super::Importer;
use super::bones::Bones;
use super::graph::Graph;
use crate::anim::{BodyMap, BodyPart};
use crate::base::diagnostic::{Code, Finding};
use crate::base::ids::{BoneId, TiVec};
use crate::json::{Located, Place};
use crate::rigging::misplaced_part;

/// Pairs of a body part's name and its bone's.
type PartBones = Vec<(Located<String>, Located<String>)>;

/// A scene with such a map is refused, but a file's owner cannot easily mend it. The nodes must hold no cycle.
pub fn drop_wrong_body_parts(graph: &mut Graph, importer: &mut Importer) {
    let map: BodyMap = graph.body_parts.iter().map(|(&part, &node)| (part, BoneId(node))).collect();
    let parents: TiVec<BoneId, _> = graph.nodes.iter().map(|node| node.parent.map(BoneId)).collect();
    if let Some((_, cause)) = misplaced_part(&map, &parents) {
        let message = format!("the humanoid map is not used, and the body is guessed, because {cause}");
        importer.add_finding(Finding::note(Code::LeftOut, message));
        graph.body_parts.clear();
    }
}

pub fn humanoid(
    nodes: &BTreeMap<BodyPart, usize>,
    bones: &Bones,
    place: &Place,
) -> Option<Located<PartBones>> {
    let entries = nodes.iter().map(|(part, &node)| (place.of(part.name()), bones.located_name(node, place)));
    (!nodes.is_empty()).then(|| place.of(entries.collect()))
}
