//! The panel at the bottom right: unmatched bone names, the other diagnostics, and the faults in the film.

use std::cmp::Reverse;

use eframe::egui::{RichText, ScrollArea, Ui};

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Severity, UnmatchedBone, printable};
use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::message;

pub fn show(ui: &mut Ui, app: &mut App) {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        show_unmatched_bones(ui, unmatched_bones(app));
        show_other_diagnostics(ui, app.diagnostics());
        show_faults(ui, app);
    });
}

fn heading(ui: &mut Ui, text: &str, count: usize) {
    let text = RichText::new(format!("{text} ({count})"));
    ui.add_space(4.0);
    ui.label(if count == 0 { text.weak() } else { text.strong() });
}

/// A save that cannot even be parsed has no list of its own, so the last good scene's stays.
fn unmatched_bones(app: &App) -> &[UnmatchedBone] {
    let latest = app.diagnostics().map(Diagnostics::unmatched_bones).unwrap_or_default();
    match &app.scene {
        Some(scene) if latest.is_empty() => scene.diagnostics().unmatched_bones(),
        _ => latest,
    }
}

fn show_unmatched_bones(ui: &mut Ui, bones: &[UnmatchedBone]) {
    heading(ui, "Unmatched bone names", bones.len());
    for of_one_actor in bones.chunk_by(|a, b| a.actor() == b.actor()) {
        ui.weak(format!("in the motion of {}", printable(of_one_actor[0].actor())));
        for bone in of_one_actor {
            let hint = match bone.suggestion() {
                Some(name) => format!("did you mean {}?", printable(name)),
                None => "no bone is close".to_owned(),
            };
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(printable(bone.name())).monospace().color(ui.visuals().warn_fg_color));
                ui.label(hint);
            });
        }
    }
}

fn show_other_diagnostics(ui: &mut Ui, diagnostics: Option<&Diagnostics>) {
    let all = diagnostics.into_iter().flat_map(Diagnostics::iter);
    let mut others: Vec<_> =
        all.filter(|diagnostic| diagnostic.code() != Code::UnmatchedBone.name()).collect();
    others.sort_by_key(|diagnostic| Reverse(diagnostic.severity()));
    heading(ui, "Other problems", others.len());
    for diagnostic in others {
        show_diagnostic(ui, diagnostic);
    }
}

fn show_faults(ui: &mut Ui, app: &mut App) {
    let Some(scene) = &app.scene else { return };
    if !app.review.is_done() {
        ui.add_space(4.0);
        ui.weak("Watching the film...");
        return;
    }
    heading(ui, "Faults in the film", app.review.faults().count());
    let mut clicked_span = None;
    for fault in app.review.faults() {
        if ui.link(fault.code()).on_hover_text("Go to where it starts").clicked() {
            clicked_span = fault.span();
        }
        show_diagnostic(ui, fault);
    }
    if let Some(span) = clicked_span {
        let frame_number = (span.start * scene.fps()).round() as i64;
        app.perform(Action::Seek(frame_number));
    }
}

fn show_diagnostic(ui: &mut Ui, diagnostic: &Diagnostic) {
    let colour = match diagnostic.severity() {
        Severity::Error => ui.visuals().error_fg_color,
        Severity::Warning => ui.visuals().warn_fg_color,
        Severity::Note => ui.visuals().hyperlink_color,
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(diagnostic.severity().to_string()).color(colour));
        ui.weak(short_location(diagnostic));
    });
    ui.label(message::styled(ui, diagnostic.message(), ui.visuals().strong_text_color()));
    if let Some(help) = diagnostic.help() {
        ui.label(message::styled(ui, help, ui.visuals().text_color()));
    }
    if diagnostic.repeats() > 0 {
        ui.weak(format!("and {} more like this", diagnostic.repeats()));
    }
    ui.add_space(6.0);
}

/// `scene.json:3:14`, or as much of that as is known.
fn short_location(diagnostic: &Diagnostic) -> String {
    let name = diagnostic.file().and_then(|file| file.file_name()).unwrap_or_default();
    let name = printable(&name.to_string_lossy());
    match diagnostic.line().zip(diagnostic.column()) {
        Some((line, column)) => format!("{name}:{line}:{column}"),
        None => name,
    }
}
