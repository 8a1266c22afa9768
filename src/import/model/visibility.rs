//! Follows a graph's visibility with what a scene can say. A shape that is never shown loses its faces, and one that
//! comes and goes hangs from an added node, which step keys scale to nothing.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;

use super::Importer;
use super::graph::{Graph, Node, NodeVisibility, Shape, Skin};
use crate::base::math::Transform;
use crate::document::{Curves, Keys, Mesh};
use crate::import::ImportResult;

const HIDDEN: &str = "these meshes are hidden, or are lower levels of detail, and are not drawn";
const SHOWN_AT_REST: &str = "the file hides everything at rest, so these meshes are drawn when no clip plays";
const NEVER_HIDDEN: &str =
    "these skinned meshes share their bones with others, so they are drawn even while the file hides them";

/// `order` lists the nodes with parents first. The added nodes are not in it.
pub fn apply(graph: &mut Graph, order: &[usize], importer: &mut Importer) -> ImportResult<()> {
    if graph.visibility.is_empty() {
        return Ok(());
    }
    let mut schedules = Schedules::new();
    let by_node = schedules.of_nodes(graph, order, importer)?;
    let by_shape: Vec<_> =
        graph.shapes.iter().map(|shape| shape.node.map_or(ALWAYS, |node| by_node[node])).collect();
    // A model that rests at no size could not be given a `height`.
    let is_blank_at_rest = by_shape.iter().all(|&id| !schedules.all[id].at_rest);
    if is_blank_at_rest {
        schedules.show_at_rest(graph.clips.len(), importer)?;
    }
    let subtrees = Subtrees::new(graph, order, &by_shape);
    // By their parent and their schedule.
    let mut switches = HashMap::new();
    for (index, id) in by_shape.into_iter().enumerate().filter(|&(_, id)| id != ALWAYS) {
        let shape = &mut graph.shapes[index];
        let Some(node) = shape.node else { continue };
        let name = shape.meshes.first().and_then(|mesh| mesh.name.clone()).unwrap_or_default();
        if id == NEVER {
            importer.leave_out(HIDDEN, &name);
            empty(shape);
            continue;
        }
        let joints = weighted_skin(shape).map_or(Vec::new(), Skin::weighted_nodes);
        let found = match joints[..] {
            [] => Some((Some(node), Vec::new())),
            [joint] => Some((Some(joint), Vec::new())),
            _ => subtrees.around(&joints, id),
        };
        let Some((parent, children)) = found else {
            importer.leave_out(NEVER_HIDDEN, &name);
            continue;
        };
        let switch = match switches.get(&(parent, id)) {
            Some(&switch) => switch,
            None => add_switch(graph, &name, parent, &schedules.all[id], importer)?,
        };
        if is_blank_at_rest {
            importer.leave_out(SHOWN_AT_REST, &name);
        }
        switches.insert((parent, id), switch);
        if children.is_empty() {
            hang_from(switch, &mut graph.shapes[index]);
        }
        for child in children {
            graph.nodes[child].parent = Some(switch);
        }
    }
    Ok(())
}

/// For a shape that moves with one node alone, which is the parent of `switch`.
fn hang_from(switch: usize, shape: &mut Shape) {
    shape.carrier = Some(switch);
    for joint in shape.skin.iter_mut().flat_map(|skin| &mut skin.joints) {
        joint.node = switch;
    }
}

fn weighted_skin(shape: &Shape) -> Option<&Skin> {
    shape.skin.as_ref().filter(|skin| !skin.pairs.is_empty())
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

/// Adds a *switch*: a node that has no size while the schedule hides it. `name` is that of a mesh that it hides.
fn add_switch(
    graph: &mut Graph,
    name: &str,
    parent: Option<usize>,
    schedule: &Schedule,
    importer: &mut Importer,
) -> ImportResult<usize> {
    importer.spend(50 * schedule.keys.len() + 8 * schedule.key_count())?;
    let scale = |is_shown: bool| if is_shown { DVec3::ONE } else { DVec3::ZERO };
    let switch = graph.nodes.len();
    graph.nodes.push(Node {
        name: format!("{name}_visibility"),
        parent,
        rest: Transform { scale: scale(schedule.at_rest), ..Transform::IDENTITY },
        is_joint: false,
        tail: None,
    });
    for (&clip, keys) in &schedule.keys {
        let steps = keys.iter().flat_map(|&(t, is_shown)| [(t, scale(!is_shown)), (t, scale(is_shown))]);
        // The first key has nothing to step from.
        let curves = Curves { scale: steps.skip(1).collect(), ..Curves::default() };
        graph.clips[clip].tracks.push((switch, curves));
    }
    Ok(switch)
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

    /// Each schedule that has keys then rests shown, and is as it was in every clip.
    fn show_at_rest(&mut self, clip_count: usize, importer: &mut Importer) -> ImportResult<()> {
        for schedule in self.all.iter_mut().filter(|schedule| !schedule.at_rest && !schedule.keys.is_empty())
        {
            importer.spend(20 * clip_count)?;
            schedule.at_rest = true;
            for clip in 0..clip_count {
                schedule.keys.entry(clip).or_insert_with(|| vec![(0.0, false)]);
            }
        }
        Ok(())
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
            let nodes = match weighted_skin(shape) {
                Some(skin) => skin.weighted_nodes(),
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
    fn around(&self, joints: &[usize], id: ScheduleId) -> Option<(Option<usize>, Vec<usize>)> {
        let (_, parent) = self.tops[*joints.first()?];
        let fits = |&joint: &usize| self.carried[joint] == Carried::Only(id) && self.tops[joint].1 == parent;
        joints.iter().all(fits).then(|| (parent, joints.iter().map(|&joint| self.tops[joint].0).collect()))
    }
}
