//! A bone's pose or its place at rest, and the motion that takes its keys.

use eframe::egui::{Button, Ui};

use super::fields::{self, DEGREES, FACTOR, METRES, SECONDS};
use crate::base::diagnostic::quoted;
use crate::base::ids::ObjectId;
use crate::edit::keys::KeyTimes;
use crate::edit::motion::WrittenMotion;
use crate::edit::pose::PoseEdit;
use crate::edit::skeleton;
use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::editing::Moment;
use crate::preview::panels::menu_bar::action_button;
use crate::preview::viewport::BoneRef;
use crate::scene::{ConstraintKind, Object, Scene};

pub fn show(ui: &mut Ui, app: &mut App, scene: &Scene, BoneRef { object, bone }: BoneRef) {
    let actor = &scene.objects[object];
    let t = app.transport.time(scene);
    fields::heading(ui, "Bone", &actor.bones()[bone].name);
    let pose = PoseEdit::new(scene, object, Some(bone), t);
    for (label, field, unit) in
        [("Rotation", "rot", DEGREES), ("Position", "pos", METRES), ("Scale", "scale", FACTOR)]
    {
        if let Some((id, value)) =
            fields::vector(ui, label, pose.value(bone, field), unit, pose.is_keyed(bone, field))
        {
            app.timeline.selected.clear();
            app.revise(id, |transaction, Moment { scene, t }| {
                PoseEdit::new(scene, object, Some(bone), t).set(transaction, bone, field, value)
            });
        }
    }
    ui.horizontal(|ui| {
        action_button(ui, app, Button::new("Reset"), Action::Reset);
        action_button(ui, app, Button::new("Mirror limb"), Action::MirrorLimb);
        action_button(ui, app, Button::new("Alternate limb"), Action::LinkLimb);
    });
    let tip = "When the hips move, the legs bend to leave the feet where they are";
    if let Some(is_on) = fields::switch(ui, "Pin the feet", app.editing.pins_feet, tip) {
        app.editing.pins_feet = is_on;
    }
    if let Some(track) =
        pose.motion.as_ref().and_then(|motion| motion.track(bone)).filter(|track| track.copy_phase.is_some())
    {
        fields::note(
            ui,
            &format!("This bone {} {}, which takes its keys.", track.verb(), quoted(&track.name)),
        );
    }
    let is_constrained = actor.performance.constraints.iter().any(|constraint| {
        constraint.weight(t) > 0.0
            && match &constraint.kind {
                ConstraintKind::Aim { bone: aimed, .. } => *aimed == bone,
                ConstraintKind::Reach(limb) => {
                    [limb.upper, limb.lower].contains(&bone) || limb.end == Some(bone)
                }
            }
    });
    if is_constrained {
        fields::note(ui, "An `aim` or a `reach` turns this bone here, and may override its keys.");
    }
}

pub fn show_at_rest(ui: &mut Ui, app: &mut App, scene: &Scene, BoneRef { object, bone }: BoneRef) {
    let actor = &scene.objects[object];
    fields::heading(ui, "Joint", &actor.bones()[bone].name);
    if let Some((id, head)) = fields::vector(ui, "Head", actor.skeleton.head(bone), METRES, None) {
        app.revise(id, |transaction, moment| {
            skeleton::move_head(transaction, &moment.scene.objects[object], bone, head)
        });
    }
    action_button(ui, app, Button::new("Delete the bone"), Action::Delete);
}

pub fn show_motion(ui: &mut Ui, app: &mut App, scene: &Scene, id: ObjectId) {
    let actor = &scene.objects[id];
    if actor.bones().is_empty() {
        return;
    }
    let bone = app.selection.bone_in(scene).map(|bone| bone.bone);
    let Some(motion) = WrittenMotion::at(actor, bone, app.transport.time(scene)) else {
        fields::heading(ui, "Motion", "none yet");
        return fields::note(ui, destination(actor));
    };
    let kind = if motion.cue.is_additive { "Additive layer" } else { "Motion" };
    let file = motion.place.path().file_name().unwrap_or_default().to_string_lossy();
    fields::heading(ui, kind, &motion.name.clone().unwrap_or(format!("in {file}")));

    let least = motion.least_length(KeyTimes::in_scene(scene));
    let lengthened = fields::number(ui, "Length", motion.length(), SECONDS.within(least..=1e5))
        .map(|(id, length)| (id, motion.cue.looping, length));
    let tip = "Repeats the motion. Each track gets a key at the end that matches its start";
    let looped = fields::switch(ui, "Loop", motion.cue.looping, tip)
        .map(|is_on| (ui.scope_id().with("loop"), is_on, motion.length()));
    if let Some((gesture, is_looping, length)) = lengthened.or(looped) {
        app.timeline.selected.clear();
        app.revise(gesture, |transaction, Moment { scene, t }| {
            let Some(motion) = WrittenMotion::at(&scene.objects[id], bone, t) else { return Ok(()) };
            // A lone pose has no length to repeat.
            let length = if is_looping && length <= 0.0 { 1.0 } else { length };
            motion.set_cycle(transaction, is_looping, length, KeyTimes::in_scene(scene))
        });
    }
}

fn destination(actor: &Object) -> &'static str {
    if actor.is_rigid() {
        "The first change to a bone makes a motion, with a key at the playhead."
    } else {
        "The first change to a bone makes an additive layer over the clips, with a key at the playhead."
    }
}
