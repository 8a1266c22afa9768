//! Finds what a foot stands on.

use glam::DVec3;

use crate::base::ids::ObjectId;
use crate::eval::{Frame, Raycaster};
use crate::scene::{MaterialOverride, Object, Scene, Solidity, is_or_hangs_from};

/// The floor that is nearest to a point.
#[derive(Clone, Copy)]
pub struct Clearance {
    pub floor: ObjectId,
    /// The point's height over the floor, in metres. Below zero, the point has sunk through it.
    pub height: f64,
}

/// The faces of a scene that can be stood on.
pub struct Floors<'a> {
    scene: &'a Scene,
    raycaster: Raycaster<'a>,
}

impl<'a> Floors<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let raycaster = Raycaster::new(&scene.objects, &scene.assets, bears_weight)
            .among(|object| can_be_stood_on(&scene.objects[object]));
        Self { scene, raycaster }
    }

    /// From a point in world space to the nearest upward face: straight below it, or up to `max_above` metres above it.
    /// What `walker` carries does not count.
    pub fn clearance(
        &self,
        point: DVec3,
        max_above: f64,
        frame: &Frame,
        walker: ObjectId,
    ) -> Option<Clearance> {
        let is_not_carried =
            |object| !is_or_hangs_from(&self.scene.objects, object, &|holder| holder == walker);
        self.raycaster
            .column(point, frame, is_not_carried)
            .into_iter()
            .filter(|&(y, hit)| (hit.is_front || hit.is_double_sided) && y <= point.y + max_above)
            .map(|(y, hit)| Clearance { floor: hit.object, height: point.y - y })
            .min_by(|a, b| a.height.abs().total_cmp(&b.height.abs()))
    }
}

fn bears_weight(material: MaterialOverride) -> bool {
    material.opacity.is_none_or(|opacity| opacity == 1.0)
        || material.solid.is_some_and(|solidity| solidity != Solidity::None)
}

fn can_be_stood_on(object: &Object) -> bool {
    let is_character = object.is_actor() && !object.bones().is_empty();
    object.is_rigid() && !is_character
}
