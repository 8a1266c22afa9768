//! Bakes what depends on other bones: rotations in global space, and the chains that reach for null objects.

use std::collections::BTreeMap;
use std::iter::successors;

use glam::{DAffine3, DQuat, DVec3};

use super::{ANGLE_TOLERANCE, NUMBERS_A_KEY, add_baked_keys, key_cost};
use crate::anim::Blend;
use crate::base::math::{Transform, inverse, rotation_of};
use crate::document::Curves;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::blockbench::outliner::{NodeKind, Outliner};
use crate::import::model::graph::Node;

/// How often a chain is solved.
const SAMPLES_A_SECOND: f64 = 60.0;
/// The most passes along a chain and back.
const MAX_PASSES: usize = 50;
/// A chain has reached its goal when it is this many metres from it.
const REACHED: f64 = 1e-4;
const POLES: &str = "the IK poles of these null objects are not used";

/// One clip's baked keys.
pub struct Tracks<'a> {
    pub nodes: &'a [Node],
    pub curves: BTreeMap<usize, Curves>,
    pub duration: f64,
}

/// Bones that turn to bring `end` to a null object.
pub struct Chain {
    goal: usize,
    /// Each is the parent of the next, and the last is the parent of `end`.
    bones: Vec<usize>,
    end: usize,
    /// `end` keeps the direction that it would have without the chain.
    locks_end: bool,
}

impl Chain {
    /// Those whose target lies under their source. Blockbench ignores the others.
    pub fn read_all(outliner: &Outliner, importer: &mut Importer) -> ImportResult<Vec<Self>> {
        let mut chains = Vec::new();
        for (goal, origin) in outliner.origins.iter().enumerate() {
            let node_in = |field: &str| outliner.node_by_uuid.get(&*origin.written.word(field)).copied();
            let (NodeKind::NullObject, Some(end)) = (origin.kind, node_in("ik_target")) else { continue };
            // Without a source, the chain starts under the null object's own parent.
            let parent_of = |node: usize| outliner.nodes[node].parent;
            let source = node_in("ik_source");
            let above = parent_of(source.unwrap_or(goal));
            let ancestors = successors(parent_of(end), |&node| parent_of(node));
            let mut bones: Vec<_> = ancestors.take_while(|&node| Some(node) != above).collect();
            importer.spend(bones.len())?;
            bones.reverse();
            if bones.first().is_some_and(|&first| {
                parent_of(first) == above && source.is_none_or(|source| source == first)
            }) {
                if node_in("ik_pole").is_some() {
                    importer.leave_out(POLES, &outliner.nodes[goal].name);
                }
                let locks_end = origin.written.flag_or("lock_ik_target_rotation", false)?;
                chains.push(Self { goal, bones, end, locks_end });
            }
        }
        Ok(chains)
    }
}

