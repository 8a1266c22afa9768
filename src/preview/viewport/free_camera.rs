//! A camera that the mouse moves around a point. Drags are in heights of the picture, with Y down.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{PointerButton, Response, Ui};
use glam::{DVec2, DVec3};

use super::options::Overlay;
use super::shown::ShownFrame;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::eval::{CameraState, Frame};
use crate::preview::app::App;
use crate::scene::Scene;

/// Radians for a drag as long as the picture is tall.
const ORBIT_RATE: f64 = 3.5;
/// Radians. It is short of the poles, where the picture would flip.
const STEEPEST_PITCH: f64 = FRAC_PI_2 - 0.01;
/// Scrolling by this many points zooms by a factor of e.
const SCROLL_PER_ZOOM: f64 = 300.0;

/// A view straight along one of the world's axes, without perspective.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AxisView {
    Front,
    Side,
    Top,
}

/// The free camera. It starts from the scene's view, level and not faded.
fn current(app: &App, scene: &Scene) -> CameraState {
    app.view.free_camera.unwrap_or_else(|| CameraState { roll: 0.0, fade: 0.0, ..app.camera(scene) })
}

pub fn toggle(app: &mut App, scene: &Scene) {
    app.view.free_camera = if app.view.free_camera.is_some() { None } else { Some(current(app, scene)) };
}

/// Only the film's look has fog.
pub fn toggle_fog(app: &mut App, scene: &Scene) {
    let camera = current(app, scene);
    app.view.free_camera = Some(CameraState { fog: !camera.fog, ..camera });
    if !app.view.shows(Overlay::FilmLook) {
        app.view.toggle(Overlay::FilmLook);
    }
}

/// Any drag or scroll takes over from the scene's camera, starting from its view.
pub fn follow_pointer(ui: &Ui, app: &mut App, shown: &ShownFrame, response: &Response) {
    let drag = response.drag_delta() / shown.projection.rect.height().max(1.0);
    let drag = DVec2::new(drag.x.into(), drag.y.into());
    if drag != DVec2::ZERO {
        let camera = current(app, shown.scene);
        let is_orbit =
            response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        // Turning away from an axis brings the scene's perspective back.
        let ortho = shown.scene.camera.ortho.and(camera.ortho);
        app.view.free_camera =
            Some(if is_orbit { orbit(CameraState { ortho, ..camera }, drag) } else { pan(camera, drag) });
    }
    let factor = ui.input(|input| {
        libm::exp(f64::from(input.smooth_scroll_delta.y) / SCROLL_PER_ZOOM) * f64::from(input.zoom_delta())
    });
    if response.hovered() && factor != 1.0 {
        app.view.free_camera = Some(zoom(current(app, shown.scene), factor));
    }
}

/// From where it is already, the view goes to the other end of the axis.
pub fn look_along(app: &mut App, scene: &Scene, view: AxisView) {
    let camera = current(app, scene);
    let axis = match view {
        AxisView::Front => DVec3::Z,
        AxisView::Side => DVec3::X,
        AxisView::Top => DVec3::Y,
    };
    let offset = camera.position - camera.look;
    let direction =
        if camera.ortho.is_some() && offset.normalize_or_zero().dot(axis) > 0.999 { -axis } else { axis };
    let position = camera.look + direction * offset.length().max(1e-3);
    let ortho = camera.ortho.unwrap_or(view_height(camera));
    app.view.free_camera = Some(CameraState { position, ortho: Some(ortho), ..camera });
}

/// At the point that is looked at, in metres.
fn view_height(camera: CameraState) -> f64 {
    camera.ortho.unwrap_or_else(|| 2.0 * camera.position.distance(camera.look) * camera.half_height())
}

pub fn orbit(camera: CameraState, drag: DVec2) -> CameraState {
    let offset = camera.position - camera.look;
    let distance = camera.position.distance(camera.look).max(1e-6);
    let yaw = libm::atan2(offset.x, offset.z) - drag.x * ORBIT_RATE;
    let pitch = libm::asin((offset.y / distance).clamp(-1.0, 1.0)) + drag.y * ORBIT_RATE;
    let (sin_yaw, cos_yaw) = libm::sincos(yaw);
    let (sin_pitch, cos_pitch) = libm::sincos(pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH));
    let direction = DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
    CameraState { position: camera.look + direction * distance, ..camera }
}

/// The point that is looked at follows the pointer.
fn pan(camera: CameraState, drag: DVec2) -> CameraState {
    let camera_to_world = camera.world_to_camera().matrix3.transpose();
    let shift = camera_to_world * DVec3::new(-drag.x, drag.y, 0.0) * view_height(camera);
    CameraState { position: camera.position + shift, look: camera.look + shift, ..camera }
}

