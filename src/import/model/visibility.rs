//! Follows a graph's visibility with what a scene can say. A shape that is never shown loses its faces, and one that
//! comes and goes hangs from a *switch*: an added node, which step keys scale to nothing.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use glam::DVec3;

use super::Importer;
use super::bones::Anchor;
use super::graph::{Graph, NodeVisibility, Shape, Skin, SkinJoint};
use crate::document::{Curves, Keys, Mesh};
use crate::import::{ImportResult, UniqueNames};
use crate::rigging::VISIBILITY_ENDING;

const HIDDEN: &str = "these meshes are hidden, or are lower levels of detail, and are not drawn";
const SHOWN_AT_REST: &str = "the file hides these meshes at rest, but they are drawn when no clip plays";
const NEVER_HIDDEN: &str =
    "these skinned meshes share their bones with others, so they are drawn even while the file hides them";

/// `order` lists the nodes with parents first. The switches are not in it. `anchors` has each shape's node.
pub fn apply(
    graph: &mut Graph,
    order: &[usize],
    anchors: &[Anchor],
    importer: &mut Importer,
) -> ImportResult<()> {
    if graph.visibility.is_empty() {
        return Ok(());
    }
    let mut schedules = Schedules::new();
    let by_node = schedules.of_nodes(graph, order, importer)?;
    let by_shape: Vec<_> =
        graph.shapes.iter().map(|shape| shape.node.map_or(ALWAYS, |node| by_node[node])).collect();
    let is_blank_at_rest = by_shape.iter().all(|&id| !schedules.all[id].at_rest);
    let subtrees = Subtrees::new(graph, order, &by_shape);
    let mut switches = HashMap::new();
    let mut names = UniqueNames::in_model();
    for (index, id) in by_shape.into_iter().enumerate().filter(|&(_, id)| id != ALWAYS) {
        let name = graph.shapes[index].name().to_owned();
        if id == NEVER {
            importer.leave_out(HIDDEN, &name);
            empty(&mut graph.shapes[index]);
            continue;
        }
        let Some((anchor, children)) = place_for_switch(&graph.shapes[index], id, anchors, &subtrees) else {
            importer.leave_out(NEVER_HIDDEN, &name);
            continue;
        };
        let schedule = &schedules.all[id];
        // A model that rests at no size could not be given a `height`, nor such a skeleton be bound or retargeted.
        let rests_shown = schedule.at_rest || is_blank_at_rest || !children.is_empty();
        if rests_shown && !schedule.at_rest {
            importer.leave_out(SHOWN_AT_REST, &name);
        }
        let switch = match switches.entry((anchor.bone, id, children.is_empty())) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let switch = anchor.add_bone(names.claim(&name) + VISIBILITY_ENDING, &mut graph.nodes);
                key_switch(graph, switch, schedule, rests_shown, importer)?;
                *entry.insert(switch)
            }
        };
        if children.is_empty() {
            let shape = &mut graph.shapes[index];
            shape.carrier = Some(anchor.moved_to(switch, &graph.nodes));
            shape.skin = None;
        }
        for child in children {
            graph.nodes[child].parent = Some(switch);
        }
    }
    Ok(())
}

/// Where the shape's switch goes, and the nodes that become its children. There are none if the shape moves with one bone
/// alone, and so can hang from the switch itself. `None` if no switch can hide it.
fn place_for_switch(
    shape: &Shape,
    id: ScheduleId,
    anchors: &[Anchor],
    subtrees: &Subtrees,
) -> Option<(Anchor, Vec<usize>)> {
    let joints = shape.weighted_skin().map_or(Vec::new(), Skin::weighted_joints);
    match joints[..] {
        [] => Some((anchors[shape.node?], Vec::new())),
        [joint] => Some((Anchor { bone: Some(joint.node), node_to_bone: joint.inverse_bind }, Vec::new())),
        _ => {
            subtrees.around(&joints, id).map(|(bone, children)| (Anchor { bone, ..Anchor::MODEL }, children))
        }
    }
}

