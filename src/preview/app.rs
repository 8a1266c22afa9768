//! The window's state, and what each button and key does to it.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Key, Modifiers};

use super::editing::{self, Editing};
use super::export::{Export, Wanted};
use super::overlays::Overlays;
use super::reviewer::Reviewer;
use super::source::{Loaded, Source};
use super::transport::Transport;
use super::viewport::Viewport;
use super::{Preview, free_camera, panel, timeline, toolbar};
use crate::base::diagnostic::{Diagnostics, Severity, counted, printable};
use crate::base::error::{Error, ErrorKind};
use crate::eval::CameraState;
use crate::render::Backend;
use crate::scene::{ModelPose, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    PlayOrPause,
    Step(i64),
    Seek(i64),
    ToggleLoop,
    ShiftSpeed(isize),
    ToggleCamera,
    FrameAll,
    ToggleFog,
    CopyKey,
    ToggleBones,
    ToggleWireframe,
    TogglePaths,
    ToggleEditing,
    SaveStill,
    RenderFilm,
    /// Stops a render, or else lets go of the chosen bone and item.
    Cancel,
    Reload,
}

/// Those with a modifier come first, since egui lets a plain key match with Shift held.
pub const KEYS: [(Modifiers, Key, Action); 22] = [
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
    (Modifiers::NONE, Key::C, Action::ToggleCamera),
    (Modifiers::NONE, Key::F, Action::FrameAll),
    (Modifiers::NONE, Key::G, Action::ToggleFog),
    (Modifiers::NONE, Key::K, Action::CopyKey),
    (Modifiers::NONE, Key::B, Action::ToggleBones),
    (Modifiers::NONE, Key::W, Action::ToggleWireframe),
    (Modifiers::NONE, Key::P, Action::TogglePaths),
    (Modifiers::NONE, Key::Escape, Action::Cancel),
    (Modifiers::NONE, Key::F2, Action::ToggleEditing),
    (Modifiers::NONE, Key::F5, Action::Reload),
];

/// The last thing that happened, for the bottom line.
pub struct Status {
    pub text: String,
    pub is_bad: bool,
}

pub struct App {
    pub source: Source,
    pub paths: Vec<PathBuf>,
    /// The last scene that loaded.
    pub scene: Option<Arc<Scene>>,
    /// Why the files as they now are do not load.
    pub failure: Option<Error>,
    pub reviewer: Reviewer,
    pub editing: Editing,
    /// As it was last sent to the window.
    shown_title: String,
    pub transport: Transport,
    #[cfg(feature = "sound")]
    speaker: super::speaker::Speaker,
    /// Replaces the scene's camera.
    pub free_shot: Option<CameraState>,
    pub overlays: Overlays,
    pub backend: Backend,
    pub viewport: Viewport,
    pub export: Export,
    pub status: Status,
}