/// A factor above one moves closer.
fn zoom(camera: CameraState, factor: f64) -> CameraState {
    let direction = ((camera.position - camera.look) / factor).try_normalize().unwrap_or(DVec3::Z);
    let distance = (camera.position.distance(camera.look) / factor).clamp(1e-6, 1e9);
    CameraState {
        position: camera.look + direction * distance,
        near: camera.near.min(distance / 4.0),
        ortho: camera.ortho.map(|height| (height / factor).clamp(1e-6, 1e9)),
        ..camera
    }
}

/// Takes in every actor and prop.
pub fn frame_all(app: &mut App, scene: &Scene) {
    frame_objects(app, scene, scene.objects.keys().collect());
}

/// Takes in the chosen object, or the one whose part is chosen, or else everything.
pub fn frame_selection(app: &mut App, scene: &Scene) {
    match app.selection.object_in(scene) {
        Some(object) => {
            frame_objects(app, scene, vec![object]);
            close_in(app, scene, object);
        }
        None => frame_all(app, scene),
    }
}

/// The view keeps its direction. Fog that would hide any of the objects is lifted.
fn frame_objects(app: &mut App, scene: &Scene, objects: Vec<ObjectId>) {
    let camera = current(app, scene);
    let bounds = app.with_frame(scene, |frame| world_bounds(scene, frame, &objects));
    let Some(bounds) = bounds.filter(|bounds| bounds.radius().is_normal()) else {
        app.view.free_camera = Some(camera);
        return;
    };
    let framed = CameraState::around(bounds.centre(), bounds.radius(), camera.fov, scene.style.size.aspect());
    let direction = (camera.position - camera.look).normalize_or(DVec3::Z);
    let distance = framed.position.distance(framed.look);
    let fog = camera.fog && scene.world.fog.is_none_or(|fog| distance + bounds.radius() < f64::from(fog.end));
    let ortho = camera.ortho.map(|_| view_height(framed));
    app.view.free_camera =
        Some(CameraState { position: framed.look + direction * distance, fog, ortho, ..framed });
}

/// Moves in until the object's vertices fill the film's frame. A sphere around its box leaves it small.
fn close_in(app: &mut App, scene: &Scene, object: ObjectId) {
    const MARGIN: f64 = 1.25;
    let camera = current(app, scene);
    let points = app.with_frame(scene, |frame| {
        let to_camera = camera.world_to_camera() * frame.model_to_world(object);
        let vertices = scene.objects[object].body.skinned_vertices(&scene.assets, &frame.pose(object));
        Vec::from_iter(vertices.into_iter().flatten().map(|vertex| to_camera.transform_point3(vertex)))
    });
    let Some(centre) = Bounds::around(points.iter().copied()).map(|bounds| bounds.centre()) else { return };
    let half_height = |offset: DVec3| MARGIN * offset.y.abs().max(offset.x.abs() / scene.style.size.aspect());
    let slope = libm::tan(camera.fov.to_radians() / 2.0);
    let needed = |point: &DVec3| {
        half_height(*point - centre) / slope + if camera.ortho.is_some() { 0.0 } else { point.z - centre.z }
    };
    let distance = points.iter().map(needed).fold(0.0, f64::max);
    if distance.is_normal() {
        let look = camera.world_to_camera().inverse().transform_point3(centre);
        // Without perspective, moving in would only cut the object with the near plane.
        let ortho = camera.ortho.map(|_| 2.0 * distance * slope);
        let offset = camera.position - camera.look;
        let position = look + if ortho.is_some() { offset } else { offset.normalize_or(DVec3::Z) * distance };
        app.view.free_camera =
            Some(CameraState { position, look, ortho, near: camera.near.min(distance / 8.0), ..camera });
    }
}

/// A box around the objects, but for any backdrops.
fn world_bounds(scene: &Scene, frame: &Frame, objects: &[ObjectId]) -> Option<Bounds> {
    let solid = objects.iter().filter(|&&id| !scene.objects[id].scenery.is_backdrop);
    solid
        .filter_map(|&id| Some(frame.posed_bounds(id, &scene.assets)?.transformed(frame.model_to_world(id))))
        .reduce(Bounds::union)
}

/// The view as an entry for a camera's `keys`, to about a ten-thousandth of its distance.
pub fn key_json(camera: CameraState, t: f64) -> String {
    let distance = camera.position.distance(camera.look).max(1e-9);
    let steps_per_metre = libm::exp10((4.0 - libm::log10(distance).ceil()).max(0.0));
    let coordinates =
        |point: DVec3| point.to_array().map(|number| rounded(number, steps_per_metre).to_string()).join(", ");
    let t = rounded(t, 1e4);
    let position = coordinates(camera.position);
    let look = coordinates(camera.look);
    let fov = rounded(camera.fov, 100.0);
    format!(r#"{{"t": {t}, "pos": [{position}], "look": [{look}], "fov": {fov}}}"#)
}

fn rounded(number: f64, steps_per_unit: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * steps_per_unit).round() / steps_per_unit + 0.0
}
