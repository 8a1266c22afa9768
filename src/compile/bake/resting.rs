//! Reads `on`, the paths and the meshes. Moves each resting object to the top of its support, as the film starts.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::top::top;
use crate::anim::parents_first;
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::{ObjectId, TiVec};
use crate::base::math::{Bounds, inverse};
use crate::compile::link::attachments;
use crate::compile::object_table::ObjectTable;
use crate::document::Anchor;
use crate::draw::Assets;
use crate::eval::Frame;
use crate::scene::{Holders, ModelPose, Object, Target};

pub fn run(table: &mut ObjectTable, assets: &Arc<Assets>, report: &mut Report) {
    // One of the errors may be a cycle.
    if report.has_errors() {
        return;
    }
    // `link::attachments` has reported what there is to say about the names.
    let supports: TiVec<ObjectId, _> =
        table.ids().map(|id| attachments::support(table, id, &mut Report::default())).collect();
    let parent = |id: ObjectId| supports[id].or_else(|| table.objects[id].holder.as_ref()?.first?.object());
    let parents: TiVec<ObjectId, _> = table.ids().map(parent).collect();
    let mut middles = HashMap::new();
    for id in parents_first(&parents) {
        let Some(support) = supports[id] else { continue };
        let find_middle = || {
            let start = Frame::unplanted(&table.objects, 0.0);
            top(&table.objects, assets, support, &start).map(|top| top.middle)
        };
        let Some(middle) = *middles.entry(support).or_insert_with(find_middle) else {
            let message =
                format!("names {}, which has no faces to rest on", quoted(&table.objects[support].name));
            let place = table.sources[id].written.on.as_ref().map(|name| name.place.clone());
            report.add_for_field(Finding::error(Code::BadValue, message), &place);
            continue;
        };
        rest_at(&mut table.objects[id], middle, assets);
        if !table.objects[support].is_fixed() || table.sources[support].written.has_anchor(Anchor::Ground) {
            move_with(table, id, support);
        }
    }
}

/// Makes the object's positions offsets from the place where it rests on `middle`, which is in world space.
fn rest_at(object: &mut Object, middle: DVec3, assets: &Assets) {
    let parent_to_world = object.set_to_world.unwrap_or(DAffine3::IDENTITY);
    let Some(world_to_parent) = inverse(parent_to_world) else { return };
    let turned = DAffine3::from_mat3((parent_to_world * object.local_transform(0.0).matrix()).matrix3);
    let shift = world_to_parent.transform_point3(middle - base(object, turned, assets));
    let transform = &mut object.transform;
    transform.position += shift;
    transform.position_curve =
        transform.position_curve.as_ref().map(|curve| curve.map(|&point| point + shift));
}

/// The point on which the object rests, from its origin. `turned` is its rotation and scale in the world.
///
/// It is under the origin, unless that is far from the middle of a prop, as at a corner.
fn base(object: &Object, turned: DAffine3, assets: &Assets) -> DVec3 {
    let from_model = object.fit.map_or(turned, |fit| turned * fit.matrix());
    let mut pose = ModelPose::default();
    object.pose_from_rest(&mut pose, |_| {});
    let surfaces = object.body.surfaces(assets, &pose);
    let corners = surfaces.iter().flat_map(|(vertices, triangles)| {
        triangles.as_flattened().iter().map(move |&corner| from_model.transform_point3(vertices[corner]))
    });
    let Some(bounds) = Bounds::around(corners) else { return DVec3::ZERO };
    let is_centred = bounds.centre().abs().xz().cmple((bounds.max - bounds.min).xz() / 4.0).all();
    let under = if is_centred || object.is_actor() { DVec3::ZERO } else { bounds.centre() };
    under.with_y(bounds.min.y)
}

/// Makes the support the object's first holder, without moving it.
fn move_with(table: &mut ObjectTable, id: ObjectId, support: ObjectId) {
    let support_to_world = Frame::unplanted(&table.objects, 0.0).object_to_world(support);
    let Some(world_to_support) = inverse(support_to_world) else { return };
    let object = &mut table.objects[id];
    let changes = object.holder.take().map_or(Vec::new(), |holders| holders.changes);
    let mut holders = Holders::new(Some(Target::Object(support)), changes, object.set_to_world);
    holders.first_offset = Some(world_to_support * object.set_to_world.unwrap_or(DAffine3::IDENTITY));
    object.holder = Some(holders);
}
