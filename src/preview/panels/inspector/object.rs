//! Where an actor or a prop is, and how an actor is rigged.

use eframe::egui::{Button, ComboBox, TextEdit, Ui};
use glam::DVec3;

use super::fields::{self, DEGREES, FACTOR, METRES};
use crate::base::diagnostic::counted;
use crate::base::ids::ObjectId;
use crate::edit::keys::KeyTimes;
use crate::edit::placement::Placement;
use crate::edit::{Address, NewValue, clips};
use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::editing::Moment;
use crate::preview::panels::menu_bar::action_button;
use crate::scene::{Scene, SkeletonSource};

pub fn show(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId) {
    let object = &scene.objects[id];
    fields::heading(ui, if object.is_actor() { "Actor" } else { "Prop" }, &object.name);
    let is_whole = app.editing.moves_whole_path;
    fn placed(moment: Moment, id: ObjectId, is_whole: bool) -> Placement {
        Placement::new(moment.scene, id, moment.t, is_whole)
    }
    let t = app.transport.time(scene);
    let placement = Placement::new(scene, id, t, is_whole);
    if let Some((gesture, position)) =
        fields::vector(ui, "Position", placement.position(), METRES, placement.is_keyed_now("pos"))
    {
        app.timeline.selected.clear();
        app.revise(gesture, |transaction, moment| {
            let old = placed(moment, id, is_whole);
            old.move_by(transaction, position - old.position())
        });
    }
    let is_keyed = placement.is_keyed_now("rot").or(placement.is_keyed_now("rotY"));
    if let Some((gesture, angles)) = fields::vector(ui, "Rotation", placement.angles(), DEGREES, is_keyed) {
        app.timeline.selected.clear();
        app.revise(gesture, |transaction, moment| {
            placed(moment, id, is_whole).set_angles(transaction, angles)
        });
    }
    let scale = placement.scale();
    let scaled = if scale == DVec3::splat(scale.x) {
        fields::number(ui, "Scale", scale.x, FACTOR.within(0.01..=1e4))
            .map(|(gesture, factor)| (gesture, DVec3::splat(factor)))
    } else {
        fields::vector(ui, "Scale", scale, FACTOR, placement.is_keyed_now("scale"))
    };
    if let Some((gesture, scale)) = scaled {
        app.timeline.selected.clear();
        app.revise(gesture, |transaction, moment| placed(moment, id, is_whole).set_scale(transaction, scale));
    }
    if !placement.has_path() {
        return fields::note(ui, "Press I to start a path. Each change then sets a key.");
    }
    if let Some(is_on) =
        fields::switch(ui, "Change the whole path", is_whole, "A change moves every key, and sets none")
    {
        app.editing.moves_whole_path = is_on;
    }
    if let Some(is_on) = fields::switch(
        ui,
        "Face along the path",
        placement.faces_along_path(),
        "Turns it to face the way that it goes",
    ) {
        app.edit(|transaction, moment| placed(moment, id, false).face_along_path(transaction, is_on));
    }
    show_walking(ui, app, scene, id);
}

fn show_walking(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId) {
    let actor = &scene.objects[id];
    let Some(keeps_pace) = clips::keeps_pace(actor, app.transport.time(scene), KeyTimes::in_scene(scene))
    else {
        return;
    };
    if let Some(is_on) =
        fields::switch(ui, "Keep pace with the path", keeps_pace, "The clip plays as fast as the actor goes")
    {
        app.timeline.selected.clear();
        app.edit(|transaction, Moment { scene, t }| {
            clips::keep_pace(transaction, &scene.objects[id], is_on, t, KeyTimes::in_scene(scene))
        });
    }
    if let Some(is_on) = fields::switch(
        ui,
        "Plant the feet",
        actor.performance.planting.is_some(),
        "Each foot stays where it lands",
    ) {
        let value = if is_on { NewValue::flag(true) } else { NewValue::Absent };
        app.edit(|transaction, moment| {
            transaction.set(
                &Address::of_any(moment.scene.objects[id].provenance.place.as_ref())?,
                "plant",
                &value,
            )
        });
    }
}

pub fn show_skeleton(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId) {
    let actor = &scene.objects[id];
    fields::heading(ui, "Skeleton", &counted(actor.bones().len(), "bone", "bones"));
    let is_written = matches!(actor.skeleton_source, SkeletonSource::Written(_));
    if is_written || actor.bones().is_empty() {
        ui.horizontal(|ui| {
            let name =
                TextEdit::singleline(&mut app.editing.new_bone_name).hint_text("name").desired_width(110.0);
            ui.add(name).accessible_name("New bone's name");
            action_button(ui, app, Button::new("Add a bone"), Action::AddBone);
        });
        fields::note(ui, "It is a child of the joint that is chosen, or else a root.");
        show_binding(ui, app, scene, id);
    } else {
        fields::note(
            ui,
            match actor.skeleton_source {
                SkeletonSource::Auto { .. } => {
                    "These bones were fitted to the model. Drag a joint to correct it. To add or delete bones, write them out."
                }
                _ => {
                    "These bones came with the model. To change them, write them out; the skin is then bound anew, by heat."
                }
            },
        );
        action_button(ui, app, Button::new("Write out the bones"), Action::WriteOutBones);
    }
    if !matches!(actor.skeleton_source, SkeletonSource::Auto { .. }) {
        action_button(ui, app, Button::new("Fit a humanoid skeleton"), Action::AutoRig);
    }
}

fn show_binding(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId) {
    const AS_WRITTEN: &str = "as written";
    let place = scene.objects[id].provenance.place.as_ref();
    let written = place.and_then(|place| place.json()?.field("bind")).map(|bind| bind.text().to_lowercase());
    let old = written.as_deref().unwrap_or(AS_WRITTEN);
    let mut new = old;
    fields::line(ui, "Weights", |ui| {
        let menu = ComboBox::from_id_salt("bind").selected_text(old).show_ui(ui, |ui| {
            for choice in [AS_WRITTEN, "nearest", "heat"] {
                ui.selectable_value(&mut new, choice, choice);
            }
        });
        menu.response.accessible_name("Binding");
    });
    if new != old {
        let value = if new == AS_WRITTEN { NewValue::Absent } else { NewValue::Text(new.to_owned()) };
        app.edit(|transaction, moment| {
            transaction.set(
                &Address::of_any(moment.scene.objects[id].provenance.place.as_ref())?,
                "bind",
                &value,
            )
        });
    }
}
