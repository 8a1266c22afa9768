//! The window's state, and the order of the work in each pass over it.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{
    CentralPanel, Color32, Context, Panel, RawInput, SurrenderFocusOn, Theme, Ui, ViewportCommand,
};

use super::Preview;
use super::commands::KeyboardHolders;
use super::editing::{self, Editing};
use super::input_queue::InputQueue;
use super::latency::LatencyLog;
use super::message::Status;
use super::panels::{inspector, menu_bar, outliner, problems, shortcuts, status_bar};
use super::selection::Selection;
#[cfg(feature = "sound")]
use super::speaker::Speaker;
use super::timeline::{self, Timeline};
use super::transport::Transport;
use super::viewport::{self, Layers, ViewOptions};
use super::workers::{DialogWorker, ReloadWorker, RenderWorker, ReviewWorker};
use crate::base::diagnostic::{Diagnostics, Severity, counted, printable};
use crate::base::error::{Error, ErrorKind};
use crate::edit::Editor;
use crate::render::Backend;
use crate::scene::Scene;

pub struct App {
    pub context: Context,
    pub reload: ReloadWorker,
    /// The files that are open: a scene, or the separate files that make one.
    pub paths: Vec<PathBuf>,
    /// The last scene that loaded.
    pub scene: Option<Arc<Scene>>,
    /// Why the files as they now are do not load.
    pub load_error: Option<Error>,
    pub review: ReviewWorker,
    pub editor: Editor,
    pub editing: Editing,
    pub selection: Selection,
    /// What the command line asked to select, until a scene has loaded.
    pub wanted_selection: Option<String>,
    pub transport: Transport,
    #[cfg(feature = "sound")]
    speaker: Speaker,
    pub view: ViewOptions,
    pub timeline: Timeline,
    pub outliner: outliner::Outliner,
    pub shows_shortcuts: bool,
    pub backend: Backend,
    pub layers: Layers,
    pub render: RenderWorker,
    pub dialog: DialogWorker,
    pub status: Status,
    pub latency: LatencyLog,
    pub keyboard_holders: KeyboardHolders,
    input_queue: InputQueue,
    /// The title as it was last sent to the window system.
    shown_title: String,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.input_queue.ration(&mut input.events);
        if !self.input_queue.is_empty() {
            context.request_repaint();
        }
    }
}

impl App {
    pub fn new(preview: Preview, context: &Context) -> Self {
        set_style(context);
        let paused_at = preview.paused_at.or(preview.selected.as_ref().map(|_| 0.0));
        Self {
            context: context.clone(),
            reload: ReloadWorker::start(preview.loader, preview.paths, context.clone()),
            paths: Vec::new(),
            scene: None,
            load_error: None,
            review: ReviewWorker::default(),
            editor: Editor::default(),
            editing: Editing::default(),
            selection: Selection::Nothing,
            wanted_selection: preview.selected,
            transport: Transport::new(paused_at),
            #[cfg(feature = "sound")]
            speaker: Speaker::default(),
            view: ViewOptions::default(),
            timeline: Timeline::default(),
            outliner: outliner::Outliner::default(),
            shows_shortcuts: false,
            backend: preview.backend,
            layers: Layers::new(),
            render: RenderWorker::new(),
            dialog: DialogWorker::default(),
            status: Status::default(),
            latency: LatencyLog::from_environment(),
            keyboard_holders: KeyboardHolders::default(),
            input_queue: InputQueue::default(),
            shown_title: String::new(),
        }
    }

    /// One pass over the whole window. Input comes first, so that the picture of the same pass can show what it did.
    pub fn show(&mut self, ui: &mut Ui) {
        self.latency.start_pass();
        self.poll_workers();
        self.open_dropped_files();
        self.handle_keys();
        self.follow_operation();
        self.advance_playhead();
        #[cfg(feature = "sound")]
        self.play_sound();
        self.show_panels(ui);
        shortcuts::show(self);
        editing::prompt::show(self);
        self.finish_idle_gesture();
        self.keyboard_holders = KeyboardHolders::now(&self.context);
        self.update_title();
        self.latency.end_pass(self.reload.is_behind());
    }

    /// The diagnostics of the files as they now are.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        self.load_error.as_ref().map(Error::diagnostics).or(self.scene.as_deref().map(Scene::diagnostics))
    }

    /// The title counts what is wrong, which then shows even when the window is behind a text editor.
    pub fn title(&self) -> String {
        let name = self.paths.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        let unsaved_mark = if self.editor.is_dirty() { "*" } else { "" };
        let problems = match self.diagnostics().and_then(worst_problems) {
            Some(problems) => format!(" ({problems})"),
            None => String::new(),
        };
        format!("{unsaved_mark}{}{problems} - rigreel", printable(&name))
    }

    fn poll_workers(&mut self) {
        while let Some(loaded) = self.reload.poll() {
            self.accept(loaded);
        }
        if let Some((purpose, paths)) = self.dialog.poll() {
            self.use_chosen_files(purpose, paths);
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
            self.context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn advance_playhead(&mut self) {
        if let Some(scene) = &self.scene
            && let Some(wait) = self.transport.advance(self.context.input(|input| input.time), scene)
        {
            self.context.request_repaint_after(wait);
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

    /// Each panel keeps its size whatever it shows, so that the picture does too.
    fn show_panels(&mut self, ui: &mut Ui) {
        let room = ui.available_size();
        Panel::top("menus").show(ui, |ui| menu_bar::show(ui, self));
        Panel::bottom("status").exact_size(28.0).show(ui, |ui| status_bar::show(ui, self));
        Panel::bottom("timeline")
            .resizable(true)
            .default_size(0.29 * room.y)
            .size_range(90.0..=(0.6 * room.y).max(90.0))
            .show(ui, |ui| timeline::show(ui, self));
        let widths = 110.0..=(0.3 * room.x).max(110.0);
        Panel::right("inspector").default_size(290.0).size_range(widths.clone()).show(ui, |ui| {
            let height = ui.available_height();
            Panel::bottom("problems")
                .resizable(true)
                .default_size(0.33 * height)
                .size_range(40.0..=(0.8 * height).max(40.0))
                .show(ui, |ui| problems::show(ui, self));
            inspector::show(ui, self);
        });
        // After the inspector, so that a number which is being typed goes to what was chosen before a click here.
        Panel::left("outliner")
            .default_size(210.0)
            .size_range(widths)
            .show(ui, |ui| outliner::show(ui, self));
        CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, self));
    }

    fn update_title(&mut self) {
        let title = self.title();
        if title != self.shown_title && !self.paths.is_empty() {
            self.shown_title.clone_from(&title);
            self.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    // A number that is being typed must be taken before the click that ends it does anything else.
    context.options_mut(|options| options.input_options.surrender_focus_on = SurrenderFocusOn::Presses);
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
