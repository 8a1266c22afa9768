//! What each of the window's buttons and keys does. Those of edit mode are in `editing::tools`.

use std::sync::Arc;

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::app::{App, Status};
use super::editing;
use super::viewport::free_camera;
use super::workers::RenderRequest;
use crate::eval::CameraState;
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    PlayOrPause,
    /// By this many frames.
    Step(i64),
    /// To the frame of this number, or to the nearer end.
    Seek(i64),
    ToggleLoop,
    /// By this many places up the list of speeds.
    ShiftSpeed(isize),
    ToggleFreeCamera,
    FrameAll,
    ToggleFog,
    CopyCameraKey,
    ToggleBones,
    ToggleWireframe,
    TogglePaths,
    ToggleEditMode,
    SaveStill,
    RenderFilm,
    /// Stops a render, or else deselects the bone and the item.
    Cancel,
    Reload,
}

/// Those with a modifier come first, since egui lets a plain key match with Shift held.
const SHORTCUTS: &[(Modifiers, Key, Action)] = &[
    (Modifiers::COMMAND, Key::S, Action::SaveStill),
    (Modifiers::COMMAND, Key::R, Action::RenderFilm),
    (Modifiers::SHIFT, Key::ArrowLeft, Action::Step(-10)),
    (Modifiers::SHIFT, Key::ArrowRight, Action::Step(10)),
    (Modifiers::NONE, Key::Space, Action::PlayOrPause),
    (Modifiers::NONE, Key::ArrowLeft, Action::Step(-1)),
    (Modifiers::NONE, Key::ArrowRight, Action::Step(1)),
    (Modifiers::NONE, Key::Home, Action::Seek(0)),
    (Modifiers::NONE, Key::End, Action::Seek(i64::MAX)),
    (Modifiers::NONE, Key::L, Action::ToggleLoop),
    (Modifiers::NONE, Key::ArrowDown, Action::ShiftSpeed(-1)),
    (Modifiers::NONE, Key::ArrowUp, Action::ShiftSpeed(1)),
    (Modifiers::NONE, Key::C, Action::ToggleFreeCamera),
    (Modifiers::NONE, Key::F, Action::FrameAll),
    (Modifiers::NONE, Key::G, Action::ToggleFog),
    (Modifiers::NONE, Key::K, Action::CopyCameraKey),
    (Modifiers::NONE, Key::B, Action::ToggleBones),
    (Modifiers::NONE, Key::W, Action::ToggleWireframe),
    (Modifiers::NONE, Key::P, Action::TogglePaths),
    (Modifiers::NONE, Key::Escape, Action::Cancel),
    (Modifiers::NONE, Key::F2, Action::ToggleEditMode),
    (Modifiers::NONE, Key::F5, Action::Reload),
];

impl Action {
    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        let &(modifiers, key, _) = SHORTCUTS.iter().find(|&&(_, _, action)| action == self)?;
        Some(KeyboardShortcut::new(modifiers, key))
    }
}

impl App {
    pub fn handle_keys(&mut self, context: &Context) {
        if self.edit_mode.prompt.is_some() {
            return;
        }
        // Edit mode takes its keys first, and leaves the rest their usual meaning.
        if self.edit_mode.is_on {
            editing::tools::handle_keys(context, self);
        }
        // A button that was reached with Tab keeps Space and the arrows, as a text field keeps everything.
        let has_focused_widget = context.egui_wants_keyboard_input();
        for &(modifiers, key, action) in SHORTCUTS {
            if has_focused_widget && modifiers != Modifiers::COMMAND {
                continue;
            }
            let presses = context.input_mut(|input| input.count_and_consume_key(modifiers, key));
            for _ in 0..presses {
                self.perform(action, context);
            }
        }
    }

    pub fn perform(&mut self, action: Action, context: &Context) {
        context.request_repaint();
        let scene = self.scene.clone();
        match (action, &scene) {
            (Action::Reload, _) => self.reload.reload_now(),
            (Action::Cancel, _) => self.cancel(),
            (Action::ToggleLoop, _) => self.transport.is_looping ^= true,
            (Action::ShiftSpeed(places), _) => self.transport.shift_speed(places),
            (Action::ToggleBones, _) => self.overlays.shows_bones ^= true,
            (Action::ToggleWireframe, _) => self.overlays.shows_wireframe ^= true,
            (Action::TogglePaths, _) => self.overlays.shows_paths ^= true,
            (_, None) => {}
            (Action::PlayOrPause, Some(scene)) => self.transport.play_or_pause(scene),
            (Action::Step(frames), Some(scene)) => self.transport.step(frames, scene),
            (Action::Seek(frame_number), Some(scene)) => self.transport.seek(frame_number, scene),
            (Action::ToggleFreeCamera, Some(scene)) => self.toggle_free_camera(scene),
            (Action::FrameAll, Some(scene)) => self.frame_all(scene),
            (Action::ToggleFog, Some(scene)) => self.toggle_fog(scene),
            (Action::CopyCameraKey, Some(scene)) => self.copy_camera_key(scene, context),
            (Action::ToggleEditMode, Some(scene)) => self.toggle_edit_mode(scene),
            (Action::SaveStill, Some(scene)) => self.save_still(scene, context),
            (Action::RenderFilm, Some(scene)) => {
                self.render.start(RenderRequest::Film, scene, self.backend, context)
            }
        }
    }

    fn cancel(&mut self) {
        if self.render.progress().is_some() {
            self.render.cancel();
        } else {
            self.overlays.selected_bone = None;
            self.edit_mode.editor.selection = None;
        }
    }

    fn toggle_free_camera(&mut self, scene: &Scene) {
        self.free_camera = match self.free_camera {
            Some(_) => None,
            None => Some(self.camera(scene)),
        };
    }

    fn frame_all(&mut self, scene: &Scene) {
        let frame = self.frame(scene);
        self.free_camera = Some(free_camera::frame_all(self.camera_in(scene, &frame), scene, &frame));
    }

    fn toggle_fog(&mut self, scene: &Scene) {
        let camera = self.camera(scene);
        self.free_camera = Some(CameraState { fog: !camera.fog, ..camera });
    }

    fn copy_camera_key(&mut self, scene: &Scene, context: &Context) {
        let key = free_camera::key_json(self.camera(scene), self.transport.time(scene));
        self.status = Status::info(format!("Copied {key}"));
        context.copy_text(key);
    }

    fn toggle_edit_mode(&mut self, scene: &Scene) {
        self.edit_mode.is_on ^= true;
        self.status = Status::info(if self.edit_mode.is_on { "Click something to choose it" } else { "" });
        if self.edit_mode.is_on && self.transport.is_playing() {
            self.transport.play_or_pause(scene);
        }
    }

    fn save_still(&mut self, scene: &Arc<Scene>, context: &Context) {
        let still = RenderRequest::Still { t: self.transport.time(scene), camera: self.free_camera };
        self.render.start(still, scene, self.backend, context);
    }
}
