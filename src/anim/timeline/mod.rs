//! Blends several clips over time: cross-fades, masked and additive layers, and root motion.
//!
//! Each cue is blended over the result of those before it, by its weight, so weights need not sum to one.

mod cue;
mod partial;
#[cfg(test)]
mod tests;

pub use cue::{Clock, Cue};
use glam::DVec3;
pub use partial::BoneSubset;

use super::{Blend, LocalPose, Skeleton};
use crate::base::math::Transform;

pub struct Timeline {
    /// In order of their starts. Each fades in over the one before, and so replaces it.
    pub cues: Vec<Cue>,
    /// Blended over the cues, in the order in which they were written.
    pub layers: Vec<Cue>,
    /// For each cue but the last, the time from which it and all before it carry the actor no further, and how far that is.
    travelled: Vec<(f64, DVec3)>,
}

/// Which morph targets a cue is blended into.
#[derive(Clone, Copy, PartialEq)]
enum Morphs {
    /// Those that its clip does not key go back to rest.
    All,
    Keyed,
}

impl Timeline {
    pub fn new(cues: Vec<Cue>, layers: Vec<Cue>) -> Self {
        let mut travelled = Vec::new();
        let (mut over, mut total) = (f64::NEG_INFINITY, DVec3::ZERO);
        for (cue, next) in cues.iter().zip(cues.iter().skip(1)) {
            over = over.max(cue.span.start + cue.span.fade).max(next.span.start + next.span.fade);
            total += cue.travel(over, Some(next));
            travelled.push((over, total));
        }
        Self { cues, layers, travelled }
    }

    /// Blends all that plays at `t` into `pose`, which must be at rest.
    pub fn apply(&self, skeleton: &Skeleton, t: f64, pose: &mut LocalPose) {
        let rest = pose.clone();
        for cue in self.showing(t) {
            blend_cue(cue, Morphs::All, skeleton, t, &rest, pose);
        }
        for layer in &self.layers {
            blend_cue(layer, Morphs::Keyed, skeleton, t, &rest, pose);
        }
    }

    /// How far root motion has carried the actor by `t`, in model space. Layers do not move it.
    pub fn travel(&self, t: f64) -> DVec3 {
        let done = self.travelled.partition_point(|&(over, _)| over <= t);
        let mut total = self.travelled[..done].last().map_or(DVec3::ZERO, |&(_, total)| total);
        for index in (done..self.cues.len()).take_while(|&index| self.cues[index].span.start <= t) {
            total += self.cues[index].travel(t, self.cues.get(index + 1));
        }
        total
    }

    /// The cues that have begun by `t`, from the last that has full weight and so hides those before it.
    fn showing(&self, t: f64) -> &[Cue] {
        let begun = &self.cues[..self.cues.partition_point(|cue| cue.span.start <= t)];
        &begun[begun.iter().rposition(|cue| cue.weight(t) == 1.0).unwrap_or(0)..]
    }
}

fn blend_cue(cue: &Cue, morphs: Morphs, skeleton: &Skeleton, t: f64, rest: &LocalPose, pose: &mut LocalPose) {
    let weight = cue.weight(t);
    if weight == 0.0 {
        return;
    }
    let mut sampled = rest.clone();
    cue.apply(skeleton, t, &mut sampled);

    for (bone, beneath) in pose.bones.iter_mut_enumerated() {
        if cue.affects(bone) {
            let sampled = sampled.bones[bone];
            let full =
                if cue.is_additive { add_difference(*beneath, sampled, rest.bones[bone]) } else { sampled };
            *beneath = blend_transforms(*beneath, full, weight);
        }
    }
    for (morph, beneath) in pose.morphs.iter_mut().enumerate() {
        if morphs == Morphs::All || cue.clip.morphs.iter().any(|(keyed, _)| *keyed == morph) {
            let kept = if cue.is_additive { *beneath - rest.morphs[morph] } else { 0.0 };
            *beneath = beneath.blend(sampled.morphs[morph] + kept, weight);
        }
    }
}

/// At full weight this is `to` exactly, without rounding.
fn blend_transforms(from: Transform, to: Transform, weight: f64) -> Transform {
    if weight == 1.0 {
        return to;
    }
    Transform {
        translation: from.translation.blend(to.translation, weight),
        rotation: from.rotation.blend(to.rotation, weight),
        scale: from.scale.blend(to.scale, weight),
    }
}

/// Additive blending: `beneath`, changed as `sampled` differs from `rest`. An axis that is flat at rest keeps its scale.
fn add_difference(beneath: Transform, sampled: Transform, rest: Transform) -> Transform {
    let growth = DVec3::select(rest.scale.cmpne(DVec3::ZERO), sampled.scale / rest.scale, DVec3::ONE);
    Transform {
        translation: beneath.translation + sampled.translation - rest.translation,
        rotation: beneath.rotation * rest.rotation.inverse() * sampled.rotation,
        scale: beneath.scale * growth,
    }
}
