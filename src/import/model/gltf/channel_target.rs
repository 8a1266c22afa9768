//! What a channel of a glTF animation changes, by its node and path or by `KHR_animation_pointer`.

use super::accessors::{ElementType, SCALAR, VEC3, VEC4};
use super::dialect::Value;
use crate::import::ImportResult;
use crate::import::model::Importer;

/// What a channel changes about its node.
#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
    /// That of the morph target with this index.
    MorphWeight(usize),
    Visibility,
}

impl Property {
    fn named(path: &str) -> Option<Self> {
        match path {
            "translation" => Some(Self::Translation),
            "rotation" => Some(Self::Rotation),
            "scale" => Some(Self::Scale),
            "weights" => Some(Self::MorphWeights),
            _ => None,
        }
    }

    pub fn element_type(self) -> ElementType {
        match self {
            Self::Translation | Self::Scale => VEC3,
            Self::Rotation => VEC4,
            Self::MorphWeights | Self::MorphWeight(_) | Self::Visibility => SCALAR,
        }
    }
}

/// A node and its property. `None` for a channel that is left out. `morph_counts` has an entry for each node.
pub fn read(
    target: Value,
    morph_counts: &[usize],
    importer: &mut Importer,
) -> ImportResult<Option<(usize, Property)>> {
    if let Some(pointer) =
        target.extension("KHR_animation_pointer").and_then(|extension| extension.get("pointer"))
    {
        let pointer = pointer.json.text();
        let found = follow(&pointer, morph_counts);
        if found.is_none() {
            importer.leave_out("the animation of these values is not followed", &pointer);
        }
        return Ok(found);
    }
    // A channel without a node is for an extension, and the specification says to pass over it.
    let Some(node) = target.get("node") else {
        let path = target.get("path").map(|path| path.json.text()).unwrap_or_default();
        importer.leave_out("channels that name no node are left out, with these paths", &path);
        return Ok(None);
    };
    let node = node.index_in(morph_counts)?;
    let path = target.required("path")?;
    match Property::named(&path.json.text()) {
        Some(property) => Ok(Some((node, property))),
        None => path.refuse("translation, rotation, scale or weights"),
    }
}

fn follow(pointer: &str, morph_counts: &[usize]) -> Option<(usize, Property)> {
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    let node: usize = node.parse().ok()?;
    let morph_count = *morph_counts.get(node)?;
    let property = if path == "extensions/KHR_node_visibility/visible" {
        Property::Visibility
    } else if let Some(index) = path.strip_prefix("weights/") {
        Property::MorphWeight(index.parse().ok().filter(|&index| index < morph_count)?)
    } else {
        Property::named(path)?
    };
    Some((node, property))
}