/// The names of its meshes and morphs stay, since a scene may use them.
fn empty(shape: &mut Shape) {
    for mesh in &mut shape.meshes {
        *mesh = Mesh { name: mesh.name.take(), ..Mesh::default() };
    }
    for morph in &mut shape.morphs {
        morph.offsets = Vec::new();
    }
    shape.vertices = Vec::new();
    shape.colours = Vec::new();
    shape.skin = None;
}

/// Gives the switch no size while the schedule hides it.
fn key_switch(
    graph: &mut Graph,
    switch: usize,
    schedule: &Schedule,
    rests_shown: bool,
    importer: &mut Importer,
) -> ImportResult<()> {
    let mut keys_by_clip = schedule.keys.clone();
    if rests_shown != schedule.at_rest {
        for clip in 0..graph.clips.len() {
            keys_by_clip.entry(clip).or_insert_with(|| vec![(0.0, schedule.at_rest)]);
        }
    }
    importer.spend(50 * keys_by_clip.len() + 8 * schedule.key_count())?;
    let scale = |is_shown: bool| if is_shown { DVec3::ONE } else { DVec3::ZERO };
    graph.nodes[switch].rest.scale = scale(rests_shown);
    for (clip, keys) in keys_by_clip {
        let steps = keys.iter().flat_map(|&(t, is_shown)| [(t, scale(!is_shown)), (t, scale(is_shown))]);
        // The first key has nothing to step from.
        let curves = Curves { scale: steps.skip(1).collect(), ..Curves::default() };
        graph.clips[clip].tracks.push((switch, curves));
    }
    Ok(())
}

/// When something is shown.
struct Schedule {
    at_rest: bool,
    /// By the index of each clip that differs from rest. Each key holds until the next, which has the other value.
    keys: BTreeMap<usize, Keys<bool>>,
}

impl Schedule {
    fn constant(is_shown: bool) -> Self {
        Self { at_rest: is_shown, keys: BTreeMap::new() }
    }

    fn key_count(&self) -> usize {
        self.keys.values().map(Vec::len).sum()
    }

    /// The schedule of a node whose parent has this one.
    fn inherited_by(&self, node: &NodeVisibility) -> Self {
        let at_rest = self.at_rest && !node.is_hidden;
        let mut keys = BTreeMap::new();
        for &clip in self.keys.keys().chain(node.keys.keys()) {
            let parent_keys = self.keys.get(&clip).map_or(&[][..], Vec::as_slice);
            let node_keys = node.keys.get(&clip).map_or(&[][..], Vec::as_slice);
            let mut times: Vec<_> =
                parent_keys.iter().chain(node_keys).map(|key| key.0).chain([0.0]).collect();
            times.sort_by(f64::total_cmp);
            let is_shown = |t| {
                held_at(parent_keys, t).unwrap_or(self.at_rest)
                    && held_at(node_keys, t).unwrap_or(!node.is_hidden)
            };
            let mut merged: Keys<bool> = times.into_iter().map(|t| (t, is_shown(t))).collect();
            merged.dedup_by_key(|key| key.1);
            if merged.iter().any(|key| key.1 != at_rest) {
                keys.insert(clip, merged);
            }
        }
        Self { at_rest, keys }
    }

    fn bits(&self) -> ScheduleBits {
        let keys = self
            .keys
            .iter()
            .flat_map(|(&clip, keys)| keys.iter().map(move |key| (clip, key.0.to_bits(), key.1)));
        (self.at_rest, keys.collect())
    }
}

/// The value of the last key at or before `t`, or else of the first.
fn held_at(keys: &[(f64, bool)], t: f64) -> Option<bool> {
    keys.get(keys.partition_point(|key| key.0 <= t).saturating_sub(1)).map(|key| key.1)
}

/// A schedule in a form that can be hashed.
type ScheduleBits = (bool, Vec<(usize, u64, bool)>);
/// An index into [`Schedules::all`]. Equal schedules have the same.
type ScheduleId = usize;

const ALWAYS: ScheduleId = 0;
const NEVER: ScheduleId = 1;

