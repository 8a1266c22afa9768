//! Places and poses a scene's objects at one moment.
//!
//! An object may hang from another's bone, and aim at or reach for a third, so one question leads to many. A frame
//! keeps each answer when it is first asked for, which makes the work linear in the number of objects.

use std::cell::RefCell;
use std::collections::HashMap;
use std::iter::successors;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::swings::SwingCache;
use crate::anim::{Blend, Cue, Planting, Poser, Swings};
use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::math::{Bounds, inverse, rotation_of};
use crate::draw::Assets;
use crate::scene::{ConstraintKind, ModelPose, Objects, Springs, Target};

/// A scene's objects at one moment. Making one costs nothing, however many objects there are.
pub struct Frame<'a> {
    objects: &'a Objects,
    t: f64,
    /// False to ignore `animFps`.
    is_stepped: bool,
    /// False to ignore `plant`.
    is_planted: bool,
    sprung: Sprung,
    solo: Option<Solo<'a>>,
    cache: RefCell<Cache>,
    swings: RefCell<SwingCache>,
}

/// The actors whose `springs` have an effect.
#[derive(Clone, Copy)]
pub enum Sprung {
    All,
    AllBut(ObjectId),
    None,
}

/// An actor that stands at the origin, hangs from nothing, and plays just this cue.
#[derive(Clone, Copy)]
pub struct Solo<'a> {
    pub actor: ObjectId,
    pub cue: &'a Cue,
    /// How its springs swing, by clip time.
    pub swings: Option<&'a Swings>,
}

/// Which of an object's answers is wanted.
#[derive(Clone, Copy)]
struct Query {
    /// The frame's time, or the earlier one whose pose `animFps` holds.
    t: f64,
    /// A constraint's target is located without any constraints or springs, so that two actors can look at each other.
    with_constraints: bool,
}

type Key = (ObjectId, u64, bool);

impl Query {
    fn key(self, object: ObjectId) -> Key {
        (object, self.t.to_bits(), self.with_constraints)
    }
}

#[derive(Default)]
struct Cache {
    /// Only for attached objects: the others are placed by their own curves.
    holder_to_world: HashMap<Key, DAffine3>,
    poses: HashMap<Key, Arc<ModelPose>>,
    /// The pose of every object that has no bones and no morph targets.
    empty_pose: Option<Arc<ModelPose>>,
    /// Poses that are no longer wanted, kept for their memory.
    spare_poses: Vec<Arc<ModelPose>>,
}

impl<'a> Frame<'a> {
    pub fn new(objects: &'a Objects, t: f64) -> Self {
        Self {
            objects,
            t,
            is_stepped: true,
            is_planted: true,
            sprung: Sprung::All,
            solo: None,
            cache: RefCell::default(),
            swings: RefCell::default(),
        }
    }

    /// A frame that ignores `animFps` and `springs`, for measuring the motion itself.
    pub fn unstepped(objects: &'a Objects, t: f64) -> Self {
        Self { is_stepped: false, sprung: Sprung::None, ..Self::new(objects, t) }
    }

    /// A frame that ignores `plant` and `springs`, and so bakes nothing. Planting itself is baked from these.
    pub fn unplanted(objects: &'a Objects, t: f64) -> Self {
        Self::new(objects, t).with_planting(false).without_springs()
    }

    /// Ignores `plant` unless `is_planted`.
    pub fn with_planting(self, is_planted: bool) -> Self {
        Self { is_planted, ..self }
    }

    pub fn without_springs(self) -> Self {
        self.with_springs(Sprung::None)
    }

    pub fn with_springs(self, sprung: Sprung) -> Self {
        Self { sprung, ..self }
    }

    pub fn with_solo(objects: &'a Objects, t: f64, solo: Option<Solo<'a>>) -> Self {
        // The film's swings say nothing of a clip that is played apart from it.
        let sprung = if solo.is_some() { Sprung::None } else { Sprung::All };
        Self { solo, sprung, ..Self::new(objects, t) }
    }

    pub fn time(&self) -> f64 {
        self.t
    }

