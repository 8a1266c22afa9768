//! Edit mode's pointer: what a click chooses, and where a drag takes it.

use eframe::egui::{PointerButton, Pos2, Rect, Response, Vec2};
use glam::{DAffine3, DVec2, DVec3};

use super::app::App;
use crate::base::diagnostic::quoted;
use crate::base::math::inverse;
use crate::edit::Item;
use crate::eval::{CameraState, Evaluator};
use crate::render::IdBuffer;
use crate::render::cpu::Label;
use crate::scene::{Scene, Target};

/// A click this many points from a light's dot chooses it.
const LIGHT_REACH: f32 = 9.0;
/// A drag goes in steps of this many metres.
const GRID: f64 = 0.05;

/// As things were when it began.
pub struct Drag {
    pointer: Pos2,
    origin: DVec3,
    space: DAffine3,
    /// So far, in the world.
    moved: Option<DVec3>,
}

pub fn light_position(scene: &Scene, light: usize, t: f64) -> DVec3 {
    let own = &scene.lights[light];
    own.holder
        .map(|holder| scene.troupe().frame(holder, t))
        .unwrap_or_default()
        .transform_point3(own.position.sample(t))
}

/// From the space that its position is in to the world, if that is another.
pub fn space_of(item: &Item, scene: &Scene, t: f64) -> Option<DAffine3> {
    if let Some(object) = item.object_in(scene) {
        return scene.troupe().surroundings(object, t);
    }
    let of_its_level = || {
        scene
            .objects
            .iter()
            .find(|own| own.origin.place.as_ref().is_some_and(|place| place.path() == item.file))?
            .stage
    };
    scene.lights[item.light_in(scene)?]
        .holder
        .map(|holder| scene.troupe().frame(holder, t))
        .or_else(of_its_level)
}

pub fn into_space(space: DAffine3, way: DVec3) -> DVec3 {
    inverse(space).map_or(DVec3::ZERO, |own| own.transform_vector3(way))
}

/// Where the middle of the view meets Y = 0, or else the point under what it looks at.
pub fn ground_in_view(shot: CameraState) -> DVec3 {
    let met = level_point(shot, DVec2::ZERO, 0.0)
        .filter(|met| met.distance(shot.position) < 3.0 * shot.look.distance(shot.position));
    met.unwrap_or(shot.look).with_y(0.0)
}

/// `across` is from the middle of the picture, in half heights, with Y up.
fn level_point(shot: CameraState, across: DVec2, height: f64) -> Option<DVec3> {
    let (to_world, across) = (shot.world_to_camera().inverse(), across * shot.half_height());
    let (start, way) =
        shot.ortho.map_or((DVec3::ZERO, across.extend(-1.0)), |_| (across.extend(0.0), DVec3::NEG_Z));
    let (start, way) = (to_world.transform_point3(start), to_world.transform_vector3(way));
    Some((height - start.y) / way.y)
        .filter(|along| (0.0..1e3).contains(along))
        .map(|along| start + way * along)
}

/// The opposite of `level_point`. `None` behind the camera.
fn across(shot: CameraState, point: DVec3) -> Option<DVec2> {
    let own = shot.world_to_camera().transform_point3(point);
    (own.z < 0.0).then(|| own.truncate() / shot.ortho.map_or(-own.z, |_| 1.0) / shot.half_height())
}

fn in_half_heights(offset: Vec2, picture: Rect) -> DVec2 {
    DVec2::new(offset.x.into(), (-offset.y).into()) * 2.0 / f64::from(picture.height().max(1.0))
}

/// The error is the name of something that cannot be edited.
fn item_at(app: &App, scene: &Scene, pointer: Pos2, picture: Rect) -> Result<Option<Item>, String> {
    let (shot, t, at) =
        (app.shot(scene), app.transport.time(scene), in_half_heights(pointer - picture.center(), picture));
    let reach = in_half_heights(Vec2::X * LIGHT_REACH, picture).x;
    let is_under = |&light: &usize| {
        across(shot, light_position(scene, light, t)).is_some_and(|own| own.distance(at) < reach)
    };
    if let Some(light) =
        (0..scene.lights.len()).filter(is_under).find_map(|light| Item::of_light(scene, light))
    {
        return Ok(Some(light));
    }
    let labels =
        IdBuffer::draw(&scene.assets, Evaluator::new(scene).draw_list_from(t, Some(shot)), Label::Draw);
    let (share, size) = ((pointer - picture.min) / picture.size(), labels.size());
    let [x, y] = [(share.x, size.width), (share.y, size.height)]
        .map(|(share, side)| ((share * side as f32) as usize).min(side as usize - 1));
    let object = picture.contains(pointer).then(|| labels.object_at(x, y)).flatten();
    object
        .map(|object| Item::of_object(scene, object).ok_or_else(|| quoted(&scene.objects[object].name)))
        .transpose()
}

/// Says whether the pointer is busy with an item, and so not the camera's.
pub fn follow(app: &mut App, scene: &Scene, response: &Response, picture: Rect) -> bool {
    let (pointer, pressed) =
        (response.interact_pointer_pos(), response.ctx.input(|input| input.pointer.press_origin()));
    if let Some(pointer) = pointer.filter(|_| response.clicked()) {
        let found = item_at(app, scene, pointer, picture);
        app.editing.editor.chosen = found.clone().ok().flatten();
        let words = match found {
            Ok(Some(item)) => format!("Drag {}, or move it with the arrows", quoted(&item.name)),
            Ok(None) => String::new(),
            Err(name) => {
                format!("{name} is not written in a scene or a Windage level, so it cannot be edited")
            }
        };
        app.say(words, false);
    }
    if let (true, Some(pointer), Some(item)) =
        (response.drag_started_by(PointerButton::Primary), pressed, app.editing.editor.chosen.clone())
    {
        let t = app.transport.time(scene);
        let origin =
            item.object_in(scene).map(|object| scene.troupe().frame(Target::Object(object), t).translation);
        let origin = origin.or_else(|| Some(light_position(scene, item.light_in(scene)?, t)));
        let is_grabbed = item_at(app, scene, pointer, picture).is_ok_and(|under| {
            under.is_some_and(|own| (&own.file, own.list, own.index) == (&item.file, item.list, item.index))
        });
        app.editing.drag = origin.filter(|_| is_grabbed).map(|origin| Drag {
            pointer,
            origin,
            space: app.chosen_space(scene),
            moved: None,
        });
        // A camera that follows the item would chase it.
        app.free_shot = Some(app.shot(scene));
    }
    let shot = app.shot(scene);
    let Some((drag, pointer)) = app.editing.drag.as_mut().zip(pointer).filter(|_| response.dragged()) else {
        return app.editing.drag.take().is_some();
    };
    // It is the item's origin that follows, so it makes no difference where it was grabbed.
    let to = across(shot, drag.origin).and_then(|from| {
        level_point(shot, from + in_half_heights(pointer - drag.pointer, picture), drag.origin.y)
    });
    if let Some(moved) =
        to.map(|to| ((to - drag.origin) / GRID).round() * GRID).filter(|&moved| Some(moved) != drag.moved)
    {
        let (by, is_first) = (into_space(drag.space, moved), drag.moved.replace(moved).is_none());
        let outcome = app.editing.editor.drag(by, is_first);
        app.edited(outcome.map(|()| true));
    }
    true
}
