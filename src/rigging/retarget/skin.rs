//! A performer's skin with all its weights, mesh by mesh.

use glam::DVec3;

use crate::anim::{Influences, SkinPoint};
use crate::base::ids::BoneId;

/// Each mesh's vertices in model space, with their weights. It is empty for a performer that has only bones.
#[derive(Clone, Default)]
pub struct Skin(pub Vec<Vec<(DVec3, Influences<BoneId>)>>);

impl Skin {
    pub(super) const NONE: &Self = &Self(Vec::new());

    pub(super) fn points(&self) -> Vec<SkinPoint> {
        self.0.iter().flatten().map(|&(point, weights)| (point, heaviest(weights).0)).collect()
    }

    /// The skin in another pose. `carry` moves a vertex with the bone that has most of its weight.
    pub(super) fn posed(&self, carry: impl Fn(BoneId, DVec3) -> DVec3) -> Self {
        let posed = |&(point, weights): &(DVec3, _)| (carry(heaviest(weights).0, point), weights);
        Self(self.0.iter().map(|mesh| mesh.iter().map(posed).collect()).collect())
    }
}

/// The bone that has most of the weight, and its share.
pub fn heaviest(weights: Influences<BoneId>) -> (BoneId, f64) {
    weights.heaviest().unwrap_or_default()
}
