//! Turns a graph into an asset: one model, a skeleton, and a motion for each clip.

use std::collections::HashMap;
use std::sync::Arc;

use super::bones::Bones;
use super::graph::{Graph, MorphTarget, Node, NodeClip, round_rotation, round_vector};
use super::merge::{Merged, merge};
use super::{Importer, avatar, check_numbers, expressions, stick_figure, unweighted, visibility};
use crate::anim::{Ease, Rest, find_cycles, parents_first};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::ids::TiVec;
use crate::base::math::Transform;
use crate::document::{Asset, Bone, Curves, InlineOrFile, MorphCurve, Motion, Skeleton, Space, Track};
use crate::import::{ImportError, ImportResult, UniqueNames};
use crate::json::Place;
use crate::rigging::drop_repeats;

pub fn from_graph(mut graph: Graph, importer: &mut Importer) -> ImportResult<Asset> {
    let place = &importer.place.clone();
    let parents = parents_of(&graph.nodes);
    if let Some(cycle) = find_cycles(&parents).first() {
        return Err(ImportError::bad_model(format!("node {} is its own ancestor", cycle[0]), place));
    }
    avatar::drop_wrong_body_parts(&mut graph, importer);
    let anchors = Bones::choose(&graph, &parents_first(&parents), place)?.anchors;
    unweighted::bind_to_nodes(&mut graph, &anchors, importer);
    let order = parents_first(&parents_of(&graph.nodes));
    visibility::apply(&mut graph, &order, &anchors, importer)?;
    for clip in &graph.clips {
        check_numbers(numbers_in(clip), || format!("the clip {}", quoted(&clip.name)), place)?;
    }
    let is_stick_figure = graph.shapes.is_empty();
    if is_stick_figure {
        if graph.clips.is_empty() && !graph.nodes.iter().any(|node| node.is_joint) {
            let finding = Finding::error(Code::BadModel, "this file has no faces, bones or motion");
            return Err(ImportError::new(finding.help("check what was selected for the export"), place));
        }
        for node in &mut graph.nodes {
            node.is_joint = true;
        }
    }
    let order = parents_first(&parents_of(&graph.nodes));
    let bones = Bones::choose(&graph, &order, place)?;
    if is_stick_figure {
        graph.shapes.push(stick_figure::shape(&graph.nodes, &bones.node_to_model));
    }

    let Merged { mut model, weights, mut morph_names, uses_fixed_bone } =
        merge(graph.shapes, &graph.nodes, &bones, importer)?;
    expressions::add_morphs(graph.expressions, &mut model.morphs, &mut morph_names, importer)?;
    let humanoid = avatar::humanoid(&graph.body_parts, &bones, place);
    let springs = avatar::springs(&graph.springs, &model, &bones, place);
    let mut bone_list = list_bones(&graph.nodes, &order, &bones, place);
    if uses_fixed_bone && !bone_list.is_empty() {
        let name = place.of(bones.fixed_name.clone());
        bone_list.push(Bone { name, parent: None, rest: Rest::Local(Transform::IDENTITY), tail: None });
    }
    let skeleton = (!bone_list.is_empty())
        .then(|| Arc::new(Skeleton { bones: bone_list, weights, humanoid, springs, ..Skeleton::default() }));

    let mut clips = Vec::new();
    let mut clip_names = UniqueNames::in_model();
    for (index, clip) in graph.clips.into_iter().enumerate() {
        let name = if clip.name.is_empty() { format!("clip{index}") } else { clip.name.clone() };
        clips.push(Arc::new(Motion {
            name: Some(clip_names.claim(&name)),
            skeleton: skeleton.clone().map_or(InlineOrFile::Absent, InlineOrFile::Inline),
            ..motion(clip, &bones, &morph_names, place)
        }));
    }
    Ok(Asset { model: model.into(), skeleton, clips, is_stick_figure })
}

fn parents_of(nodes: &[Node]) -> TiVec<usize, Option<usize>> {
    nodes.iter().map(|node| node.parent).collect()
}

fn numbers_in(clip: &NodeClip) -> impl Iterator<Item = f64> {
    let curves = || clip.tracks.iter().map(|(_, curves)| curves);
    let vectors =
        curves().flat_map(|curves| curves.pos.iter().chain(&curves.scale)).flat_map(|key| key.1.to_array());
    let rotations = curves().flat_map(|curves| &curves.quat).flat_map(|key| key.1.to_array());
    let morph_keys = clip.morphs.iter().flat_map(|(_, keys)| keys).flat_map(|&(t, weight)| [t, weight]);
    vectors.chain(rotations).chain(morph_keys).chain(curves().flat_map(Curves::times)).chain([clip.duration])
}

/// In `order`, which has parents first.
fn list_bones(nodes: &[Node], order: &[usize], bones: &Bones, place: &Place) -> Vec<Bone> {
    let bone = |&node: &usize| Bone {
        name: bones.located_name(node, place),
        parent: nodes[node].parent.map(|parent| bones.located_name(parent, place)),
        rest: Rest::Local(nodes[node].rest),
        tail: nodes[node].tail.map(|tail| bones.node_to_model[node].transform_point3(tail)),
    };
    order.iter().filter(|&&node| bones.is_bone(node)).map(bone).collect()
}

/// Without its name and its skeleton.
fn motion(
    clip: NodeClip,
    bones: &Bones,
    morph_names: &HashMap<MorphTarget, String>,
    place: &Place,
) -> Motion {
    let track =
        |(node, curves)| Track { bone: bones.located_name(node, place), curves: tidied(curves), copy: None };
    let mut morphs = Vec::new();
    for (target, mut keys) in clip.morphs {
        if let Some(name) = morph_names.get(&target) {
            drop_repeats(&mut keys);
            morphs.push((place.of(name.clone()), MorphCurve { weights: keys, eases: Vec::new() }));
        }
    }
    Motion {
        duration: Some(clip.duration),
        looping: !clip.plays_once,
        ease: Ease::Linear,
        space: Space::Local,
        tracks: clip.tracks.into_iter().map(track).collect(),
        morphs,
        ..Motion::default()
    }
}

/// With the values rounded, and without the keys that then change nothing.
fn tidied(mut curves: Curves) -> Curves {
    for keys in [&mut curves.pos, &mut curves.scale] {
        for (_, vector) in keys.iter_mut() {
            *vector = round_vector(*vector);
        }
        drop_repeats(keys);
    }
    for (_, rotation) in &mut curves.quat {
        *rotation = round_rotation(*rotation);
    }
    drop_repeats(&mut curves.quat);
    curves
}
