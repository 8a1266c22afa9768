//! The window's state, and the order of the work in each pass over it.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{CentralPanel, Color32, Context, Panel, Theme, Ui, ViewportCommand};

use super::Preview;
use super::editing::{self, EditMode};
use super::panels::{sidebar, timeline, toolbars};
#[cfg(feature = "sound")]
use super::speaker::Speaker;
use super::transport::Transport;
use super::viewport::{self, Layers, Overlays};
use super::workers::{Loaded, ReloadWorker, RenderWorker, ReviewWorker};
use crate::base::diagnostic::{Diagnostics, Severity, counted, printable};
use crate::base::error::{Error, ErrorKind};
use crate::edit::Editor;
use crate::eval::{CameraState, Frame};
use crate::render::Backend;
use crate::scene::Scene;

/// The last thing that happened, for the bottom line.
#[derive(Default)]
pub struct Status {
    pub text: String,
    pub is_error: bool,
}

impl Status {
    pub fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true }
    }
}

pub struct App {
    pub reload: ReloadWorker,
    /// The files that are open: a scene, or the separate files that make one.
    pub paths: Vec<PathBuf>,
    /// The last scene that loaded.
    pub scene: Option<Arc<Scene>>,
    /// Why the files as they now are do not load.
    pub load_error: Option<Error>,
    pub review: ReviewWorker,
    pub edit_mode: EditMode,
    /// The title as it was last sent to the window system.
    shown_title: String,
    pub transport: Transport,
    #[cfg(feature = "sound")]
    speaker: Speaker,
    /// Replaces the scene's camera.
    pub free_camera: Option<CameraState>,
    pub overlays: Overlays,
    pub backend: Backend,
    pub layers: Layers,
    pub render: RenderWorker,
    pub status: Status,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl App {
    pub fn new(preview: Preview, context: &Context) -> Self {
        set_style(context);
        Self {
            reload: ReloadWorker::start(preview.loader, preview.paths, context.clone()),
            paths: Vec::new(),
            scene: None,
            load_error: None,
            review: ReviewWorker::default(),
            edit_mode: EditMode::default(),
            shown_title: String::new(),
            transport: Transport::new(preview.paused_at),
            #[cfg(feature = "sound")]
            speaker: Speaker::default(),
            free_camera: None,
            overlays: Overlays::default(),
            backend: preview.backend,
            layers: Layers::new(),
            render: RenderWorker::new(),
            status: Status::default(),
        }
    }

    /// One pass over the whole window.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        self.poll_workers(context);
        self.open_dropped_files(context);
        self.handle_keys(context);
        self.advance_playhead(context);
        #[cfg(feature = "sound")]
        self.play_sound();
        self.show_panels(ui);
        editing::prompt::show(context, self);
        self.update_title(context);
    }

