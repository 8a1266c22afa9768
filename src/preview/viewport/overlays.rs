//! Which overlays are on, and the colours that they share with the timeline.

use eframe::egui::Color32;

use crate::base::ids::{BoneId, ObjectId};
use crate::scene::Scene;

pub const BONE_COLOUR: Color32 = Color32::from_rgb(255, 214, 90);
pub const PATH_COLOUR: Color32 = Color32::from_rgb(110, 230, 150);
pub const CAMERA_COLOUR: Color32 = Color32::from_rgb(120, 190, 255);

#[derive(Default)]
pub struct Overlays {
    pub shows_bones: bool,
    pub shows_wireframe: bool,
    pub shows_paths: bool,
    /// The bone whose weights show as a heat map.
    pub selected_bone: Option<SelectedBone>,
}

/// A bone by its name, so that it stays selected through a reload that adds or moves bones.
pub struct SelectedBone {
    pub actor: ObjectId,
    pub name: String,
}

/// A bone of one loaded scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneRef {
    pub object: ObjectId,
    pub bone: BoneId,
}

impl Overlays {
    /// `None` if no bone is selected, or if this scene does not have it.
    pub fn selected_bone_in(&self, scene: &Scene) -> Option<BoneRef> {
        let selected = self.selected_bone.as_ref()?;
        let bones = scene.objects.get(selected.actor)?.bones();
        let bone = bones.position(|bone| bone.name == selected.name)?;
        Some(BoneRef { object: selected.actor, bone })
    }
}
