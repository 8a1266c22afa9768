//! A tree of nodes with shapes and clips, as every format has it, and its way into a skeleton and motions.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::merge::{Frames, Merged, Merger, Shape};
use super::{Importer, stick_figure};
use crate::anim::{Ease, Rest, find_cycles, parents_first};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::limits;
use crate::base::math::Transform;
use crate::document::{Asset, Bone, Curves, InlineOrFile, Keys, Motion, Skeleton, Space, Track};
use crate::import::names::UniqueNames;
use crate::import::{ImportError, ImportResult};
use crate::rigging::drop_repeats;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub shapes: Vec<Shape>,
    pub clips: Vec<NodeClip>,
}

pub struct Node {
    /// May be empty, or taken already.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    pub is_joint: bool,
    /// In its own space.
    pub tail: Option<DVec3>,
}

/// Keys are joined by straight lines, and replace the rest transform.
#[derive(Default)]
pub struct NodeClip {
    pub name: String,
    pub duration: f64,
    pub tracks: Vec<(usize, Curves)>,
    /// A node, which of its shapes' morph targets, and the weights.
    pub morphs: Vec<(usize, usize, Keys<f64>)>,
}

impl Graph {
    pub(super) fn into_asset(mut self, importer: &mut Importer) -> ImportResult<Asset> {
        let parents: Vec<_> = self.nodes.iter().map(|node| node.parent).collect();
        if let Some(cycle) = find_cycles(&parents).first() {
            return Err(ImportError::bad_model(
                format!("node {} is its own ancestor", cycle[0]),
                &importer.place,
            ));
        }
        self.check_numbers(importer)?;
        let order = parents_first(&parents);
        let is_stick_figure = self.shapes.is_empty();
        if is_stick_figure {
            if self.clips.is_empty() && !self.nodes.iter().any(|node| node.is_joint) {
                let finding = Finding::error(Code::BadModel, "this file has no faces, bones or motion");
                return Err(ImportError::new(
                    finding.help("check what was selected for the export"),
                    &importer.place,
                ));
            }
            self.nodes.iter_mut().for_each(|node| node.is_joint = true);
        }
        let frames = self.choose_bones(&order, importer)?;
        if is_stick_figure {
            self.shapes.push(stick_figure::figure(&self.nodes, &frames.at_rest));
        }

        let mut merger = Merger::new(&frames, &self.nodes, &self.shapes, &importer.place);
        for shape in std::mem::take(&mut self.shapes) {
            merger.add(shape);
        }
        let Merged { model, weights, morph_names, has_unattached } = merger.finish(importer)?;
        let place = &importer.place;
        let bone = |&node: &usize| Bone {
            name: place.of(frames.name(node).to_owned()),
            parent: self.nodes[node].parent.map(|parent| place.of(frames.name(parent).to_owned())),
            rest: Rest::Local(self.nodes[node].rest),
            tail: self.nodes[node].tail.map(|tail| frames.at_rest[node].transform_point3(tail)),
        };
        let mut bones: Vec<_> =
            order.iter().filter(|&&node| frames.names[node].is_some()).map(bone).collect();
        if has_unattached && !bones.is_empty() {
            let (name, rest) = (place.of(frames.fixed.clone()), Rest::Local(Transform::IDENTITY));
            bones.push(Bone { name, parent: None, rest, tail: None });
        }
        let skeleton = (!bones.is_empty()).then(|| Arc::new(Skeleton { bones, weights }));

        let mut names = UniqueNames::in_model();
        let motion = |(index, clip): (usize, NodeClip)| {
            let track = |(node, curves)| Track {
                phase: None,
                bone: place.of(frames.name(node).to_owned()),
                curves: tidied(curves),
            };
            let morph = |(node, target, mut keys)| {
                drop_repeats(&mut keys);
                Some((place.of(String::clone(morph_names.get(&(node, target))?)), keys))
            };
            Arc::new(Motion {
                name: Some(names.claim(&if clip.name.is_empty() {
                    format!("clip{index}")
                } else {
                    clip.name
                })),
                duration: Some(clip.duration),
                looping: true,
                ease: Ease::Linear,
                space: Space::Local,
                skeleton: skeleton.clone().map_or(InlineOrFile::Absent, InlineOrFile::Inline),
                tracks: clip.tracks.into_iter().map(track).collect(),
                morph_eases: Vec::new(),
                morphs: clip.morphs.into_iter().filter_map(morph).collect(),
            })
        };
        let clips = self.clips.into_iter().enumerate().map(motion).collect();
        Ok(Asset { model: model.into(), skeleton, clips, is_stick_figure })
    }

