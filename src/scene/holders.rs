//! What carries an object or a light through the film.
//!
//! The carried thing is placed in its *parent space*. At first that is its holder's own space. When the holder changes, the
//! parent space stays where it is in the world, and a [`Grip`] fixes it to the new holder.

use std::sync::OnceLock;

use glam::{DAffine3, DQuat, DVec3};

use super::Target;
use crate::anim::{Blend, Ease};
use crate::base::math::{Transform, inverse};

pub struct Holders {
    /// The holder until the first change.
    pub first: Option<Target>,
    /// From the parent space to the space of `first`, if those differ.
    pub first_offset: Option<DAffine3>,
    /// For a prop of a set, the space that it is in while it has no holder.
    pub set_to_world: Option<DAffine3>,
    /// In order of time.
    pub changes: Vec<HolderChange>,
    /// One for each of `changes`, once `bake::holders` has come to it. Until then, a frame ignores that change.
    pub grips: Vec<Grips>,
    distinct: Vec<(f64, Target)>,
}

pub struct HolderChange {
    pub t: f64,
    pub to: Option<Target>,
    /// Where the origin settles, in the new holder's space.
    pub position: Option<DVec3>,
    /// The rotation at which it settles, in the new holder's space.
    pub rotation: Option<DQuat>,
    /// The seconds that settling takes.
    pub fade: f64,
}

/// The grips of one change.
pub struct Grips {
    /// The carried thing's transform in its parent space when it has settled.
    pub local: Transform,
    /// For frames that ignore `plant`.
    pub unplanted: Grip,
    /// It needs a block of planting, so it is worked out when a frame first needs it.
    pub planted: OnceLock<Grip>,
}

/// How a parent space is fixed to a holder. All of it is measured at the moment of the change, in world space.
#[derive(Clone, Copy)]
pub struct Grip {
    pub parent_to_world: DAffine3,
    world_to_holder: DAffine3,
    /// Settling turns the carried thing about this point by `turn`, and moves it by `shift`.
    origin: DVec3,
    turn: DQuat,
    shift: DVec3,
}

impl Holders {
    pub fn new(first: Option<Target>, changes: Vec<HolderChange>, set_to_world: Option<DAffine3>) -> Self {
        let later = changes.iter().filter_map(|change| Some((change.t, change.to?)));
        let mut distinct: Vec<_> = first.map(|first| (0.0, first)).into_iter().chain(later).collect();
        distinct.sort_by_key(|(_, holder)| (holder.object(), holder.bone()));
        distinct.dedup_by_key(|&mut (_, holder)| holder);
        Self { first, first_offset: None, set_to_world, changes, grips: Vec::new(), distinct }
    }

    /// Each holder once, with the first time at which it holds.
    pub fn keys(&self) -> &[(f64, Target)] {
        &self.distinct
    }

    /// The holder, if this is a plain `attach`.
    pub fn only(&self) -> Option<Target> {
        if self.changes.is_empty() && self.first_offset.is_none() { self.first } else { None }
    }

    /// The index of the last change at or before `t`.
    pub fn change_at(&self, t: f64) -> Option<usize> {
        self.changes.partition_point(|change| change.t <= t).checked_sub(1)
    }

    /// The holder from the change of this index on, or with `None`, before any change.
    pub fn after(&self, change: Option<usize>) -> Option<Target> {
        change.map_or(self.first, |change| self.changes[change].to)
    }

    pub fn at(&self, t: f64) -> Option<Target> {
        self.after(self.change_at(t))
    }

    /// The times at which a change starts or has settled.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.changes.iter().flat_map(|change| [change.t, change.end()])
    }
}

impl HolderChange {
    pub fn end(&self) -> f64 {
        self.t + self.fade
    }

    /// How far the carried thing has settled by `t`, from 0 to 1.
    pub fn share(&self, t: f64) -> f64 {
        if t >= self.end() { 1.0 } else { Ease::Smooth.apply((t - self.t) / self.fade) }
    }

    /// Whether the place at which it settles is the same wherever it was before.
    pub fn is_absolute(&self) -> bool {
        self.position.is_some() && self.rotation.is_some()
    }
}

impl Grip {
    /// `local` is as in [`Grips`], and `holder_to_world` is the new holder's.
    pub fn new(
        change: &HolderChange,
        local: Transform,
        parent_to_world: DAffine3,
        holder_to_world: DAffine3,
    ) -> Self {
        let origin = parent_to_world.transform_point3(local.translation);
        let rotation_of = |matrix| Transform::from_matrix(matrix).rotation;
        let turn_to = |rotation: DQuat| {
            rotation_of(holder_to_world)
                * rotation
                * (rotation_of(parent_to_world) * local.rotation).inverse()
        };
        let shift_to = |position| holder_to_world.transform_point3(position) - origin;
        Self {
            parent_to_world,
            // A holder that is scaled flat flattens what it takes.
            world_to_holder: inverse(holder_to_world)
                .unwrap_or(DAffine3::from_translation(-holder_to_world.translation)),
            origin,
            turn: change.rotation.map_or(DQuat::IDENTITY, turn_to).normalize(),
            shift: change.position.map_or(DVec3::ZERO, shift_to),
        }
    }

    /// From the parent space to the holder's, when it has settled by this share.
    pub fn parent_to_holder(&self, share: f64) -> DAffine3 {
        let turn = DQuat::IDENTITY.blend(self.turn, share).normalize();
        let settling =
            DAffine3::from_rotation_translation(turn, self.origin + self.shift * share - turn * self.origin);
        self.world_to_holder * settling * self.parent_to_world
    }
}
