//! The set as it is when the plan's stretch of the film starts: its picture from above, its walls and its props' names.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::action::Action;
use super::labels::{Label, Labels};
use super::map::Map;
use super::{INK, PAPER};
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::draw::{Lighting, View};
use crate::eval::{CameraState, Evaluator, Frame};
use crate::render;
use crate::scene::{Billboard, Camera, Scene};
use crate::sheet::canvas::{Canvas, Rgba};

/// The picture is paled with this, so that lines and words stand out on it.
const WASH: Rgba = [PAPER[0], PAPER[1], PAPER[2], 160];
const WALL: Rgba = [45, 48, 56, 255];
const LOW_SIDE: Rgba = [110, 114, 124, 255];
const MARKER_INK: Rgba = [70, 60, 130, 255];
/// A face is a side if the Y of its normal is less than this.
const MAX_SIDE_SLOPE: f64 = 0.2;
/// A lower side, as a share of an actor's height, is not drawn.
const MIN_SIDE_HEIGHT: f64 = 0.02;
/// A prop that is longer than this many heights may have nothing at its centre, as a ring of walls does not.
const SPRAWLING: f64 = 2.0;
/// The most markers, and the most props, that are named. Props that beats use come first, then the scene's own, and then those of its sets.
const MAX_NAMES: usize = 40;

/// A box in world space round each prop that has a place and shows.
pub fn prop_bounds(scene: &Scene, action: &Action) -> Vec<(ObjectId, Bounds)> {
    let frame = Frame::unplanted(&scene.objects, action.span.start);
    let bounds_of =
        |prop| Some((prop, frame.posed_bounds(prop, &scene.assets)?.transformed(frame.model_to_world(prop))));
    let shown =
        scene.props().filter(|&prop| frame.is_visible(prop) && !scene.objects[prop].scenery.is_backdrop);
    shown.filter_map(bounds_of).collect()
}

/// In even light, with all above the map's cut taken away.
pub fn draw_from_above(scene: &Scene, action: &Action, map: &Map) -> Canvas {
    let position = DVec3::new(map.centre.x, map.cut + action.height, map.centre.y);
    let camera = CameraState {
        position,
        look: position - DVec3::Y * action.height,
        fov: Camera::DEFAULT_FOV,
        near: action.height,
        roll: 0.0,
        ortho: Some(map.extent().y / map.pixels_per_metre),
        fade: 0.0,
        fog: false,
    };
    let mut list = Evaluator::new(scene).draw_list_from(action.span.start, Some(camera)).clone();
    let focal = Vec2::splat(map.pixels_per_metre as f32);
    list.view = View { resolution: map.size, focal, vertex_snap: false, ..list.view };
    let [background @ .., _] = PAPER;
    let sun = Vec3::new(-0.4, 0.5, 1.0).normalize();
    list.lighting = Lighting { background, ambient: 0.5, sun, up: Vec3::Z, fog: None };
    list.remove_effects();
    list.draws.retain(|draw| draw.object.is_some());
    let mut canvas = Canvas::from(render::draw_once(&scene.assets, &list));
    canvas.fill(DVec2::ZERO, map.extent(), WASH);
    canvas
}

/// An upright face has no area from above, so it is drawn as a line: a bold one if the cut goes through it.
pub fn draw_walls(canvas: &mut Canvas, scene: &Scene, action: &Action, map: &Map) {
    let frame = Frame::unplanted(&scene.objects, action.span.start);
    let mut walls = Vec::new();
    for (prop, bounds) in prop_bounds(scene, action) {
        let object = &scene.objects[prop];
        let is_off_map =
            map.pixel(bounds.max).min_element() < 0.0 || map.pixel(bounds.min).cmpgt(map.extent()).any();
        if is_off_map || object.billboard != Billboard::Off || object.body.lines.is_some() {
            continue;
        }
        let model_to_world = frame.model_to_world(prop);
        for (vertices, triangles) in object.body.surfaces(&scene.assets, &frame.pose(prop)) {
            for triangle in triangles {
                let corners = triangle.map(|corner| model_to_world.transform_point3(vertices[corner]));
                if let Some(ends) = section(corners, map.cut) {
                    walls.push(ends);
                } else if is_low_side(corners, action, map) {
                    for [from, to] in [[0, 1], [1, 2], [2, 0]] {
                        canvas.draw_line([corners[from], corners[to]].map(|end| map.pixel(end)), 0, LOW_SIDE);
                    }
                }
            }
        }
    }
    for ends in walls {
        canvas.draw_line(ends.map(|end| map.pixel(end)), 1, WALL);
    }
}

