//! Saves the edits, and asks first whenever they or another program's changes would be lost.

use eframe::egui::{Context, Id, Modal, ViewportCommand};

use crate::base::error::Result;
use crate::edit::Editor;
use crate::preview::app::{App, Status};

#[derive(Clone, Copy, PartialEq)]
pub enum AfterSaving {
    StayOpen,
    Close,
}

#[derive(Clone, Copy)]
pub enum Prompt {
    /// Asks whether to save before the window closes.
    Closing,
    /// Asks whether to save over another program's changes.
    Overwriting(AfterSaving),
}

#[derive(Clone, Copy)]
enum Answer {
    KeepEdits,
    DiscardEdits,
    GoBack,
}

/// Holds the window open while there are unsaved edits, and shows the prompt if there is one.
pub fn show(context: &Context, app: &mut App) {
    if context.input(|input| input.viewport().close_requested()) && app.edit_mode.editor.is_dirty() {
        context.send_viewport_cmd(ViewportCommand::CancelClose);
        app.edit_mode.prompt = Some(Prompt::Closing);
    }
    let Some(prompt) = app.edit_mode.prompt else { return };
    let Some(answer) = ask(context, prompt, &app.edit_mode.editor) else { return };
    app.edit_mode.prompt = None;
    match (answer, prompt) {
        (Answer::KeepEdits, Prompt::Closing) => save_or_ask(context, app, AfterSaving::Close),
        (Answer::KeepEdits, Prompt::Overwriting(after)) => {
            let outcome = app.edit_mode.editor.overwrite();
            finish_saving(context, app, outcome, after);
        }
        (Answer::DiscardEdits, Prompt::Closing) => discard_edits(context, app, AfterSaving::Close),
        (Answer::DiscardEdits, Prompt::Overwriting(after)) => discard_edits(context, app, after),
        (Answer::GoBack, _) => {}
    }
}

/// Saves the edits, unless another program has changed their files.
pub fn save_or_ask(context: &Context, app: &mut App, after: AfterSaving) {
    if app.edit_mode.editor.conflicts().is_empty() {
        let outcome = app.edit_mode.editor.save();
        finish_saving(context, app, outcome, after);
    } else {
        app.edit_mode.prompt = Some(Prompt::Overwriting(after));
    }
}

/// `None` until the user answers.
fn ask(context: &Context, prompt: Prompt, editor: &Editor) -> Option<Answer> {
    let question = match prompt {
        Prompt::Closing => "There are unsaved edits.".to_owned(),
        Prompt::Overwriting(_) => {
            format!("Another program has changed {}.", editor.conflicts().join(" and "))
        }
    };
    let labels = match prompt {
        Prompt::Closing => ["Save and close", "Close without saving", "Go back"],
        Prompt::Overwriting(_) => ["Overwrite it", "Drop my edits", "Go back"],
    };
    let mut clicked = None;
    let modal = Modal::new(Id::unique("question")).show(context, |ui| {
        ui.label(question);
        ui.horizontal(|ui| {
            for (label, answer) in
                labels.into_iter().zip([Answer::KeepEdits, Answer::DiscardEdits, Answer::GoBack])
            {
                if ui.button(label).clicked() {
                    clicked.get_or_insert(answer);
                }
            }
        });
    });
    if modal.should_close() { clicked.or(Some(Answer::GoBack)) } else { clicked }
}

fn finish_saving(context: &Context, app: &mut App, outcome: Result<()>, after: AfterSaving) {
    app.reload.set_unsaved_edits(app.edit_mode.editor.unsaved_edits());
    match (outcome, after) {
        (Ok(()), AfterSaving::Close) => context.send_viewport_cmd(ViewportCommand::Close),
        (Ok(()), AfterSaving::StayOpen) => app.status = Status::info("Saved"),
        (Err(error), _) => app.status = Status::error(error.to_string()),
    }
}

fn discard_edits(context: &Context, app: &mut App, after: AfterSaving) {
    app.edit_mode.editor = Editor::default();
    app.show_edits();
    if after == AfterSaving::Close {
        context.send_viewport_cmd(ViewportCommand::Close);
    }
}
