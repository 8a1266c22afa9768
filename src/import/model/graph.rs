//! A tree of nodes with shapes and clips, as every model format has it. Nodes are named by their index.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};

use super::bones::Anchor;
use super::expressions::Expression;
use crate::anim::BodyPart;
use crate::base::math::Transform;
use crate::document::{Colour, Curves, Face, Keys, Mesh, Morph};

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub shapes: Vec<Shape>,
    pub clips: Vec<NodeClip>,
    /// By node. One without an entry is shown whenever its parent is.
    pub visibility: BTreeMap<usize, NodeVisibility>,
    /// The joint of each part of a humanoid, if the file says.
    pub body_parts: BTreeMap<BodyPart, usize>,
    pub expressions: Vec<Expression>,
    /// By joint. Each also covers the nodes below it.
    pub springs: BTreeMap<usize, NodeSpring>,
}

/// As VRM gives it, with the forces in the model's units.
#[derive(Clone, Copy, PartialEq)]
pub struct NodeSpring {
    pub stiffness: f64,
    pub drag: f64,
    pub gravity: f64,
}

impl Graph {
    pub fn add_clip(&mut self, clip: NodeClip, visibility_keys: VisibilityKeys) {
        for (node, keys) in visibility_keys {
            self.visibility.entry(node).or_default().keys.insert(self.clips.len(), keys);
        }
        self.clips.push(clip);
    }
}

/// Each node that one clip shows or hides, and whether it is shown from each key's time on.
pub type VisibilityKeys = Vec<(usize, Keys<bool>)>;

/// Whether a node's shapes, and those of the nodes below it, are drawn.
#[derive(Default, PartialEq)]
pub struct NodeVisibility {
    /// At rest, and in the clips that have no keys for it.
    pub is_hidden: bool,
    /// By the clip's index, whether it is shown from each key's time on.
    pub keys: BTreeMap<usize, Keys<bool>>,
    /// It is hidden whatever its keys say, as a lower level of detail is.
    pub is_left_out: bool,
    /// Its shapes are never drawn, but that does not hide the nodes below it.
    pub hides_only_shapes: bool,
    pub ignores_parent: bool,
}

pub struct Node {
    /// May be empty, or the same as another node's.
    pub name: String,
    pub parent: Option<usize>,
    /// Relative to the parent.
    pub rest: Transform,
    pub is_joint: bool,
    /// Where its bone ends, in the node's space.
    pub tail: Option<DVec3>,
}

impl Node {
    /// Its name, or else one that is made of its `index`.
    pub fn name_or_number(&self, index: usize) -> String {
        if self.name.is_empty() { format!("node{index}") } else { self.name.clone() }
    }
}

/// Vertices and the faces between them.
#[derive(Default)]
pub struct Shape {
    /// The node that carries it, unless it has a skin. `None` leaves it in model space.
    pub node: Option<usize>,
    /// What it moves with in place of `node`, if keys hide it.
    pub carrier: Option<Anchor>,
    /// In the node's space.
    pub vertices: Vec<DVec3>,
    /// One for each vertex, or empty.
    pub colours: Vec<Colour>,
    pub meshes: Vec<Mesh>,
    pub skin: Option<Skin>,
    pub morphs: Vec<Morph>,
}

impl Shape {
    /// That of its first mesh.
    pub fn name(&self) -> &str {
        self.meshes.first().and_then(|mesh| mesh.name.as_deref()).unwrap_or_default()
    }

    /// Its skin, if that gives any vertex a weight.
    pub fn weighted_skin(&self) -> Option<&Skin> {
        self.skin.as_ref().filter(|skin| !skin.pairs.is_empty())
    }
}

#[derive(Default)]
pub struct Skin {
    pub joints: Vec<SkinJoint>,
    /// Pairs of an index into `joints` and a weight above zero, one vertex after another.
    pub pairs: Vec<(usize, f64)>,
    /// Where each vertex's pairs end.
    pub ends: Vec<usize>,
}

impl Skin {
    pub fn pairs_of(&self, vertex: usize) -> &[(usize, f64)] {
        &self.pairs[vertex.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[vertex]]
    }

    pub fn weighted_joints(&self) -> Vec<SkinJoint> {
        let mut has_weight = vec![false; self.joints.len()];
        for &(joint, _) in &self.pairs {
            has_weight[joint] = true;
        }
        (0..self.joints.len()).filter(|&joint| has_weight[joint]).map(|joint| self.joints[joint]).collect()
    }
}

#[derive(Clone, Copy)]
pub struct SkinJoint {
    pub node: usize,
    /// From the shape's space to that node's.
    pub inverse_bind: DAffine3,
}

/// Keys are joined by straight lines, and replace the rest transform.
#[derive(Default)]
pub struct NodeClip {
    /// May be empty, or the same as another clip's.
    pub name: String,
    /// In seconds.
    pub duration: f64,
    /// It holds its end, and does not loop.
    pub plays_once: bool,
    /// Each node that moves, and its keys.
    pub tracks: Vec<(usize, Curves)>,
    /// Each morph target that changes, and its weights.
    pub morphs: Vec<(MorphTarget, Keys<f64>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MorphTarget {
    pub node: usize,
    /// Into the `morphs` of each of that node's shapes.
    pub index: usize,
}

impl Mesh {
    /// Makes a face of the corners that were added since the last.
    pub(super) fn close_face(&mut self, colour: Option<Colour>) {
        let start = self.faces.last().map_or(0, |face| face.corners.end);
        self.faces.push(Face { corners: start..self.corners.len(), colour });
    }

    /// Each face keeps its first corner, and so splits into the same triangles.
    pub(super) fn reverse_winding(&mut self) {
        for face in &self.faces {
            let others = face.corners.start + 1..face.corners.end;
            self.corners[others.clone()].reverse();
            if let Some(uvs) = self.corner_uvs.get_mut(others) {
                uvs.reverse();
            }
        }
    }
}

/// Some exporters write all zeros for no rotation.
pub fn normalize_or_identity(rotation: DQuat) -> DQuat {
    if rotation.length_squared() == 0.0 { DQuat::IDENTITY } else { rotation.normalize() }
}

/// Rounds to the precision that files have, which also hides the last bits of a C library's sines.
pub fn round_vector(vector: DVec3) -> DVec3 {
    vector.as_vec3().as_dvec3()
}

/// As [`round_vector`]. The result is of unit length.
pub fn round_rotation(rotation: DQuat) -> DQuat {
    normalize_or_identity(rotation.as_quat().as_dquat())
}

/// A key that was meant to be on a frame is put back on it, or else a step would show a frame late.
pub fn snap_to_frame(t: f64) -> f64 {
    /// A multiple of every usual frame rate.
    const TICKS_A_SECOND: f64 = 1200.0;
    let snapped = (t * TICKS_A_SECOND).round() / TICKS_A_SECOND;
    if (t - snapped).abs() <= 2e-7 * t.abs() { snapped } else { t }
}
