//! Gives a skeleton what an avatar's file says about its nodes: which are the parts of its body, and which swing.

use std::collections::BTreeMap;

use super::Importer;
use super::bones::Bones;
use super::graph::{Graph, NodeSpring};
use crate::anim::{BodyMap, BodyPart};
use crate::base::diagnostic::{Code, Finding};
use crate::base::ids::{BoneId, TiVec};
use crate::base::limits;
use crate::base::math::Bounds;
use crate::document::{Model, Spring};
use crate::json::{Located, Place};
use crate::rigging::misplaced_part;

/// A scene gives a spring's forces as for a figure of this size, in metres, and a file for the figure as it is.
const SPRING_FIGURE_SIZE: f64 = 1.6;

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

pub fn springs(
    by_node: &BTreeMap<usize, NodeSpring>,
    model: &Model,
    bones: &Bones,
    place: &Place,
) -> Vec<Spring> {
    if by_node.is_empty() {
        return Vec::new();
    }
    let size = Bounds::around(model.vertices.iter().copied())
        .map_or(0.0, |bounds| (bounds.max - bounds.min).max_element());
    let scale = if size > 0.0 { SPRING_FIGURE_SIZE / size } else { 1.0 };
    // Rounded as `import` writes it.
    let rounded = |number: f64| Some(f64::from(number.min(limits::NUMBER) as f32));
    let spring = |(&node, spring): (&usize, &NodeSpring)| Spring {
        bone: bones.located_name(node, place),
        stiffness: rounded(spring.stiffness * scale),
        drag: rounded(spring.drag),
        gravity: rounded(spring.gravity * scale),
    };
    by_node.iter().map(spring).collect()
}
