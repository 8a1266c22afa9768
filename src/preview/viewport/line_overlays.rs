//! The overlays that are lines and words: paths, the camera, a joint's trail, markers, and the heat map's legend.

use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, vec2};
use glam::{DAffine3, DVec3};

use super::handles::{path_point, shows_camera_path, shows_path};
use super::options::{CAMERA_COLOUR, Overlay, PATH_COLOUR};
use super::pen::{LABEL_FONT, Pen};
use super::shown::ShownFrame;
use super::surface_overlays::HEAT_COLOURS;
use crate::base::diagnostic::printable;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::preview::selection::Selection;
use crate::scene::Scene;

const MARKER_COLOUR: Color32 = Color32::from_rgb(240, 150, 240);
const EARLIER_COLOUR: Color32 = Color32::from_rgb(255, 120, 105);
const LATER_COLOUR: Color32 = Color32::from_rgb(120, 240, 145);
/// A path is drawn as about this many straight segments, and at least one between two keys.
const PATH_SEGMENTS: usize = 200;
/// The depth of the pyramid that stands for the camera, in points.
const CAMERA_SIZE: f64 = 36.0;

pub fn paint(painter: &Painter, app: &App, shown: &ShownFrame) {
    let scene = shown.scene;
    let pen = &mut Pen::new(painter, shown.projection);
    if let Selection::Bone(_, name) = &app.selection
        && app.view.shows(Overlay::Weights)
    {
        paint_legend(painter, shown.area, name);
    }
    for id in scene.objects.keys().filter(|&id| shows_path(app, shown, id)) {
        paint_path(pen, shown, id);
    }
    if shows_camera_path(app) {
        paint_camera_path(pen, scene);
    }
    if app.view.free_camera.is_some() {
        paint_scene_camera(pen, shown, app.selection == Selection::Camera);
    }
    for pair in app.layers.trail.windows(2) {
        pen.line(pair[0].1, pair[1].1, if pair[0].0 < 0 { EARLIER_COLOUR } else { LATER_COLOUR });
    }
    for &(_, point) in &app.layers.trail {
        pen.dot(point, 1.8, Color32::WHITE);
    }
    if let Selection::Object(_) | Selection::Mesh(..) = app.selection
        && let Some(id) = app.selection.object_in(scene).filter(|&id| scene.objects[id].bones().is_empty())
        && let Some(bounds) = shown.frame.posed_bounds(id, &scene.assets)
    {
        paint_box(pen, bounds, shown.frame.model_to_world(id));
    }
    if app.view.shows(Overlay::Paths) {
        for marker in &scene.markers {
            pen.dot(marker.position, 3.0, MARKER_COLOUR);
            pen.label(marker.position, &format!("@{}", marker.name), MARKER_COLOUR);
        }
    }
}

fn paint_path(pen: &Pen, shown: &ShownFrame, id: ObjectId) {
    let object = &shown.scene.objects[id];
    let Some(path) = &object.transform.position_curve else { return };
    let parent_to_world = shown.frame.parent_to_world(id).unwrap_or_default();
    let steps = (PATH_SEGMENTS / path.keys().len()).clamp(1, 16) as u32;
    let mut points = Vec::new();
    for pair in path.keys().windows(2) {
        let (start, end) = (pair[0].0, pair[1].0);
        let times = (0..=steps).map(|step| start + (end - start) * f64::from(step) / f64::from(steps));
        points.extend(times.map(|t| parent_to_world.transform_point3(path_point(object, t))));
    }
    pen.polyline(points, PATH_COLOUR);
}

/// Where the scene's camera goes in each shot.
fn paint_camera_path(pen: &Pen, scene: &Scene) {
    let mut frame = scene.frame(0.0).with_planting(false).without_springs();
    let stride = (scene.frame_count() as usize).div_ceil(PATH_SEGMENTS);
    for shot in scene.shots() {
        let times = shot
            .clone()
            .step_by(stride)
            .chain([shot.end - 1])
            .map(|frame_number| scene.time_of(frame_number));
        let end = (shot.end == scene.frame_count()).then(|| scene.duration());
        let position_at = |t| {
            frame.set_time(t);
            CameraState::in_frame(scene, &frame).position
        };
        pen.polyline(times.chain(end).map(position_at).collect(), CAMERA_COLOUR);
    }
}

/// Where the scene's camera is now, and which way it looks.
fn paint_scene_camera(pen: &Pen, shown: &ShownFrame, is_chosen: bool) {
    let camera = CameraState::in_frame(shown.scene, &shown.frame);
    // From its own place, the camera would be a smear across the picture.
    if shown.projection.to_window(camera.position).is_none() {
        return;
    }
    let depth = CAMERA_SIZE * shown.projection.metres_per_point(camera.position);
    let half_height = libm::tan(camera.fov.to_radians() / 2.0).min(2.0);
    let corner = DVec3::new(half_height * shown.scene.style.size.aspect(), half_height, -1.0) * depth;
    let camera_to_world = camera.world_to_camera().inverse();
    let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
        .map(|(x, y)| camera_to_world.transform_point3(corner * DVec3::new(x, y, 1.0)));
    let stroke = Stroke::new(1.2, CAMERA_COLOUR);
    for (index, &corner) in corners.iter().enumerate() {
        pen.plain_line(camera.position, corner, stroke);
        pen.plain_line(corner, corners[(index + 1) % corners.len()], stroke);
    }
    if is_chosen {
        pen.plain_line(camera.position, camera.look, Stroke::new(1.0, CAMERA_COLOUR.gamma_multiply(0.5)));
    }
}

fn paint_box(pen: &Pen, bounds: Bounds, to_world: DAffine3) {
    let corners: Vec<_> = bounds.corners().map(|corner| to_world.transform_point3(corner)).collect();
    // An edge joins two corners whose indices differ in one bit.
    for (index, &corner) in corners.iter().enumerate() {
        for axis_bit in [1, 2, 4] {
            if index & axis_bit == 0 {
                pen.line(corner, corners[index | axis_bit], Color32::WHITE);
            }
        }
    }
}

/// The bone's name and the heat map's colours, in the bottom left of the picture.
fn paint_legend(painter: &Painter, picture: Rect, bone_name: &str) {
    const SWATCH_WIDTH: f32 = 16.0;
    let galley =
        painter.layout_no_wrap(format!("{}: 0 to 1", printable(bone_name)), LABEL_FONT, Color32::WHITE);
    let size = vec2(galley.size().x + 6.0 + SWATCH_WIDTH * HEAT_COLOURS.len() as f32, galley.size().y);
    let legend = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(8.0, -8.0), size);
    painter.rect_filled(legend.expand(4.0), 3.0, Color32::from_black_alpha(190));
    painter.galley(legend.min, galley, Color32::WHITE);
    for (from_right, [r, g, b, _]) in (1u8..).zip(HEAT_COLOURS.into_iter().rev()) {
        let corner = legend.right_top() - vec2(SWATCH_WIDTH * f32::from(from_right), 0.0);
        let swatch = Rect::from_min_size(corner, vec2(SWATCH_WIDTH, size.y));
        painter.rect_filled(swatch, 0.0, Color32::from_rgb(r, g, b));
    }
}