    /// The diagnostics of the files as they now are.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        self.load_error.as_ref().map(Error::diagnostics).or(self.scene.as_deref().map(Scene::diagnostics))
    }

    /// The scene at the playhead.
    pub fn frame<'a>(&self, scene: &'a Scene) -> Frame<'a> {
        scene.frame(self.transport.time(scene))
    }

    /// The camera that the picture is from: the free camera if it is in use, or else the scene's at the playhead.
    pub fn camera(&self, scene: &Scene) -> CameraState {
        self.camera_in(scene, &self.frame(scene))
    }

    /// As `camera`, for a caller who has the frame already.
    pub fn camera_in(&self, scene: &Scene, frame: &Frame) -> CameraState {
        self.free_camera.unwrap_or_else(|| CameraState::in_frame(scene, frame))
    }

    /// The title counts what is wrong, which then shows even when the window is behind a text editor.
    pub fn title(&self) -> String {
        let name = self.paths.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        let unsaved_mark = if self.edit_mode.editor.is_dirty() { "*" } else { "" };
        let problems = match self.diagnostics().and_then(worst_problems) {
            Some(problems) => format!(" ({problems})"),
            None => String::new(),
        };
        format!("{unsaved_mark}{}{problems} - rigreel", printable(&name))
    }

    fn poll_workers(&mut self, context: &Context) {
        while let Some(loaded) = self.reload.poll() {
            self.accept(loaded, context);
        }
        if let Some(outcome) = self.render.poll() {
            self.status = match outcome {
                Ok(message) => Status::info(message),
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    Status::info("Cancelled; nothing was written")
                }
                Err(error) => Status::error(error.to_string()),
            };
        }
        if self.render.was_signalled() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn accept(&mut self, loaded: Loaded, context: &Context) {
        let is_another_scene = self.paths.first() != loaded.paths.first();
        self.paths = loaded.paths;
        if is_another_scene {
            let stem = self.paths.first().and_then(|path| path.file_stem()).unwrap_or_default();
            self.render.film_path = format!("out/{}.mp4", stem.to_string_lossy());
            self.free_camera = None;
            self.edit_mode.editor = Editor::default();
        }
        self.edit_mode.editor.close_outdated_files();

        match loaded.scene {
            Ok(scene) => {
                let scene = Arc::new(scene);
                self.review = ReviewWorker::start(Arc::clone(&scene), context.clone());
                self.scene = Some(scene);
                self.load_error = None;
                self.layers.forget_scene();
                if !loaded.is_for_edit {
                    self.status = Status::info(if is_another_scene { "Loaded" } else { "Reloaded" });
                }
            }
            Err(error) => {
                self.load_error = Some(error);
                self.status = Status::error("The files do not load; the panel says why");
            }
        }
        if let Some(path) = self.edit_mode.editor.conflicts().first() {
            self.status = Status::error(format!(
                "{path} has changed on disk; this still shows your edits, and Save will ask which to keep"
            ));
        }
        if let Some(cause) = loaded.watch_error {
            self.status = Status::error(format!("Saves cannot be watched ({cause}); press F5 to reload"));
        }
    }

    fn open_dropped_files(&mut self, context: &Context) {
        let dropped: Vec<_> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if dropped.is_empty() {
            return;
        }
        if self.edit_mode.editor.is_dirty() {
            self.status = Status::error("Save or undo your edits before opening another file");
        } else {
            self.reload.open_dropped(dropped);
        }
    }

    fn advance_playhead(&mut self, context: &Context) {
        if let Some(scene) = &self.scene
            && let Some(wait) = self.transport.advance(context.input(|input| input.time), scene)
        {
            context.request_repaint_after(wait);
        }
    }

    #[cfg(feature = "sound")]
    fn play_sound(&mut self) {
        let is_audible = self.transport.is_playing() && self.transport.speed == 1.0;
        let playhead = match &self.scene {
            Some(scene) if is_audible => Some((&scene.soundtrack, self.transport.time(scene))),
            _ => None,
        };
        if let Err(cause) = self.speaker.follow(playhead) {
            self.status = Status::error(cause);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        Panel::top("tools").show(ui, |ui| toolbars::show_view_tools(ui, self));
        if self.edit_mode.is_on {
            Panel::top("edit").show(ui, |ui| editing::toolbar::show(ui, self));
        }
        Panel::bottom("output").show(ui, |ui| toolbars::show_output_tools(ui, self));
        Panel::bottom("time").show(ui, |ui| {
            toolbars::show_transport_tools(ui, self);
            timeline::show(ui, self);
        });
        let widest = 0.35 * ui.available_width();
        Panel::right("findings")
            .default_size(290.0)
            .size_range(widest.min(150.0)..=widest)
            .show(ui, |ui| sidebar::show(ui, self));
        CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, self));
    }

    fn update_title(&mut self, context: &Context) {
        let title = self.title();
        if title != self.shown_title && !self.paths.is_empty() {
            self.shown_title.clone_from(&title);
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    // The default grey is too dim for file names and advice.
    context.all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        style.visuals.weak_text_alpha = 0.72;
        style.visuals.error_fg_color = Color32::from_rgb(255, 110, 100);
    });
}

/// A count of the errors, or else of the unmatched bones. `None` if there are neither.
fn worst_problems(diagnostics: &Diagnostics) -> Option<String> {
    let errors = diagnostics.count(Severity::Error);
    let unmatched = diagnostics.unmatched_bones().len();
    if errors > 0 {
        Some(counted(errors, "error", "errors"))
    } else if unmatched > 0 {
        Some(counted(unmatched, "unmatched bone", "unmatched bones"))
    } else {
        None
    }
}
