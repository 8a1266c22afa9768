//! The dots in the viewport that can be clicked or dragged: joints, keys of paths, lights and the camera.

use eframe::egui::{Color32, Painter, Pos2, Stroke};
use glam::{DAffine3, DMat3, DVec3};

use super::options::{BoneRef, CAMERA_COLOUR, LIGHT_COLOUR, Overlay, PATH_COLOUR, Part};
use super::pen::{Pen, distance_to_segment};
use super::projection::Projection;
use super::shown::{ShownFrame, light_position};
use crate::base::diagnostic::decimal;
use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::math::rotation_of;
use crate::edit::keys::{KeyTimes, ListKind};
use crate::edit::pose::Anatomy;
use crate::eval::CameraState;
use crate::json::{Place, Type};
use crate::preview::app::App;
use crate::preview::selection::Selection;
use crate::rigging::Side;
use crate::scene::{Object, Target};

/// The pointer takes hold of a dot within this many points.
const REACH: f32 = 8.0;
/// Dots this many points apart are at one place, as far as the pointer can tell.
const OVERLAP: f32 = 5.0;

pub struct Handle {
    /// In world space.
    pub position: DVec3,
    /// What a click on it chooses.
    pub selection: Selection,
    pub point: Option<KeyPoint>,
    colour: Color32,
    label: String,
    /// The joint above a joint.
    parent: Option<DVec3>,
}

/// A point in a key.
pub struct KeyPoint {
    pub list: Place,
    pub kind: ListKind,
    pub index: usize,
    pub field: &'static str,
    pub t: f64,
    /// From the space that the point is written in.
    pub parent_to_world: DAffine3,
}

pub struct Handles {
    /// From front to back.
    all: Vec<Handle>,
    projection: Projection,
    selection: Selection,
}

impl Handles {
    pub fn of(app: &App, shown: &ShownFrame) -> Self {
        let scene = shown.scene;
        let mut handles =
            Self { all: Vec::new(), projection: shown.projection, selection: app.selection.clone() };
        let chosen = app.selection.object_in(scene);
        for (id, object) in scene.objects.iter_enumerated() {
            let is_chosen = chosen == Some(id) && !matches!(app.selection, Selection::Clip(..));
            if (is_chosen || app.view.shows(Overlay::Bones))
                && !object.bones().is_empty()
                && !app.view.hides_object(object)
            {
                handles.add_joints(app, shown, id);
            }
            if shows_path(app, shown, id) {
                handles.add_path_keys(shown, id);
            }
        }
        if app.view.free_camera.is_some() {
            if shows_camera_path(app) {
                handles.add_camera_keys(app, shown);
            }
            let camera = CameraState::in_frame(scene, &shown.frame).position;
            handles.add(camera, Selection::Camera, CAMERA_COLOUR, "camera".into());
        }
        // In the film's own view, dots for the lights would only be in the way of watching it.
        let shows_lights = app.view.free_camera.is_some() || app.selection != Selection::Nothing;
        for light in (0..scene.lights.len())
            .filter(|&light| shows_lights && !app.view.hidden.contains(&Part::Light(light)))
        {
            handles.add(
                light_position(scene, &shown.frame, light),
                Selection::Light(light),
                LIGHT_COLOUR,
                format!("light {}", light + 1),
            );
        }
        // Where dots overlap, the nearest is the one that shows, and that the pointer takes.
        let depth = |handle: &Handle| -handle.position.dot(shown.projection.backward());
        handles.all.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        handles
    }

    /// The handle under the pointer, with its distance. Of several at one place, it is the chosen one, or else the nearest.
    pub fn at(&self, pointer: Pos2) -> Option<(&Handle, f32)> {
        let near = self.near(pointer);
        near.iter().find(|(handle, _)| handle.selection == self.selection).or(near.first()).copied()
    }

    /// What a click chooses. Clicks on several handles at one place go through them in turn.
    pub fn clicked_at(&self, pointer: Pos2) -> Option<&Handle> {
        let near = self.near(pointer);
        let chosen =
            near.iter().rposition(|(handle, _)| handle.selection == self.selection && handle.point.is_none());
        Some(near.get(chosen.map_or(0, |chosen| (chosen + 1) % near.len()))?.0)
    }

