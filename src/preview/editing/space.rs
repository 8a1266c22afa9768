//! The space that a position is written in: its holder's, its set's, or else the world's.

use glam::{DAffine3, DVec3};

use crate::base::math::{inverse, rotation_of};
use crate::eval::Frame;
use crate::preview::selection::Selection;
use crate::scene::{Object, Scene};

#[derive(Clone, Copy)]
pub struct ParentSpace {
    parent_to_world: DAffine3,
}

impl ParentSpace {
    pub fn new(parent_to_world: DAffine3) -> Self {
        Self { parent_to_world }
    }

    /// World space unless an object or a light is chosen.
    pub fn of(selection: &Selection, scene: &Scene, frame: &Frame) -> Self {
        Self::new(parent_to_world(selection, scene, frame).unwrap_or_default())
    }

    /// Nothing can move in a space that is flattened.
    pub fn offset_from_world(self, offset: DVec3) -> DVec3 {
        inverse(self.parent_to_world)
            .map_or(DVec3::ZERO, |world_to_parent| world_to_parent.transform_vector3(offset))
    }

    /// The axis of a turn.
    pub fn axis_from_world(self, axis: DVec3) -> DVec3 {
        rotation_of(self.parent_to_world.matrix3).inverse() * axis
    }
}

fn parent_to_world(selection: &Selection, scene: &Scene, frame: &Frame) -> Option<DAffine3> {
    if let Some(object) = selection.object_in(scene) {
        return frame.parent_to_world(object);
    }
    let light = &scene.lights[selection.light_in(scene)?];
    if let Some(parent_to_world) = frame.light_parent_to_world(light) {
        return Some(parent_to_world);
    }
    // A light does not record its set, but the objects from the same file do.
    let file = light.place.as_ref()?.path();
    let is_from_same_file =
        |object: &&Object| object.provenance.place.as_ref().is_some_and(|place| place.path() == file);
    scene.objects.iter().find(is_from_same_file)?.set_to_world
}
