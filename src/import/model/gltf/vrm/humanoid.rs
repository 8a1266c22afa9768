//! A VRM's humanoid map, which says which node is each part of the body.

use std::collections::BTreeMap;

use super::super::dialect::Value;
use super::index_below;
use crate::anim::BodyPart;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::Graph;
use crate::rigging::body_part_named;

const UNKNOWN: &str = "these entries of the humanoid map name no body part or no node, and are ignored";
const INCOMPLETE: &str = "the humanoid map is not used, and the body is guessed, because the map lacks";

/// `owner` is the extension of either version, or of an animation.
pub fn read(owner: Value, graph: &mut Graph, importer: &mut Importer) -> ImportResult<()> {
    let bones = owner.get("humanoid").and_then(|humanoid| humanoid.get("humanBones"));
    let entries = bones.map_or(Ok(Vec::new()), entries)?;
    // Drafts of VRM 1 still have VRM 0's names for the thumb.
    let has_old_thumbs = bones.is_some_and(|bones| !bones.is_object())
        || entries.iter().any(|(name, _)| name.ends_with("ThumbIntermediate"));
    let mut map = BTreeMap::new();
    for (name, entry) in entries {
        let Some(node) = entry.get("node") else { continue };
        if node.number()? < 0.0 {
            continue;
        }
        let part = if has_old_thumbs {
            body_part_named(
                &name
                    .replace("ThumbProximal", "ThumbMetacarpal")
                    .replace("ThumbIntermediate", "ThumbProximal"),
            )
        } else {
            body_part_named(&name)
        };
        match part.zip(index_below(Some(node), graph.nodes.len())?) {
            Some((part, node)) => _ = map.entry(part).or_insert(node),
            None => importer.leave_out(UNKNOWN, &name),
        }
    }
    let missing: Vec<_> = BodyPart::all().filter(|part| part.is_main() && !map.contains_key(part)).collect();
    for part in &missing {
        importer.leave_out(INCOMPLETE, &part.name());
    }
    if missing.is_empty() {
        for &node in map.values() {
            graph.nodes[node].is_joint = true;
        }
        graph.body_parts = map;
    }
    Ok(())
}

/// Each entry with the name of its part. VRM 1 has an object of them, and VRM 0 a list.
fn entries(bones: Value<'_>) -> ImportResult<Vec<(String, Value<'_>)>> {
    if bones.is_object() {
        return Ok(bones.members());
    }
    let named = |entry| Ok((Value::optional_text(entry, "bone")?.unwrap_or_default(), entry));
    bones.items()?.into_iter().map(named).collect()
}
