//! The scene itself, the camera, a light, a mesh and a clip.

use eframe::egui::{Button, Ui};
use glam::DVec3;

use super::fields::{self, DEGREES, FACTOR, METRES, Unit};
use crate::base::diagnostic::{counted, decimal};
use crate::base::ids::ObjectId;
use crate::base::limits;
use crate::edit::keys::KeyTimes;
use crate::edit::light::LightEdit;
use crate::edit::{Address, NewValue, camera, clips, models};
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::editing::Moment;
use crate::preview::panels::menu_bar::action_button;
use crate::preview::selection::Selection;
use crate::scene::Scene;

pub fn show_scene(ui: &mut Ui, app: &mut App, scene: &Scene) {
    let name = app.paths.first().and_then(|path| path.file_name()).unwrap_or_default();
    fields::heading(ui, "Scene", &name.to_string_lossy());
    let seconds = Unit { speed: 0.02, decimals: 2, range: 0.01..=f64::from(limits::FRAMES) / scene.fps() };
    let mut change = fields::number(ui, "Duration", scene.duration(), seconds)
        .map(|(id, seconds)| (id, "duration", NewValue::Number(seconds)));
    let tip = "The film lasts until its last key, beat or subtitle";
    if let Some(is_on) = fields::switch(ui, "End at the last key", !scene.provenance.has("duration"), tip) {
        change = Some((
            ui.scope_id().with("end"),
            "duration",
            if is_on { NewValue::Absent } else { NewValue::Number(scene.duration()) },
        ));
    }
    if let Some((id, fps)) =
        fields::number(ui, "Frame rate", scene.fps(), Unit { speed: 0.1, decimals: 0, range: 1.0..=240.0 })
    {
        change = Some((id, "fps", NewValue::Number(fps)));
    }
    if let Some((id, field, value)) = change
        && app.ensure_scene_file().is_some()
    {
        app.revise(id, |transaction, moment| {
            transaction.set(&Address::of_any(moment.scene.provenance.place.as_ref())?, field, &value)
        });
        app.timeline.fit();
    }
    ui.add_space(6.0);
    fields::note(ui, "Click an actor, and then one of its joints, to pose it. F1 lists the keys.");
}

pub fn show_camera(ui: &mut Ui, app: &mut App, scene: &Scene) {
    let t = app.transport.time(scene);
    let now = CameraState::at(scene, t);
    fields::heading(ui, "Camera", "");
    let tolerance = KeyTimes::in_scene(scene).tolerance;
    let keys = &scene.camera.keys;
    let is_keyed = (!keys.is_empty()).then(|| keys.iter().any(|(time, _)| (time - t).abs() <= tolerance));
    let kept = camera::View::at(scene, t);
    let changes = [
        fields::vector(ui, "Position", now.position, METRES, is_keyed)
            .map(|(id, point)| (id, camera::View { position: Some(point), ..kept })),
        fields::vector(ui, "Look at", now.look, METRES, is_keyed)
            .map(|(id, point)| (id, camera::View { look: Some(point), ..kept })),
        fields::number(ui, "Field of view", now.fov, DEGREES.within(1.0..=179.0))
            .map(|(id, fov)| (id, camera::View { fov: Some(fov), ..kept })),
    ];
    if let Some((id, view)) = changes.into_iter().flatten().next() {
        app.timeline.selected.clear();
        app.revise(id, |transaction, Moment { scene, t }| camera::set_key(transaction, scene, t, view));
    }
    action_button(ui, app, Button::new("Set a key from this view"), Action::SetCameraKey);
}

