//! Moves a set from its own space to world space, with each `@marker` that it names taken from its own markers.

use std::mem;

use glam::{DAffine3, DVec3};

use crate::base::diagnostic::Report;
use crate::base::math::{rotation_of, yaw_of};
use crate::compile::link::markers::Markers;
use crate::document::{self, Origin, PointOrMarker, Target, Visit};
use crate::scene::Marker;

pub fn run(level: &mut document::Scene, set_to_world: DAffine3, report: &mut Report) {
    // Until the lamps' targets are resolved, a marker that the set lacks is no error.
    let mut markers = Markers { all: level.markers.clone(), is_incomplete: true };
    let mut props = mem::take(&mut level.props);
    for light in level.lights.iter_mut().flatten() {
        // A lamp without a position is at the level's origin, which moves too.
        if light.keys.iter().all(|key| key.values.pos.is_none()) {
            light.initial.pos.get_or_insert_default();
        }
        let values = light.keys.iter_mut().map(|key| &mut key.values).chain([&mut light.initial]);
        for look in values.filter_map(|values| values.look.as_mut()) {
            resolve_marker(look, &props, &markers, report);
        }
    }
    for emitter in level.particles.iter_mut().filter(|emitter| !emitter.is_weather()) {
        resolve_marker(emitter.pos.get_or_insert(Target::Point(DVec3::ZERO)), &props, &markers, report);
        if let (Some(velocity), None) = (&mut emitter.velocity, &emitter.attach) {
            *velocity = rotation_of(set_to_world.matrix3) * *velocity;
        }
    }
    markers.is_incomplete = false;
    let mut placer = Placer {
        markers,
        transform: set_to_world,
        scale: libm::cbrt(set_to_world.matrix3.determinant().abs()),
        report,
    };
    // A lamp that has no holder at first is placed as one that never has.
    let take_later =
        |light: &mut document::Light| light.attach.take_if(|attach| attach.first_holder().is_none());
    let later: Vec<_> = level.lights.iter_mut().flatten().map(take_later).collect();
    level.walk(&mut placer);
    for (light, attach) in level.lights.iter_mut().flatten().zip(later) {
        if let Some(mut attach) = attach {
            attach.walk(&mut placer);
            light.attach = Some(attach);
        }
    }
    level.world.sun.take_if(|sun| *sun == DVec3::ZERO);

    // A prop's points stay in the level's space, since its whole transform is carried to the world at each frame.
    placer.transform = DAffine3::IDENTITY;
    for prop in &mut props {
        prop.set_to_world = Some(set_to_world);
        prop.rotation = prop.rotation.or_else(|| placer.starting_rotation(prop));
        prop.walk(&mut placer);
    }
    level.props = props;

    if set_to_world != DAffine3::IDENTITY {
        for marker in &mut level.markers {
            place_marker(marker, set_to_world);
        }
    }
}

/// Makes a point of a target that is one of the set's `markers`. Any other `@name` is left for the scene's.
fn resolve_marker(target: &mut Target, props: &[document::Object], markers: &Markers, report: &mut Report) {
    let Target::Name(name) = target else { return };
    let Some(point) = PointOrMarker::parse(&name.value, &name.place) else { return };
    // A prop's name may begin with `@` too.
    let owner = name.value.split('/').next();
    if let Some(marker) = markers.find(&point, report)
        && props.iter().all(|prop| prop.name.as_deref() != owner)
    {
        *target = Target::Point(marker.position + point.offset);
    }
}

struct Placer<'a> {
    /// The level's, in its space.
    markers: Markers,
    transform: DAffine3,
    /// The factor by which the set's lengths grow, on average over the three axes.
    scale: f64,
    report: &'a mut Report,
}

impl Placer<'_> {
    /// The way that the marker faces on which a prop starts.
    fn starting_rotation(&mut self, prop: &document::Object) -> Option<DVec3> {
        let mut points = [&prop.position].into_iter().chain(prop.path.pos.first().map(|(_, point)| point));
        points.find_map(|point| Some(DVec3::Y * self.markers.find(point, self.report)?.facing))
    }
}

impl Visit for Placer<'_> {
    fn point(&mut self, point: &mut PointOrMarker, origin: Origin) {
        let transform = match origin {
            Origin::Scene => self.transform,
            Origin::Holder => DAffine3::IDENTITY,
        };
        *point = transform.transform_point3(self.markers.locate(point, self.report)).into();
    }

    /// A set that is scaled flat can leave it zero.
    fn direction(&mut self, direction: &mut DVec3) {
        *direction = self.transform.transform_vector3(*direction).normalize_or_zero();
    }

    fn length(&mut self, length: &mut f64) {
        *length *= self.scale;
    }
}

fn place_marker(marker: &mut Marker, set_to_world: DAffine3) {
    let (x, z) = libm::sincos(marker.facing.to_radians());
    let front = set_to_world.transform_vector3(DVec3::new(x, 0.0, z));
    marker.position = set_to_world.transform_point3(marker.position);
    marker.facing = yaw_of(front);
}
