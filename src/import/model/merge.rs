//! Merges a graph's shapes into one model, with its vertices where they are at rest.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DVec3, Vec3};

use super::bones::{Anchor, Bones};
use super::graph::{MorphTarget, Node, Shape, Skin, SkinJoint, round_vector};
use super::{Importer, check_numbers};
use crate::anim::{Influences, MAX_INFLUENCES};
use crate::base::diagnostic::{Code, Finding, counted};
use crate::base::math::{Bounds, inverse};
use crate::document::{InverseBinds, Model, Morph, Weights};
use crate::import::{ImportResult, UniqueNames};
use crate::json::{Located, Place};

/// Two bind poses are the same if they differ by less than this share of a shape's size.
const SAME_BIND: f64 = 2e-5;
/// Losing more of a vertex's weight than this share can be seen.
const NOTICEABLE_WEIGHT: f64 = 0.15;

pub struct Merged {
    pub model: Model,
    pub weights: Option<Located<Weights>>,
    /// What each morph target is called in the model.
    pub morph_names: HashMap<MorphTarget, String>,
    /// Some shape has no bone of the graph to hold it.
    pub uses_fixed_bone: bool,
}

pub fn merge(
    shapes: Vec<Shape>,
    nodes: &[Node],
    bones: &Bones,
    importer: &mut Importer,
) -> ImportResult<Merged> {
    let (morphs, morph_indices) = empty_morphs(&shapes, nodes);
    let mut merger = Merger {
        bones,
        place: &importer.place,
        model: Model { morphs, ..Model::default() },
        morph_indices,
        weights: Weights::default(),
        weight_name_indices: HashMap::new(),
        dropped: DroppedWeights::default(),
        uses_fixed_bone: false,
    };
    for shape in shapes {
        merger.add(shape);
    }
    let Merger { mut model, morph_indices, weights, dropped, uses_fixed_bone, .. } = merger;

    check_numbers(numbers_in(&model), || "a mesh".to_owned(), &importer.place)?;
    if !model.vertex_colours.is_empty() {
        model.vertex_colours.resize(model.vertices.len(), Vec3::ONE);
    }
    if dropped.vertex_count > 0 {
        importer.add_finding(dropped.finding());
    }
    model.name = Some(importer.file_stem());
    model.place = Some(importer.place.clone());
    let morph_names =
        morph_indices.into_iter().map(|(target, index)| (target, model.morphs[index].name.clone())).collect();
    let weights = (!weights.pairs.is_empty()).then(|| importer.place.of(weights));
    Ok(Merged { model, weights, morph_names, uses_fixed_bone })
}

/// The model's morphs, without their offsets, and the index of each target among them. A name that several nodes use
/// gets the node's before it.
fn empty_morphs(shapes: &[Shape], nodes: &[Node]) -> (Vec<Morph>, HashMap<MorphTarget, usize>) {
    let mut targets = BTreeMap::new();
    for shape in shapes {
        let Some(node) = shape.node else { continue };
        for (index, morph) in shape.morphs.iter().enumerate() {
            targets.entry(MorphTarget { node, index }).or_insert(morph);
        }
    }
    let mut name_counts: HashMap<&str, usize> = HashMap::new();
    for name in targets.values().flat_map(|morph| morph.alias.iter().chain([&morph.name])) {
        *name_counts.entry(name).or_default() += 1;
    }
    let mut names = UniqueNames::in_model();
    let mut morphs = Vec::new();
    for (&MorphTarget { node, .. }, morph) in &targets {
        let mut unique = |name: &str| {
            if name_counts[name] > 1 {
                names.claim(&format!("{}/{name}", nodes[node].name_or_number(node)))
            } else {
                names.claim(name)
            }
        };
        let name = unique(&morph.name);
        let alias = morph.alias.as_deref().map(unique);
        morphs.push(Morph { name, alias, weight: morph.weight, offsets: Vec::new() });
    }
    (morphs, targets.into_keys().zip(0..).collect())
}

