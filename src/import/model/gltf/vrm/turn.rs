//! Turns a VRM 0 avatar from facing -Z to facing +Z.
//!
//! Every node's own space turns too, and not only the roots. So a bone with no rotation still has none, and motions and
//! attachments work as they do on the same avatar in VRM 1.

use glam::{DAffine3, DQuat, DVec3};

use crate::import::model::graph::Graph;

pub fn half_turn(graph: &mut Graph) {
    for node in &mut graph.nodes {
        turn_vector(&mut node.rest.translation);
        turn_rotation(&mut node.rest.rotation);
    }
    let turn = DAffine3::from_scale(DVec3::new(-1.0, 1.0, -1.0));
    for shape in &mut graph.shapes {
        let offsets = shape.morphs.iter_mut().flat_map(|morph| &mut morph.offsets).map(|(_, offset)| offset);
        for vector in shape.vertices.iter_mut().chain(offsets) {
            turn_vector(vector);
        }
        for joint in shape.skin.iter_mut().flat_map(|skin| &mut skin.joints) {
            joint.inverse_bind = turn * joint.inverse_bind * turn;
        }
    }
    for (_, curves) in graph.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
        for (_, position) in &mut curves.pos {
            turn_vector(position);
        }
        for (_, rotation) in &mut curves.quat {
            turn_rotation(rotation);
        }
    }
}

/// Subtracting, unlike negating, makes no -0 for `import` to write.
fn turn_vector(vector: &mut DVec3) {
    *vector = DVec3::new(0.0 - vector.x, vector.y, 0.0 - vector.z);
}

fn turn_rotation(rotation: &mut DQuat) {
    *rotation = DQuat::from_xyzw(0.0 - rotation.x, rotation.y, 0.0 - rotation.z, rotation.w);
}
