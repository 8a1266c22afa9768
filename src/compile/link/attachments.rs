//! Reads each object's `attach` and `on`. Sets its holders, unless they make a cycle or too long a chain at some time.

use std::iter::successors;

use glam::DAffine3;

use super::targets;
use crate::anim::find_cycles;
use crate::base::diagnostic::{Code, Finding, Report, decimal, listed};
use crate::base::ids::{ObjectId, TiVec, ti_vec};
use crate::base::limits;
use crate::base::math::rotation_from_degrees;
use crate::compile::object_table::ObjectTable;
use crate::document::Attach;
use crate::json::Place;
use crate::scene::{HolderChange, Holders, Target};

type Parents = TiVec<ObjectId, Option<ObjectId>>;

pub fn run(table: &mut ObjectTable, report: &mut Report) {
    let mut parents = Parents::new();
    for id in table.ids() {
        let written = table.sources[id].written;
        let holders = holders(written.attach.as_ref(), written.set_to_world, table, report);
        let first = holders.as_ref().and_then(|holders| holders.first?.object());
        parents.push(first.or(support(table, id, report)));
        table.objects[id].holder = holders;
    }
    let is_sound = check_start(table, &mut parents, report) && check_changes(table, parents, report);
    if !is_sound {
        // The passes that still run must meet no cycle.
        for object in &mut table.objects {
            object.holder = None;
        }
    }
}

/// `None` if there is never a holder, and nothing else that the keys change.
pub fn holders(
    attach: Option<&Attach>,
    set_to_world: Option<DAffine3>,
    table: &ObjectTable,
    report: &mut Report,
) -> Option<Holders> {
    let mut keys: Vec<_> = attach?.keys.iter().collect();
    keys.sort_by(|a, b| a.t.total_cmp(&b.t));
    let mut first = None;
    let mut changes = Vec::new();
    for key in keys {
        let to = key.to.as_ref().and_then(|name| targets::find(name, "attach", table, report));
        if key.t <= 0.0 {
            first = to;
            changes.clear();
        }
        if key.t > 0.0 || key.settles() {
            changes.push(HolderChange {
                t: key.t.max(0.0),
                to,
                position: key.pos.as_ref().map(|point| table.markers.locate(point, report)),
                rotation: key.rot.map(rotation_from_degrees),
                fade: key.fade,
            });
        }
    }
    (first.is_some() || !changes.is_empty()).then(|| Holders::new(first, changes, set_to_world))
}

/// What the object rests `on`.
pub fn support(table: &ObjectTable, id: ObjectId, report: &mut Report) -> Option<ObjectId> {
    let written = table.sources[id].written;
    let name = written.on.as_ref()?;
    let mut points = [&written.position].into_iter().chain(written.path.pos.iter().map(|(_, point)| point));
    let (message, help) = match targets::find(name, "on", table, report)? {
        Target::Object(_) if written.attach.as_ref().and_then(Attach::first_holder).is_some() => (
            "cannot go with an `attach` that holds from the start",
            "remove one of them; what rests on a prop moves with it",
        ),
        Target::Object(_) if points.any(|point| point.marker.is_some()) => (
            "cannot go with a marker, since positions are then offsets from the middle of the top",
            "remove `on`, or give the position as `[x, y, z]`",
        ),
        Target::Object(support) => return Some(support),
        _ => ("must name a prop, but names a bone", "to fix it to a bone, use `attach`"),
    };
    report.add_for_field(Finding::error(Code::BadValue, message).help(help), &name.place);
    None
}

