//! Places and poses a scene's objects at one moment.
//!
//! An object may hang from another's bone, and aim at or reach for a third, so one question leads to many. A frame
//! keeps each answer when it is first asked for, which makes the work linear in the number of objects.

mod constraints;
mod holders;
mod placing;
mod posing;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::swings::SwingCache;
use crate::anim::{Cue, Planting, Swings};
use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::math::Bounds;
use crate::draw::Assets;
use crate::scene::{ModelPose, Objects, Springs, Target};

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
    /// False to leave the solo actor where the film has it.
    is_solo_at_origin: bool,
    /// Changes of holder after this time are ignored.
    last_change: f64,
    /// How many grips wait on this frame.
    nested_grips: u32,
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
    posing: Posing,
}

/// How far a pose is taken. A constraint's target is located at an earlier stage, so that two actors can look at each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Posing {
    /// Clips and planting.
    Unconstrained,
    /// With constraints, whose targets are all unconstrained. It locates a target that changes hands.
    Constrained,
    /// With constraints and springs.
    Full,
}

type Key = (ObjectId, u64, Posing);

impl Query {
    fn key(self, object: ObjectId) -> Key {
        (object, self.t.to_bits(), self.posing)
    }
}

#[derive(Default)]
struct Cache {
    /// Only for attached objects: the others are placed by their own curves.
    parent_to_world: HashMap<Key, Option<DAffine3>>,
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
            is_solo_at_origin: true,
            last_change: f64::INFINITY,
            nested_grips: 0,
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
        if solo.is_none() {
            return Self::new(objects, t);
        }
        // The film's swings and changes of holder say nothing of a clip that is played apart from it.
        Self { solo, sprung: Sprung::None, last_change: 0.0, ..Self::new(objects, t) }
    }

    /// The film, but that one actor plays just this cue.
    #[cfg(feature = "preview")]
    pub fn with_solo_in_place(objects: &'a Objects, t: f64, solo: Option<Solo<'a>>) -> Self {
        Self { solo, is_solo_at_origin: false, ..Self::new(objects, t) }
    }

    /// Another moment, posed in the same way.
    pub fn at(&self, t: f64) -> Self {
        Self { t, cache: RefCell::default(), swings: RefCell::default(), ..*self }
    }

    pub fn time(&self) -> f64 {
        self.t
    }

    pub fn objects(&self) -> &'a Objects {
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
        cache.parent_to_world.clear();
        cache.spare_poses.extend(cache.poses.drain().map(|(_, pose)| pose));
    }

    /// What hangs from a hidden object is hidden too.
    pub fn is_visible(&self, object: ObjectId) -> bool {
        self.ancestors(object, self.t)
            .all(|object| self.solo_of(object).is_some() || !self.objects[object].is_hidden_by_path(self.t))
    }

    /// What hangs from an object fades with it.
    pub fn keyed_opacity(&self, object: ObjectId) -> f64 {
        let keyed = self.ancestors(object, self.t).filter(|&object| self.solo_of(object).is_none());
        keyed.map(|object| self.objects[object].keyed_opacity(self.t)).product()
    }

    pub fn keyed_tint(&self, object: ObjectId) -> DVec3 {
        if self.solo_of(object).is_some() { DVec3::ONE } else { self.objects[object].keyed_tint(self.t) }
    }

    /// From the space that the object's position is in to world space. `None` if those are the same.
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
        Query { t: self.t, posing: Posing::Full }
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
}