impl App {
    pub fn new(options: Preview, context: &egui::Context) -> Self {
        context.set_theme(egui::Theme::Dark);
        // The default grey is too dim for file names and advice.
        context.all_styles_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(200);
            style.visuals.weak_text_alpha = 0.72;
            style.visuals.error_fg_color = egui::Color32::from_rgb(255, 110, 100);
        });
        Self {
            source: Source::open(options.loader, options.paths, context.clone()),
            paths: Vec::new(),
            scene: None,
            failure: None,
            reviewer: Reviewer::default(),
            editing: Editing::default(),
            shown_title: String::new(),
            #[cfg(feature = "sound")]
            speaker: Default::default(),
            transport: Transport::new(options.paused_at),
            free_shot: None,
            overlays: Overlays::default(),
            backend: options.backend,
            viewport: Viewport::new(),
            export: Export::new(),
            status: Status { text: String::new(), is_bad: false },
        }
    }

    /// One pass of the whole window.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        self.take_news(context);
        self.take_input(context);
        if let Some(scene) = &self.scene
            && let Some(wait) = self.transport.advance(context.input(|input| input.time), scene)
        {
            context.request_repaint_after(wait);
        }

        #[cfg(feature = "sound")]
        {
            let heard =
                self.scene.as_ref().filter(|_| self.transport.is_playing() && self.transport.speed == 1.0);
            if let Err(cause) =
                self.speaker.follow(heard.map(|scene| (&scene.soundtrack, self.transport.time(scene))))
            {
                self.say(cause, true);
            }
        }

        egui::Panel::top("tools").show(ui, |ui| toolbar::view_tools(ui, self));
        if self.editing.is_on {
            egui::Panel::top("edit").show(ui, |ui| editing::tools(ui, self));
        }
        egui::Panel::bottom("output").show(ui, |ui| toolbar::output_tools(ui, self));
        egui::Panel::bottom("time").show(ui, |ui| {
            toolbar::transport_tools(ui, self);
            timeline::show(ui, self);
        });
        let widest = 0.35 * ui.available_width();
        egui::Panel::right("findings")
            .default_size(290.0)
            .size_range(widest.min(150.0)..=widest)
            .show(ui, |ui| panel::show(ui, self));
        egui::CentralPanel::no_frame().show(ui, |ui| Viewport::show(ui, self));
        self.guard_edits(context);
        if self.title() != self.shown_title && !self.paths.is_empty() {
            self.shown_title = self.title();
            context.send_viewport_cmd(egui::ViewportCommand::Title(self.title()));
        }
    }

    pub fn say(&mut self, text: impl Into<String>, is_bad: bool) {
        self.status = Status { text: text.into(), is_bad };
    }

    /// Those of the files as they now are.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        self.failure.as_ref().map(Error::diagnostics).or(self.scene.as_deref().map(Scene::diagnostics))
    }

    /// The view that is shown, whichever camera it is from.
    pub fn shot(&self, scene: &Scene) -> CameraState {
        self.free_shot
            .unwrap_or_else(|| CameraState::at(scene, self.transport.time(scene), &mut ModelPose::default()))
    }

    fn take_news(&mut self, context: &egui::Context) {
        self.source.results().into_iter().for_each(|loaded| self.accept(loaded, context));
        match self.export.outcome() {
            Some(Ok(words)) => self.say(words, false),
            Some(Err(error)) if error.kind() == ErrorKind::Cancelled => {
                self.say("Cancelled; nothing was written", false)
            }
            Some(Err(error)) => self.say(error.to_string(), true),
            None => {}
        }
        if self.export.was_signalled() {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn accept(&mut self, Loaded { paths, scene, unwatched, is_edit }: Loaded, context: &egui::Context) {
        let is_another = self.paths.first() != paths.first();
        if is_another {
            let stem = paths.first().and_then(|path| path.file_stem()).unwrap_or_default();
            self.export.path = format!("out/{}.mp4", stem.to_string_lossy());
            (self.free_shot, self.editing.editor) = Default::default();
        }
        self.editing.editor.follow_disk();
        self.paths = paths;
        match scene {
            Ok(scene) => {
                let scene = Arc::new(scene);
                self.reviewer = Reviewer::start(Arc::clone(&scene), context.clone());
                (self.scene, self.failure) = (Some(scene), None);
                self.viewport.forget_scene();
                if !is_edit {
                    self.say(if is_another { "Loaded" } else { "Reloaded" }, false);
                }
            }
            Err(error) => {
                self.failure = Some(error);
                self.say("The files do not load; the panel says why", true);
            }
        }
        if let Some(name) = self.editing.editor.conflicts().first() {
            self.say(
                format!(
                    "{name} has changed on disk; this still shows your edits, and Save will ask which to keep"
                ),
                true,
            );
        }
        if let Some(cause) = unwatched {
            self.say(format!("Saves cannot be watched ({cause}); press F5 to reload"), true);
        }
    }

    /// With a count of what is wrong, which then shows even when the window is behind an editor.
    pub fn title(&self) -> String {
        let name = self.paths.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        let errors = self.diagnostics().map_or(0, |found| found.count(Severity::Error));
        let trouble = match (errors, self.diagnostics().map_or(0, |found| found.unmatched_bones().len())) {
            (0, 0) => String::new(),
            (0, unmatched) => format!(" ({})", counted(unmatched, "unmatched bone", "unmatched bones")),
            (errors, _) => format!(" ({})", counted(errors, "error", "errors")),
        };
        format!(
            "{}{}{trouble} - rigreel",
            if self.editing.editor.is_dirty() { "*" } else { "" },
            printable(&name)
        )
    }

    fn take_input(&mut self, context: &egui::Context) {
        let dropped: Vec<_> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() && self.editing.editor.is_dirty() {
            self.say("Save or undo your edits before opening another file", true);
        } else if !dropped.is_empty() {
            self.source.drop_files(dropped);
        }
        if self.editing.question.is_some() {
            return;
        } else if self.editing.is_on {
            self.take_edit_keys(context);
        }
        // A button that was reached with Tab keeps Space and the arrows, as a text field keeps everything.
        let focused = context.egui_wants_keyboard_input();
        for (modifiers, key, action) in KEYS {
            if !focused || modifiers == Modifiers::COMMAND {
                for _ in 0..context.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                    self.perform(action, context);
                }
            }
        }
    }

    pub fn perform(&mut self, action: Action, context: &egui::Context) {
        context.request_repaint();
        let scene = self.scene.clone();
        match (action, &scene) {
            (Action::Reload, _) => self.source.reload(),
            (Action::Cancel, _) if self.export.progress().is_some() => self.export.cancel(),
            (Action::Cancel, _) => (self.overlays.chosen, self.editing.editor.chosen) = (None, None),
            (Action::ToggleLoop, _) => self.transport.looping ^= true,
            (Action::ShiftSpeed(places), _) => self.transport.shift_speed(places),
            (Action::ToggleBones, _) => self.overlays.bones ^= true,
            (Action::ToggleWireframe, _) => self.overlays.wireframe ^= true,
            (Action::TogglePaths, _) => self.overlays.paths ^= true,
            (_, None) => {}
            (Action::ToggleEditing, Some(scene)) => {
                self.editing.is_on ^= true;
                self.say(if self.editing.is_on { "Click something to choose it" } else { "" }, false);
                if self.editing.is_on && self.transport.is_playing() {
                    self.transport.toggle(scene);
                }
            }
            (Action::PlayOrPause, Some(scene)) => self.transport.toggle(scene),
            (Action::Step(frames), Some(scene)) => self.transport.step(frames, scene),
            (Action::Seek(frame), Some(scene)) => self.transport.seek(frame, scene),
            (Action::ToggleCamera, Some(scene)) => {
                self.free_shot = self.free_shot.is_none().then(|| self.shot(scene))
            }
            (Action::FrameAll, Some(scene)) => {
                self.free_shot =
                    Some(free_camera::frame_all(self.shot(scene), scene, self.transport.time(scene)));
            }
            (Action::ToggleFog, Some(scene)) => {
                self.free_shot = Some(CameraState { fog: !self.shot(scene).fog, ..self.shot(scene) })
            }
            (Action::CopyKey, Some(scene)) => {
                let key = free_camera::as_key(self.shot(scene), self.transport.time(scene));
                self.say(format!("Copied {key}"), false);
                context.copy_text(key);
            }
            (Action::SaveStill, Some(scene)) => {
                let still = Wanted::Still { t: self.transport.time(scene), shot: self.free_shot };
                self.export.start(still, scene, self.backend, context);
            }
            (Action::RenderFilm, Some(scene)) => {
                self.export.start(Wanted::Film, scene, self.backend, context)
            }
        }
    }
}
