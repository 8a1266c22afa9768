//! Finds where an actor can sit on a prop, from its mesh or its `seat`.

use std::sync::Arc;

use glam::DVec3;

use super::body::yaw;
use crate::base::ids::ObjectId;
use crate::compile::bake::top::top;
use crate::document;
use crate::draw::Assets;
use crate::eval::Frame;

/// What is this far above the seat, in metres, may be its back.
const BACK_RISE: f64 = 0.08;
/// A back's middle is at least this share of the way from the seat's middle to its edge. Two arms cancel out.
const BACK_OFFSET: f64 = 0.3;
/// How far the front edge of a seat is from a written `at`, in metres, if no surface was found there.
const USUAL_DEPTH: f64 = 0.2;

/// In world space.
pub struct Seat {
    /// The middle of its front edge.
    pub edge: DVec3,
    /// The way that a sitter faces, a unit vector.
    pub front: DVec3,
    pub depth: f64,
    pub width: f64,
    /// Where the hips go, if that is written.
    pub at: Option<DVec3>,
}

/// `None` if the prop has no face that looks up.
pub fn find(
    id: ObjectId,
    written: Option<&document::Seat>,
    frame: &Frame,
    assets: &Arc<Assets>,
) -> Option<Seat> {
    let to_world = frame.object_to_world(id);
    let level = |direction: DVec3| to_world.transform_vector3(direction).with_y(0.0).try_normalize();
    let at = written.and_then(|seat| seat.at).map(|at| to_world.transform_point3(at));
    let surface = top(frame.objects(), assets, id, frame)
        .filter(|top| at.is_none_or(|at| (at.y - top.middle.y).abs() < BACK_RISE));
    let middle = surface.as_ref().map(|top| top.middle).or(at)?;
    let points = surface.map_or(Vec::new(), |top| top.points);
    let extent = |direction: DVec3| {
        points.iter().map(|point| (*point - middle).dot(direction)).reduce(f64::max).unwrap_or(USUAL_DEPTH)
    };

    let own_front = level(DVec3::Z).unwrap_or(DVec3::Z);
    let front = match written.and_then(|seat| seat.rot_y) {
        Some(degrees) => level(yaw(degrees) * DVec3::Z).unwrap_or(own_front),
        None => {
            let sides = [0.0, 90.0, 180.0, 270.0].map(|degrees| yaw(degrees) * own_front);
            let away = back_centre(id, middle.y + BACK_RISE, frame, assets)
                .map_or(DVec3::ZERO, |back| middle - back);
            let share = |side: DVec3| away.dot(side) / extent(-side).max(1e-3);
            sides
                .into_iter()
                .filter(|&side| share(side) > BACK_OFFSET)
                .max_by(|&a, &b| share(a).total_cmp(&share(b)))
                .unwrap_or(own_front)
        }
    };
    let left = DVec3::Y.cross(front);
    Some(Seat {
        edge: middle + front * extent(front),
        front,
        depth: extent(front) + extent(-front),
        width: extent(left) + extent(-left),
        at,
    })
}

/// The centre of the area of the faces that reach above a height, each weighted by how far it does.
fn back_centre(id: ObjectId, height: f64, frame: &Frame, assets: &Assets) -> Option<DVec3> {
    let to_world = frame.model_to_world(id);
    let (mut sum, mut total) = (DVec3::ZERO, 0.0);
    for (vertices, triangles) in frame.objects()[id].body.surfaces(assets, &frame.pose(id)) {
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| to_world.transform_point3(vertices[corner]));
            let weight = (b - a).cross(c - a).length() * (a.y.max(b.y).max(c.y) - height).max(0.0);
            sum += (a + b + c) / 3.0 * weight;
            total += weight;
        }
    }
    (total > 0.0).then(|| sum / total)
}
