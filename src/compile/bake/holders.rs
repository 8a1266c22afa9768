//! Reads the holders, the paths and the poses. Sets the grip of each change of holder, in order of time.
//!
//! Planting is left out here, since it is slow. A frame adds it for the changes that it needs.

use std::sync::OnceLock;

use crate::base::math::Transform;
use crate::compile::object_table::ObjectTable;
use crate::eval::Frame;
use crate::scene::{Grips, Holders, Objects};

pub fn run(table: &mut ObjectTable) {
    let mut changes = Vec::new();
    for (id, object) in table.objects.iter_enumerated() {
        let of_object = object.holder.iter().flat_map(|holders| &holders.changes);
        changes.extend(of_object.map(|change| (change.t, change.end(), id)));
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, end, id) in changes {
        let object = &table.objects[id];
        let next = |holders: &Holders| next_grips(&table.objects, holders, object.local_transform(end));
        if let Some(grips) = object.holder.as_ref().map(next)
            && let Some(holders) = &mut table.objects[id].holder
        {
            holders.grips.push(grips);
        }
    }
}

/// Those of the first change that has none yet. `local` is as in [`Grips`].
pub fn next_grips(objects: &Objects, holders: &Holders, local: Transform) -> Grips {
    let unplanted = Frame::unplanted_grip(objects, holders, holders.grips.len(), local);
    Grips { local, unplanted, planted: OnceLock::new() }
}