    /// Bones are the joints, the nodes that move, and all above them. Empty nodes below a joint are kept too, since
    /// they mark where bones end and where things are held. Other nodes are folded into their shapes.
    fn choose_bones(&self, order: &[usize], importer: &Importer) -> ImportResult<Frames> {
        let nodes = &self.nodes;
        let mut kept: Vec<_> = nodes.iter().map(|node| node.is_joint).collect();
        let mut has_shape = vec![false; nodes.len()];
        self.shapes.iter().filter_map(|shape| shape.node).for_each(|node| has_shape[node] = true);
        for &node in order {
            kept[node] |= !has_shape[node] && nodes[node].parent.is_some_and(|parent| nodes[parent].is_joint);
        }
        self.clips.iter().flat_map(|clip| &clip.tracks).for_each(|&(node, _)| kept[node] = true);
        for &node in order.iter().rev() {
            if let Some(parent) = nodes[node].parent {
                kept[parent] |= kept[node];
            }
        }
        // One is left for the bone that holds whatever is fixed.
        let count = kept.iter().filter(|&&kept| kept).count();
        if count >= limits::BONES {
            let message = format!(
                "this has {count} bones and moving nodes, and the limit for one actor is {}",
                limits::BONES
            );
            return Err(ImportError::new(Finding::error(Code::Limit, message), &importer.place));
        }

        // Of the joints that share a name, the last keeps it, and the others get their node's number after it.
        let mut claimants: Vec<_> = order.iter().copied().filter(|&node| kept[node]).collect();
        claimants.sort_by_key(|&node| nodes[node].is_joint);
        let holders: HashMap<_, _> =
            claimants.iter().map(|&node| (nodes[node].name.as_str(), node)).collect();
        let holds = |node: usize| !nodes[node].name.is_empty() && holders[nodes[node].name.as_str()] == node;
        claimants.sort_by_key(|&node| !holds(node));
        let (mut unique, mut names) = (UniqueNames::in_model(), vec![None; nodes.len()]);
        for node in claimants {
            let is_free = holds(node) || nodes[node].name.is_empty();
            names[node] = Some(unique.claim(&if is_free {
                nodes[node].name_or(node)
            } else {
                format!("{}_{node}", nodes[node].name)
            }));
        }
        let mut at_rest = vec![DAffine3::IDENTITY; nodes.len()];
        let mut anchors = vec![(None, DAffine3::IDENTITY); nodes.len()];
        for &node in order {
            let (parent, local) = (nodes[node].parent, nodes[node].rest.matrix());
            at_rest[node] = parent.map_or(local, |parent| at_rest[parent] * local);
            if !at_rest[node].to_cols_array().iter().all(|number| number.abs() <= limits::NUMBER) {
                return Err(beyond_limit(
                    &format!("the node {}", quoted(&nodes[node].name_or(node))),
                    importer,
                ));
            }
            let (anchor, offset) = parent.map_or((None, DAffine3::IDENTITY), |parent| anchors[parent]);
            anchors[node] =
                if kept[node] { (Some(node), DAffine3::IDENTITY) } else { (anchor, offset * local) };
        }
        Ok(Frames { names, at_rest, anchors, fixed: unique.claim("fixed"), has_bones: count > 0 })
    }

    fn check_numbers(&self, importer: &Importer) -> ImportResult<()> {
        for clip in &self.clips {
            let curves = || clip.tracks.iter().map(|(_, curves)| curves);
            let vectors = curves()
                .flat_map(|curves| curves.pos.iter().chain(&curves.scale))
                .flat_map(|key| key.1.to_array());
            let turns = curves().flat_map(|curves| &curves.quat).flat_map(|key| key.1.to_array());
            let weights = clip.morphs.iter().flat_map(|(.., keys)| keys).flat_map(|&(t, weight)| [t, weight]);
            let mut numbers = vectors
                .chain(turns)
                .chain(weights)
                .chain(curves().flat_map(Curves::times))
                .chain([clip.duration]);
            if !numbers.all(|number| number.abs() <= limits::NUMBER) {
                return Err(beyond_limit(&format!("the clip {}", quoted(&clip.name)), importer));
            }
        }
        Ok(())
    }
}

pub(super) fn beyond_limit(what: &str, importer: &Importer) -> ImportError {
    let message = format!("{what} has a number that is not finite, or not within the limit of ±1e9");
    ImportError::new(Finding::error(Code::Limit, message), &importer.place)
}

impl Node {
    pub fn name_or(&self, index: usize) -> String {
        if self.name.is_empty() { format!("node{index}") } else { self.name.clone() }
    }
}

/// Rounds to the precision that files have, which also hides the last bits of a C library's sines.
fn tidied(mut curves: Curves) -> Curves {
    for keys in [&mut curves.pos, &mut curves.scale] {
        keys.iter_mut().for_each(|key| key.1 = key.1.as_vec3().as_dvec3());
        drop_repeats(keys);
    }
    curves.quat.iter_mut().for_each(|key| key.1 = unit(key.1.as_quat().as_dquat()));
    drop_repeats(&mut curves.quat);
    curves
}

/// Some exporters write all zeros for no rotation.
pub fn unit(turn: DQuat) -> DQuat {
    if turn.length_squared() == 0.0 { DQuat::IDENTITY } else { turn.normalize() }
}

/// A key that was meant to be on a frame is put back on it, or else a step would show a frame late.
pub fn frame_time(t: f64) -> f64 {
    /// A multiple of every usual frame rate.
    const TICKS: f64 = 1200.0;
    let snapped = (t * TICKS).round() / TICKS;
    if (t - snapped).abs() <= 2e-7 * t.abs() { snapped } else { t }
}
