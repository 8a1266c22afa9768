//! Finds what a foot stands on.

use std::collections::BTreeSet;

use glam::DVec3;

use super::posture::is_held_by;
use crate::base::ids::ObjectId;
use crate::eval::{Frame, RayHit, Raycaster};
use crate::scene::{MaterialOverride, Object, Scene, Solidity};

/// The floor under an actor is looked for at this many moments, for advice that must hold for the whole film.
const BASE_PROBES: u32 = 200;
/// A sole is still inside a solid if it dips below that by this share of the depth that is searched.
const UNDERSIDE_SLACK: f64 = 0.1;

/// The floor that is nearest to a point.
#[derive(Clone, Copy)]
pub struct Clearance {
    pub floor: ObjectId,
    /// The point's height over the floor, in metres. Below zero, the point has sunk through it.
    pub height: f64,
    /// The floor's Y there, in world space.
    pub level: f64,
}

/// What is under and around one sole.
pub struct Footing {
    pub nearest: Option<Clearance>,
    /// From the top of a low solid that the sole is inside, such as a stage that stands on the floor.
    pub buried: Option<Clearance>,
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
        nearest_floor(&self.column(point, frame, walker), point, max_above)
    }

    /// As `clearance`, but it also looks for the top of a solid around the sole, up to `max_depth` metres above it.
    pub fn footing(
        &self,
        sole: DVec3,
        max_above: f64,
        max_depth: f64,
        frame: &Frame,
        walker: ObjectId,
    ) -> Footing {
        let column = self.column(sole, frame, walker);
        let encloses = |&&(top, face): &&(f64, RayHit)| {
            let underside =
                column.iter().rfind(|(y, other)| other.object == face.object && *y < top && !other.is_front);
            face.is_front && underside.is_some_and(|(y, _)| *y <= sole.y + UNDERSIDE_SLACK * max_depth)
        };
        let mut overhead = column.iter().filter(|(y, _)| *y > sole.y && *y <= sole.y + max_depth);
        Footing {
            nearest: nearest_floor(&column, sole, max_above),
            buried: overhead.rfind(encloses).map(|&(level, face)| Clearance {
                floor: face.object,
                height: sole.y - level,
                level,
            }),
        }
    }

    fn column(&self, point: DVec3, frame: &Frame, walker: ObjectId) -> Vec<(f64, RayHit)> {
        let is_not_carried = |object| !is_held_by(&self.scene.objects, object, walker, frame.time());
        self.raycaster.column(point, frame, is_not_carried)
    }

    /// The clearance of the point on which the actor stands at rest, through the film, wherever it is over a floor.
    pub fn under_base(&self, actor: ObjectId) -> Vec<Clearance> {
        let Some(bounds) = self.scene.objects[actor].body.rest_bounds else { return Vec::new() };
        let probe = |number: u32| {
            let frame = self.scene.frame(self.scene.duration() * f64::from(number) / f64::from(BASE_PROBES));
            if !frame.is_visible(actor) {
                return None;
            }
            let model_to_world = frame.model_to_world(actor);
            let height = (bounds.max.y - bounds.min.y) * model_to_world.matrix3.y_axis.length();
            let base = model_to_world.transform_point3(DVec3::Y * bounds.min.y);
            let footing = self.footing(base, height, height / 4.0, &frame, actor);
            footing.buried.or(footing.nearest)
        };
        (0..BASE_PROBES).filter_map(probe).collect()
    }

    /// The floors that the actor goes over.
    pub fn along_the_way(&self, actor: ObjectId) -> BTreeSet<ObjectId> {
        self.under_base(actor).iter().map(|clearance| clearance.floor).collect()
    }
}

fn nearest_floor(column: &[(f64, RayHit)], point: DVec3, max_above: f64) -> Option<Clearance> {
    column
        .iter()
        .filter(|&&(y, hit)| (hit.is_front || hit.is_double_sided) && y <= point.y + max_above)
        .map(|&(y, hit)| Clearance { floor: hit.object, height: point.y - y, level: y })
        .min_by(|a, b| a.height.abs().total_cmp(&b.height.abs()))
}

fn bears_weight(material: MaterialOverride) -> bool {
    material.is_opaque() || material.solid.is_some_and(|solidity| solidity != Solidity::None)
}

fn can_be_stood_on(object: &Object) -> bool {
    let is_character = object.is_actor() && !object.bones().is_empty();
    object.is_rigid() && !is_character
}
