//! Places what is attached, through each change of holder.
//!
//! A change's grip is measured in a frame of its own, which ignores that change and all later ones. So a grip depends only
//! on earlier grips, even if the new holder is reaching for the very thing that it takes.

use std::iter::successors;

use glam::DAffine3;

use super::{Frame, Query};
use crate::base::ids::ObjectId;
use crate::base::math::Transform;
use crate::scene::{Grip, Holders, Objects, Target};

/// A grip may wait on another object's, and that on a third's, this many deep. Past that, all the earlier grips are worked
/// out in order, to bound the stack.
const MAX_NESTED_GRIPS: u32 = 6;

impl<'a> Frame<'a> {
    /// The grip of a change for frames that ignore `plant`. All earlier changes must have theirs.
    pub fn unplanted_grip(objects: &'a Objects, holders: &Holders, change: usize, local: Transform) -> Grip {
        Self::unplanted(objects, holders.changes[change].t).measure_grip(holders, change, local)
    }

    /// From the parent space of what these holders carry to world space. `None` if those are the same.
    pub fn carried_to_world(&self, holders: &Holders) -> Option<DAffine3> {
        self.query_carried_to_world(holders, self.now())
    }

    /// Whether the object is `holder`, or hangs from it at this moment, however far up.
    pub fn is_or_hangs_from(&self, object: ObjectId, holder: ObjectId) -> bool {
        self.ancestors(object, self.t).any(|ancestor| ancestor == holder)
    }

    /// The object, its holder, that one's holder, and so on up.
    pub(super) fn ancestors(&self, object: ObjectId, t: f64) -> impl Iterator<Item = ObjectId> {
        successors(Some(object), move |&object| {
            if self.solo_of(object).is_some() {
                return None;
            }
            let holders = self.objects[object].holder.as_ref()?;
            holders.after(self.change_at(holders, t))?.object()
        })
    }

    /// The index of the last change by `t` that this frame heeds.
    pub(super) fn change_at(&self, holders: &Holders, t: f64) -> Option<usize> {
        let last_baked = holders.grips.len().checked_sub(1)?;
        Some(holders.change_at(t.min(self.last_change))?.min(last_baked))
    }

    pub(super) fn query_carried_to_world(&self, holders: &Holders, query: Query) -> Option<DAffine3> {
        let change = self.change_at(holders, query.t);
        let holder_to_world = self.space_of(holders.after(change), holders, query);
        let parent_to_holder = match change {
            Some(change) => Some(self.parent_to_holder(holders, change, query.t)),
            None => holders.first_offset,
        };
        match (holder_to_world, parent_to_holder) {
            (Some(holder_to_world), Some(parent_to_holder)) => Some(holder_to_world * parent_to_holder),
            _ => holder_to_world.or(parent_to_holder),
        }
    }

    fn space_of(&self, holder: Option<Target>, holders: &Holders, query: Query) -> Option<DAffine3> {
        holder.map(|holder| self.query_holder_to_world(holder, query)).or(holders.set_to_world)
    }

    fn parent_to_holder(&self, holders: &Holders, index: usize, t: f64) -> DAffine3 {
        let change = &holders.changes[index];
        let share = change.share(t);
        if !change.is_absolute() {
            return self.grip(holders, index).parent_to_holder(share);
        }
        // Planting has no part in where it settles, so a late frame needs none of the film before it.
        let settled = holders.grips[index].unplanted.parent_to_holder(1.0);
        if share == 1.0 {
            return settled;
        }
        // Under a holder that is scaled unevenly, the two grips end in slightly different shapes.
        let grip = self.grip(holders, index);
        let (moving, end) = (grip.parent_to_holder(share), grip.parent_to_holder(1.0));
        DAffine3 {
            matrix3: moving.matrix3 + (settled.matrix3 - end.matrix3) * share,
            translation: moving.translation + (settled.translation - end.translation) * share,
        }
    }

    pub(super) fn grip<'h>(&self, holders: &'h Holders, change: usize) -> &'h Grip {
        if self.is_planted {
            planted_grip(self.objects, holders, change, self.nested_grips)
        } else {
            &holders.grips[change].unplanted
        }
    }

    /// The frame must be at the time of the change.
    fn measure_grip(mut self, holders: &Holders, index: usize, local: Transform) -> Grip {
        let change = &holders.changes[index];
        self.last_change = change.t.next_down();
        let [parent_to_world, holder_to_world] =
            [self.carried_to_world(holders), self.space_of(change.to, holders, self.now())]
                .map(|matrix| matrix.unwrap_or(DAffine3::IDENTITY));
        Grip::new(change, local, parent_to_world, holder_to_world)
    }
}

/// `nested_grips` is how many later grips wait on this one. Springs are left out, since their bakes need grips.
fn planted_grip<'h>(objects: &Objects, holders: &'h Holders, change: usize, nested_grips: u32) -> &'h Grip {
    let grips = &holders.grips[change];
    grips.planted.get_or_init(|| {
        let t = holders.changes[change].t;
        if nested_grips == MAX_NESTED_GRIPS {
            measure_grips_before(t, objects, holders);
        }
        for earlier in first_missing(holders, change)..change {
            planted_grip(objects, holders, earlier, nested_grips + 1);
        }
        let frame = Frame { nested_grips: nested_grips + 1, ..Frame::new(objects, t).without_springs() };
        frame.measure_grip(holders, change, grips.local)
    })
}

/// The start of the run of earlier changes that this one depends on, and whose planted grips are not yet known.
fn first_missing(holders: &Holders, change: usize) -> usize {
    let ends_run = |&earlier: &usize| {
        let [before, after] = [&holders.changes[earlier], &holders.changes[earlier + 1]];
        holders.grips[earlier].planted.get().is_some() || before.is_absolute() && before.end() < after.t
    };
    (0..change).rfind(ends_run).map_or(0, |earlier| earlier + 1)
}

/// Those of all the objects and of `own`, which may be a light's.
fn measure_grips_before(t: f64, objects: &Objects, own: &Holders) {
    let mut missing = Vec::new();
    for holders in objects.iter().filter_map(|object| object.holder.as_ref()).chain([own]) {
        for (index, (change, grips)) in holders.changes.iter().zip(&holders.grips).enumerate() {
            if change.t < t && grips.planted.get().is_none() {
                missing.push((change.t, holders, index));
            }
        }
    }
    missing.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, holders, change) in missing {
        planted_grip(objects, holders, change, 0);
    }
}
