//! Gathers a graph's shapes into one model, with its vertices where they are at rest.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};

use super::Importer;
use super::graph::{Node, beyond_limit};
use crate::anim::Influences;
use crate::base::diagnostic::{Code, Finding, counted};
use crate::base::limits;
use crate::base::math::{Bounds, inverse};
use crate::document::{Colour, Face, InverseBinds, Mesh, Model, Morph, Weights};
use crate::import::ImportResult;
use crate::import::names::UniqueNames;
use crate::json::{Located, Place};

/// Two ways of binding are the same if they differ by less than this share of a shape's size.
const SAME_BIND: f64 = 2e-5;
/// Losing more of a vertex's weight than this can be seen.
const NOTICEABLE_WEIGHT: f64 = 0.15;

/// Vertices and the faces between them, in a space of their own.
#[derive(Default)]
pub struct Shape {
    /// What carries it, unless it has a skin.
    pub node: Option<usize>,
    pub vertices: Vec<DVec3>,
    /// One for each vertex, or empty.
    pub colours: Vec<Colour>,
    pub meshes: Vec<Mesh>,
    pub skin: Option<Skin>,
    pub morphs: Vec<Morph>,
}

#[derive(Default)]
pub struct Skin {
    /// Each one's node, and the way from the shape's space to that node's.
    pub joints: Vec<(usize, DAffine3)>,
    /// Pairs of an index into `joints` and a weight above zero, one vertex after another.
    pub pairs: Vec<(usize, f64)>,
    /// Where each vertex's pairs end.
    pub ends: Vec<usize>,
}

impl Mesh {
    /// Makes a face of the corners that were added since the last.
    pub(super) fn close_face(&mut self, colour: Option<Colour>) {
        let start = self.faces.last().map_or(0, |face| face.corners.end);
        self.faces.push(Face { corners: start..self.corners.len(), colour });
    }

    /// Each face keeps its first corner, and so splits into the same triangles.
    fn turn_over(&mut self) {
        for face in &self.faces {
            let others = face.corners.start + 1..face.corners.end;
            self.corners[others.clone()].reverse();
            self.corner_uvs.get_mut(others).into_iter().for_each(<[_]>::reverse);
        }
    }
}

/// For each node, what a shape needs to know of it.
pub struct Frames {
    /// `None` if it is not a bone.
    pub names: Vec<Option<String>>,
    pub at_rest: Vec<DAffine3>,
    /// The nearest bone at or above it, and the way from the node's space to that bone's, or else to the model's.
    pub anchors: Vec<(Option<usize>, DAffine3)>,
    /// The name for a bone that holds the shapes with no other.
    pub fixed: String,
    pub has_bones: bool,
}

impl Frames {
    pub fn name(&self, node: usize) -> &str {
        self.names[node].as_deref().unwrap_or(&self.fixed)
    }
}

/// A node, and which of its morph targets.
type MorphKey = (usize, usize);

pub struct Merger<'a> {
    frames: &'a Frames,
    place: Place,
    model: Model,
    weights: Weights,
    /// For each node, its index among the weights' names.
    weighted: HashMap<usize, usize>,
    morphs: HashMap<MorphKey, usize>,
    has_unattached: bool,
    /// How many vertices had more than four bones, and the largest share that one lost.
    crowded: (usize, f64),
}