struct Schedules {
    all: Vec<Schedule>,
    ids: HashMap<ScheduleBits, ScheduleId>,
}

impl Schedules {
    fn new() -> Self {
        let all = vec![Schedule::constant(true), Schedule::constant(false)];
        Self { ids: all.iter().map(Schedule::bits).zip([ALWAYS, NEVER]).collect(), all }
    }

    /// When the shapes of each node are shown.
    fn of_nodes(
        &mut self,
        graph: &Graph,
        order: &[usize],
        importer: &mut Importer,
    ) -> ImportResult<Vec<ScheduleId>> {
        let mut by_node = vec![ALWAYS; graph.nodes.len()];
        for &node in order {
            let of_parent = graph.nodes[node].parent.map_or(ALWAYS, |parent| by_node[parent]);
            by_node[node] = match graph.visibility.get(&node) {
                None => of_parent,
                Some(visibility) if visibility.is_left_out => NEVER,
                Some(visibility) => {
                    let inherited = &self.all[if visibility.ignores_parent { ALWAYS } else { of_parent }];
                    importer.spend(5 * inherited.key_count())?;
                    let schedule = inherited.inherited_by(visibility);
                    self.id_of(schedule)
                }
            };
        }
        for (&node, visibility) in &graph.visibility {
            if visibility.hides_only_shapes {
                by_node[node] = NEVER;
            }
        }
        Ok(by_node)
    }

    fn id_of(&mut self, schedule: Schedule) -> ScheduleId {
        *self.ids.entry(schedule.bits()).or_insert_with(|| {
            self.all.push(schedule);
            self.all.len() - 1
        })
    }
}

/// The schedules of the shapes that move with a node or with any below it.
#[derive(Clone, Copy, PartialEq)]
enum Carried {
    Nothing,
    Only(ScheduleId),
    Mixed,
}

impl Carried {
    fn and(self, other: Self) -> Self {
        if self == other || other == Self::Nothing {
            self
        } else if self == Self::Nothing {
            other
        } else {
            Self::Mixed
        }
    }
}

/// A skin vanishes only if all its joints shrink to one point, which must take no other shape with it. Each list has an
/// entry for each node.
struct Subtrees {
    carried: Vec<Carried>,
    /// The highest node, at or above each, that carries the same; and that one's parent.
    tops: Vec<(usize, Option<usize>)>,
}

impl Subtrees {
    fn new(graph: &Graph, order: &[usize], by_shape: &[ScheduleId]) -> Self {
        let mut carried = vec![Carried::Nothing; graph.nodes.len()];
        for (shape, &id) in graph.shapes.iter().zip(by_shape).filter(|&(_, &id)| id != NEVER) {
            let nodes = match shape.weighted_skin() {
                Some(skin) => skin.weighted_joints().iter().map(|joint| joint.node).collect(),
                None => Vec::from_iter(shape.node),
            };
            for node in nodes {
                carried[node] = carried[node].and(Carried::Only(id));
            }
        }
        for &node in order.iter().rev() {
            if let Some(parent) = graph.nodes[node].parent {
                carried[parent] = carried[parent].and(carried[node]);
            }
        }
        let mut tops = vec![(0, None); graph.nodes.len()];
        for &node in order {
            tops[node] = match graph.nodes[node].parent {
                Some(parent) if carried[parent] == carried[node] => tops[parent],
                parent => (node, parent),
            };
        }
        Self { carried, tops }
    }

    /// A parent, and those of its children that hold all the `joints`. `None` unless they carry only shapes with
    /// the schedule `id`.
    fn around(&self, joints: &[SkinJoint], id: ScheduleId) -> Option<(Option<usize>, Vec<usize>)> {
        let (_, parent) = self.tops[joints.first()?.node];
        let nodes = || joints.iter().map(|joint| joint.node);
        let fits = |node: usize| self.carried[node] == Carried::Only(id) && self.tops[node].1 == parent;
        nodes().all(fits).then(|| (parent, nodes().map(|node| self.tops[node].0).collect()))
    }
}
