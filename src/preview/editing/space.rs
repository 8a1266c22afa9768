//! The space that an item's position is written in: its holder's, its set's, or else the world's.

use glam::{DAffine3, DVec3};

use crate::base::math::inverse;
use crate::edit::Item;
use crate::eval::Frame;
use crate::scene::{Object, Scene};

#[derive(Clone, Copy)]
pub struct ParentSpace {
    /// `None` if the space is flattened, so that nothing can move in it.
    world_to_parent: Option<DAffine3>,
}

impl ParentSpace {
    /// World space if there is no item, or if the scene does not have it.
    pub fn of(item: Option<&Item>, scene: &Scene, frame: &Frame) -> Self {
        let parent_to_world = item.and_then(|item| parent_to_world(item, scene, frame));
        Self { world_to_parent: inverse(parent_to_world.unwrap_or(DAffine3::IDENTITY)) }
    }

    /// An offset in world space, as an offset in this space.
    pub fn offset_from_world(self, offset: DVec3) -> DVec3 {
        self.world_to_parent.map_or(DVec3::ZERO, |world_to_parent| world_to_parent.transform_vector3(offset))
    }
}

fn parent_to_world(item: &Item, scene: &Scene, frame: &Frame) -> Option<DAffine3> {
    if let Some(object) = item.object_in(scene) {
        return frame.parent_to_world(object);
    }
    if let Some(parent_to_world) = frame.light_parent_to_world(&scene.lights[item.light_in(scene)?]) {
        return Some(parent_to_world);
    }
    // A light does not record its set, but the objects from the same file do.
    let is_from_same_file =
        |object: &&Object| object.provenance.place.as_ref().is_some_and(|place| place.path() == item.file);
    scene.objects.iter().find(is_from_same_file)?.set_to_world
}