impl<'a> Merger<'a> {
    pub fn new(frames: &'a Frames, nodes: &[Node], shapes: &[Shape], place: &Place) -> Self {
        let mut targets: Vec<(MorphKey, &Morph)> = Vec::new();
        for (node, shape) in shapes.iter().filter_map(|shape| Some((shape.node?, shape))) {
            targets.extend(shape.morphs.iter().enumerate().map(|(target, morph)| ((node, target), morph)));
        }
        targets.sort_by_key(|&(key, _)| key);
        targets.dedup_by_key(|&mut (key, _)| key);
        let mut uses: HashMap<&str, usize> = HashMap::new();
        targets.iter().for_each(|(_, morph)| *uses.entry(&morph.name).or_default() += 1);
        let mut names = UniqueNames::in_model();
        let empty = |&((node, _), morph): &(MorphKey, &Morph)| {
            let is_shared = uses[morph.name.as_str()] > 1;
            let name = if is_shared {
                format!("{}/{}", nodes[node].name_or(node), morph.name)
            } else {
                morph.name.clone()
            };
            Morph { name: names.claim(&name), weight: morph.weight, offsets: Vec::new() }
        };
        Self {
            frames,
            place: place.clone(),
            model: Model { morphs: targets.iter().map(empty).collect(), ..Model::default() },
            weights: Weights::default(),
            weighted: HashMap::new(),
            morphs: targets.iter().map(|&(key, _)| key).zip(0..).collect(),
            has_unattached: false,
            crowded: (0, 0.0),
        }
    }

    pub fn add(&mut self, mut shape: Shape) {
        let frames = self.frames;
        let (anchor, offset) = shape.node.map_or((None, DAffine3::IDENTITY), |node| frames.anchors[node]);
        let skin = shape.skin.take().filter(|skin| !skin.pairs.is_empty());
        let joints = match &skin {
            Some(skin) => self.add_weights(skin),
            None => {
                self.weights.ends.extend(shape.vertices.iter().map(|_| self.weights.pairs.len()));
                self.has_unattached |= anchor.is_none();
                anchor.map(|node| (node, offset)).into_iter().collect()
            }
        };
        let (to_model, inverse_binds) = self.settle(&joints, &shape.vertices).unwrap_or((offset, Vec::new()));

        let first = self.model.vertices.len();
        let narrowed = |point: DVec3| point.as_vec3().as_dvec3();
        self.model
            .vertices
            .extend(shape.vertices.iter().map(|&vertex| narrowed(to_model.transform_point3(vertex))));
        if !shape.colours.is_empty() {
            self.model.vertex_colours.resize(first, Vec3::ONE);
            self.model.vertex_colours.extend(shape.colours);
        }
        for (target, morph) in shape.morphs.into_iter().enumerate() {
            let Some(&index) = shape.node.and_then(|node| self.morphs.get(&(node, target))) else { continue };
            let moved =
                |(vertex, offset)| (first as u32 + vertex, narrowed(to_model.transform_vector3(offset)));
            self.model.morphs[index].offsets.extend(morph.offsets.into_iter().map(moved));
        }
        let bone = anchor.map_or(frames.fixed.as_str(), |node| frames.name(node));
        for mut mesh in shape.meshes {
            mesh.corners.iter_mut().for_each(|corner| *corner += first as u32);
            if to_model.matrix3.determinant() < 0.0 {
                mesh.turn_over();
            }
            mesh.bone = (skin.is_none() && frames.has_bones).then(|| self.place.of(bone.to_owned()));
            mesh.inverse_binds = inverse_binds.clone();
            self.model.meshes.push(mesh);
        }
    }

