//! Works out an actor's pose, and keeps it.

use std::sync::Arc;

use super::{Frame, Posing, Query, Solo};
use crate::anim::{Planting, Poser};
use crate::base::ids::ObjectId;
use crate::scene::ModelPose;

impl Frame<'_> {
    pub(super) fn query_pose(&self, id: ObjectId, query: Query) -> Arc<ModelPose> {
        self.find_or_solve(id, query, true)
    }

    pub(super) fn find_or_solve(&self, id: ObjectId, mut query: Query, is_kept: bool) -> Arc<ModelPose> {
        let object = &self.objects[id];
        if object.bones().is_empty() && object.body.morphs.is_empty() {
            return Arc::clone(self.cache.borrow_mut().empty_pose.get_or_insert_default());
        }
        let performance = &object.performance;
        let solo = self.solo_of(id);
        if self.is_stepped && solo.is_none() {
            query.t = performance.pose_time(query.t);
        }
        // Planting depends on where the actor is, and so on its holder's constraints.
        let is_planted_on_holder = performance.planting.is_some() && object.is_attached();
        if performance.constraints.is_empty() && !is_planted_on_holder && self.springs(id).is_none() {
            query.posing = Posing::Unconstrained;
        }
        if let Some(known) = self.cache.borrow().poses.get(&query.key(id)) {
            return Arc::clone(known);
        }

        let spare = self.cache.borrow_mut().spare_poses.pop();
        let mut shared = spare.filter(|pose| Arc::strong_count(pose) == 1).unwrap_or_default();
        let pose = Arc::get_mut(&mut shared).expect("a spare pose has no other owner");
        match solo {
            Some(solo) => self.solve_solo(solo, query.t, pose),
            None => self.solve(id, query, pose),
        }
        let mut cache = self.cache.borrow_mut();
        if is_kept {
            cache.poses.insert(query.key(id), Arc::clone(&shared));
        } else {
            cache.spare_poses.push(Arc::clone(&shared));
        }
        shared
    }

    fn solve_solo(&self, Solo { actor, cue, swings }: Solo, t: f64, pose: &mut ModelPose) {
        let object = &self.objects[actor];
        object.pose_from_rest(pose, |local| cue.apply(&object.skeleton, t, local));
        if let (Some(springs), Some(swings)) = (&object.performance.springs, swings) {
            let mut poser =
                Poser { skeleton: &object.skeleton, locals: &mut pose.local.bones, pose: &mut pose.bones };
            springs.rig.apply(&mut poser, swings.at(t));
        }
    }

    /// The order is: clips and layers, forward kinematics, planting, aims of the trunk, reaches, aims of the limbs, springs.
    fn solve(&self, id: ObjectId, query: Query, pose: &mut ModelPose) {
        let object = &self.objects[id];
        object.play_clips(query.t, pose);
        let mut poser =
            Poser { skeleton: &object.skeleton, locals: &mut pose.local.bones, pose: &mut pose.bones };
        if self.is_planted
            && let Some(planting) = &object.performance.planting
            && let Some(block) = Planting::block_at(query.t)
        {
            planting.get(self.objects, block).apply(
                query.t,
                self.query_model_to_world(id, query),
                &mut poser,
            );
        }
        if query.posing != Posing::Unconstrained {
            self.apply_constraints(id, query, &mut poser);
        }
        if query.posing == Posing::Full
            && let Some(springs) = self.springs(id)
        {
            self.swings.borrow_mut().apply(self.objects, id, springs, query.t, &mut poser);
        }
    }
}
