//! Finds the floors over and under a point, for `ground` and `footwork`.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::DVec3;

use crate::base::ids::ObjectId;
use crate::draw::Assets;
use crate::eval::{Frame, RayHit, Raycaster};
use crate::scene::{Object, Objects, Solidity, is_or_hangs_from};

/// The height that is walked up in passing, in metres.
pub const STEP: f64 = 0.6;
/// A floor with less space over it is not chosen to start on, in metres.
pub const HEADROOM: f64 = 1.0;

/// The props that are marked `solid`; or if nothing is, every prop that can be seen.
pub struct Floors {
    raycaster: Raycaster<'static>,
    /// Whether no floor ever moves.
    pub are_fixed: bool,
    /// The first object that has solid faces.
    pub first_solid: Option<ObjectId>,
}

impl Floors {
    /// What hangs from an actor is no floor, nor what hangs from a prop that `is_left_out`.
    pub fn new(objects: &Objects, assets: &Arc<Assets>, is_left_out: impl Fn(ObjectId) -> bool) -> Self {
        let mut raycaster = Raycaster::new(objects, assets, |material| {
            material.solid.is_some_and(|solid| solid != Solidity::None)
        });
        let first_solid = raycaster.members.first().copied();
        if first_solid.is_none() {
            raycaster = Raycaster::new(objects, assets, |material| material.is_tangible());
        }
        Self::among(raycaster, first_solid, objects, is_left_out)
    }

    /// For `"anchor": "feet"`: every prop that is solid, and every other that can be seen and is not `"solid": false`.
    fn for_feet(objects: &Objects, assets: &Arc<Assets>) -> Self {
        let raycaster = Raycaster::new(objects, assets, |material| match material.solid {
            Some(solid) => solid != Solidity::None,
            None => material.is_tangible(),
        });
        Self::among(raycaster, None, objects, |_| false)
    }

    fn among(
        raycaster: Raycaster,
        first_solid: Option<ObjectId>,
        objects: &Objects,
        is_left_out: impl Fn(ObjectId) -> bool,
    ) -> Self {
        let is_unfit = |object: ObjectId| objects[object].is_actor() || is_left_out(object);
        let raycaster = raycaster.among(|object| !is_or_hangs_from(objects, object, &is_unfit)).into_owned();
        Self {
            are_fixed: raycaster.members.iter().all(|&floor| objects[floor].is_fixed()),
            raycaster,
            first_solid,
        }
    }

    /// `objects` are those that the floors were found among.
    pub fn column(&self, objects: &Objects, at: DVec3, t: f64) -> Column {
        Column(self.raycaster.column(at.with_y(0.0), &Frame::unplanted(objects, t), |_| true))
    }
}

/// The floors of each kind of anchor, found when an object first needs them.
#[derive(Default)]
pub struct SharedFloors {
    for_ground: OnceCell<Arc<Floors>>,
    for_feet: OnceCell<Arc<Floors>>,
}

impl SharedFloors {
    /// `None` if the object is not anchored.
    pub fn of(&self, object: &Object, objects: &Objects, assets: &Arc<Assets>) -> Option<Arc<Floors>> {
        object.transform.ground.as_ref()?;
        Some(Arc::clone(if object.transform.is_on_feet {
            self.for_feet.get_or_init(|| Arc::new(Floors::for_feet(objects, assets)))
        } else {
            self.for_ground.get_or_init(|| Arc::new(Floors::new(objects, assets, |_| false)))
        }))
    }
}

/// The faces on a vertical line, each with its height, from the lowest up.
pub struct Column(Vec<(f64, RayHit)>);

impl Column {
    /// The floor with headroom that is nearest to the height `near`, or else the lowest. If none has, the highest.
    pub fn starting_floor(&self, near: Option<f64>) -> Option<f64> {
        let with_headroom = self.floors().filter(|&y| !self.is_filled(y, y + HEADROOM));
        let distance = |y: &f64| near.map_or(*y, |near| (y - near).abs());
        with_headroom.min_by(|a, b| distance(a).total_cmp(&distance(b))).or_else(|| self.floors().next_back())
    }

    /// The floor that a walker at the height `from` comes to. Inside a wall, or over nothing, the walker stays level.
    pub fn next_floor(&self, from: f64, highest_step: f64) -> f64 {
        let reach = from + highest_step;
        if self.is_filled(reach, reach) {
            return from;
        }
        self.floors().rfind(|&y| y <= reach).unwrap_or(from)
    }

    /// The highest floor that is within a step of the height `near`.
    pub fn floor_near(&self, near: f64) -> Option<f64> {
        self.floor_within(near, STEP)
    }

    /// The highest floor that is at most a step under the height `near`, and at most `rise` over it.
    pub fn floor_within(&self, near: f64, rise: f64) -> Option<f64> {
        self.floors().rfind(|y| (-STEP..=rise).contains(&(y - near)))
    }

    fn floors(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.0.iter().filter(|(_, face)| face.is_front || face.is_double_sided).map(|&(y, _)| y)
    }

    /// Whether a solid takes up some of these heights. Each runs from an underside to the next top, its own if it has one.
    fn is_filled(&self, from: f64, to: f64) -> bool {
        let mut undersides = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, (y, face))| !face.is_front && !face.is_double_sided && *y < to);
        undersides.any(|(index, &(bottom, underside))| {
            let tops = || self.0[index..].iter().filter(|(y, face)| face.is_front && *y > bottom);
            let top = tops().find(|(_, face)| face.object == underside.object).or_else(|| tops().next());
            top.map_or(bottom, |&(y, _)| y) > from + 1e-3
        })
    }
}
