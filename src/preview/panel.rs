//! The panel on the right: unmatched bone names, the other diagnostics, the faults in the film, and the actors' bones.

use eframe::egui::{self, RichText, Ui};

use super::app::{Action, App};
use super::overlays::ChosenBone;
use crate::anim::Bone;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Severity, counted, printable};

const INDENT: f32 = 10.0;
/// Deeper bones are indented no further, so that a long chain stays readable.
const DEEPEST_INDENT: usize = 10;

pub fn show(ui: &mut Ui, app: &mut App) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        // A save that cannot even be parsed has no list of its own, so the last good scene's stays.
        let lists =
            app.diagnostics().into_iter().chain(app.scene.as_deref().map(|scene| scene.diagnostics()));
        unmatched_bones(ui, lists.into_iter().find(|found| !found.unmatched_bones().is_empty()));
        other_diagnostics(ui, app.diagnostics());
        faults(ui, app);
        actors(ui, app);
    });
}

fn heading(ui: &mut Ui, text: &str, count: usize) {
    ui.add_space(8.0);
    ui.label(RichText::new(format!("{text} ({count})")).strong());
    ui.separator();
    if count == 0 {
        ui.weak("None");
    }
}

fn unmatched_bones(ui: &mut Ui, found: Option<&Diagnostics>) {
    let bones = found.map_or(&[][..], Diagnostics::unmatched_bones);
    heading(ui, "Unmatched bone names", bones.len());
    for of_one_actor in bones.chunk_by(|a, b| a.actor() == b.actor()) {
        ui.weak(format!("in the motion of {}", printable(of_one_actor[0].actor())));
        for bone in of_one_actor {
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(printable(bone.name())).monospace().color(ui.visuals().warn_fg_color));
                ui.label(
                    bone.suggestion().map_or("no bone is close".into(), |name| {
                        format!("did you mean {}?", printable(name))
                    }),
                );
            });
        }
    }
}

fn other_diagnostics(ui: &mut Ui, found: Option<&Diagnostics>) {
    let mut others: Vec<_> = found
        .into_iter()
        .flat_map(Diagnostics::iter)
        .filter(|d| d.code() != Code::UnmatchedBone.name())
        .collect();
    others.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity()));
    heading(ui, "Other problems", others.len());
    others.into_iter().for_each(|diagnostic| one_diagnostic(ui, diagnostic));
}

fn faults(ui: &mut Ui, app: &mut App) {
    let Some(fps) = app.scene.as_ref().map(|scene| scene.fps()) else { return };
    if !app.reviewer.is_done() {
        ui.add_space(8.0);
        ui.weak("Watching the film...");
        return;
    }
    heading(ui, "Faults in the film", app.reviewer.faults().count());
    let mut wanted = None;
    for fault in app.reviewer.faults() {
        if ui.link(fault.code()).on_hover_text("Go to where it starts").clicked() {
            wanted = fault.span();
        }
        one_diagnostic(ui, fault);
    }
    if let Some(span) = wanted {
        app.perform(Action::Seek((span.start * fps).round() as i64), ui.ctx());
    }
}

fn one_diagnostic(ui: &mut Ui, diagnostic: &Diagnostic) {
    let colour = match diagnostic.severity() {
        Severity::Error => ui.visuals().error_fg_color,
        Severity::Warning => ui.visuals().warn_fg_color,
        Severity::Note => ui.visuals().hyperlink_color,
    };
    let file =
        diagnostic.file().and_then(|file| file.file_name()).map(|name| printable(&name.to_string_lossy()));
    let position =
        diagnostic.line().zip(diagnostic.column()).map(|(line, column)| format!(":{line}:{column}"));
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(diagnostic.severity().to_string()).color(colour));
        ui.weak(file.unwrap_or_default() + &position.unwrap_or_default());
    });
    ui.label(RichText::new(diagnostic.message()).color(ui.visuals().strong_text_color()));
    diagnostic.help().map(|help| ui.label(help));
    if diagnostic.repeats() > 0 {
        ui.weak(format!("and {} more like this", diagnostic.repeats()));
    }
    ui.add_space(6.0);
}

fn actors(ui: &mut Ui, app: &mut App) {
    let scene = app.scene.clone();
    let actors = scene.as_deref().map_or(&[][..], |scene| &scene.objects[..scene.actor_count]);
    let chosen = scene.as_deref().and_then(|scene| app.overlays.chosen_in(scene));
    heading(ui, "Actors", actors.len());
    for (index, actor) in actors.iter().enumerate() {
        let title = format!("{}, {}", printable(&actor.name), counted(actor.bones().len(), "bone", "bones"));
        egui::CollapsingHeader::new(title).id_salt(index).default_open(index == 0).show_unindented(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                for (bone, depth) in tree_order(actor.bones()) {
                    let (name, is_chosen) = (&actor.bones()[bone].name, chosen == Some((index, bone)));
                    ui.horizontal(|ui| {
                        ui.add_space(INDENT * (1 + depth.min(DEEPEST_INDENT)) as f32);
                        if ui
                            .selectable_label(is_chosen, printable(name))
                            .on_hover_text("Show its weights")
                            .clicked()
                        {
                            app.overlays.chosen =
                                (!is_chosen).then(|| ChosenBone { actor: index, name: name.clone() });
                        }
                    });
                }
            },
        );
    }
}

/// Each bone and its depth, with children straight after their parent.
fn tree_order(bones: &[Bone]) -> Vec<(usize, usize)> {
    let (mut children, mut pending) = (vec![Vec::new(); bones.len()], Vec::new());
    for (index, bone) in bones.iter().enumerate().rev() {
        match bone.parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 0)),
        }
    }
    let next = || {
        let (bone, depth) = pending.pop()?;
        pending.extend(children[bone].iter().map(|&child| (child, depth + 1)));
        Some((bone, depth))
    };
    std::iter::from_fn(next).collect()
}
