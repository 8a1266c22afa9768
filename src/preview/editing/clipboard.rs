//! Copies and pastes keys and poses.

use std::mem;

use crate::base::diagnostic::{counted, quoted};
use crate::edit::keys::CopiedKey;
use crate::edit::pose::{PoseEdit, StoredPose};
use crate::json::writer;
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::scene::Scene;

#[derive(Default)]
pub enum Clipboard {
    #[default]
    Empty,
    Keys(Vec<CopiedKey>),
    Pose(StoredPose),
}

impl App {
    /// Copies the selected keys, or else the chosen actor's pose.
    pub fn copy(&mut self, scene: &Scene) {
        let text = if let Some(keys) = self.copy_selected_keys() {
            self.status = Status::info(format!("Copied {}", counted(keys.len(), "key", "keys")));
            let text = writer::row(keys.iter().map(|key| key.source.clone()));
            self.editing.clipboard = Clipboard::Keys(keys);
            text
        } else if let Some(actor) = self.selection.actor_in(scene) {
            self.editing.clipboard =
                Clipboard::Pose(PoseEdit::new(scene, actor, None, self.transport.time(scene)).copy());
            self.status = Status::info(format!("Copied the pose of {}", quoted(&scene.objects[actor].name)));
            format!("the pose of {}", scene.objects[actor].name)
        } else {
            self.status = Status::error("Select some keys, or click an actor, first");
            return;
        };
        // The window system reports Ctrl+V only while its own clipboard holds something.
        self.context.copy_text(text);
    }

    /// Pastes at the playhead.
    pub fn paste(&mut self, is_mirrored: bool) {
        let clipboard = mem::take(&mut self.editing.clipboard);
        match &clipboard {
            Clipboard::Empty => self.status = Status::error("Copy some keys or a pose first"),
            Clipboard::Keys(_) if is_mirrored => {
                self.status = Status::error(
                    "Only a pose can be mirrored; press Esc to deselect the keys, and copy again",
                );
            }
            Clipboard::Keys(keys) => self.paste_keys(keys),
            Clipboard::Pose(stored) => {
                let stored = if is_mirrored { &stored.mirrored() } else { stored };
                self.edit_pose(|transaction, posed| {
                    posed.pose.paste(transaction, stored, &posed.all_bones())
                });
            }
        }
        self.editing.clipboard = clipboard;
    }
}
