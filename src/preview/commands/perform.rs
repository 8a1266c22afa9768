//! What each command does.

use std::sync::Arc;

use super::Action;
use crate::preview::app::App;
use crate::preview::editing::prompt::Sequel;
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::preview::viewport::free_camera;
use crate::preview::workers::{DialogPurpose, RenderRequest};
use crate::scene::Scene;

impl App {
    pub fn perform(&mut self, action: Action) {
        self.context.request_repaint();
        // A field that has just been left may still have an edit open.
        self.finish_gesture();
        match action {
            Action::New => self.leave_scene(Sequel::New),
            Action::Open => self.ask_for_files(DialogPurpose::Open),
            Action::AddModel { is_actor } => self.ask_for_files(DialogPurpose::AddModel { is_actor }),
            Action::Reload => self.reload.reload_now(),
            Action::Cancel => self.cancel(),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::UseGizmo(tool) => *self.view.gizmo_for(&self.selection) = tool,
            Action::NextGizmo => {
                let gizmo = self.view.gizmo_for(&self.selection);
                *gizmo = gizmo.next();
            }
            Action::Toggle(overlay) => self.view.toggle(overlay),
            Action::UseBackend(backend) => self.backend = backend,
            Action::ToggleLoop => self.transport.is_looping ^= true,
            Action::ShiftSpeed(places) => self.transport.shift_speed(places),
            Action::ToggleCurves => self.timeline.shows_curves ^= true,
            Action::FitTimeline => self.timeline.fit(),
            Action::ToggleShortcuts => self.shows_shortcuts ^= true,
            _ => {
                if let Some(scene) = self.scene.clone() {
                    self.perform_in(&scene, action);
                }
            }
        }
    }

    /// Whether what the command turns on is on. `None` for one that turns nothing on or off.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        Some(match action {
            Action::Toggle(overlay) => self.view.shows(overlay),
            Action::ToggleFreeCamera => self.view.free_camera.is_some(),
            Action::ToggleFog => self.view.free_camera.is_none_or(|camera| camera.fog),
            Action::ToggleRigging => self.view.is_rigging,
            Action::UseGizmo(tool) => self.view.gizmo(&self.selection) == tool,
            Action::UseBackend(backend) => self.backend == backend,
            Action::ToggleLoop => self.transport.is_looping,
            Action::ToggleCurves => self.timeline.shows_curves,
            _ => return None,
        })
    }

    fn perform_in(&mut self, scene: &Arc<Scene>, action: Action) {
        match action {
            Action::Save => self.save_or_ask(Sequel::Stay),
            Action::SaveAs => self.ask_for_files(DialogPurpose::SaveAs),
            Action::SaveStill => {
                let still =
                    RenderRequest::Still { t: self.transport.time(scene), camera: self.view.free_camera };
                self.render.start(still, scene, self.backend, &self.context);
            }
            Action::RenderFilm => self.render.start(RenderRequest::Film, scene, self.backend, &self.context),

            Action::Copy => self.copy(scene),
            Action::Paste { is_mirrored } => self.paste(is_mirrored),
            Action::Duplicate => self.duplicate(),
            Action::Delete => self.delete(scene),
            Action::SelectAllKeys => self.select_all_keys(),
            Action::Transform(tool) => self.start_typed_operation(tool),
            Action::ToggleLamp => self.toggle_lamp(),

            Action::SetKey => self.set_key(scene),
            Action::KeyPose => self.key_pose(),
            Action::Reset => self.reset_pose(),
            Action::MirrorPose => self.mirror_pose(),
            Action::MirrorLimb => self.mirror_limb(),
            Action::LinkLimb => self.link_limb(),
            Action::AddLayer => self.add_layer(),
            Action::SetCameraKey => self.set_camera_key(scene),
            Action::CopyCameraKey => {
                let key = free_camera::key_json(self.camera(scene), self.transport.time(scene));
                self.status = Status::info(format!("Copied `{key}`"));
                self.context.copy_text(key);
            }

            Action::ToggleRigging => self.toggle_rigging(scene),
            Action::AddBone => self.add_bone(),
            Action::AutoRig => self.rig_automatically(),
            Action::WriteOutBones => self.write_out_bones(),

            Action::ToggleFreeCamera => free_camera::toggle(self, scene),
            Action::FrameSelection => free_camera::frame_selection(self, scene),
            Action::FrameAll => free_camera::frame_all(self, scene),
            Action::LookAlong(view) => free_camera::look_along(self, scene, view),
            Action::ToggleFog => free_camera::toggle_fog(self, scene),

            Action::PlayOrPause => {
                if let Selection::Clip(..) = self.selection {
                    self.select(self.selection.owner());
                }
                self.transport.play_or_pause(scene);
            }
            Action::Step(frames) => self.transport.step(frames, scene),
            Action::Seek(frame_number) => self.transport.seek(frame_number, scene),
            Action::SeekEnd => self.transport.seek(i64::from(scene.frame_count()) - 1, scene),
            Action::SeekKey(direction) => self.seek_key(scene, direction),
            _ => {}
        }
    }

    fn cancel(&mut self) {
        self.status = Status::default();
        if self.shows_shortcuts {
            self.shows_shortcuts = false;
        } else if self.render.progress().is_some() {
            self.render.cancel();
        } else if !self.timeline.selected.is_empty() {
            self.timeline.selected.clear();
        } else {
            self.select(self.selection.owner());
        }
    }
}
