//! Saves the edits, and asks first whenever they or another program's changes would be lost.

use std::path::PathBuf;

use eframe::egui::{Id, Modal, ViewportCommand};

use crate::base::diagnostic::{listed, quoted_path};
use crate::base::error::Result;
use crate::edit::Editor;
use crate::preview::app::App;
use crate::preview::message::{self, Status};

/// What happens once the edits have been saved or dropped.
#[derive(Clone, PartialEq)]
pub enum Sequel {
    Stay,
    Close,
    New,
    Open(Vec<PathBuf>),
}

#[derive(Clone)]
pub enum Prompt {
    /// Asks whether to save before the scene is left.
    Leaving(Sequel),
    /// Asks whether to save over another program's changes.
    Overwriting(Sequel),
}

#[derive(Clone, Copy)]
enum Answer {
    KeepEdits,
    DiscardEdits,
    GoBack,
}

/// Holds the window open while there are unsaved edits, and shows the prompt if there is one.
pub fn show(app: &mut App) {
    if app.context.input(|input| input.viewport().close_requested()) && app.editor.is_dirty() {
        app.context.send_viewport_cmd(ViewportCommand::CancelClose);
        app.finish_gesture();
        app.editing.prompt = Some(Prompt::Leaving(Sequel::Close));
    }
    let Some(prompt) = app.editing.prompt.clone() else { return };
    let Some(answer) = ask(app, &prompt) else { return };
    app.editing.prompt = None;
    match (answer, prompt) {
        (Answer::KeepEdits, Prompt::Leaving(sequel)) => app.save_or_ask(sequel),
        (Answer::KeepEdits, Prompt::Overwriting(sequel)) => app.save_with(Editor::overwrite, sequel),
        (Answer::DiscardEdits, Prompt::Leaving(sequel) | Prompt::Overwriting(sequel)) => {
            app.editor = Editor::default();
            app.editing.forget_scene();
            app.timeline.selected.clear();
            app.status = Status::default();
            app.send_edits();
            app.go_on(sequel);
        }
        (Answer::GoBack, _) => {}
    }
}

/// `None` until the user answers.
fn ask(app: &App, prompt: &Prompt) -> Option<Answer> {
    let (question, labels) = match prompt {
        Prompt::Leaving(Sequel::Close) => {
            ("There are unsaved edits.".to_owned(), ["Save and close", "Close without saving"])
        }
        Prompt::Leaving(_) => ("There are unsaved edits.".to_owned(), ["Save them first", "Drop my edits"]),
        Prompt::Overwriting(_) => {
            let paths = app.editor.conflicts().join(" and ");
            (format!("Another program has changed {paths}."), ["Overwrite it", "Drop my edits"])
        }
    };
    let mut clicked = None;
    let modal = Modal::new(Id::unique("question")).show(&app.context, |ui| {
        ui.label(message::styled(ui, &question, ui.visuals().text_color()));
        ui.horizontal(|ui| {
            let answers = [Answer::KeepEdits, Answer::DiscardEdits, Answer::GoBack];
            for (label, answer) in labels.into_iter().chain(["Go back"]).zip(answers) {
                if ui.button(label).clicked() {
                    clicked.get_or_insert(answer);
                }
            }
        });
    });
    if modal.should_close() { clicked.or(Some(Answer::GoBack)) } else { clicked }
}

impl App {
    pub fn leave_scene(&mut self, sequel: Sequel) {
        if self.editor.is_dirty() {
            self.editing.prompt = Some(Prompt::Leaving(sequel));
        } else {
            self.go_on(sequel);
        }
    }

    /// Saves the edits, unless another program has changed their files.
    pub fn save_or_ask(&mut self, sequel: Sequel) {
        if self.editor.conflicts().is_empty() {
            self.save_with(Editor::save, sequel);
        } else {
            self.editing.prompt = Some(Prompt::Overwriting(sequel));
        }
    }

    fn save_with(&mut self, save: fn(&mut Editor) -> Result<()>, sequel: Sequel) {
        let paths: Vec<_> = self
            .editor
            .unsaved_edits()
            .into_iter()
            .map(|(path, _)| path.to_string_lossy().into_owned())
            .collect();
        let outcome = save(&mut self.editor);
        self.send_edits();
        self.status = match (&outcome, self.paths.first()) {
            (Err(error), _) => Status::error(error.to_string()),
            (Ok(()), Some(open)) if paths.is_empty() => {
                Status::info(format!("{} has no unsaved edits", quoted_path(open)))
            }
            (Ok(()), _) => Status::info(format!("Saved {}", listed(paths.iter().map(String::as_str)))),
        };
        if outcome.is_ok() {
            self.go_on(sequel);
        }
    }

    fn go_on(&mut self, sequel: Sequel) {
        match sequel {
            Sequel::Stay => {}
            Sequel::Close => self.context.send_viewport_cmd(ViewportCommand::Close),
            Sequel::New => self.new_scene(),
            Sequel::Open(paths) => self.open(paths),
        }
    }
}
