//! Expressions: morphs that are each a mix of a file's morph targets.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::DVec3;

use super::graph::{MorphTarget, round_vector};
use super::{Importer, check_numbers};
use crate::base::diagnostic::quoted;
use crate::document::Morph;
use crate::import::{ImportResult, UniqueNames};

const RENAMED: &str = "these expressions are renamed, because a morph target has each one's name";

pub struct Expression {
    pub name: String,
    pub alias: Option<String>,
    /// Each target, and its weight when the expression has a weight of one.
    pub targets: Vec<(MorphTarget, f64)>,
    /// What the file's clips call it, if they drive it.
    pub channel: Option<MorphTarget>,
}

/// Adds a morph for each expression. `morph_names` says which of the `morphs` each target is, and gains the channels.
pub fn add_morphs(
    expressions: Vec<Expression>,
    morphs: &mut Vec<Morph>,
    morph_names: &mut HashMap<MorphTarget, String>,
    importer: &mut Importer,
) -> ImportResult<()> {
    let by_name: HashMap<_, _> = morphs.iter().map(|morph| (morph.name.as_str(), morph)).collect();
    // A motion drives `face/smile` as `smile` too, and must not drive an expression of that name as well.
    let full_names = morphs.iter().flat_map(|morph| morph.alias.iter().chain([&morph.name]));
    let taken: HashSet<_> = full_names.flat_map(|name| [name, short_name(name)]).collect();
    let mut names = UniqueNames::in_model();
    for name in &taken {
        names.reserve(name);
    }
    let mut added = Vec::new();
    for Expression { name, alias, targets, channel } in expressions {
        let parts: Vec<_> = targets
            .iter()
            .filter_map(|(target, weight)| Some((*by_name.get(morph_names.get(target)?.as_str())?, *weight)))
            .collect();
        let is_only_target = |name: &str| match parts[..] {
            [(only, weight)] => weight == 1.0 && only.name == name,
            _ => false,
        };
        let mut free_names = Vec::new();
        for wanted in [Some(name), alias].into_iter().flatten() {
            if !taken.contains(wanted.as_str()) {
                free_names.push(names.claim(&wanted));
            } else if !is_only_target(&wanted) {
                let name = names.claim(&format!("{wanted}_expression"));
                importer.leave_out(RENAMED, &name);
                free_names.push(name);
            }
        }
        let mut free_names = free_names.into_iter();
        let Some(name) = free_names.next() else { continue };
        let offsets = mix(&name, &parts, importer)?;
        if let Some(channel) = channel {
            morph_names.insert(channel, name.clone());
        }
        added.push(Morph { name, alias: free_names.next(), weight: 0.0, offsets });
    }
    morphs.extend(added);
    Ok(())
}

fn short_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The weighted sum of the morphs' offsets.
fn mix(name: &str, parts: &[(&Morph, f64)], importer: &mut Importer) -> ImportResult<Vec<(u32, DVec3)>> {
    let mut sums: BTreeMap<u32, DVec3> = BTreeMap::new();
    for &(morph, weight) in parts {
        importer.spend(4 * morph.offsets.len())?;
        for &(vertex, offset) in &morph.offsets {
            *sums.entry(vertex).or_default() += offset * weight;
        }
    }
    let numbers = sums.values().flat_map(DVec3::to_array);
    check_numbers(numbers, || format!("the expression {}", quoted(name)), &importer.place)?;
    let offsets = sums.into_iter().map(|(vertex, sum)| (vertex, round_vector(sum)));
    Ok(offsets.filter(|&(_, offset)| offset != DVec3::ZERO).collect())
}
