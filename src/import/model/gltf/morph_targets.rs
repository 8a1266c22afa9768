//! The names and resting weights of a glTF mesh's morph targets. glTF has no field for a name, so each exporter has
//! chosen a place for them.

use super::accessors::Accessors;
use super::dialect::Value;
use crate::document::Morph;
use crate::import::ImportResult;
use crate::json::Type;

/// Each target, without its offsets. One that its mesh does not name also answers to its number, as in `morph0`.
pub fn read_defaults(
    node: Value,
    mesh: Value,
    primitives: &[Value],
    accessors: &Accessors,
) -> ImportResult<Vec<Morph>> {
    let mut count = 0;
    for primitive in primitives {
        count = primitive.list("targets")?.len().max(count);
    }
    if count == 0 {
        return Ok(Vec::new());
    }
    let on_mesh = listed_names(mesh);
    let listed = primitives.iter().copied().chain([node]).map(listed_names);
    let on_targets = primitives.iter().map(|&primitive| names_on_targets(primitive, accessors));
    let mut elsewhere = vec![None; count];
    for found in listed.chain(on_targets) {
        for (name, candidate) in elsewhere.iter_mut().zip(found) {
            if name.is_none() && is_descriptive(&candidate) {
                *name = Some(candidate);
            }
        }
    }
    let weights = if node.get("weights").is_some() { node.list("weights")? } else { mesh.list("weights")? };
    let morph = |(target, found): (usize, Option<String>)| {
        let numbered = format!("morph{target}");
        let (name, alias) = match (on_mesh.get(target), found) {
            (Some(name), _) if !name.is_empty() => (name.clone(), None),
            (_, Some(name)) => (name, Some(numbered)),
            (_, None) => (numbered, None),
        };
        let weight = weights.get(target).map_or(Ok(0.0), |weight| weight.number())?;
        Ok(Morph { name, alias, weight, offsets: Vec::new() })
    };
    elsewhere.into_iter().enumerate().map(morph).collect()
}

/// A name such as `morph1` says nothing, and may be the numbered name of another target.
fn is_descriptive(name: &str) -> bool {
    !name.strip_prefix("morph").unwrap_or(name).bytes().all(|byte| byte.is_ascii_digit())
}

/// The `targetNames` in the owner's `extras`. A name that is missing is empty.
fn listed_names(owner: Value) -> Vec<String> {
    let Some(extras) = owner.get("extras") else { return Vec::new() };
    // Some exporters write their extras as JSON within a string.
    if extras.json.kind() == Type::String {
        let mut parsed: serde_json::Value = serde_json::from_str(&extras.json.text()).unwrap_or_default();
        let names = parsed.get_mut("targetNames").map(serde_json::Value::take);
        return serde_json::from_value(names.unwrap_or_default()).unwrap_or_default();
    }
    let names = extras.list("targetNames").unwrap_or_default();
    names.into_iter().map(|name| name.text().unwrap_or_default()).collect()
}

/// For each target, the `name` in its `extras`, or else that of its positions' accessor. A name that is missing is empty.
fn names_on_targets(primitive: Value, accessors: &Accessors) -> Vec<String> {
    let accessor_name = |owner: Value| accessors.name_of(owner.get("POSITION")?);
    // An exporter that names every accessor does not name them after morphs.
    let are_all_named = primitive.get("attributes").and_then(accessor_name).is_some();
    let name = |target: Value| match target.get("extras").and_then(Value::name) {
        Some(name) => name,
        None if are_all_named => String::new(),
        None => accessor_name(target).unwrap_or_default(),
    };
    primitive.list("targets").unwrap_or_default().into_iter().map(name).collect()
}
