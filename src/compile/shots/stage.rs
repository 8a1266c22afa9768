//! The scene as a camera operator sees it: where things are, and what stands between two points.

use std::cell::OnceCell;

use glam::{DAffine3, DVec3};

use super::Action;
use crate::base::ids::ObjectId;
use crate::base::math::{Bounds, inverse};
use crate::document;
use crate::draw::{Assets, Fog};
use crate::eval::{CameraState, Frame, PlacedMember, Projection, Raycaster};
use crate::rigging::{PlacedPose, PosedHead, Proportions};
use crate::scene::{Camera, Object, Objects};

/// An ellipsoid stands for a box if it is this many times as large as the one that fits in the box.
const ELLIPSOID_SCALE: f64 = 1.2;
/// A material that is less opaque than this hides nothing.
const MIN_OPACITY: f32 = 0.5;

/// Where the camera is at one moment.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub position: DVec3,
    pub look: DVec3,
    /// Vertical, in degrees.
    pub fov: f64,
}

pub struct Stage<'a> {
    pub objects: &'a Objects,
    pub assets: &'a Assets,
    pub actors: Vec<ObjectId>,
    /// The props that have a holder at any time.
    pub attached: Vec<ObjectId>,
    /// The picture's width over its height.
    pub aspect: f64,
    pub ortho: Option<f64>,
    pub near: f64,
    pub fog: Option<Fog>,
    /// Objects that bend are too slow to trace, and are stood for by ellipsoids.
    rigid: Raycaster<'a>,
    /// Any moment gives the shape of a rigid object.
    start: Frame<'a>,
    /// For each actor.
    proportions: Vec<OnceCell<Option<Proportions>>>,
}

/// All that moves, at one moment. Hidden objects are left out.
pub struct Surroundings {
    pub actors: Vec<Bulk>,
    /// Each with the object that holds it.
    props: Vec<(PlacedMember, Option<ObjectId>)>,
}

/// The space that an actor takes.
pub struct Bulk {
    pub actor: ObjectId,
    pub head: Option<PosedHead>,
    pub bounds: Bounds,
    ellipsoids: Vec<Ellipsoid>,
}

struct Ellipsoid {
    centre: DVec3,
    /// To the space in which it is the unit sphere.
    world_to_unit: DAffine3,
}

impl<'a> Stage<'a> {
    pub fn new(camera: &document::Camera, action: &Action<'a>) -> Self {
        let objects: &'a Objects = &action.table.objects;
        let with =
            |test: fn(&Object) -> bool| Vec::from_iter(objects.keys().filter(|&id| test(&objects[id])));
        let actors = with(Object::is_actor);
        let opaque = Raycaster::new(objects, action.assets, |material| {
            material.opacity.is_none_or(|opacity| opacity >= MIN_OPACITY) && material.is_tangible()
        });
        Self {
            objects,
            assets: action.assets,
            proportions: actors.iter().map(|_| OnceCell::new()).collect(),
            actors,
            attached: with(|object| object.is_attached() && !object.is_actor()),
            aspect: action.aspect,
            ortho: camera.ortho,
            fog: action.fog,
            near: camera.near.unwrap_or(Camera::DEFAULT_NEAR),
            rigid: opaque.among(|id| objects[id].is_rigid()),
            start: Frame::unplanted(objects, 0.0),
        }
    }

