//! Edit mode: its tools and keys, and the questions that it asks before anything is lost.

use eframe::egui::{self, Key, Modifiers, Ui};
use glam::{DAffine3, DVec3};

use super::app::App;
use super::picking::{self, Drag};
use crate::base::diagnostic::printable;
use crate::base::error::Result;
use crate::edit::{Change, Editor, NewItem};
use crate::scene::Scene;

/// What one key press does: metres, degrees and ratios. A lamp goes by a third of a stop.
const NUDGE: f64 = 0.5;
const TURN: f64 = 15.0;
const GROWTH: f64 = 1.25;
const LAMP_RAISE: f64 = 0.1;
const BRIGHTENING: f64 = 1.259_921_049_894_873;
/// With Shift, a move or a turn is this share of the usual.
const FINE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Right, up and toward the viewer, along the nearest axes of the world.
    Move([i8; 3]),
    Turn(i8),
    Grow(i8),
    Duplicate,
    Delete,
    Lamp,
    RaiseLamp(i8),
    Brighten(i8),
    Undo,
    Redo,
    Save,
}

/// Each with its button's label. Those with more modifiers come first, since egui lets a key match with Shift held.
const TOOLS: [(Modifiers, Key, Tool, &str); 22] = [
    (Modifiers::COMMAND, Key::S, Tool::Save, "Save"),
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Tool::Redo, ""),
    (Modifiers::COMMAND, Key::Z, Tool::Undo, "Undo"),
    (Modifiers::COMMAND, Key::Y, Tool::Redo, "Redo"),
    (Modifiers::NONE, Key::ArrowLeft, Tool::Move([-1, 0, 0]), ""),
    (Modifiers::NONE, Key::ArrowRight, Tool::Move([1, 0, 0]), ""),
    (Modifiers::NONE, Key::ArrowUp, Tool::Move([0, 0, -1]), ""),
    (Modifiers::NONE, Key::ArrowDown, Tool::Move([0, 0, 1]), ""),
    (Modifiers::NONE, Key::Q, Tool::Move([0, -1, 0]), "Lower"),
    (Modifiers::NONE, Key::E, Tool::Move([0, 1, 0]), "Raise"),
    (Modifiers::NONE, Key::A, Tool::Turn(1), "Turn left"),
    (Modifiers::NONE, Key::D, Tool::Turn(-1), "Turn right"),
    (Modifiers::NONE, Key::Minus, Tool::Grow(-1), "Shrink"),
    (Modifiers::NONE, Key::Equals, Tool::Grow(1), "Grow"),
    (Modifiers::NONE, Key::Plus, Tool::Grow(1), ""),
    (Modifiers::NONE, Key::B, Tool::Duplicate, "Duplicate"),
    (Modifiers::NONE, Key::Delete, Tool::Delete, "Delete"),
    (Modifiers::NONE, Key::L, Tool::Lamp, "Lamp"),
    (Modifiers::NONE, Key::OpenBracket, Tool::RaiseLamp(-1), "Lamp down"),
    (Modifiers::NONE, Key::CloseBracket, Tool::RaiseLamp(1), "Lamp up"),
    (Modifiers::NONE, Key::Comma, Tool::Brighten(-1), "Dimmer"),
    (Modifiers::NONE, Key::Period, Tool::Brighten(1), "Brighter"),
];

impl Tool {
    fn needs_item(self) -> bool {
        !matches!(self, Self::Undo | Self::Redo | Self::Save)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    /// Whether to save before the window closes.
    Closing,
    /// Whether to save over another program's changes.
    Overwriting { then_close: bool },
}

#[derive(Default)]
pub struct Editing {
    pub is_on: bool,
    pub editor: Editor,
    pub drag: Option<Drag>,
    pub question: Option<Question>,
}

impl App {
    /// Before the window's own keys, which keep their meaning while nothing is chosen.
    pub fn take_edit_keys(&mut self, context: &egui::Context) {
        let (has_item, is_typing) = (self.editing.editor.chosen.is_some(), context.text_edit_focused());
        for (modifiers, key, tool, _) in TOOLS
            .into_iter()
            .filter(|own| (has_item || !own.2.needs_item()) && (!is_typing || own.2 == Tool::Save))
        {
            let is_fine = context.input(|input| input.modifiers.shift);
            for _ in 0..context.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                self.use_tool(tool, if is_fine { FINE } else { 1.0 }, context);
            }
        }
    }

    /// From the space that the chosen item's position is in, to the world.
    pub fn chosen_space(&self, scene: &Scene) -> DAffine3 {
        let (t, item) = (self.transport.time(scene), self.editing.editor.chosen.as_ref());
        item.and_then(|item| picking::space_of(item, scene, t)).unwrap_or_default()
    }

