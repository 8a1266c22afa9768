//! How the viewport shows the scene. None of this is saved.

use std::collections::HashSet;

use eframe::egui::{Color32, Rect, vec2};

use crate::base::ids::{BoneId, ObjectId};
use crate::eval::CameraState;
use crate::preview::editing::Tool;
use crate::preview::selection::Selection;
use crate::scene::Object;

pub const BONE_COLOUR: Color32 = Color32::from_rgb(255, 214, 90);
pub const PATH_COLOUR: Color32 = Color32::from_rgb(110, 230, 150);
pub const CAMERA_COLOUR: Color32 = Color32::from_rgb(120, 190, 255);
pub const LIGHT_COLOUR: Color32 = Color32::from_rgb(255, 235, 170);
/// Of X, Y and Z.
pub const AXIS_COLOURS: [Color32; 3] =
    [Color32::from_rgb(245, 80, 85), Color32::from_rgb(125, 215, 60), Color32::from_rgb(70, 145, 255)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overlay {
    /// Every actor's. The chosen actor's always show.
    Bones,
    /// Every object's and the camera's. The chosen one's always shows.
    Paths,
    OnionSkins,
    Trail,
    Weights,
    Wireframe,
    /// The free camera draws as the film does, and not sharply and evenly lit.
    FilmLook,
}

/// Something that the outliner can hide. It goes by its object's name, which an edit does not renumber.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Object(String),
    Mesh(String, String),
    /// It hides the bones under it too.
    Bone(String, String),
    Light(usize),
}

/// A bone of one loaded scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneRef {
    pub object: ObjectId,
    pub bone: BoneId,
}

pub struct ViewOptions {
    /// Replaces the scene's camera.
    pub free_camera: Option<CameraState>,
    overlays: HashSet<Overlay>,
    pub hidden: HashSet<Part>,
    /// The chosen actor stands at rest, and a joint that is moved changes its skeleton.
    pub is_rigging: bool,
    /// The window's time when a clip was last chosen.
    pub clip_chosen_at: f64,
    bone_gizmo: Tool,
    other_gizmo: Tool,
    /// Where the film's frame was in the window at the last pass.
    pub picture_rect: Rect,
    /// Where the whole viewport was.
    pub area: Rect,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            free_camera: None,
            overlays: HashSet::new(),
            hidden: HashSet::new(),
            is_rigging: false,
            clip_chosen_at: 0.0,
            bone_gizmo: Tool::Turn,
            other_gizmo: Tool::Move,
            picture_rect: Rect::from_min_size(Default::default(), vec2(640.0, 480.0)),
            area: Rect::NOTHING,
        }
    }
}

impl ViewOptions {
    pub fn forget_scene(&mut self) {
        self.free_camera = None;
        self.hidden.clear();
        self.is_rigging = false;
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if !self.overlays.remove(&overlay) {
            self.overlays.insert(overlay);
        }
    }

    /// Whether the picture is sharp, evenly lit and as large as the viewport.
    pub fn is_working_view(&self) -> bool {
        self.free_camera.is_some() && !self.shows(Overlay::FilmLook)
    }

    /// Bones are mostly turned and objects mostly moved, so each kind keeps its own.
    pub fn gizmo_for(&mut self, selection: &Selection) -> &mut Tool {
        if let Selection::Bone(..) = selection { &mut self.bone_gizmo } else { &mut self.other_gizmo }
    }

    pub fn gizmo(&self, selection: &Selection) -> Tool {
        match selection {
            Selection::Bone(..) if self.is_rigging => Tool::Move,
            Selection::Bone(..) => self.bone_gizmo,
            Selection::Camera => Tool::Move,
            _ => self.other_gizmo,
        }
    }

    pub fn hides_object(&self, object: &Object) -> bool {
        !self.hidden.is_empty() && self.hidden.contains(&Part::Object(object.name.clone()))
    }

    pub fn hides_bone(&self, actor: &Object, bone: BoneId) -> bool {
        let is_hidden = |bone: BoneId| {
            self.hidden.contains(&Part::Bone(actor.name.clone(), actor.bones()[bone].name.clone()))
        };
        !self.hidden.is_empty() && actor.skeleton.ancestors(bone).any(is_hidden)
    }
}