fn numbers_in(model: &Model) -> impl Iterator<Item = f64> {
    let offsets = model.morphs.iter().flat_map(|morph| &morph.offsets).map(|&(_, offset)| offset);
    let points = model.vertices.iter().copied().chain(offsets).flat_map(|point| point.to_array());
    let uvs = model.meshes.iter().flat_map(|mesh| &mesh.corner_uvs).flat_map(|uv| uv.as_dvec2().to_array());
    let inverse_binds = model
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.inverse_binds)
        .flat_map(|(_, matrix)| matrix.to_cols_array());
    let colours = model.vertex_colours.iter().flat_map(|colour| colour.as_dvec3().to_array());
    let morph_weights = model.morphs.iter().map(|morph| morph.weight);
    points.chain(uvs).chain(inverse_binds).chain(colours).chain(morph_weights)
}

/// The weights that were left out because their vertices had more than four bones.
#[derive(Default)]
struct DroppedWeights {
    vertex_count: usize,
    /// The most that one vertex lost, as a share of all its weight.
    largest_share: f64,
}

impl DroppedWeights {
    /// `pairs` are one vertex's joints and weights, with those that are kept first.
    fn count(&mut self, pairs: &[(usize, f64)]) {
        if pairs.len() > MAX_INFLUENCES {
            let sum = |pairs: &[(usize, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>();
            self.vertex_count += 1;
            self.largest_share = self.largest_share.max(sum(&pairs[MAX_INFLUENCES..]) / sum(pairs));
        }
    }

    fn finding(&self) -> Finding {
        let vertices = counted(self.vertex_count, "vertex", "vertices");
        let message = format!("the skin gives more than four bones to {vertices}");
        let finding = if self.largest_share > NOTICEABLE_WEIGHT {
            Finding::warning(Code::TooManyWeights, message)
        } else {
            Finding::note(Code::TooManyWeights, message)
        };
        let percent = (100.0 * self.largest_share).ceil();
        finding.help(format!("the four largest weights are used; no vertex loses over {percent:.0}%"))
    }
}

struct Merger<'a> {
    bones: &'a Bones,
    place: &'a Place,
    model: Model,
    /// Into the model's `morphs`.
    morph_indices: HashMap<MorphTarget, usize>,
    weights: Weights,
    /// For each node that has weight, its index among the weights' `names`.
    weight_name_indices: HashMap<usize, usize>,
    dropped: DroppedWeights,
    uses_fixed_bone: bool,
}

impl Merger<'_> {
    fn add(&mut self, shape: Shape) {
        let of_node = shape.node.map_or(Anchor::MODEL, |node| self.bones.anchors[node]);
        let anchor = shape.carrier.unwrap_or(of_node);
        let skin = shape.skin.filter(|skin| !skin.pairs.is_empty());
        let joints = match &skin {
            Some(skin) => self.add_weights(skin),
            None => self.add_no_weights(shape.vertices.len(), anchor),
        };
        let (shape_to_model, inverse_binds) =
            self.bind_pose(&joints, &shape.vertices).unwrap_or((anchor.node_to_bone, Vec::new()));

        let first_vertex = self.model.vertices.len() as u32;
        let to_model = |&vertex: &DVec3| round_vector(shape_to_model.transform_point3(vertex));
        self.model.vertices.extend(shape.vertices.iter().map(to_model));
        if !shape.colours.is_empty() {
            self.model.vertex_colours.resize(first_vertex as usize, Vec3::ONE);
            self.model.vertex_colours.extend(shape.colours);
        }
        if let Some(node) = shape.node {
            self.add_morphs(node, shape.morphs, first_vertex, shape_to_model);
        }
        let is_rigid = skin.is_none() && !shape.vertices.is_empty();
        self.uses_fixed_bone |= is_rigid && anchor.bone.is_none();
        let rigid_bone = (is_rigid && self.bones.count > 0).then(|| match anchor.bone {
            Some(node) => self.bones.located_name(node, self.place),
            None => self.place.of(self.bones.fixed_name.clone()),
        });
        for mut mesh in shape.meshes {
            for corner in &mut mesh.corners {
                *corner += first_vertex;
            }
            if shape_to_model.matrix3.determinant() < 0.0 {
                mesh.reverse_winding();
            }
            mesh.bone = rigid_bone.clone();
            mesh.inverse_binds = inverse_binds.clone();
            self.model.meshes.push(mesh);
        }
    }