    pub fn frame(&self, t: f64) -> Frame<'a> {
        Frame::unplanted(self.objects, t)
    }

    pub fn origin(&self, object: ObjectId, t: f64) -> DVec3 {
        self.frame(t).object_to_world(object).translation
    }

    pub fn is_visible(&self, object: ObjectId, t: f64) -> bool {
        self.frame(t).is_visible(object)
    }

    /// The height of an object at rest, or its length if that is more, in metres.
    pub fn stature(&self, id: ObjectId, t: f64) -> f64 {
        let Some(bounds) = self.objects[id].body.rest_bounds else { return 1.0 };
        let Bounds { min, max } = bounds.transformed(self.frame(t).model_to_world(id));
        (max - min).max_element()
    }

    /// `None` for a prop, and for an actor without a head.
    pub fn proportions(&self, id: ObjectId) -> Option<&Proportions> {
        let Object { skeleton, body, .. } = &self.objects[id];
        self.proportions
            .get(usize::from(id))?
            .get_or_init(|| Proportions::measure(skeleton, &body.skin))
            .as_ref()
    }

    pub fn projection(&self, View { position, look, fov }: View) -> Projection {
        let camera = CameraState {
            position,
            look,
            fov,
            near: self.near,
            roll: 0.0,
            ortho: self.ortho,
            fade: 0.0,
            fog: true,
        };
        Projection::new(camera, self.aspect)
    }

    /// Actors that are not among `posed` are taken to be at rest, which keeps a crowd cheap.
    pub fn surroundings(&self, frame: &Frame, posed: &[ObjectId]) -> Surroundings {
        let visible = self.actors.iter().copied().filter(|&actor| frame.is_visible(actor));
        let with_holder = |member: PlacedMember| {
            let holder = self.objects[member.object].holder_at(frame.time());
            (member, holder.and_then(|holder| holder.object()))
        };
        Surroundings {
            actors: visible.filter_map(|actor| self.bulk(actor, frame, posed.contains(&actor))).collect(),
            props: self.rigid.moving_members_at(frame).into_iter().map(with_holder).collect(),
        }
    }

    fn bulk(&self, actor: ObjectId, frame: &Frame, is_posed: bool) -> Option<Bulk> {
        let object = &self.objects[actor];
        let model_to_world = frame.model_to_world(actor);
        let mut boxes = Vec::new();
        let mut head = None;
        if is_posed && let Some(proportions) = self.proportions(actor) {
            let pose = frame.pose(actor);
            let pose = PlacedPose { skeleton: &object.skeleton, bones: &pose.bones, model_to_world };
            head = Some(proportions.head(pose));
            if proportions.trunk.is_some() {
                boxes.extend(
                    proportions.parts.iter().map(|part| (part.bounds, proportions.part_to_world(part, pose))),
                );
            }
        }
        if boxes.is_empty() {
            let whole =
                if is_posed { frame.posed_bounds(actor, self.assets) } else { object.body.rest_bounds };
            boxes.push((whole?, model_to_world));
        }
        let bounds =
            boxes.iter().map(|&(bounds, to_world)| bounds.transformed(to_world)).reduce(Bounds::union)?;
        if object.is_rigid() {
            boxes.clear();
        }
        Some(Bulk {
            actor,
            head,
            bounds,
            ellipsoids: boxes.into_iter().filter_map(Ellipsoid::for_box).collect(),
        })
    }

    /// Whether an object that never moves, and that `counts`, lies between two points.
    pub fn is_blocked_by_set(&self, from: DVec3, to: DVec3, counts: &dyn Fn(ObjectId) -> bool) -> bool {
        self.rigid.is_blocked_by_fixed(from, to - from, &self.start, counts)
    }

    /// The same for the objects that move. What an object holds counts only if it does.
    pub fn is_blocked_by_moving(
        &self,
        surroundings: &Surroundings,
        [from, to]: [DVec3; 2],
        counts: &dyn Fn(ObjectId) -> bool,
    ) -> bool {
        let segment = Bounds::at(from).union(Bounds::at(to));
        let prop_blocks = |(member, holder): &(PlacedMember, Option<ObjectId>)| {
            counts(member.object)
                && holder.is_none_or(counts)
                && self.rigid.is_blocked_by(member, from, to - from, &self.start)
        };
        // An ellipsoid is only rough, so one that holds the far point says nothing of it.
        let actor_blocks = |bulk: &Bulk| {
            bulk.bounds.overlaps(segment)
                && counts(bulk.actor)
                && bulk.ellipsoids.iter().any(|ellipsoid| ellipsoid.meets(from, to) && !ellipsoid.holds(to))
        };
        surroundings.actors.iter().any(actor_blocks) || surroundings.props.iter().any(prop_blocks)
    }
}

impl Surroundings {
    pub fn count(&self) -> usize {
        self.actors.len() + self.props.len()
    }

    pub fn head_of(&self, actor: ObjectId) -> Option<PosedHead> {
        self.actors.iter().find(|bulk| bulk.actor == actor)?.head
    }

    pub fn heads(&self) -> impl Iterator<Item = (ObjectId, PosedHead)> + Clone {
        self.actors.iter().filter_map(|bulk| Some((bulk.actor, bulk.head?)))
    }

    /// Whether a point is in an actor, or within this distance of one.
    pub fn is_near_an_actor(&self, point: DVec3, distance: f64) -> bool {
        let around = Bounds { min: point - distance, max: point + distance };
        let mut near =
            self.actors.iter().filter(|bulk| bulk.bounds.overlaps(around)).flat_map(|bulk| &bulk.ellipsoids);
        near.any(|ellipsoid| ellipsoid.holds(point.move_towards(ellipsoid.centre, distance)))
    }
}

impl Ellipsoid {
    fn for_box((bounds, to_world): (Bounds, DAffine3)) -> Option<Self> {
        // A flat box is given some thickness.
        let radii =
            ((bounds.max - bounds.min) / 2.0).max(DVec3::splat(0.02 * bounds.radius())) * ELLIPSOID_SCALE;
        let unit_to_world =
            to_world * DAffine3::from_translation(bounds.centre()) * DAffine3::from_scale(radii);
        Some(Self { centre: unit_to_world.translation, world_to_unit: inverse(unit_to_world)? })
    }

    fn holds(&self, point: DVec3) -> bool {
        self.world_to_unit.transform_point3(point).length_squared() < 1.0
    }

    fn meets(&self, from: DVec3, to: DVec3) -> bool {
        let start = self.world_to_unit.transform_point3(from);
        let along = self.world_to_unit.transform_vector3(to - from);
        let nearest = (-start.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        (start + along * nearest).length_squared() < 1.0
    }
}