pub fn show_light(ui: &mut Ui, app: &mut App, scene: &Scene, index: usize) {
    let t = app.transport.time(scene);
    let edit = LightEdit::new(scene, index, t);
    fields::heading(
        ui,
        if edit.light.cone.is_some() { "Spot light" } else { "Light" },
        &(index + 1).to_string(),
    );
    if let Some((id, position)) = fields::vector(ui, "Position", edit.position(), METRES, None) {
        app.timeline.selected.clear();
        app.revise(id, |transaction, Moment { scene, t }| {
            let old = LightEdit::new(scene, index, t);
            old.move_by(transaction, position - old.position())
        });
    }
    let number = |ui: &mut Ui, label, field, value, unit| {
        fields::number(ui, label, value, unit).map(|(id, new)| (id, field, NewValue::Number(new)))
    };
    let mut changes = vec![
        number(
            ui,
            "Intensity",
            "intensity",
            edit.intensity(),
            Unit { speed: 0.01 * edit.intensity().max(1.0), ..FACTOR.within(0.0..=1e5) },
        ),
        number(ui, "Range", "range", edit.range(), Unit { speed: 0.05, ..FACTOR.within(0.01..=1e5) }),
    ];
    if !edit.is_in_windage_level() {
        if let Some(cone) = &edit.light.cone {
            changes.push(number(ui, "Angle", "angle", cone.angle.sample(t), DEGREES.within(1.0..=180.0)));
        }
        let mut colour = edit
            .light
            .colour
            .sample(t)
            .clamp(DVec3::ZERO, DVec3::ONE)
            .to_array()
            .map(|share| (share * 255.0).round() as u8);
        let picker = fields::line(ui, "Colour", |ui| ui.color_edit_button_srgb(&mut colour));
        let [red, green, blue] = colour;
        changes.push(
            picker
                .changed()
                .then(|| (picker.id, "color", NewValue::Text(format!("#{red:02x}{green:02x}{blue:02x}")))),
        );
    }
    if let Some((id, field, value)) = changes.into_iter().flatten().next() {
        app.timeline.selected.clear();
        app.revise(id, |transaction, Moment { scene, t }| {
            LightEdit::new(scene, index, t).set(transaction, field, value)
        });
    }
    if app.view.is_working_view() {
        fields::note(ui, "The free view is evenly lit. Z shows the film's lights in it.");
    }
}

pub fn show_mesh(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId, name: &str) {
    fields::heading(ui, "Mesh", name);
    let submeshes =
        scene.objects[id].body.submeshes.iter().filter(|submesh| submesh.name.as_deref() == Some(name));
    let triangles: Vec<_> =
        submeshes.map(|submesh| scene.assets.meshes[submesh.mesh].triangles.len()).collect();
    if let Some(is_shown) = fields::switch(
        ui,
        "In the film",
        !triangles.is_empty(),
        "Off, the mesh is listed in the object's hide",
    ) {
        app.edit(|transaction, moment| {
            models::set_hidden(transaction, &moment.scene.objects[id], name, !is_shown)
        });
    }
    if !triangles.is_empty() {
        fields::note(ui, &counted(triangles.iter().sum(), "triangle", "triangles"));
    }
}

pub fn show_clip(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId, name: &str) {
    fields::heading(ui, "Clip", name);
    match scene.objects[id].clips.all.iter().find(|named| named.name.as_deref() == Some(name)) {
        Some(named) => {
            let bones = counted(named.clip.tracks.len(), "bone", "bones");
            fields::note(ui, &format!("It lasts {} s, and moves {bones}.", decimal(named.clip.duration, 2)));
        }
        None if app.reload.is_behind() => fields::note(ui, "Loading..."),
        None => {
            fields::note(ui, "This clip cannot be played. `rigreel check` says why once the scene uses it.")
        }
    }
    let mut outcome = None;
    if ui
        .button("Use as the animation")
        .on_hover_text("The actor plays it from the start of the film")
        .clicked()
    {
        outcome = app
            .edit(|transaction, moment| clips::set_animation(transaction, &moment.scene.objects[id], name));
    }
    if ui
        .button("Play from the playhead")
        .on_hover_text("It takes over from what the actor plays until then")
        .clicked()
    {
        outcome = app.edit(|transaction, Moment { scene, t }| {
            clips::play_from(transaction, &scene.objects[id], name, t, KeyTimes::in_scene(scene))
        });
    }
    if outcome.is_some() {
        app.select(Selection::Object(id));
    }
}
