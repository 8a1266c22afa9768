//! The weights by which an armature's bones bend the meshes in it.

use std::collections::HashMap;

use glam::DAffine3;

use super::dialect::Value;
use super::outliner::{Holder, NodeKind, Outliner};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Skin, SkinJoint};

/// A weight's key is this many characters of the mesh's UUID, a colon, and the vertex's key. The earliest files have
/// only the vertex's key.
const UUID_CHARACTERS: usize = 6;

#[derive(Default)]
pub struct Weights {
    /// By an armature's node and a weight's key: the node of each bone that has the key, in order, and its weight.
    by_key: HashMap<(usize, String), Vec<(usize, f64)>>,
    /// By node, from its armature's space at rest.
    inverse_binds: Vec<DAffine3>,
}

impl Weights {
    pub fn read(outliner: &Outliner) -> ImportResult<Self> {
        let mut weights = Self::default();
        for (index, (node, origin)) in outliner.nodes.iter().zip(&outliner.origins).enumerate() {
            let (NodeKind::ArmatureBone(armature), Some(parent)) = (origin.kind, node.parent) else {
                weights.inverse_binds.push(DAffine3::IDENTITY);
                continue;
            };
            weights.inverse_binds.push(node.rest.matrix().inverse() * weights.inverse_binds[parent]);
            for (key, weight) in origin.written.table("vertex_weights")? {
                let weight = weight.number()?;
                if weight > 0.0 {
                    weights.by_key.entry((armature, key)).or_default().push((index, weight));
                }
            }
        }
        Ok(weights)
    }

    /// `None` unless the element is a mesh in an armature. A vertex without weights stays with the armature.
    pub fn skin(
        &self,
        mesh: Value,
        holder: Holder,
        vertex_keys: &[String],
        importer: &mut Importer,
    ) -> ImportResult<Option<Skin>> {
        let Some(armature) = holder.armature else { return Ok(None) };
        if holder.node != holder.armature || vertex_keys.is_empty() {
            return Ok(None);
        }
        let prefix: String = mesh.word("uuid").chars().take(UUID_CHARACTERS).collect();
        let on_armature = vec![(armature, 1.0)];
        let mut skin = Skin::default();
        let mut joint_by_node = HashMap::new();
        for key in vertex_keys {
            let find = |key: String| self.by_key.get(&(armature, key));
            let pairs = find(format!("{prefix}:{key}")).or_else(|| find(key.clone())).unwrap_or(&on_armature);
            // A joint is a matrix, and each pair may bring one.
            importer.spend(16 * pairs.len())?;
            for &(node, weight) in pairs {
                let joint = *joint_by_node.entry(node).or_insert_with(|| {
                    skin.joints.push(SkinJoint { node, inverse_bind: self.inverse_binds[node] });
                    skin.joints.len() - 1
                });
                skin.pairs.push((joint, weight));
            }
            skin.ends.push(skin.pairs.len());
        }
        Ok(Some(skin))
    }
}