    pub(super) fn objects(&self) -> &'a Objects {
        self.objects
    }

    /// Bakes the blocks that this moment needs and that no other thread is baking, so that threads share the work.
    pub(super) fn prepare_bakes(&self) {
        let actors = || self.objects.iter_enumerated().take_while(|(_, object)| object.is_actor());
        for (id, actor) in actors() {
            if self.is_planted
                && let Some(planting) = &actor.performance.planting
                && let Some(block) = Planting::block_at(actor.performance.pose_time(self.t))
                && self.is_visible(id)
            {
                planting.prepare(self.objects, block);
            }
        }
        // Springs need their actor's planting, so in one loop a thread would only wait for the other's.
        for (id, actor) in actors() {
            if let Some(springs) = self.springs(id)
                && self.is_visible(id)
            {
                self.swings.borrow().prepare(self.objects, id, springs, actor.performance.pose_time(self.t));
            }
        }
    }

    /// Moves to another moment, and uses the same memory for its poses.
    pub fn set_time(&mut self, t: f64) {
        self.t = t;
        let cache = self.cache.get_mut();
        cache.holder_to_world.clear();
        cache.spare_poses.extend(cache.poses.drain().map(|(_, pose)| pose));
    }

    /// The object, its holder, that one's holder, and so on up.
    fn ancestors(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        successors(Some(object), |&object| {
            if self.solo_of(object).is_some() {
                return None;
            }
            self.objects[object].holder_at(self.t)?.object()
        })
    }

    /// What hangs from a hidden object is hidden too.
    pub fn is_visible(&self, object: ObjectId) -> bool {
        self.ancestors(object)
            .all(|object| self.solo_of(object).is_some() || !self.objects[object].is_hidden_by_path(self.t))
    }

    /// From the space of the object's holder or set to world space. `None` if it has neither.
    pub fn parent_to_world(&self, object: ObjectId) -> Option<DAffine3> {
        self.query_parent_to_world(object, self.now())
    }

    /// From the object's space, in which its model has been fitted to its `height`, to world space.
    pub fn object_to_world(&self, object: ObjectId) -> DAffine3 {
        self.query_object_to_world(object, self.now())
    }

    pub fn model_to_world(&self, object: ObjectId) -> DAffine3 {
        self.query_model_to_world(object, self.now())
    }

    /// From the space that an attached thing is placed in to world space. A bone's has the model's axes at rest.
    pub fn holder_to_world(&self, holder: Target) -> DAffine3 {
        self.query_holder_to_world(holder, self.now())
    }

    /// The target in world space. `None` for the automatic camera's points.
    pub fn locate(&self, target: Target) -> Option<DVec3> {
        self.query_point(target, self.now())
    }

    /// The object's bones in model space, after clips, planting, constraints and springs.
    pub fn pose(&self, object: ObjectId) -> Arc<ModelPose> {
        self.query_pose(object, self.now())
    }

    /// As `pose`, for an object that nothing else will ask about. Keeping a crowd's poses would fill the processor's cache.
    pub fn pose_without_keeping(&self, object: ObjectId) -> Arc<ModelPose> {
        self.find_or_solve(object, self.now(), false)
    }

    /// The head of each of the object's bones, in world space.
    pub fn bone_heads(&self, object: ObjectId) -> TiVec<BoneId, DVec3> {
        let model_to_world = self.model_to_world(object);
        self.pose(object).bones.iter().map(|bone| model_to_world.transform_point3(bone.translation)).collect()
    }

    /// A box in model space around the posed body, or around the bones if the body is empty.
    pub fn posed_bounds(&self, object: ObjectId, assets: &Assets) -> Option<Bounds> {
        let pose = self.pose(object);
        let around_bones = || Bounds::around(pose.bones.iter().map(|bone| bone.translation));
        self.objects[object].body.bounds(assets, &pose).or_else(around_bones)
    }

    fn now(&self) -> Query {
        Query { t: self.t, with_constraints: true }
    }

    fn solo_of(&self, object: ObjectId) -> Option<Solo<'a>> {
        self.solo.filter(|solo| solo.actor == object)
    }

    /// The actor's springs, unless this frame ignores them.
    fn springs(&self, actor: ObjectId) -> Option<&'a Springs> {
        let springs = self.objects[actor].performance.springs.as_ref()?;
        match self.sprung {
            Sprung::All => Some(springs),
            Sprung::AllBut(other) => (other != actor).then_some(springs),
            Sprung::None => None,
        }
    }

    fn query_parent_to_world(&self, object: ObjectId, query: Query) -> Option<DAffine3> {
        let Some(holder) = self.objects[object].holder_at(query.t) else {
            return self.objects[object].set_to_world;
        };
        if let Some(&known) = self.cache.borrow().holder_to_world.get(&query.key(object)) {
            return Some(known);
        }
        let holder_to_world = self.query_holder_to_world(holder, query);
        self.cache.borrow_mut().holder_to_world.insert(query.key(object), holder_to_world);
        Some(holder_to_world)
    }

    fn query_object_to_world(&self, object: ObjectId, query: Query) -> DAffine3 {
        if self.solo_of(object).is_some() {
            return DAffine3::from_scale(self.objects[object].transform.scale);
        }
        let local = self.objects[object].local_transform(query.t).matrix();
        self.query_parent_to_world(object, query).map_or(local, |parent_to_world| parent_to_world * local)
    }

    fn query_model_to_world(&self, object: ObjectId, query: Query) -> DAffine3 {
        let object_to_world = self.query_object_to_world(object, query);
        self.objects[object].fit.map_or(object_to_world, |fit| object_to_world * fit.matrix())
    }

    fn query_holder_to_world(&self, holder: Target, query: Query) -> DAffine3 {
        match holder {
            Target::Object(object) => self.query_object_to_world(object, query),
            Target::Bone { object, bone } => {
                let posed = self.query_pose(object, query).bones[bone];
                let inverse_rest = self.objects[object].skeleton.inverse_rest_matrix(bone);
                // What is held keeps its own size, whatever `height` did to the holder.
                let inverse_fit = 1.0 / self.objects[object].fit_scale();
                let matrix3 = posed.matrix3 * inverse_rest.matrix3 * inverse_fit;
                self.query_model_to_world(object, query) * DAffine3 { matrix3, ..posed }
            }
            Target::Point(_) | Target::Beside { .. } | Target::Automatic => DAffine3::IDENTITY,
        }
    }

    fn query_point(&self, target: Target, query: Query) -> Option<DVec3> {
        match target {
            Target::Automatic => None,
            Target::Point(point) => Some(point),
            Target::Object(object) => {
                Some(self.query_model_to_world(object, query).transform_point3(self.objects[object].centre))
            }
            Target::Bone { object, bone } => {
                let head = self.query_pose(object, query).bones[bone].translation;
                Some(self.query_model_to_world(object, query).transform_point3(head))
            }
            Target::Beside { object, offset } => {
                let object_to_world = self.query_object_to_world(object, query);
                let unmirrored = if object_to_world.matrix3.determinant() < 0.0 {
                    object_to_world * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))
                } else {
                    object_to_world
                };
                Some(object_to_world.translation + rotation_of(unmirrored.matrix3) * offset)
            }
        }
    }

    fn query_pose(&self, id: ObjectId, query: Query) -> Arc<ModelPose> {
        self.find_or_solve(id, query, true)
    }

    fn find_or_solve(&self, id: ObjectId, mut query: Query, is_kept: bool) -> Arc<ModelPose> {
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
            query.with_constraints = false;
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
        if !query.with_constraints {
            return;
        }
        for constraint in &object.performance.constraints {
            let weight = constraint.span.weight(query.t);
            if weight > 0.0
                && let Some(target) =
                    self.query_point(constraint.target, Query { with_constraints: false, ..query })
                && let Some(world_to_model) = inverse(self.query_model_to_world(id, query))
            {
                apply_constraint(
                    &constraint.kind,
                    world_to_model.transform_point3(target),
                    weight,
                    &mut poser,
                );
            }
        }
        if let Some(springs) = self.springs(id) {
            self.swings.borrow_mut().apply(self.objects, id, springs, query.t, &mut poser);
        }
    }
}

