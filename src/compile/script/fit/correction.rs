//! An additive layer that holds the difference between an actor's poses and those that are wanted.

use glam::{DAffine3, DQuat, DVec3};
use serde_json::{Map, Value, json};

use crate::anim::{Poser, TwoBones};
use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::math::{Transform, inverse};
use crate::compile::edits::rounded;
use crate::eval::Frame;
use crate::scene::{ModelPose, Objects};

/// A smaller change of a bone, in radians or as a share of its offset, is rounding.
const LEAST_CHANGE: f64 = 1e-5;

/// An actor as its clips have it at one moment.
pub struct Posed {
    pub pose: ModelPose,
    pub to_world: DAffine3,
    pub to_model: DAffine3,
}

impl Posed {
    pub fn new(objects: &Objects, actor: ObjectId, t: f64) -> Self {
        let mut pose = ModelPose::default();
        objects[actor].play_clips(t, &mut pose);
        let to_world = Frame::unplanted(objects, t).model_to_world(actor);
        Self { pose, to_world, to_model: inverse(to_world).unwrap_or_default() }
    }

    /// In world space.
    pub fn head(&self, bone: BoneId) -> DVec3 {
        self.to_world.transform_point3(self.pose.bones[bone].translation)
    }

    pub fn pelvis(&self, thighs: [BoneId; 2]) -> DVec3 {
        self.head(thighs[0]).midpoint(self.head(thighs[1]))
    }
}

pub struct Correction<'a> {
    objects: &'a Objects,
    actor: ObjectId,
    /// Each time, with what each bone's key must be then.
    keys: Vec<(f64, TiVec<BoneId, Transform>)>,
}

impl<'a> Correction<'a> {
    pub fn new(objects: &'a Objects, actor: ObjectId) -> Self {
        Self { objects, actor, keys: Vec::new() }
    }

    /// Adds a key. `change` turns the pose at that time into the wanted one, and is given the matrix from world space.
    pub fn key(&mut self, t: f64, change: impl FnOnce(&mut Poser, DAffine3)) {
        let skeleton = &self.objects[self.actor].skeleton;
        let Posed { mut pose, to_model, .. } = Posed::new(self.objects, self.actor, t);
        let before = pose.local.bones.clone();
        change(&mut Poser { skeleton, locals: &mut pose.local.bones, pose: &mut pose.bones }, to_model);
        let key = |(bone, wanted): (BoneId, &Transform)| {
            let rest = skeleton.bones()[bone].rest;
            Transform {
                translation: rest.translation + wanted.translation - before[bone].translation,
                rotation: rest.rotation * before[bone].rotation.inverse() * wanted.rotation,
                ..rest
            }
        };
        self.keys.push((t, pose.local.bones.iter_enumerated().map(key).collect()));
    }

    /// An entry of `play`, from the first key to the last. `None` if it would change nothing.
    pub fn into_cue(self) -> Option<Value> {
        let (start, end) = (rounded(self.keys.first()?.0), rounded(self.keys.last()?.0));
        let mut tracks = Map::new();
        for (id, bone) in self.objects[self.actor].bones().iter_enumerated() {
            let rest = bone.rest;
            let least_move = LEAST_CHANGE * rest.translation.length().max(1e-3);
            let moves = self
                .keys
                .iter()
                .any(|(_, pose)| pose[id].translation.distance(rest.translation) > least_move);
            let turns =
                self.keys.iter().any(|(_, pose)| !pose[id].rotation.abs_diff_eq(rest.rotation, LEAST_CHANGE));
            let key = |(t, pose): &(f64, TiVec<BoneId, Transform>)| {
                let mut key = json!({"t": rounded(t - start).max(0.0)});
                if moves {
                    // A rig's own units may be of any size.
                    key["pos"] = pose[id].translation.to_array().map(significant).into();
                }
                if turns {
                    key["quat"] = pose[id].rotation.to_array().map(rounded).into();
                }
                key
            };
            if moves || turns {
                tracks.insert(bone.name.clone(), self.keys.iter().map(key).collect());
            }
        }
        let clip = json!({"loop": false, "space": "local", "ease": "spline", "tracks": tracks});
        (!tracks.is_empty() && end > start)
            .then(|| json!({"t": start, "until": end, "add": true, "rootMotion": "keep", "clip": clip}))
    }
}

fn significant(number: f64) -> f64 {
    format!("{number:.4e}").parse().unwrap_or(number)
}

/// Where each foot is and how it is turned, in model space, so that it can be kept there while the hips move.
pub struct Footing<'a>(Vec<(&'a TwoBones, DVec3, Option<DQuat>)>);

impl<'a> Footing<'a> {
    pub fn of(legs: impl Iterator<Item = &'a TwoBones>, poser: &Poser) -> Self {
        let turn = |leg: &TwoBones| Some(poser.skeleton.rotation_from_rest(poser.pose, leg.end?));
        Self(legs.map(|leg| (leg, poser.tip(leg), turn(leg))).collect())
    }

    /// `place` gives where a foot that was at a point is to be.
    pub fn restore(&self, poser: &mut Poser, place: impl Fn(DVec3) -> DVec3) {
        for &(leg, tip, rotation) in &self.0 {
            poser.reach(leg, place(tip));
            if let Some((foot, rotation)) = leg.end.zip(rotation) {
                poser.rotate(foot, rotation * poser.skeleton.rotation_from_rest(poser.pose, foot).inverse());
            }
        }
    }
}
