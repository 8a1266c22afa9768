//! The overlays that are lines and words: paths, bones, edit mode's handles, markers, and the heat map's legend.

use eframe::egui::{Align2, Color32, Painter, Rect, vec2};
use glam::{DAffine3, DVec3};

use super::ShownFrame;
use super::overlays::{BONE_COLOUR, BoneRef, CAMERA_COLOUR, PATH_COLOUR};
use super::pen::{LABEL_FONT, Pen};
use super::surface_overlays::HEAT_COLOURS;
use crate::base::diagnostic::printable;
use crate::base::math::Bounds;
use crate::edit::Item;
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::rigging::Side;
use crate::scene::Scene;

const MARKER_COLOUR: Color32 = Color32::from_rgb(240, 150, 240);
const LIGHT_COLOUR: Color32 = BONE_COLOUR;
const SELECTED_COLOUR: Color32 = Color32::WHITE;
/// The camera's path is drawn as this many straight segments.
const CAMERA_PATH_SEGMENTS: u32 = 200;
/// The box around a selected light, from its position, in metres.
const LIGHT_BOUNDS: Bounds = Bounds { min: DVec3::splat(-0.15), max: DVec3::splat(0.15) };

/// Labels that are painted first have first claim on the space.
pub fn paint(painter: &Painter, app: &App, shown: &ShownFrame, camera: CameraState) {
    let scene = shown.scene;
    let selected_bone = app.overlays.selected_bone_in(scene);
    let pen = &mut Pen::new(painter, shown.rect, camera);
    if let Some(BoneRef { object, bone }) = selected_bone {
        paint_legend(painter, shown.rect, &scene.objects[object].bones()[bone].name);
    }
    if app.overlays.shows_paths {
        paint_object_paths(pen, scene);
        if app.free_camera.is_some() {
            paint_camera_path(pen, scene);
            paint_scene_camera(pen, shown);
        }
    }
    if app.overlays.shows_bones {
        paint_bones(pen, shown, selected_bone);
    }
    if app.edit_mode.is_on {
        paint_handles(pen, shown, app.edit_mode.editor.selection.as_ref());
    }
    if app.overlays.shows_paths || app.edit_mode.is_on {
        for marker in &scene.markers {
            pen.dot(marker.position, MARKER_COLOUR);
            pen.label(marker.position, &format!("@{}", marker.name), MARKER_COLOUR);
        }
    }
}

fn paint_object_paths(pen: &mut Pen, scene: &Scene) {
    let mut painted = Vec::new();
    for object in scene.objects.iter().filter(|object| !object.is_in_set()) {
        let Some(path) = &object.transform.position_curve else { continue };
        let keys = path.keys();
        // An actor and its shadow, say, share one path.
        if painted.contains(&keys) {
            continue;
        }
        painted.push(keys);
        for pair in keys.windows(2) {
            pen.line(pair[0].1, pair[1].1, PATH_COLOUR);
        }
        for &(t, position) in keys {
            pen.dot(position, PATH_COLOUR);
            pen.label(position, &format!("{} s", (t * 100.0).round() / 100.0), PATH_COLOUR);
        }
    }
}

/// Where the scene's camera goes in the whole film, with a dot at each key.
fn paint_camera_path(pen: &Pen, scene: &Scene) {
    let mut frame = scene.frame(0.0);
    let mut position_at = |t| {
        frame.set_time(t);
        CameraState::in_frame(scene, &frame).position
    };
    let time_of = |index| scene.duration() * f64::from(index) / f64::from(CAMERA_PATH_SEGMENTS);
    let mut points: Vec<_> = (0..=CAMERA_PATH_SEGMENTS).map(|index| position_at(time_of(index))).collect();
    points.dedup();
    for pair in points.windows(2) {
        pen.line(pair[0], pair[1], CAMERA_COLOUR);
    }
    for t in scene.camera.position.times() {
        pen.dot(position_at(t), CAMERA_COLOUR);
    }
}

/// Where the scene's camera is now, and what it looks at.
fn paint_scene_camera(pen: &mut Pen, shown: &ShownFrame) {
    let camera = CameraState::in_frame(shown.scene, &shown.frame);
    // From its own place, the camera would be a smear across the picture.
    if camera.position != pen.camera.position {
        pen.line(camera.position, camera.look, CAMERA_COLOUR.gamma_multiply(0.6));
        pen.dot(camera.position, Color32::WHITE);
        pen.label(camera.position, "camera", CAMERA_COLOUR);
    }
}

fn paint_bones(pen: &mut Pen, shown: &ShownFrame, selected: Option<BoneRef>) {
    let mut named_heads = Vec::new();
    for (id, object) in shown.scene.objects.iter_enumerated() {
        let heads = shown.frame.bone_heads(id);
        for ((bone_id, bone), &head) in object.bones().iter_enumerated().zip(&heads) {
            if let Some(parent) = bone.parent {
                let [red, green, blue] = Side::colour_of(&bone.name);
                pen.line(heads[parent], head, Color32::from_rgb(red, green, blue));
            }
            if selected == Some(BoneRef { object: id, bone: bone_id }) {
                // The selected bone's name must find a place, so it goes first.
                named_heads.insert(0, (head, &bone.name, SELECTED_COLOUR));
            } else {
                named_heads.push((head, &bone.name, BONE_COLOUR));
            }
        }
    }
    for &(head, _, colour) in &named_heads {
        pen.dot(head, colour);
    }
    for (head, name, colour) in named_heads {
        pen.label(head, name, colour);
    }
}

/// A dot for each light, which has nothing else to click on, and a box around the selected item.
fn paint_handles(pen: &Pen, shown: &ShownFrame, selection: Option<&Item>) {
    for light in 0..shown.scene.lights.len() {
        pen.dot(shown.light_position(light), LIGHT_COLOUR);
    }
    let Some(item) = selection else { return };
    if let Some(object) = item.object_in(shown.scene)
        && let Some(bounds) = shown.frame.posed_bounds(object, &shown.scene.assets)
    {
        paint_box(pen, bounds, shown.frame.model_to_world(object));
    } else if let Some(light) = item.light_in(shown.scene) {
        paint_box(pen, LIGHT_BOUNDS, DAffine3::from_translation(shown.light_position(light)));
    }
}

fn paint_box(pen: &Pen, bounds: Bounds, to_world: DAffine3) {
    let corners: Vec<_> = bounds.corners().map(|corner| to_world.transform_point3(corner)).collect();
    // An edge joins two corners whose indices differ in one bit.
    for (index, &corner) in corners.iter().enumerate() {
        for axis_bit in [1, 2, 4] {
            if index & axis_bit == 0 {
                pen.line(corner, corners[index | axis_bit], SELECTED_COLOUR);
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