    fn add_morphs(&mut self, node: usize, morphs: Vec<Morph>, first_vertex: u32, shape_to_model: DAffine3) {
        let to_model = |(vertex, offset)| {
            (first_vertex + vertex, round_vector(shape_to_model.transform_vector3(offset)))
        };
        for (index, morph) in morphs.into_iter().enumerate() {
            let merged = &mut self.model.morphs[self.morph_indices[&MorphTarget { node, index }]];
            merged.offsets.extend(morph.offsets.into_iter().map(to_model));
        }
    }

    /// Gives the joints that have weight, the heaviest first.
    fn add_weights(&mut self, skin: &Skin) -> Vec<SkinJoint> {
        let mut totals = vec![0.0; skin.joints.len()];
        let mut scratch = Vec::new();
        let mut start = 0;
        for &end in &skin.ends {
            scratch.clear();
            scratch.extend(&skin.pairs[start..end]);
            start = end;
            if let Some(influences) = Influences::new(&mut scratch) {
                for (joint, weight) in influences.pairs() {
                    let name = self.weight_name_index(skin.joints[joint].node);
                    self.weights.pairs.push((name, weight));
                    totals[joint] += weight;
                }
            }
            self.dropped.count(&scratch);
            self.weights.ends.push(self.weights.pairs.len());
        }
        let mut used: Vec<_> = (0..totals.len()).filter(|&joint| totals[joint] > 0.0).collect();
        used.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        used.into_iter().map(|joint| skin.joints[joint]).collect()
    }

    /// For a shape without a skin. Gives the joint that carries it, if any does.
    fn add_no_weights(&mut self, vertex_count: usize, anchor: Anchor) -> Vec<SkinJoint> {
        self.weights.ends.resize(self.weights.ends.len() + vertex_count, self.weights.pairs.len());
        match anchor.bone {
            Some(node) => vec![SkinJoint { node, inverse_bind: anchor.node_to_bone }],
            None => Vec::new(),
        }
    }

    fn weight_name_index(&mut self, node: usize) -> usize {
        *self.weight_name_indices.entry(node).or_insert_with(|| {
            self.weights.names.push(self.bones.located_name(node, self.place));
            self.weights.names.len() - 1
        })
    }

    /// From the shape's space to model space, as the first of `joints` has it at rest; and the inverse binds, from model
    /// space, of the joints that disagree. `None` without joints or vertices.
    fn bind_pose(&self, joints: &[SkinJoint], vertices: &[DVec3]) -> Option<(DAffine3, InverseBinds)> {
        let at_rest = |joint: &SkinJoint| self.bones.node_to_model[joint.node] * joint.inverse_bind;
        let by_first_joint = at_rest(joints.first()?);
        let (shape_to_model, model_to_shape) = match inverse(by_first_joint) {
            Some(inverse) => (by_first_joint, inverse),
            None => (DAffine3::IDENTITY, DAffine3::IDENTITY),
        };
        let corners: Vec<_> = Bounds::around(vertices.iter().copied())?.corners().collect();
        let size = shape_to_model.transform_vector3(corners[7] - corners[0]).length();
        let mut inverse_binds = Vec::new();
        for joint in joints {
            let by_joint = at_rest(joint);
            let gap =
                |corner| by_joint.transform_point3(corner).distance(shape_to_model.transform_point3(corner));
            if inverse(self.bones.node_to_model[joint.node]).is_none()
                || corners.iter().any(|&corner| gap(corner) > SAME_BIND * size)
            {
                let name = self.bones.located_name(joint.node, self.place);
                inverse_binds.push((name, joint.inverse_bind * model_to_shape));
            }
        }
        Some((shape_to_model, inverse_binds))
    }
}