/// Whether the holders are sound when the film starts.
fn check_start(table: &ObjectTable, parents: &mut Parents, report: &mut Report) -> bool {
    let place_of = |id: ObjectId| {
        let written = table.sources[id].written;
        written
            .attach
            .as_ref()
            .and_then(Attach::first_holder)
            .or(written.on.as_ref())
            .map(|name| name.place.clone())
    };
    let mut is_sound = true;
    for cycle in find_cycles(parents) {
        let finding = if cycle.iter().any(|&id| table.sources[id].written.on.is_some()) {
            let message = format!("these rest on each other in a cycle: {}", names(table, &cycle));
            Finding::error(Code::AttachCycle, message).help("remove one `on`")
        } else {
            let message = format!("these are attached to each other in a cycle: {}", names(table, &cycle));
            Finding::error(Code::AttachCycle, message).help("remove one `attach`")
        };
        report.add(finding, &place_of(cycle[0]));
        parents[cycle[0]] = None;
        is_sound = false;
    }
    for (id, &parent) in parents.iter_enumerated() {
        if successors(parent, |&holder| parents[holder]).nth(limits::ATTACHMENTS).is_some() {
            let message = format!("this hangs from a chain of over {} attachments", limits::ATTACHMENTS);
            report.add(Finding::error(Code::Limit, message), &place_of(id));
            is_sound = false;
        }
    }
    is_sound
}

/// Whether the holders are sound after each change. Only the first fault is reported.
fn check_changes(table: &ObjectTable, mut parents: Parents, report: &mut Report) -> bool {
    let mut changes = Vec::new();
    let mut children: TiVec<ObjectId, Vec<ObjectId>> = ti_vec![Vec::new(); parents.len()];
    for (id, object) in table.objects.iter_enumerated() {
        for change in object.holder.iter().flat_map(|holders| &holders.changes) {
            changes.push((change.t, id, change.to.and_then(Target::object)));
        }
        if let Some(parent) = parents[id] {
            children[parent].push(id);
        }
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    for at_once in changes.chunk_by(|a, b| a.0 == b.0) {
        for &(_, id, to) in at_once {
            if let Some(old) = std::mem::replace(&mut parents[id], to) {
                children[old].retain(|&child| child != id);
            }
            if let Some(new) = to {
                children[new].push(id);
            }
        }
        let faults =
            at_once.iter().filter_map(|&(t, id, _)| Some((fault(table, id, t, &parents, &children)?, t, id)));
        // What hangs from a cycle has an endless chain, but the cycle is the cause.
        if let Some(((_, finding), t, id)) = faults.min_by_key(|((is_cycle, _), ..)| !is_cycle) {
            report.add(finding, &place_of_change(table, id, t));
            return false;
        }
    }
    true
}

/// What is wrong with the object's new holder, and whether that is a cycle.
fn fault(
    table: &ObjectTable,
    id: ObjectId,
    t: f64,
    parents: &Parents,
    children: &TiVec<ObjectId, Vec<ObjectId>>,
) -> Option<(bool, Finding)> {
    let above: Vec<_> =
        successors(parents[id], |&holder| parents[holder]).take(limits::ATTACHMENTS + 1).collect();
    if let Some(last) = above.iter().position(|&holder| holder == id) {
        let names = names(table, &above[..=last]);
        let message = format!("at {} s, these are attached to each other in a cycle: {names}", decimal(t, 2));
        let help = r#"let one of them go by then, with `"to": null`"#;
        return Some((true, Finding::error(Code::AttachCycle, message).help(help)));
    }
    let level_below = |level: &Vec<ObjectId>| {
        let below: Vec<_> = level.iter().flat_map(|&holder| &children[holder]).copied().collect();
        (!below.is_empty()).then_some(below)
    };
    let levels_below = successors(Some(vec![id]), level_below).skip(1).take(limits::ATTACHMENTS + 1).count();
    (above.len() + levels_below > limits::ATTACHMENTS).then(|| {
        let message =
            format!("at {} s, this makes a chain of over {} attachments", decimal(t, 2), limits::ATTACHMENTS);
        (false, Finding::error(Code::Limit, message))
    })
}

fn place_of_change(table: &ObjectTable, id: ObjectId, t: f64) -> Option<Place> {
    let keys = &table.sources[id].written.attach.as_ref()?.keys;
    keys.iter().rfind(|key| key.t.max(0.0) == t).map(|key| key.place.clone())
}

fn names(table: &ObjectTable, objects: &[ObjectId]) -> String {
    listed(objects.iter().map(|&id| table.objects[id].name.as_str()))
}
