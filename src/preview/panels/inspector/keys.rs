//! The frame and the ease of the keys that are selected.

use eframe::egui::{ComboBox, Id, Ui};

use super::entry;
use super::fields::{self, FACTOR, Unit};
use crate::anim::Ease;
use crate::base::diagnostic::counted;
use crate::document::NAMED_EASES;
use crate::edit::keys::{self, KeyTimes, ListKind};
use crate::preview::app::App;
use crate::preview::timeline::key_edits::{easable, ease_of};
use crate::scene::Scene;

const BEZIER: &str = "Bézier";
/// What a Bézier ease starts as, which is CSS's `ease-in-out`.
const FIRST_HANDLES: [f32; 4] = [0.42, 0.0, 0.58, 1.0];

pub fn show(ui: &mut Ui, app: &mut App, scene: &Scene) {
    let rows = app.rows();
    let selected = app.timeline.selected.in_rows(&rows);
    let Some(first) = selected.iter().map(|&key| rows.time(key)).reduce(f64::min) else { return };
    fields::heading(ui, "Selected", &counted(selected.len(), "key", "keys"));
    // It can only be typed in, since a drag would renumber the keys under it.
    let frames = Unit { speed: 0.0, decimals: 1, range: 0.0..=1e6 };
    if let Some((_, frame)) = fields::number(ui, "At frame", first * scene.fps(), frames) {
        let moved = |&key| {
            (
                rows.key_ref(key),
                rows.lists[key.list].clock.list_time(rows.time(key) + frame / scene.fps() - first),
            )
        };
        let moves: Vec<_> = selected.iter().map(moved).collect();
        if let Some(keys) = app
            .edit(|transaction, moment| keys::retime(transaction, &moves, KeyTimes::in_scene(moment.scene)))
        {
            app.timeline.selected = keys.into_iter().collect();
        }
        return;
    }

    if let [key] = selected[..]
        && rows.lists[key.list].list.kind == ListKind::Entries
    {
        return entry::show(ui, app, &rows, key);
    }

    let mut eases = easable(&rows, selected).into_iter().map(|key| ease_of(&rows, key));
    let Some(ease) = eases.next() else { return };
    let ease = eases.all(|other| other == ease).then_some(ease);
    fields::line(ui, "Ease", |ui| {
        let menu = ComboBox::from_id_salt("ease").height(400.0).selected_text(ease.map_or("mixed", name_of));
        menu.show_ui(ui, |ui| ease_choices(ui, app, ease)).response.accessible_name("Ease");
    });
    if let Some(Ease::Bezier(handles)) = ease {
        show_handles(ui, app, handles);
    }
}

/// The entries of a menu that sets the ease of the selected keys.
pub fn ease_choices(ui: &mut Ui, app: &mut App, current: Option<Ease>) {
    let choices = NAMED_EASES.map(|(_, ease)| ease).into_iter().chain([Ease::Bezier(FIRST_HANDLES)]);
    for ease in choices {
        if ui.selectable_label(current.map(name_of) == Some(name_of(ease)), name_of(ease)).clicked() {
            app.set_ease(Id::unique("ease"), Some(ease));
        }
    }
    if ui
        .selectable_label(false, "default")
        .on_hover_text("That of the motion, the path or the camera")
        .clicked()
    {
        app.set_ease(Id::unique("ease"), None);
    }
}

fn name_of(ease: Ease) -> &'static str {
    NAMED_EASES.iter().find(|&&(_, named)| named == ease).map_or(BEZIER, |&(name, _)| name)
}

fn show_handles(ui: &mut Ui, app: &mut App, mut handles: [f32; 4]) {
    fields::line(ui, "Handles", |ui| {
        let width = ((ui.available_width() - 16.0) / 4.0).max(20.0);
        for (index, name) in ["x1", "y1", "x2", "y2"].into_iter().enumerate() {
            let range = if index % 2 == 0 { 0.0..=1.0 } else { -Ease::MAX_HANDLE..=Ease::MAX_HANDLE };
            if let Some((id, value)) =
                fields::number_box(ui, name, handles[index].into(), &FACTOR.within(range), width, None)
            {
                handles[index] = value as f32;
                app.set_ease(id, Some(Ease::Bezier(handles)));
            }
        }
    });
}
