//! The commands that set keys: of bones, paths, lights and the camera.

use glam::DVec3;

use crate::base::error::{Error, Result};
use crate::base::ids::BoneId;
use crate::edit::light::LightEdit;
use crate::edit::placement::Placement;
use crate::edit::pose::{Anatomy, PoseEdit};
use crate::edit::{Transaction, camera, motion};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::scene::{Object, Scene};

/// The actor that is chosen, at the playhead.
pub struct Posed<'a> {
    pub pose: PoseEdit<'a>,
    pub actor: &'a Object,
    pub bone: Option<BoneId>,
}

impl Posed<'_> {
    pub fn all_bones(&self) -> Vec<BoneId> {
        self.actor.bones().keys().collect()
    }

    fn chosen_bone(&self) -> Result<BoneId> {
        self.bone.ok_or_else(|| Error::failed("click the first joint of a limb first, such as a thigh"))
    }
}

impl App {
    pub fn edit_pose(&mut self, edit: impl FnOnce(&mut Transaction, &Posed) -> Result<()>) -> Option<()> {
        self.view.is_rigging = false;
        if let Selection::Clip(..) = self.selection {
            self.select(self.selection.owner());
        }
        // New keys renumber those that are selected.
        self.timeline.selected.clear();
        let selection = self.selection.clone();
        self.edit(|transaction, moment| {
            let actor = selection
                .actor_in(moment.scene)
                .ok_or_else(|| Error::failed("click an actor or a joint first"))?;
            let bone = selection.bone_in(moment.scene).map(|bone| bone.bone);
            let pose = PoseEdit::new(moment.scene, actor, bone, moment.t);
            edit(transaction, &Posed { pose, actor: &moment.scene.objects[actor], bone })
        })
    }

    /// Keys what is chosen as it is.
    pub fn set_key(&mut self, scene: &Scene) {
        self.timeline.selected.clear();
        if let Some(bone) = self.selection.bone_in(scene) {
            self.edit_pose(|transaction, posed| posed.pose.key(transaction, &[bone.bone]));
        } else if let Some(object) = self.selection.object_in(scene) {
            self.editing.moves_whole_path = false;
            self.edit(|transaction, moment| {
                Placement::new(moment.scene, object, moment.t, false).key_all(transaction)
            });
        } else if let Some(light) = self.selection.light_in(scene) {
            self.edit(|transaction, moment| {
                LightEdit::new(moment.scene, light, moment.t).key_all(transaction)
            });
        } else if self.selection == Selection::Camera {
            self.set_camera_key(scene);
        } else {
            self.status = Status::error("Click a joint, an object or a light first");
        }
    }

    /// Keys each bone that has keys. If none has, it keys all that move the skin.
    pub fn key_pose(&mut self) {
        self.edit_pose(|transaction, posed| {
            let mut bones = posed.pose.keyed_bones();
            if bones.is_empty() {
                let deforms = Anatomy::deforming_bones(posed.actor);
                bones.extend(deforms.keys().filter(|&bone| deforms[bone]));
            }
            posed.pose.key(transaction, &bones)
        });
    }

    pub fn reset_pose(&mut self) {
        self.edit_pose(|transaction, posed| {
            posed.pose.reset(transaction, &posed.bone.map_or_else(|| posed.all_bones(), |bone| vec![bone]))
        });
    }

    pub fn mirror_pose(&mut self) {
        self.edit_pose(|transaction, posed| {
            posed.pose.paste(transaction, &posed.pose.copy().mirrored(), &posed.all_bones())
        });
    }

    /// Gives the twin of the chosen bone, and of each bone under it, the mirror of its pose.
    pub fn mirror_limb(&mut self) {
        self.edit_pose(|transaction, posed| {
            let twins: Vec<_> =
                posed.pose.twins_under(posed.chosen_bone()?)?.into_iter().map(|(_, twin)| twin).collect();
            posed.pose.paste(transaction, &posed.pose.copy().mirrored(), &twins)
        });
    }

    /// Makes the other side do all that the chosen limb does, half a cycle later.
    pub fn link_limb(&mut self) {
        self.edit_pose(|transaction, posed| {
            if posed.pose.motion.as_ref().is_some_and(|motion| motion.period().is_none()) {
                return Err(Error::failed(
                    "limbs alternate only in a cycle; tick Loop in the inspector first",
                ));
            }
            posed.pose.link_twins(transaction, posed.chosen_bone()?, 0.5)
        });
    }

    pub fn add_layer(&mut self) {
        self.edit_pose(|transaction, posed| motion::add_layer(transaction, posed.actor).map(drop));
    }

    /// The film's own view is keyed as it is written: a camera that follows something goes on following it.
    pub fn set_camera_key(&mut self, scene: &Scene) {
        let t = self.transport.time(scene);
        let (own, seen) = (camera::View::at(scene, t), self.camera(scene));
        let view = match self.view.free_camera {
            Some(_) => {
                camera::View { position: Some(seen.position), look: Some(seen.look), fov: Some(seen.fov) }
            }
            None => own,
        };
        let steps = 1e3 / seen.position.distance(seen.look).clamp(0.1, 1.0);
        let to_millimetres = |point: Option<DVec3>| Some((point? * steps).round() / steps);
        let view =
            camera::View { position: to_millimetres(view.position), look: to_millimetres(view.look), ..view };
        let message = if scene.provenance.has("script") {
            "The camera has a key here. It holds until the next key or `shot`, in place of the script's automatic shots"
        } else if self.view.free_camera.is_some() && (own.position.is_none() || own.look.is_none()) {
            "The camera has a key here, at which it follows nothing. C shows the film's view"
        } else {
            "The camera has a key here. C shows the film's view"
        };
        self.timeline.selected.clear();
        if self.ensure_scene_file().is_some()
            && self
                .edit(|transaction, moment| camera::set_key(transaction, moment.scene, moment.t, view))
                .is_some()
            && self.status.text.is_empty()
        {
            self.status = Status::info(message);
        }
    }
}