impl Tracks<'_> {
    /// The node, and then each above it.
    fn lineage(&self, node: Option<usize>) -> impl Iterator<Item = usize> {
        successors(node, |&node| self.nodes[node].parent)
    }

    fn local(&self, node: usize, t: f64) -> Transform {
        let rest = self.nodes[node].rest;
        let Some(curves) = self.curves.get(&node) else { return rest };
        Transform {
            translation: sample(&curves.pos, t).unwrap_or(rest.translation),
            rotation: sample(&curves.quat, t).unwrap_or(rest.rotation),
            scale: sample(&curves.scale, t).unwrap_or(rest.scale),
        }
    }

    fn node_to_model(&self, node: Option<usize>, t: f64) -> DAffine3 {
        self.lineage(node).fold(DAffine3::IDENTITY, |below, node| self.local(node, t).matrix() * below)
    }

    fn rotation_in_model(&self, node: Option<usize>, t: f64) -> DQuat {
        self.lineage(node).fold(DQuat::IDENTITY, |below, node| self.local(node, t).rotation * below)
    }

    /// Takes the node's rotation to be relative to the model. The nodes above it must have their final keys.
    pub fn make_global(&mut self, node: usize, importer: &mut Importer) -> ImportResult<()> {
        let above = self.lineage(Some(node)).filter_map(|node| self.curves.get(&node));
        let mut times: Vec<_> = above.flat_map(|curves| &curves.quat).map(|key| key.0).collect();
        importer.spend(times.len())?;
        times.extend([0.0, self.duration]);
        times.sort_by(f64::total_cmp);
        times.dedup();
        let parent = self.nodes[node].parent;
        let cost = NUMBERS_A_KEY * self.lineage(parent).count();
        importer.spend(times.len() * key_cost(cost))?;
        let value =
            |t| (self.rotation_in_model(parent, t).conjugate() * self.local(node, t).rotation).normalize();
        let mut keys = vec![(0.0, value(0.0))];
        for pair in times.windows(2) {
            add_baked_keys(&mut keys, [pair[0], pair[1]], ANGLE_TOLERANCE, value, cost, importer)?;
        }
        self.curves.entry(node).or_default().quat = keys;
        Ok(())
    }

    /// Replaces the rotations of the chain's bones, unless the clip turns them by hand and leaves their goal alone.
    pub fn reach(&mut self, chain: &Chain, importer: &mut Importer) -> ImportResult<()> {
        importer.spend(chain.bones.len())?;
        let is_turned = |bone: &usize| self.curves.get(bone).is_some_and(|curves| !curves.quat.is_empty());
        if !self.curves.contains_key(&chain.goal) && chain.bones.iter().any(is_turned) {
            return Ok(());
        }
        let node_count = self.lineage(Some(chain.end)).chain(self.lineage(Some(chain.goal))).count();
        let steps = (self.duration * SAMPLES_A_SECOND).ceil() as usize;
        importer.spend((steps + 1).saturating_mul(NUMBERS_A_KEY * node_count))?;
        let times = (0..=steps).map(|step| (step as f64 / SAMPLES_A_SECOND).min(self.duration));
        let poses: Vec<_> = times.map(|t| (t, self.solve(chain, t))).collect();
        for (index, &bone) in chain.bones.iter().chain(chain.locks_end.then_some(&chain.end)).enumerate() {
            self.curves.entry(bone).or_default().quat =
                poses.iter().map(|(t, pose)| (*t, pose[index])).collect();
        }
        Ok(())
    }

    /// The rotation of each of the chain's bones, and then the one that keeps its end's direction.
    fn solve(&self, chain: &Chain, t: f64) -> Vec<DQuat> {
        let base = self.nodes[chain.bones[0]].parent;
        let base_to_model = self.node_to_model(base, t);
        let unturned =
            |&node: &usize| Transform { rotation: self.nodes[node].rest.rotation, ..self.local(node, t) };
        let mut locals: Vec<_> = chain.bones.iter().chain([&chain.end]).map(unturned).collect();
        let mut joints = Vec::new();
        let mut to_model = base_to_model;
        for local in &locals {
            to_model *= local.matrix();
            joints.push(to_model.translation);
        }
        fabrik(&mut joints, self.node_to_model(Some(chain.goal), t).translation);

        let mut parent_to_model = base_to_model;
        for bone in 0..chain.bones.len() {
            let to_child = locals[bone].matrix().transform_vector3(locals[bone + 1].translation);
            if let Some(model_to_parent) = inverse(parent_to_model)
                && let Some(from) = to_child.try_normalize()
                && let Some(to) =
                    model_to_parent.transform_vector3(joints[bone + 1] - joints[bone]).try_normalize()
            {
                locals[bone].rotation =
                    (DQuat::from_rotation_arc(from, to) * locals[bone].rotation).normalize();
            }
            parent_to_model *= locals[bone].matrix();
        }
        locals[chain.bones.len()].rotation =
            rotation_of(parent_to_model.matrix3).conjugate() * self.rotation_in_model(Some(chain.end), t);
        locals.iter().map(|local| local.rotation).collect()
    }
}

/// Moves the last of `joints` toward `goal`, and keeps the first and the distances between them.
fn fabrik(joints: &mut [DVec3], goal: DVec3) {
    let lengths: Vec<_> = joints.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    let (base, last) = (joints[0], lengths.len());
    let pulled = |joint: DVec3, to: DVec3, length: f64| to + (joint - to).normalize_or_zero() * length;
    for _ in 0..MAX_PASSES {
        if joints[last].distance(goal) < REACHED {
            return;
        }
        joints[last] = goal;
        for joint in (0..last).rev() {
            joints[joint] = pulled(joints[joint], joints[joint + 1], lengths[joint]);
        }
        joints[0] = base;
        for joint in 0..last {
            joints[joint + 1] = pulled(joints[joint + 1], joints[joint], lengths[joint]);
        }
    }
}

/// `None` without keys.
fn sample<V: Blend>(keys: &[(f64, V)], t: f64) -> Option<V> {
    let next = keys.partition_point(|key| key.0 <= t);
    let &(start, from) = keys.get(next.saturating_sub(1))?;
    Some(match keys.get(next) {
        Some(&(end, to)) if start < end => from.blend(to, (t - start) / (end - start)),
        _ => from,
    })
}