/// The line in which a triangle meets the level plane at `y`.
fn section([a, b, c]: [DVec3; 3], y: f64) -> Option<[DVec3; 2]> {
    let crossing = |[from, to]: [DVec3; 2]| {
        ((from.y < y) != (to.y < y)).then(|| from.lerp(to, (y - from.y) / (to.y - from.y)))
    };
    let mut crossings = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing);
    Some([crossings.next()?, crossings.next()?])
}

fn is_low_side([a, b, c]: [DVec3; 3], action: &Action, map: &Map) -> bool {
    let [low, high] = [a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y)];
    (map.bottom..map.cut).contains(&high)
        && high - low > MIN_SIDE_HEIGHT * action.height
        && (b - a).cross(c - a).normalize_or(DVec3::Y).y.abs() < MAX_SIDE_SLOPE
}

/// A floor, a roof or a whole level has no one place to name.
pub fn name_props(labels: &mut Labels, scene: &Scene, action: &Action, map: &Map) {
    let is_used = |prop| action.beats.iter().any(|(_, beat)| beat.object == Some(prop));
    let size_of = |bounds: Bounds| map.pixel(bounds.max) - map.pixel(bounds.min);
    let mut props = prop_bounds(scene, action);
    props.retain(|&(prop, bounds)| {
        let is_on_this_storey = bounds.max.y > map.bottom && bounds.min.y < map.cut;
        map.contains(map.pixel(bounds.centre()))
            && size_of(bounds).cmplt(map.extent() / 2.0).any()
            && (is_on_this_storey || is_used(prop))
    });
    props.sort_by_cached_key(|&(prop, _)| (!is_used(prop), scene.objects[prop].is_in_set()));
    props.truncate(MAX_NAMES);
    // A table's name would otherwise cover what lies on it.
    props.sort_by(|a, b| a.1.radius().total_cmp(&b.1.radius()));
    for (prop, bounds) in props {
        let label = Label { text: scene.objects[prop].name.clone(), ink: INK, ground: PAPER };
        if (bounds.max - bounds.min).max_element() > SPRAWLING * action.height {
            labels.add(label, map.pixel(point_on(scene, action, prop, bounds.centre())), DVec2::ZERO);
        } else {
            labels.add(label, map.pixel(bounds.centre()), size_of(bounds));
        }
    }
}

/// The middle of the prop's triangle that is nearest to a point. Both are in world space.
fn point_on(scene: &Scene, action: &Action, prop: ObjectId, near: DVec3) -> DVec3 {
    let frame = Frame::unplanted(&scene.objects, action.span.start);
    let model_to_world = frame.model_to_world(prop);
    let surfaces = scene.objects[prop].body.surfaces(&scene.assets, &frame.pose(prop));
    let middles = surfaces.iter().flat_map(|(vertices, triangles)| {
        triangles.iter().map(|&[a, b, c]| (vertices[a] + vertices[b] + vertices[c]) / 3.0)
    });
    let in_world = middles.map(|middle| model_to_world.transform_point3(middle));
    in_world.min_by(|a, b| a.distance(near).total_cmp(&b.distance(near))).unwrap_or(near)
}

pub fn name_markers(labels: &mut Labels, scene: &Scene, map: &Map) {
    let on_map = scene.markers.iter().filter(|marker| map.contains(map.pixel(marker.position)));
    for marker in on_map.take(MAX_NAMES) {
        let label = Label { text: format!("@{}", marker.name), ink: MARKER_INK, ground: PAPER };
        labels.add(label, map.pixel(marker.position), DVec2::ZERO);
    }
}