    fn use_tool(&mut self, tool: Tool, share: f64, context: &egui::Context) {
        let Some(scene) = self.scene.clone() else { return };
        let ratio = |base: f64, way: i8| if way > 0 { base } else { 1.0 / base };
        let change = match tool {
            Tool::Save => return self.save_edits(false, false, context),
            Tool::Undo | Tool::Redo => {
                let (editor, is_undo) = (&mut self.editing.editor, tool == Tool::Undo);
                let did = if is_undo { editor.undo() } else { editor.redo() };
                return self.edited(Ok(did));
            }
            Tool::Move([right, up, toward]) => {
                let across = self.shot(&scene).world_to_camera().matrix3.transpose().x_axis;
                let across = if across.x.abs() >= across.z.abs() {
                    DVec3::X * across.x.signum()
                } else {
                    DVec3::Z * across.z.signum()
                };
                let way = across * f64::from(right)
                    + DVec3::Y * f64::from(up)
                    + across.cross(DVec3::Y) * f64::from(toward);
                Change::Move(picking::into_space(self.chosen_space(&scene), way * NUDGE * share))
            }
            Tool::Turn(way) => {
                let object = self.editing.editor.chosen.as_ref().and_then(|item| item.object_in(&scene));
                Change::Turn {
                    by: TURN * share * f64::from(way),
                    from: object.map_or(0.0, |object| scene.objects[object].rotation.y),
                }
            }
            Tool::Grow(way) => Change::Scale(ratio(GROWTH, way)),
            Tool::Duplicate => Change::Duplicate,
            Tool::Delete => Change::Delete,
            Tool::Lamp => Change::ToggleLamp,
            Tool::RaiseLamp(way) => Change::RaiseLamp(LAMP_RAISE * f64::from(way)),
            Tool::Brighten(way) => Change::Brighten(ratio(BRIGHTENING, way)),
        };
        let outcome = self.editing.editor.apply(change);
        self.edited(outcome);
    }

    /// Shows the result of an edit, which says whether it changed anything.
    pub fn edited(&mut self, outcome: Result<bool>) {
        match outcome {
            Ok(true) => {
                self.source.show_drafts(self.editing.editor.unsaved());
                self.say(
                    if self.editing.editor.is_dirty() { "Not yet saved" } else { "The same as is saved" },
                    false,
                );
            }
            Ok(false) => self.say("That changes nothing", false),
            Err(error) => self.say(error.to_string(), true),
        }
    }

    fn save_edits(&mut self, overwrites: bool, then_close: bool, context: &egui::Context) {
        if !overwrites && !self.editing.editor.conflicts().is_empty() {
            self.editing.question = Some(Question::Overwriting { then_close });
            return;
        }
        let saved = self.editing.editor.save(overwrites);
        self.source.show_drafts(self.editing.editor.unsaved());
        match saved {
            Ok(()) if then_close => context.send_viewport_cmd(egui::ViewportCommand::Close),
            Ok(()) => self.say("Saved", false),
            Err(error) => self.say(error.to_string(), true),
        }
    }

    /// Holds the window open while there are unsaved edits, and asks whatever is to be asked.
    pub fn guard_edits(&mut self, context: &egui::Context) {
        if context.input(|input| input.viewport().close_requested()) && self.editing.editor.is_dirty() {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.editing.question = Some(Question::Closing);
        }
        let Some(question) = self.editing.question else { return };
        let (words, [keep, drop], then_close) = match question {
            Question::Closing => {
                ("There are unsaved edits.".to_owned(), ["Save and close", "Close without saving"], true)
            }
            Question::Overwriting { then_close } => {
                let words =
                    format!("Another program has changed {}.", self.editing.editor.conflicts().join(" and "));
                (words, ["Overwrite it", "Drop my edits"], then_close)
            }
        };
        let modal = egui::Modal::new(egui::Id::unique("question")).show(context, |ui| {
            ui.label(words);
            ui.horizontal(|ui| [keep, drop, "Go back"].map(|label| ui.button(label).clicked())).inner
        });
        if modal.should_close() || modal.inner.contains(&true) {
            self.editing.question = None;
        }
        if modal.inner[0] {
            self.save_edits(question != Question::Closing, then_close, context);
        } else if modal.inner[1] {
            self.editing.editor = Editor::default();
            self.edited(Ok(true));
            then_close.then(|| context.send_viewport_cmd(egui::ViewportCommand::Close));
        }
    }
}

/// The row of buttons that edit mode adds.
pub fn tools(ui: &mut Ui, app: &mut App) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        let chosen = app.editing.editor.chosen.clone();
        ui.menu_button("Add", |ui| add_menu(ui, app));
        for (modifiers, key, tool, label) in TOOLS.into_iter().filter(|own| !own.3.is_empty()) {
            let is_ready = if tool == Tool::Save {
                app.editing.editor.is_dirty()
            } else {
                chosen.is_some() || !tool.needs_item()
            };
            let tip = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, key));
            if ui.add_enabled(is_ready, egui::Button::new(label)).on_hover_text(tip).clicked() {
                app.use_tool(tool, 1.0, ui.ctx());
            }
        }
    });
    ui.add_space(1.0);
}

/// For the file that is open, and for the chosen item's if that is another. It goes on the ground in the middle of the view.
fn add_menu(ui: &mut Ui, app: &mut App) {
    let Some(scene) = app.scene.clone() else { return };
    let chosen = app.editing.editor.chosen.clone();
    let mut files: Vec<_> =
        chosen.iter().map(|item| item.file.clone()).chain(app.paths.first().cloned()).collect();
    files.dedup();
    let mut is_empty = true;
    for file in files {
        for novelty in app.editing.editor.novelties(&file) {
            is_empty = false;
            let label = match &novelty {
                NewItem::Placement(mesh) => format!("Mesh {}", printable(mesh)),
                other => format!("{other:?}"),
            };
            if ui.button(label).on_hover_text(printable(&file.to_string_lossy())).clicked() {
                let stage = chosen
                    .as_ref()
                    .filter(|item| item.file == file)
                    .and_then(|item| scene.objects[item.object_in(&scene)?].stage);
                let at = picking::ground_in_view(app.shot(&scene));
                let at = stage
                    .and_then(crate::base::math::inverse)
                    .map_or(at, |to_level| to_level.transform_point3(at));
                let outcome = app.editing.editor.add(&file, &novelty, (at / NUDGE).round() * NUDGE);
                app.edited(outcome);
            }
        }
    }
    if is_empty {
        ui.weak("Only a scene or a Windage level can be added to; `rigreel import` makes a scene of this");
    }
}
