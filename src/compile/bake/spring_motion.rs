//! Samples what one actor's springs hang from, and the floor under them, for a block of its swings.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::floors::{Floors, STEP};
use crate::anim::{BoneSubset, SpringRig, Swings};
use crate::base::ids::{BoneId, ObjectId, TiSlice};
use crate::base::math::Transform;
use crate::eval::{Frame, Sprung};
use crate::rigging::{SpringBake, SpringMoment};
use crate::scene::{Object, Objects};

/// A model stands on its origin if its lowest point is within this share of its size from there.
const STANDING_GAP: f64 = 0.1;

/// What the bakes of one actor keep.
pub struct SpringMotion {
    pub actor: ObjectId,
    pub wearer: Option<ObjectId>,
    pub rig: Arc<SpringRig>,
    /// The sprung bones and the actor's own colliders.
    pub subset: BoneSubset,
    pub follows_holders_springs: bool,
    pub stands: bool,
    pub floors: Option<Arc<Floors>>,
}

impl SpringMotion {
    pub fn bake(&self, objects: &Objects, warm_up: i64, samples: RangeInclusive<i64>) -> Swings {
        let object = &objects[self.actor];
        let sprung = if self.follows_holders_springs { Sprung::AllBut(self.actor) } else { Sprung::None };
        let mut frame = Frame::unstepped(objects, 0.0).with_springs(sprung);
        let mut scratch = vec![Transform::IDENTITY; object.bones().len()];
        let mut sample = |moment: &mut SpringMoment| {
            frame.set_time(moment.t);
            let object_to_world = frame.object_to_world(self.actor);
            moment.model_to_world = object.fit.map_or(object_to_world, |fit| object_to_world * fit.matrix());
            self.pose(object, &frame, moment, TiSlice::from_mut(&mut scratch));
            self.place_colliders(objects, &frame, moment);
            moment.floor = self.floor(objects, &frame, object_to_world, moment);
        };
        let floor_under = |moment: &SpringMoment, point: DVec3| {
            let floors = self.floors.as_ref().filter(|_| point.y < moment.floor + STEP)?;
            objects[bearer(objects, self.actor, moment.t)].transform.ground.as_ref()?;
            floors.column(objects, point, moment.t).floor_near(moment.floor)
        };
        let bake = SpringBake {
            rig: &self.rig,
            skeleton: &object.skeleton,
            rate: Swings::RATE,
            sample: &mut sample,
            floor_under: &floor_under,
        };
        bake.run((samples.start() - warm_up).max(0), samples)
    }

    /// Inverse kinematics needs the whole skeleton, but clips alone do not.
    fn pose(
        &self,
        object: &Object,
        frame: &Frame,
        moment: &mut SpringMoment,
        scratch: &mut TiSlice<BoneId, Transform>,
    ) {
        let Object { performance, skeleton, .. } = object;
        if performance.planting.is_some() || !performance.constraints.is_empty() {
            let pose = frame.pose(self.actor);
            moment.locals.raw.clone_from(&pose.local.bones.raw);
            moment.bones.raw.clone_from(&pose.bones.raw);
            return;
        }
        self.subset.reset(skeleton, &mut moment.locals);
        match (&performance.timeline, &performance.clip) {
            (Some(timeline), _) => {
                self.subset.apply_timeline(timeline, skeleton, moment.t, &mut moment.locals, scratch);
            }
            (None, Some(clip)) => self.subset.apply_clip(clip, clip.time(moment.t), &mut moment.locals),
            (None, None) => {}
        }
        self.subset.forward_kinematics(skeleton, &moment.locals, &mut moment.bones);
    }

    fn place_colliders(&self, objects: &Objects, frame: &Frame, moment: &mut SpringMoment) {
        moment.set_own_colliders(&self.rig, &objects[self.actor].skeleton);
        let Some(wearer) = self.wearer else { return };
        let (model_to_world, pose) = (frame.model_to_world(wearer), frame.pose(wearer));
        for collider in self.rig.colliders.iter().filter(|collider| collider.is_wearers) {
            let from_rest =
                pose.bones[collider.bone] * objects[wearer].skeleton.inverse_rest_matrix(collider.bone);
            moment.colliders.push(model_to_world * from_rest);
        }
    }

    /// The ground under an anchor; or else the level that a figure stands at; or else zero, for springs that are above it.
    fn floor(
        &self,
        objects: &Objects,
        frame: &Frame,
        object_to_world: DAffine3,
        moment: &SpringMoment,
    ) -> f64 {
        let bearer = bearer(objects, self.actor, moment.t);
        if let Some(ground) = &objects[bearer].transform.ground {
            return ground.sample(moment.t);
        }
        if bearer == self.actor && self.stands {
            return object_to_world.translation.y;
        }
        if bearer != self.actor && stands(&objects[bearer], None) {
            return frame.object_to_world(bearer).translation.y;
        }
        if moment.top(&self.rig).y > 0.0 { 0.0 } else { f64::NEG_INFINITY }
    }
}

/// The object at the top of the actor's holders, or else the actor.
fn bearer(objects: &Objects, mut id: ObjectId, t: f64) -> ObjectId {
    while let Some(holder) = objects[id].holder_at(t).and_then(|holder| holder.object()) {
        id = holder;
    }
    id
}

/// Whether it is an actor whose origin is at its feet, well below the springs of `rig`.
pub fn stands(object: &Object, rig: Option<&SpringRig>) -> bool {
    let Some(bounds) = object.body.rest_bounds.filter(|_| object.is_actor()) else { return false };
    let origin = object.fit.map_or(0.0, |fit| -fit.translation.y / fit.scale.y);
    let gap = STANDING_GAP * (bounds.max - bounds.min).max_element();
    let Some(rig) = rig else { return (bounds.min.y - origin).abs() <= gap };
    // A train or a long tail may be modelled through the floor.
    let sprung: HashSet<_> = rig.bones.iter().map(|sprung| sprung.bone).collect();
    let heights =
        object.body.skin.iter().filter(|(_, bone)| !sprung.contains(bone)).map(|(point, _)| point.y);
    let lowest =
        if bounds.min.y < origin - gap { heights.fold(f64::INFINITY, f64::min) } else { bounds.min.y };
    (lowest - origin).abs() <= gap && object.skeleton.head(rig.joints[0].bone).y > origin + gap
}
