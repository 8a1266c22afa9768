//! The commands that change an actor's skeleton.

use std::mem;

use crate::base::error::{Error, Result};
use crate::base::ids::{BoneId, ObjectId};
use crate::edit::keys::{self, KeyList, ListKind};
use crate::edit::motion::WrittenMotion;
use crate::edit::{Transaction, skeleton};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::scene::{Object, Scene};

const NO_ACTOR: &str = "click an actor first; a prop cannot have bones";

impl App {
    pub fn toggle_rigging(&mut self, scene: &Scene) {
        if self.view.is_rigging {
            self.view.is_rigging = false;
            self.status = Status::default();
        } else if self.selection.actor_in(scene).is_some() {
            self.start_rigging();
        } else {
            self.status = Status::error(NO_ACTOR);
        }
    }

    /// Adds a child of the chosen bone, or else a root, and chooses it.
    pub fn add_bone(&mut self) {
        let wanted = mem::take(&mut self.editing.new_bone_name);
        let added = self
            .edit_skeleton(|transaction, actor, bone| skeleton::add_bone(transaction, actor, bone, &wanted));
        if let Some((actor, name)) = added {
            self.select(Selection::Bone(actor, name));
        }
    }

    /// Its keys in the actor's own motion under the playhead go too, so that they are not left unmatched.
    pub fn delete_bone(&mut self, scene: &Scene) {
        let t = self.transport.time(scene);
        let deleted = self.edit_skeleton(|transaction, actor, bone| {
            let Some(bone) = bone else { return Ok(None) };
            if let Some(motion) =
                WrittenMotion::at(actor, Some(bone), t).filter(|motion| motion.belongs_to(actor))
                && let Some(track) = motion.track(bone).filter(|track| track.copy_phase.is_none())
                && let Some((list, json)) = KeyList::at(&track.keys, ListKind::Track).zip(track.keys.json())
            {
                keys::delete(
                    transaction,
                    &Vec::from_iter((0..json.items().count()).map(|index| list.key(index))),
                )?;
            }
            skeleton::delete_bone(transaction, actor, bone)?;
            Ok(actor.skeleton.parent(bone).map(|parent| actor.bones()[parent].name.clone()))
        });
        if let Some((actor, parent)) = deleted {
            self.select(parent.map_or(Selection::Object(actor), |parent| Selection::Bone(actor, parent)));
        }
    }

    pub fn rig_automatically(&mut self) {
        if let Some((actor, ())) =
            self.edit_skeleton(|transaction, actor, _| skeleton::fit_automatically(transaction, actor))
        {
            self.select(Selection::Object(actor));
        }
    }

    pub fn write_out_bones(&mut self) {
        self.edit_skeleton(|transaction, actor, _| skeleton::write_out(transaction, actor));
    }

    fn start_rigging(&mut self) {
        if let Selection::Clip(..) | Selection::Mesh(..) = self.selection {
            self.select(self.selection.owner());
        }
        self.timeline.selected.clear();
        self.transport.pause();
        self.view.is_rigging = true;
    }

    /// `edit` is given the chosen actor and any chosen bone. If it is done, the actor is shown at rest.
    fn edit_skeleton<T>(
        &mut self,
        edit: impl FnOnce(&mut Transaction, &Object, Option<BoneId>) -> Result<T>,
    ) -> Option<(ObjectId, T)> {
        let selection = self.selection.clone();
        let outcome = self.edit(|transaction, moment| {
            let actor = selection.actor_in(moment.scene).ok_or_else(|| Error::failed(NO_ACTOR))?;
            let bone = selection.bone_in(moment.scene).map(|bone| bone.bone);
            Ok((actor, edit(transaction, &moment.scene.objects[actor], bone)?))
        })?;
        self.start_rigging();
        Some(outcome)
    }
}
