//! Finds what is under the pointer.

use eframe::egui::{Pos2, Vec2};

use crate::base::ids::ObjectId;
use crate::edit::Item;
use crate::eval::{CameraState, Evaluator};
use crate::preview::viewport::ShownFrame;
use crate::preview::viewport::projection::{window_to_picture, world_to_picture};
use crate::render::{IdBuffer, IdKind};

/// A pointer within this many points of a light's dot is over that light.
const LIGHT_RADIUS: f32 = 9.0;

pub enum Picked {
    Nothing,
    Item(Item),
    /// An object that is not written in a scene file or a Windage level.
    Uneditable(ObjectId),
}

/// A light's dot is painted over everything, so it is picked before any object.
pub fn pick(shown: &ShownFrame, camera: CameraState, pointer: Pos2) -> Picked {
    if let Some(light) = light_at(shown, camera, pointer) {
        return Picked::Item(light);
    }
    let Some(object) = object_at(shown, camera, pointer) else { return Picked::Nothing };
    Item::of_object(shown.scene, object).map_or(Picked::Uneditable(object), Picked::Item)
}

fn light_at(shown: &ShownFrame, camera: CameraState, pointer: Pos2) -> Option<Item> {
    let pointer = window_to_picture(pointer - shown.rect.center(), shown.rect);
    let radius = window_to_picture(Vec2::X * LIGHT_RADIUS, shown.rect).x;
    let is_under_pointer = |&light: &usize| {
        world_to_picture(camera, shown.light_position(light))
            .is_some_and(|dot| dot.distance(pointer) < radius)
    };
    (0..shown.scene.lights.len())
        .filter(is_under_pointer)
        .find_map(|light| Item::of_light(shown.scene, light))
}

fn object_at(shown: &ShownFrame, camera: CameraState, pointer: Pos2) -> Option<ObjectId> {
    if !shown.rect.contains(pointer) {
        return None;
    }
    let mut evaluator = Evaluator::new(shown.scene);
    let list = evaluator.draw_list_from(shown.frame.time(), Some(camera));
    let ids = IdBuffer::draw(&shown.scene.assets, list, IdKind::Draw);

    let share = (pointer - shown.rect.min) / shown.rect.size();
    let pixel = |share: f32, side: u32| ((share * side as f32) as usize).min(side as usize - 1);
    let size = ids.size();
    ids.object_at(pixel(share.x, size.width), pixel(share.y, size.height))
}
