//! How a bone has moved from rest. Retargeting works in these, since they do not depend on a bone's local axes.

use glam::{DQuat, DVec3};

use crate::base::ids::{BoneId, TiSlice, TiVec};

/// The delta of each bone of a skeleton.
pub type Deltas = TiVec<BoneId, Delta>;

/// Makes `change` follow the delta of each of `bones`.
pub fn carry(deltas: &mut Deltas, bones: &[BoneId], change: Delta) {
    for &bone in bones {
        deltas[bone] = deltas[bone].followed_by(change);
    }
}

/// A rigid transform from model space at rest to model space in a pose: a rotation about the origin, and then a
/// translation. It is a skinning matrix without scale.
#[derive(Clone, Copy, PartialEq)]
pub struct Delta {
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Delta {
    pub const IDENTITY: Self = Self { rotation: DQuat::IDENTITY, translation: DVec3::ZERO };

    /// Rotates about `pivot`, and takes that to `new_pivot`.
    pub fn about(pivot: DVec3, new_pivot: DVec3, rotation: DQuat) -> Self {
        Self { rotation, translation: new_pivot - rotation * pivot }
    }

    /// Rotates about a `pivot` that stays where it is.
    pub fn around(pivot: DVec3, rotation: DQuat) -> Self {
        Self::about(pivot, pivot, rotation)
    }

    pub fn shift(translation: DVec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// The entry of `deltas` for a bone's parent, or the identity for a root.
    pub fn of_parent(parent: Option<BoneId>, deltas: &TiSlice<BoneId, Self>) -> Self {
        parent.map_or(Self::IDENTITY, |parent| deltas[parent])
    }

    pub fn apply(self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }

    /// The Y of [`Self::apply`], for a third of the work.
    pub fn height_of(self, point: DVec3) -> f64 {
        let [x, y, z, w] = self.rotation.to_array();
        let turned = (x * y + w * z) * point.x - (x * x + z * z) * point.y + (y * z - w * x) * point.z;
        point.y + 2.0 * turned + self.translation.y
    }

    pub fn unapply(self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.translation)
    }

    pub fn followed_by(self, next: Self) -> Self {
        Self { rotation: next.rotation * self.rotation, translation: next.apply(self.translation) }
    }

    /// What a bone adds to its parent's delta, as a track in the model's axes has it: a rotation about the bone's
    /// `head`, and an offset.
    pub fn relative_to(self, parent: Self, head: DVec3) -> (DQuat, DVec3) {
        let undo_parent = parent.rotation.inverse();
        ((undo_parent * self.rotation).normalize(), undo_parent * (self.apply(head) - parent.apply(head)))
    }
}