    /// The actor's bone whose line, or else whose joint, is nearest to the pointer.
    pub fn nearest_bone(&self, shown: &ShownFrame, actor: ObjectId, pointer: Pos2) -> Option<Selection> {
        let mut nearest = None;
        for handle in &self.all {
            let Some(bone) = handle.selection.bone_in(shown.scene).filter(|bone| bone.object == actor) else {
                continue;
            };
            let Some(joint) = self.projection.to_window(handle.position) else { continue };
            let mut candidates = vec![(pointer.distance(joint), bone.bone)];
            if let Some(parent) = shown.scene.objects[actor].skeleton.parent(bone.bone)
                && let Some(start) = handle.parent.and_then(|start| self.projection.to_window(start))
            {
                candidates.push((distance_to_segment(pointer, [start, joint]) + 0.01, parent));
            }
            nearest =
                candidates.into_iter().chain(nearest).min_by(|a: &(f32, BoneId), b| a.0.total_cmp(&b.0));
        }
        Some(Selection::of_bone(shown.scene, BoneRef { object: actor, bone: nearest?.1 }))
    }

    /// Only the one under the pointer is labelled, apart from the keys of what is chosen.
    pub fn paint(&self, painter: &Painter, app: &App, shown: &ShownFrame, hovered: Option<&Handle>) {
        let pen = &mut Pen::new(painter, shown.projection);
        for handle in self.all.iter().rev() {
            if let Some(parent) = handle.parent {
                pen.line(parent, handle.position, handle.colour.gamma_multiply(0.85));
            }
        }
        for handle in self.all.iter().rev() {
            let Some(centre) = self.projection.to_window(handle.position) else { continue };
            let is_chosen = handle.selection == app.selection && handle.point.is_none();
            let is_hovered = hovered.is_some_and(|hovered| std::ptr::eq(hovered, handle));
            let radius = if is_chosen || is_hovered { 5.0 } else { 3.2 };
            painter.circle(
                centre,
                radius,
                if is_chosen { Color32::WHITE } else { handle.colour },
                Stroke::new(1.0, Color32::BLACK),
            );
        }
        let keys =
            self.all.iter().filter(|handle| handle.point.is_some() && handle.selection == app.selection);
        for handle in hovered
            .into_iter()
            .chain(keys.filter(|&key| !hovered.is_some_and(|hovered| std::ptr::eq(hovered, key))))
        {
            pen.label(handle.position, &handle.label, handle.colour);
        }
    }

