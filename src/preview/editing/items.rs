//! Adds, duplicates and deletes actors, props and lights.

use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::base::error::Error;
use crate::base::math::inverse;
use crate::edit::{Change, NewItem};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::preview::viewport::{Projection, free_camera};
use crate::scene::Scene;

/// A new item is put on a grid of this many metres.
const GRID: f64 = 0.5;

impl App {
    /// What can be added, each with the file that takes it: the chosen item's, and the one that is open. With no file,
    /// it goes into a scene that has first to be made.
    pub fn new_items(&mut self) -> Vec<(Option<PathBuf>, NewItem)> {
        let chosen = self.editor.selection.as_ref().map(|item| &item.file);
        let mut files: Vec<_> = chosen.into_iter().chain(self.paths.first()).cloned().collect();
        files.dedup();
        // Any other kind of file may be large, and would be read at each pass.
        files.retain(|file| self.scene.as_ref().is_some_and(|scene| is_written_in(scene, file)));
        let mut offered = Vec::new();
        for file in files {
            offered.extend(self.editor.new_items(&file).into_iter().map(|item| (Some(file.clone()), item)));
        }
        if offered.is_empty() {
            offered.extend([NewItem::Figure, NewItem::Box, NewItem::Light].map(|item| (None, item)));
        }
        offered
    }

    /// Puts it on the ground in the middle of the view, and chooses it.
    pub fn add_item(&mut self, file: Option<PathBuf>, item: &NewItem) {
        let Some(file) = file.or_else(|| self.ensure_scene_file()) else { return };
        let Some(scene) = self.scene.clone() else { return };
        let position = if scene.objects.is_empty() { DVec3::ZERO } else { self.new_position(&scene, &file) };
        self.timeline.selected.clear();
        if self.edit(|transaction, _| transaction.add(&file, item, position)).is_some()
            && let Some(loaded) = self.scene.clone()
        {
            // The new item may have the very id that was chosen before.
            if let Some(object) = self.selection.object_in(&loaded) {
                self.select(Selection::Object(object));
            }
            if scene.objects.is_empty() {
                free_camera::frame_selection(self, &loaded);
            }
        }
    }

    pub fn duplicate(&mut self) {
        match self.copy_selected_keys() {
            Some(keys) => self.paste_keys(&keys),
            None => _ = self.change_item(Change::Duplicate),
        }
    }

    /// Deletes the selected keys, or else what is chosen. For a bone that is being posed, that is its key at the playhead.
    pub fn delete(&mut self, scene: &Scene) {
        match self.selection {
            _ if !self.timeline.selected.is_empty() => self.delete_selected_keys(),
            Selection::Bone(..) if self.view.is_rigging => self.delete_bone(scene),
            Selection::Bone(..) | Selection::Camera => self.delete_keys_at_playhead(scene),
            _ => {
                let old = self.selection.clone();
                if self.change_item(Change::Delete).is_some() {
                    self.select(Selection::Nothing);
                } else {
                    self.select(old);
                }
            }
        }
    }

    pub fn toggle_lamp(&mut self) {
        self.change_item(Change::ToggleLamp);
    }

    fn change_item(&mut self, change: Change) -> Option<()> {
        if !matches!(self.selection, Selection::Object(_) | Selection::Light(_)) {
            self.status = Status::error("Click an actor, a prop or a light first");
            return None;
        }
        self.edit(|transaction, _| {
            let item = transaction.selection.clone().ok_or_else(|| {
                Error::failed(
                    "that is not an entry of a scene or a Windage level, so this cannot be done to it",
                )
            })?;
            transaction.apply(&item, change)
        })
    }

    /// In the space of `file`, which is that of a set if the chosen object is one of its props.
    fn new_position(&self, scene: &Scene, file: &Path) -> DVec3 {
        let projection = Projection::new(self.camera(scene), self.view.picture_rect);
        let camera = projection.camera;
        let is_near =
            |ground: &DVec3| ground.distance(camera.position) < 3.0 * camera.look.distance(camera.position);
        let ground = projection.on_plane(projection.rect.center(), DVec3::ZERO, DVec3::Y).filter(is_near);
        let mut position = ground.unwrap_or(camera.look).with_y(0.0);
        if self.editor.selection.as_ref().is_some_and(|item| item.file == file)
            && let Some(object) = self.selection.object_in(scene)
            && let Some(world_to_set) = scene.objects[object].set_to_world.and_then(inverse)
        {
            position = world_to_set.transform_point3(position);
        }
        (position / GRID).round() * GRID
    }
}

/// Whether the scene, or any of its objects, is written in this file as JSON.
fn is_written_in(scene: &Scene, file: &Path) -> bool {
    let places = scene.objects.iter().map(|object| &object.provenance).chain([&scene.provenance]);
    places
        .filter_map(|provenance| provenance.place.as_ref())
        .any(|place| place.json().is_some() && place.path() == file)
}