/// `target` is in model space.
fn apply_constraint(kind: &ConstraintKind, target: DVec3, weight: f64, poser: &mut Poser) {
    match kind {
        &ConstraintKind::Aim { bone, axis } => poser.aim(bone, axis, target, weight),
        ConstraintKind::Reach(limb) => {
            let root = poser.pose[limb.upper].translation;
            let joint = poser.pose[limb.lower].translation;
            let tip = poser.tip(limb);
            // A far target would snatch the hand at the start of the fade.
            let within_reach =
                root + (target - root).clamp_length_max(root.distance(joint) + joint.distance(tip));
            poser.reach(limb, tip.blend(within_reach, weight));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::limits;
    use crate::{Loader, Scene};

    /// Each actor hangs from the hand of the one before, and looks at that one's head.
    fn chain(length: usize, style: serde_json::Value) -> Scene {
        let actor = |index: usize| {
            let mut actor =
                json!({"name": format!("a{index}"), "model": "builtin:humanoid", "animation": "walk"});
            if index > 0 {
                actor["attach"] = format!("a{}/hand_r", index - 1).into();
                actor["aim"] = json!([{"t": -1, "bone": "head", "at": format!("a{}/head", index - 1)}]);
            }
            actor
        };
        let scene = json!({"camera": {"style": style}, "actors": Vec::from_iter((0..length).map(actor))});
        Loader::new().load_text(&scene.to_string(), "chain.json").unwrap()
    }

    fn bone_heads_of_all(scene: &Scene, frame: &Frame) -> Vec<TiVec<BoneId, DVec3>> {
        scene.actors().map(|actor| frame.bone_heads(actor)).collect()
    }

    #[test]
    fn the_longest_chain_poses_each_actor_once_without_constraints_and_once_with() {
        for style in [json!({}), json!({"animFps": 7})] {
            let scene = chain(limits::ATTACHMENTS, style);
            let frame = Frame::new(&scene.objects, 0.4);
            bone_heads_of_all(&scene, &frame);
            // The first has no constraint, and nobody looks at the last.
            assert_eq!(frame.cache.borrow().poses.len(), 2 * limits::ATTACHMENTS - 2);
        }
    }

    #[test]
    fn answers_do_not_depend_on_earlier_questions_or_moments() {
        let scene = chain(5, json!({"animFps": 7}));
        let mut reused = Frame::new(&scene.objects, 0.0);
        for t in [0.9, 0.2, 0.21, 0.9] {
            reused.set_time(t);
            let alone = scene.actors().map(|actor| Frame::new(&scene.objects, t).bone_heads(actor));
            assert_eq!(bone_heads_of_all(&scene, &reused), Vec::from_iter(alone));
        }
    }
}
