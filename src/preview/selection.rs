//! What is chosen: the subject of the inspector, the gizmo and most commands.

use super::app::App;
use super::message::Status;
use super::viewport::{BoneRef, free_camera};
use crate::base::diagnostic::{listed, nearest, quoted};
use crate::base::error::{Error, Result};
use crate::base::ids::{BoneId, ObjectId};
use crate::edit::Item;
use crate::rigging::{BoneNames, recognise_humanoid};
use crate::scene::{Object, Scene};

/// A part of an object goes by its name, so that it stays chosen through a reload that adds or moves parts.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Selection {
    Nothing,
    Camera,
    Light(usize),
    Object(ObjectId),
    Bone(ObjectId, String),
    Mesh(ObjectId, String),
    /// The actor plays it, over and over, in place of what it does in the film.
    Clip(ObjectId, String),
}

impl Selection {
    /// From `ACTOR`, `ACTOR/BONE`, or a bone of the first actor.
    pub fn named(scene: &Scene, name: &str) -> Result<Self> {
        if let Ok(actor) = scene.actor(Some(name)) {
            return Ok(Self::Object(actor));
        }
        // Either name may hold a slash.
        let mut splits = name.match_indices('/').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let (actor, bone) =
            match splits.find_map(|(actor, bone)| Some((scene.actor(Some(actor)).ok()?, bone))) {
                Some(found) => found,
                None => {
                    let first = scene.actor(None)?;
                    // A loose match would take a misspelt actor for a bone's prefix.
                    let is_exact = scene.objects[first].bones().iter().any(|bone| bone.name == name);
                    if (name.contains('/') && !is_exact) || find_bone(&scene.objects[first], name).is_none() {
                        scene.actor(name.split('/').next())?;
                    }
                    (first, name)
                }
            };
        let object = &scene.objects[actor];
        let names = || object.bones().iter().map(|bone| bone.name.as_str());
        let Some(found) = find_bone(object, bone) else {
            let help = match nearest(bone, names()) {
                Some(meant) => format!("did you mean {}?", quoted(meant)),
                None if object.bones().is_empty() => "it has no bones".to_owned(),
                None => format!("its bones are {}", listed(names())),
            };
            return Err(Error::failed(format!(
                "{} has no bone {}; {help}",
                quoted(&object.name),
                quoted(bone)
            )));
        };
        Ok(Self::of_bone(scene, BoneRef { object: actor, bone: found }))
    }

    pub fn of_bone(scene: &Scene, BoneRef { object, bone }: BoneRef) -> Self {
        Self::Bone(object, scene.objects[object].bones()[bone].name.clone())
    }

    /// The object that is chosen, or whose part is. `None` if this scene does not have it.
    pub fn object_in(&self, scene: &Scene) -> Option<ObjectId> {
        match *self {
            Self::Object(id) | Self::Bone(id, _) | Self::Mesh(id, _) | Self::Clip(id, _) => {
                scene.objects.get(id).map(|_| id)
            }
            Self::Nothing | Self::Camera | Self::Light(_) => None,
        }
    }

    pub fn actor_in(&self, scene: &Scene) -> Option<ObjectId> {
        self.object_in(scene).filter(|&id| scene.objects[id].is_actor())
    }

    pub fn bone_in(&self, scene: &Scene) -> Option<BoneRef> {
        let Self::Bone(object, name) = self else { return None };
        let bone = scene.objects.get(*object)?.bones().position(|bone| bone.name == *name)?;
        Some(BoneRef { object: *object, bone })
    }

    pub fn light_in(&self, scene: &Scene) -> Option<usize> {
        if let &Self::Light(light) = self { scene.lights.get(light).map(|_| light) } else { None }
    }

    /// What is chosen when this is let go: a part's object, or else nothing.
    pub fn owner(&self) -> Self {
        match *self {
            Self::Bone(id, _) | Self::Mesh(id, _) | Self::Clip(id, _) => Self::Object(id),
            _ => Self::Nothing,
        }
    }

    /// Where it is written, which outlasts a reload as an id does not.
    fn item_in(&self, scene: &Scene) -> Option<Item> {
        match self.light_in(scene) {
            Some(light) => Item::of_light(scene, light).filter(Item::is_light),
            None => Item::of_object(scene, self.object_in(scene)?),
        }
    }
}

/// By a loose name, or by the name that the built-in figure has for that part of the body.
fn find_bone(actor: &Object, name: &str) -> Option<BoneId> {
    let names = BoneNames::new(actor.bones().iter().map(|bone| bone.name.as_str()));
    names
        .find(name)
        .only()
        .or_else(|| recognise_humanoid(&actor.skeleton, &actor.body.skin)?.bones_for(&[name])[0])
}

impl App {
    /// Also lets go of any keys, so that a command means the new selection.
    pub fn select(&mut self, selection: Selection) {
        self.timeline.selected.clear();
        self.select_keeping_keys(selection);
    }

    pub fn select_keeping_keys(&mut self, selection: Selection) {
        self.editor.selection = self.scene.as_ref().and_then(|scene| selection.item_in(scene));
        let is_clip = matches!(selection, Selection::Clip(..));
        self.reload.bind_all_clips(is_clip);
        if is_clip {
            self.view.clip_chosen_at = self.context.input(|input| input.time);
            self.view.is_rigging = false;
            self.transport.pause();
        }
        if self.selection != selection {
            self.outliner.reveal_selection();
        }
        if self.scene.as_ref().is_none_or(|scene| selection.actor_in(scene).is_none()) {
            self.view.is_rigging = false;
        }
        self.selection = selection;
    }

    /// After a load, the editor's item says what is chosen, since an edit may have added, deleted or renumbered objects.
    pub fn find_selection_again(&mut self) {
        let Some(scene) = self.scene.clone() else { return };
        let Some(item) = &self.editor.selection else {
            if self.selection.object_in(&scene).is_none() && self.selection.light_in(&scene).is_none() {
                self.selection =
                    if self.selection == Selection::Camera { Selection::Camera } else { Selection::Nothing };
            }
            self.editor.selection = self.selection.item_in(&scene);
            return;
        };
        let found = match (item.light_in(&scene), item.object_in(&scene)) {
            (Some(light), _) => Selection::Light(light),
            (_, Some(object)) if self.selection.object_in(&scene) == Some(object) => return,
            (_, Some(object)) => Selection::Object(object),
            (None, None) => Selection::Nothing,
        };
        self.select_keeping_keys(found);
    }

    /// Does what `--select` asked for, with the actor in the middle of the working view.
    pub fn select_what_was_wanted(&mut self) {
        let Some((name, scene)) = self.wanted_selection.take().zip(self.scene.clone()) else { return };
        match Selection::named(&scene, &name) {
            Ok(selection) => {
                self.select(selection);
                free_camera::frame_selection(self, &scene);
                self.status = Status::info("R turns it and G moves it. F1 lists the keys");
            }
            Err(error) => self.status = Status::error(error.to_string()),
        }
    }
}
