//! Tells whether a motion can play on an actor as it is, or has to be retargeted.

use glam::DVec3;

use super::MotionBinder;
use crate::anim::Blend;
use crate::base::ids::{BoneId, ti_vec};
use crate::compile::build::skeleton::Rig;
use crate::document::Space;
use crate::rigging;

impl MotionBinder<'_> {
    /// Whether the source and the actor's are one rig, perhaps saved in different poses, as in a pack of characters and clips.
    pub(super) fn is_same_rig(&self, source: &Rig) -> bool {
        if std::ptr::eq(source, self.rig) {
            return true;
        }
        let source_bones = source.skeleton.bones();
        let actor_bones = self.rig.skeleton.bones();
        let animated: Vec<_> =
            self.track_names().into_iter().filter_map(|name| source.names.find(name).only()).collect();
        let mut is_animated = ti_vec![false; source_bones.len()];
        for &bone in &animated {
            is_animated[bone] = true;
        }
        let namesake = |bone: BoneId| self.rig.names.exact(&source_bones[bone].name);
        let is_near = |a: DVec3, b: DVec3| a.distance(b) <= 1e-3 * a.length().max(b.length()) + 1e-7;
        let has_same_parent_and_axes = |bone: BoneId| {
            let Some(other) = namesake(bone) else { return false };
            let source_rest = source_bones[bone].rest;
            let actor_rest = actor_bones[other].rest;
            let is_rest_replaced = is_animated[bone] && self.motion.space == Space::Local;
            source_bones[bone].parent.map(namesake) == actor_bones[other].parent.map(Some)
                && is_near(source_rest.scale, actor_rest.scale)
                && (is_rest_replaced || source_rest.rotation.distance_to(actor_rest.rotation) < 1e-3)
        };
        let has_same_offset = |&&bone: &&BoneId| {
            namesake(bone).is_some_and(|other| {
                is_near(source_bones[bone].rest.translation, actor_bones[other].rest.translation)
            })
        };
        animated.iter().all(|&bone| source.skeleton.ancestors(bone).all(has_same_parent_and_axes))
            && 5 * animated.iter().filter(has_same_offset).count() >= 4 * animated.len()
            && !self.needs_neutral_pose(source)
    }

    fn needs_neutral_pose(&self, source: &Rig) -> bool {
        let (Some(from), Some(to)) = (source.humanoid(), self.rig.humanoid()) else { return false };
        rigging::needs_neutral_pose((&source.skeleton, from), (&self.rig.skeleton, to))
    }
}