    /// Returns the joints that have weight, the heaviest first.
    fn add_weights(&mut self, skin: &Skin) -> Vec<(usize, DAffine3)> {
        let (mut totals, mut start, mut pairs) = (vec![0.0; skin.joints.len()], 0, Vec::new());
        for &end in &skin.ends {
            pairs.clear();
            pairs.extend(&skin.pairs[std::mem::replace(&mut start, end)..end]);
            let influences = Influences::new(&mut pairs);
            if let Some(lost) = pairs.get(Influences::MOST..).filter(|lost| !lost.is_empty()) {
                let sum = |pairs: &[(usize, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>();
                self.crowded = (self.crowded.0 + 1, self.crowded.1.max(sum(lost) / sum(&pairs)));
            }
            for (joint, weight) in influences.into_iter().flat_map(Influences::pairs) {
                let (node, names) = (skin.joints[joint].0, &mut self.weights.names);
                let name = *self.weighted.entry(node).or_insert_with(|| {
                    names.push(self.place.of(self.frames.name(node).to_owned()));
                    names.len() - 1
                });
                totals[joint] += weight;
                self.weights.pairs.push((name, weight));
            }
            self.weights.ends.push(self.weights.pairs.len());
        }
        let mut used: Vec<_> = (0..totals.len()).filter(|&joint| totals[joint] > 0.0).collect();
        used.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        used.into_iter().map(|joint| skin.joints[joint]).collect()
    }

    /// The way into the model as the first of `joints` has it at rest, and the inverse binds of those that disagree.
    fn settle(&self, joints: &[(usize, DAffine3)], vertices: &[DVec3]) -> Option<(DAffine3, InverseBinds)> {
        let at_rest = |&(node, bind): &(usize, DAffine3)| self.frames.at_rest[node] * bind;
        let to_model = at_rest(joints.first()?);
        let (to_model, back) =
            inverse(to_model).map_or((DAffine3::IDENTITY, DAffine3::IDENTITY), |back| (to_model, back));
        let corners: Vec<_> = Bounds::around(vertices.iter().copied())?.corners().collect();
        let size = to_model.transform_vector3(corners[7] - corners[0]).length();
        let disagrees = |joint: &&(usize, DAffine3)| {
            let gap = |&corner: &DVec3| {
                at_rest(joint).transform_point3(corner).distance(to_model.transform_point3(corner))
            };
            inverse(self.frames.at_rest[joint.0]).is_none()
                || corners.iter().any(|corner| gap(corner) > SAME_BIND * size)
        };
        let named = |&(node, bind): &(usize, DAffine3)| {
            (self.place.of(self.frames.name(node).to_owned()), bind * back)
        };
        Some((to_model, joints.iter().filter(disagrees).map(named).collect()))
    }

    pub(super) fn finish(mut self, importer: &mut Importer) -> ImportResult<Merged> {
        let model = &mut self.model;
        let offsets = model.morphs.iter().flat_map(|morph| &morph.offsets).map(|&(_, offset)| offset);
        let points = model.vertices.iter().copied().chain(offsets).flat_map(|point| point.to_array());
        let uvs =
            model.meshes.iter().flat_map(|mesh| &mesh.corner_uvs).flat_map(|uv| uv.as_dvec2().to_array());
        let binds = model
            .meshes
            .iter()
            .flat_map(|mesh| &mesh.inverse_binds)
            .flat_map(|(_, bind)| bind.to_cols_array());
        let colours = model.vertex_colours.iter().flat_map(|colour| colour.as_dvec3().to_array());
        let weights = model.morphs.iter().map(|morph| morph.weight);
        if !points
            .chain(uvs)
            .chain(binds)
            .chain(colours)
            .chain(weights)
            .all(|number| number.abs() <= limits::NUMBER)
        {
            return Err(beyond_limit("a mesh", importer));
        }
        if !model.vertex_colours.is_empty() {
            model.vertex_colours.resize(model.vertices.len(), Vec3::ONE);
        }
        if let (count @ 1.., lost) = self.crowded {
            let message =
                format!("the skin gives more than four bones to {}", counted(count, "vertex", "vertices"));
            let finding = if lost > NOTICEABLE_WEIGHT {
                Finding::warning(Code::TooManyWeights, message)
            } else {
                Finding::note(Code::TooManyWeights, message)
            };
            importer.add_finding(finding.help(format!(
                "the four largest weights are used; no vertex loses over {:.0}%",
                (100.0 * lost).ceil()
            )));
        }
        (model.name, model.place) = (Some(importer.file_stem()), Some(self.place.clone()));
        Ok(Merged {
            morph_names: self
                .morphs
                .into_iter()
                .map(|(key, index)| (key, model.morphs[index].name.clone()))
                .collect(),
            weights: (!self.weights.pairs.is_empty()).then(|| self.place.of(self.weights)),
            model: self.model,
            has_unattached: self.has_unattached,
        })
    }
}

pub struct Merged {
    pub model: Model,
    pub weights: Option<Located<Weights>>,
    pub morph_names: HashMap<MorphKey, String>,
    /// Some mesh names the fixed bone.
    pub has_unattached: bool,
}
