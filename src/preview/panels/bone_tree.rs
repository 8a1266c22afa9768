//! Each actor's bones, as a tree in which one bone can be selected.

use eframe::egui::{CollapsingHeader, TextWrapMode, Ui};

use crate::anim::Bone;
use crate::base::diagnostic::{counted, printable};
use crate::base::ids::{BoneId, TiSlice, ti_vec};
use crate::preview::viewport::{BoneRef, Overlays, SelectedBone};
use crate::scene::Scene;

/// In points, for each generation.
const INDENT: f32 = 10.0;
/// Deeper bones are indented no further, so that a long chain stays readable.
const DEEPEST_INDENT: usize = 10;

pub fn show(ui: &mut Ui, scene: &Scene, overlays: &mut Overlays) {
    let selected = overlays.selected_bone_in(scene);
    for (index, actor) in scene.actors().enumerate() {
        let object = &scene.objects[actor];
        let bones = object.bones();
        let title = format!("{}, {}", printable(&object.name), counted(bones.len(), "bone", "bones"));
        CollapsingHeader::new(title).id_salt(index).default_open(index == 0).show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            for (bone, depth) in depth_first(bones) {
                let name = &bones[bone].name;
                let is_selected = selected == Some(BoneRef { object: actor, bone });
                if bone_row(ui, name, depth, is_selected) {
                    overlays.selected_bone =
                        if is_selected { None } else { Some(SelectedBone { actor, name: name.clone() }) };
                }
            }
        });
    }
}

/// Says whether the bone was clicked.
fn bone_row(ui: &mut Ui, name: &str, depth: usize, is_selected: bool) -> bool {
    let row = ui.horizontal(|ui| {
        ui.add_space(INDENT * (1 + depth.min(DEEPEST_INDENT)) as f32);
        ui.selectable_label(is_selected, printable(name)).on_hover_text("Show its weights").clicked()
    });
    row.inner
}

/// Each bone and its depth, with children straight after their parent.
fn depth_first(bones: &TiSlice<BoneId, Bone>) -> Vec<(BoneId, usize)> {
    let mut children = ti_vec![Vec::new(); bones.len()];
    let mut stack = Vec::new();
    // Backward, so that they come off the stack in the skeleton's order.
    for (id, bone) in bones.iter_enumerated().rev() {
        match bone.parent {
            Some(parent) => children[parent].push(id),
            None => stack.push((id, 0)),
        }
    }
    let mut order = Vec::new();
    while let Some((bone, depth)) = stack.pop() {
        order.push((bone, depth));
        stack.extend(children[bone].iter().map(|&child| (child, depth + 1)));
    }
    order
}
