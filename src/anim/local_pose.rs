//! A pose before forward kinematics, which is the form in which poses are blended.

use super::Clip;
use crate::base::ids::{BoneId, TiVec};
use crate::base::math::Transform;

#[derive(Clone, Default)]
pub struct LocalPose {
    /// Each bone's transform in local space.
    pub bones: TiVec<BoneId, Transform>,
    /// Each morph target's weight.
    pub morphs: Vec<f64>,
}

impl LocalPose {
    /// Samples the clip into this pose, which must be at rest.
    pub fn apply(&mut self, clip: &Clip, clip_time: f64) {
        clip.apply(clip_time, &mut self.bones);
        for (morph, curve) in &clip.morphs {
            self.morphs[*morph] = curve.sample(clip_time);
        }
    }
}