    /// The nearest handle in reach, and those that lie at its place, from front to back.
    fn near(&self, pointer: Pos2) -> Vec<(&Handle, f32)> {
        let placed = || {
            self.all.iter().filter_map(|handle| Some((handle, self.projection.to_window(handle.position)?)))
        };
        let nearest = placed()
            .map(|(_, place)| place)
            .min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer)));
        let Some(nearest) = nearest.filter(|place| place.distance(pointer) < REACH) else {
            return Vec::new();
        };
        let mut near: Vec<_> = placed()
            .filter(|(_, place)| place.distance(nearest) < OVERLAP)
            .map(|(handle, _)| (handle, nearest.distance(pointer)))
            .collect();
        // A root lies on its actor's path, where the key is the one that cannot be reached in any other way.
        near.sort_by_key(|(handle, _)| handle.point.is_none());
        near
    }

    fn add(&mut self, position: DVec3, selection: Selection, colour: Color32, label: String) -> &mut Handle {
        self.all.push_mut(Handle { position, selection, point: None, colour, label, parent: None })
    }

    /// A bone that moves no vertex, such as a control of an imported rig, shows only while it is chosen.
    fn add_joints(&mut self, app: &App, shown: &ShownFrame, id: ObjectId) {
        let actor = &shown.scene.objects[id];
        let mut heads: TiVec<BoneId, _> = shown.frame.bone_heads(id);
        let chosen =
            app.selection.bone_in(shown.scene).filter(|bone| bone.object == id).map(|bone| bone.bone);
        // Fitting a skeleton again takes a while, and the joint should not lag behind the pointer.
        if let Some((bone, transform)) =
            chosen.zip(app.editing.operation.as_ref().and_then(|operation| operation.transform()))
            && app.view.is_rigging
        {
            heads[bone] = transform.moved_pivot();
        }
        let deforms = Anatomy::deforming_bones(actor);
        for (bone_id, bone) in actor.bones().iter_enumerated() {
            if chosen == Some(bone_id) || deforms[bone_id] && !app.view.hides_bone(actor, bone_id) {
                let [red, green, blue] = Side::colour_of(&bone.name);
                let selection = Selection::Bone(id, bone.name.clone());
                let handle = self.add(
                    heads[bone_id],
                    selection,
                    Color32::from_rgb(red, green, blue),
                    bone.name.clone(),
                );
                handle.parent = bone.parent.map(|parent| heads[parent]);
            }
        }
    }

    fn add_path_keys(&mut self, shown: &ShownFrame, id: ObjectId) {
        let object = &shown.scene.objects[id];
        let Some(list) = object.provenance.place.as_ref().and_then(|place| place.field("path")) else {
            return;
        };
        let parent_to_world = shown.frame.parent_to_world(id).unwrap_or_default();
        for (index, t) in keys_with(shown, &list, "pos") {
            let position = parent_to_world.transform_point3(path_point(object, t));
            let handle =
                self.add(position, Selection::Object(id), PATH_COLOUR, format!("{} s", decimal(t, 2)));
            handle.point = Some(KeyPoint {
                list: list.clone(),
                kind: ListKind::Path,
                index,
                field: "pos",
                t,
                parent_to_world,
            });
        }
    }

    fn add_camera_keys(&mut self, app: &App, shown: &ShownFrame) {
        let scene = shown.scene;
        let Some(list) = scene.camera.place.as_ref().and_then(|place| place.field("keys")) else { return };
        let fields: &[_] = if app.selection == Selection::Camera { &["pos", "look"] } else { &["pos"] };
        for &field in fields {
            let curve = if field == "pos" { &scene.camera.position } else { &scene.camera.look };
            for (index, t) in keys_with(shown, &list, field) {
                let frame = scene.frame(t).with_planting(false).without_springs();
                let target = *curve.held_at(t);
                let parent_to_world = match target {
                    Target::Point(_) => DAffine3::IDENTITY,
                    Target::Beside { object, .. } => DAffine3::from_mat3(DMat3::from_quat(rotation_of(
                        frame.object_to_world(object).matrix3,
                    ))),
                    _ => continue,
                };
                let Some(position) = frame.locate(target) else { continue };
                let label = format!("{}{} s", if field == "pos" { "" } else { "look, " }, decimal(t, 2));
                let handle = self.add(position, Selection::Camera, CAMERA_COLOUR, label);
                handle.point = Some(KeyPoint {
                    list: list.clone(),
                    kind: ListKind::Camera,
                    index,
                    field,
                    t,
                    parent_to_world,
                });
            }
        }
    }
}

/// The index and the time of each key in the list that has this field.
fn keys_with(shown: &ShownFrame, list: &Place, field: &str) -> Vec<(usize, f64)> {
    let times = KeyTimes::in_scene(shown.scene);
    let keys = list
        .json()
        .filter(|list| list.kind() == Type::Array)
        .into_iter()
        .flat_map(|list| list.items().enumerate());
    keys.filter(|(_, key)| key.field(field).is_some())
        .filter_map(|(index, key)| Some((index, times.of(key)?)))
        .collect()
}

/// Where an object's path is at `t`, in its parent's space and on any floor that it is anchored to.
pub fn path_point(object: &Object, t: f64) -> DVec3 {
    let transform = &object.transform;
    let floor =
        transform.ground.as_ref().filter(|_| !transform.is_on_feet).map_or(0.0, |ground| ground.sample(t));
    transform.position_at(t) + DVec3::Y * floor
}

pub fn shows_path(app: &App, shown: &ShownFrame, id: ObjectId) -> bool {
    let object = &shown.scene.objects[id];
    object.transform.position_curve.is_some()
        && object.copy_of.is_none()
        && !app.view.is_rigging
        && (app.selection == Selection::Object(id) || app.view.shows(Overlay::Paths) && !object.is_in_set())
}

/// It can be seen only from the free camera.
pub fn shows_camera_path(app: &App) -> bool {
    app.view.free_camera.is_some() && (app.selection == Selection::Camera || app.view.shows(Overlay::Paths))
}
