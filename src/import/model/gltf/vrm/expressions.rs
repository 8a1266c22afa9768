//! VRM 1's expressions and VRM 0's blend shape groups.

use std::collections::BTreeMap;

use super::super::dialect::Value;
use super::{index_below, list_in, named_expressions};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::expressions::Expression;
use crate::import::model::graph::{Graph, MorphTarget};

const MATERIALS: &str = "what these expressions do to colours and textures is not drawn";
const NO_TARGET: &str = "these expressions name morph targets that are not in the model";
const RULES: &str = "these expressions blend as any morph does, and do not snap or hold back others";

/// VRM 0's presets, with VRM 1's names for them.
const PRESETS: [(&str, &str); 17] = [
    ("neutral", "neutral"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// VRM 0 gives weights as percentages.
const FULL_WEIGHT_IN_VERSION_0: f64 = 100.0;

pub fn read_version_1(avatar: Value, graph: &mut Graph, importer: &mut Importer) -> ImportResult<()> {
    let counts = MorphCounts::of(graph);
    for (name, written) in named_expressions(avatar) {
        let mut targets = Vec::new();
        for bind in written.objects("morphTargetBinds")? {
            let node = index_below(bind.get("node"), graph.nodes.len())?;
            match counts.target(node, bind)? {
                Some(target) => targets.push((target, bind.number_or("weight", 1.0)?)),
                None => importer.leave_out(NO_TARGET, &name),
            }
        }
        note_left_out(written, &name, !targets.is_empty(), importer)?;
        if !targets.is_empty() {
            graph.expressions.push(Expression { name, alias: None, targets, channel: None });
        }
    }
    Ok(())
}

pub fn read_version_0(
    avatar: Value,
    nodes_by_mesh: &[Vec<usize>],
    graph: &mut Graph,
    importer: &mut Importer,
) -> ImportResult<()> {
    let counts = MorphCounts::of(graph);
    for (number, group) in list_in(avatar, "blendShapeMaster", "blendShapeGroups")?.into_iter().enumerate() {
        let names = names_in_version_0(group, number)?;
        let name = &names[0].0;
        let mut targets = Vec::new();
        for bind in group.objects("binds")? {
            let weight = bind.number_or("weight", FULL_WEIGHT_IN_VERSION_0)? / FULL_WEIGHT_IN_VERSION_0;
            let mesh = index_below(bind.get("mesh"), nodes_by_mesh.len())?;
            let nodes = mesh.map_or(&[][..], |mesh| &nodes_by_mesh[mesh]);
            importer.spend(3 * nodes.len())?;
            let earlier = targets.len();
            for &node in nodes {
                if let Some(target) = counts.target(Some(node), bind)? {
                    targets.push((target, weight));
                }
            }
            if targets.len() == earlier {
                importer.leave_out(NO_TARGET, name);
            }
        }
        note_left_out(group, name, !targets.is_empty(), importer)?;
        // Exporters list every preset, whether or not the avatar has it.
        if !targets.is_empty() {
            for (name, alias) in names {
                graph.expressions.push(Expression { name, alias, targets: targets.clone(), channel: None });
            }
        }
    }
    Ok(())
}

/// The name and any alias of each morph that the group makes. A preset that its author renamed makes two.
fn names_in_version_0(group: Value, number: usize) -> ImportResult<Vec<(String, Option<String>)>> {
    let written = group.optional_text("presetName")?.unwrap_or_default();
    let Some(&(old, new)) = PRESETS.iter().find(|(old, _)| old.eq_ignore_ascii_case(&written)) else {
        return Ok(vec![(group.name().unwrap_or_else(|| format!("expression{number}")), None)]);
    };
    let alias = (!old.eq_ignore_ascii_case(new)).then(|| old.to_owned());
    let mut names = vec![(new.to_owned(), alias)];
    if let Some(name) = group.name()
        && !name.eq_ignore_ascii_case(old)
        && !name.eq_ignore_ascii_case(new)
    {
        names.push((name, None));
    }
    Ok(names)
}

fn note_left_out(written: Value, name: &str, has_targets: bool, importer: &mut Importer) -> ImportResult<()> {
    for field in ["materialValues", "materialColorBinds", "textureTransformBinds"] {
        if !written.list(field)?.is_empty() {
            importer.leave_out(MATERIALS, name);
        }
    }
    let overrides = ["overrideBlink", "overrideMouth"]
        .into_iter()
        .any(|field| written.get(field).is_some_and(|rule| rule.json.text() != "none"));
    if has_targets && (overrides || written.is_true("isBinary")) {
        importer.leave_out(RULES, name);
    }
    Ok(())
}

/// How many morph targets each node that is drawn has.
struct MorphCounts(BTreeMap<usize, usize>);

impl MorphCounts {
    fn of(graph: &Graph) -> Self {
        let mut counts = BTreeMap::new();
        for shape in &graph.shapes {
            let Some(node) = shape.node else { continue };
            let count: &mut usize = counts.entry(node).or_default();
            *count = shape.morphs.len().max(*count);
        }
        Self(counts)
    }

    /// The node's target that the bind's `index` names, if it has one.
    fn target(&self, node: Option<usize>, bind: Value) -> ImportResult<Option<MorphTarget>> {
        let Some((&node, &count)) = node.and_then(|node| self.0.get_key_value(&node)) else {
            return Ok(None);
        };
        Ok(index_below(bind.get("index"), count)?.map(|index| MorphTarget { node, index }))
    }
}
