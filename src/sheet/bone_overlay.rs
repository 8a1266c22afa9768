//! Draws an actor's skeleton over a picture of it.

use glam::{DAffine3, DVec2, DVec3};

use super::canvas::{Canvas, Rgba};
use crate::base::ids::ObjectId;
use crate::draw::View;
use crate::eval::Frame;
use crate::rigging::Side;
use crate::scene::Scene;

const OUTLINE: Rgba = [0, 0, 0, 255];

/// How world space maps to the pixels of a picture.
#[derive(Clone, Copy)]
pub struct Projection {
    pub world_to_camera: DAffine3,
    pub view: View,
}

/// A line of the overlay, in pixels. A joint is a line of no length.
struct Segment {
    ends: [DVec2; 2],
    radius: i32,
    colour: Rgba,
}

/// Draws a dot at each bone's head, with a line to its parent's head and another to its tail.
pub fn draw_bones(
    canvas: &mut Canvas,
    scene: &Scene,
    frame: &Frame,
    actor: ObjectId,
    projection: Projection,
) {
    let object = &scene.objects[actor];
    let pose = frame.pose(actor);
    let model_to_camera = projection.world_to_camera * frame.model_to_world(actor);
    let pixel = |point: DVec3| project(model_to_camera.transform_point3(point), projection.view);

    let mut segments = Vec::new();
    for (id, bone) in object.bones().iter_enumerated() {
        let Some(head) = pixel(pose.bones[id].translation) else { continue };
        let [red, green, blue] = Side::colour_of(&bone.name);
        let colour = [red, green, blue, 255];
        let parent_head = bone.parent.map(|parent| pose.bones[parent].translation);
        let tail = bone.tail.map(|tail| object.skeleton.posed_point(&pose.bones, id, tail));
        for end in [parent_head, tail].into_iter().flatten().filter_map(pixel) {
            segments.push(Segment { ends: [head, end], radius: 0, colour });
        }
        segments.push(Segment { ends: [head; 2], radius: 1, colour });
    }

    // All the outlines go first, so that none covers another bone.
    for segment in &segments {
        canvas.draw_line(segment.ends, segment.radius + 1, OUTLINE);
    }
    for segment in &segments {
        canvas.draw_line(segment.ends, segment.radius, segment.colour);
    }
}

/// From camera space to pixels. `None` for a point that is short of the near plane.
fn project(point: DVec3, view: View) -> Option<DVec2> {
    let depth = -point.z;
    let divisor = if view.far.is_some() { 1.0 } else { depth };
    let from_centre = DVec2::new(point.x, -point.y) * view.focal.as_dvec2() / divisor;
    (depth >= view.near.into()).then_some(view.centre().as_dvec2() + from_centre)
}
