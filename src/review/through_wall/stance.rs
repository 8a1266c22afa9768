//! Reduces a posed actor to an upright column, which is lower when it crouches and rises when it jumps.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec3;

use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::Bounds;
use crate::eval::Frame;
use crate::review::posture::{Legs, skin_boxes};
use crate::scene::{Object, Scene};

/// The column moves from the actor's origin to its body as the body strays by these shares of its height. Less is sway.
const STRAYING: Range<f64> = 0.25..0.5;
/// Half the width of the trunk of an actor with legs, as a share of its height.
const TRUNK_HALF_WIDTH: f64 = 0.1;
/// A flat model is given this half-width, as a share of its height.
const MIN_HALF_WIDTH: f64 = 1e-3;
/// Toes may dip below the actor's base by this share of its height without lowering the column.
const MAX_DIP: f64 = 0.1;
/// This share of the height is taken off the top, for hair and for the slack in a bone's box.
const HEAD_MARGIN: f64 = 0.02;

/// The actor at one moment, in world space.
#[derive(Clone, Copy)]
pub struct Stance {
    pub t: f64,
    /// On the column's axis, at the height where the model stands at rest.
    pub base: DVec3,
    pub bottom: f64,
    pub top: f64,
    /// The model's height at rest.
    pub height: f64,
    pub half_width: f64,
    pub is_visible: bool,
}

pub struct Figure<'a> {
    pub scene: &'a Scene,
    pub actor: ObjectId,
    pub legs: Option<Legs>,
    /// In model space.
    rest_bounds: Bounds,
    /// Around the skin of each bone that has some, in model space at rest.
    bone_boxes: BTreeMap<BoneId, Bounds>,
}

impl<'a> Figure<'a> {
    /// `None` for an actor without height.
    pub fn of(scene: &'a Scene, actor: ObjectId) -> Option<Self> {
        let object = &scene.objects[actor];
        let rest_bounds = object.body.rest_bounds.or_else(|| Bounds::around(object.skeleton.heads()))?;
        if rest_bounds.max.y == rest_bounds.min.y {
            return None;
        }
        Some(Self { scene, actor, legs: Legs::of(object), rest_bounds, bone_boxes: skin_boxes(object) })
    }

    pub fn object(&self) -> &'a Object {
        &self.scene.objects[self.actor]
    }

    /// Planting moves the body little, and each pass over a long film would bake it again, so it is left out.
    pub fn frame(&self, t: f64) -> Frame<'a> {
        Frame::unstepped(&self.scene.objects, t).with_planting(false)
    }

    pub fn stance(&self, frame: &Frame) -> Stance {
        let model_to_world = frame.model_to_world(self.actor);
        let pose = frame.pose(self.actor);
        let skeleton = &self.object().skeleton;
        let at_rest = self.rest_bounds.transformed(model_to_world);
        let boxes = self.bone_boxes.iter().map(|(&bone, &bounds)| {
            bounds.transformed(model_to_world * pose.bones[bone] * skeleton.inverse_rest_matrix(bone))
        });
        let posed = boxes.reduce(Bounds::union).unwrap_or(at_rest);
        let centre = match &self.legs {
            Some(legs) => model_to_world.transform_point3(legs.pelvis(&pose.bones)),
            None => posed.centre(),
        };

        let scale =
            DVec3::from_array(DVec3::AXES.map(|axis| model_to_world.transform_vector3(axis).length()));
        let size = (self.rest_bounds.max - self.rest_bounds.min) * scale;
        let strayed = (centre - model_to_world.translation).with_y(0.0);
        let following = (strayed.length() / size.y - STRAYING.start) / (STRAYING.end - STRAYING.start);
        let bottom = at_rest.min.y.min(posed.min.y + MAX_DIP * size.y).max(posed.min.y);
        // The box of a model with legs has its arms in it, or its tail.
        let half_width = if self.legs.is_some() {
            (TRUNK_HALF_WIDTH * size.y).min(size.x.max(size.z) / 2.0)
        } else {
            size.x.min(size.z) / 2.0
        };
        Stance {
            t: frame.time(),
            base: (model_to_world.translation + strayed * following.clamp(0.0, 1.0)).with_y(at_rest.min.y),
            bottom,
            // A raised hand or sword is no part of the column.
            top: posed.max.y.min(bottom + size.y) - HEAD_MARGIN * size.y,
            height: size.y,
            half_width: half_width.max(MIN_HALF_WIDTH * size.y),
            is_visible: size.y > 0.0 && frame.is_visible(self.actor),
        }
    }
}
