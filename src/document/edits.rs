//! Puts the values that a script comes to into a scene's fields.

use super::field::*;
use super::{Object, Path, Scene};
use crate::base::diagnostic::Report;
use crate::json::Json;

/// A field that a script adds to or replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditedField {
    Model,
    Plant,
    Anchor,
    Attach,
    Path,
    Play,
    Aim,
    Reach,
    Flipbook,
    Duration,
    Subtitles,
    Audio,
}

impl EditedField {
    pub fn key(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Plant => "plant",
            Self::Anchor => "anchor",
            Self::Attach => "attach",
            Self::Path => "path",
            Self::Play => "play",
            Self::Aim => "aim",
            Self::Reach => "reach",
            Self::Flipbook => "flipbook",
            Self::Duration => "duration",
            Self::Subtitles => "subtitles",
            Self::Audio => "audio",
        }
    }

    /// Whether an edit is a list of items that follow the written ones. Any other edit replaces the field.
    pub fn is_appended_to(self) -> bool {
        matches!(
            self,
            Self::Path
                | Self::Play
                | Self::Aim
                | Self::Reach
                | Self::Flipbook
                | Self::Subtitles
                | Self::Audio
        )
    }
}

impl Object {
    /// `json` is an object with that one field.
    pub fn edit(&mut self, field: EditedField, json: Json, report: &mut Report) {
        let reader = &mut Reader { report };
        let Some(new) =
            reader.members(json, Self::form()).and_then(|members| Self::read_fields(reader, &members))
        else {
            return;
        };
        match field {
            EditedField::Model => self.model = new.model,
            EditedField::Plant => self.acting.plant = new.acting.plant,
            EditedField::Anchor => self.anchor = new.anchor,
            EditedField::Attach => self.attach = new.attach,
            EditedField::Path => append_path(&mut self.path, new.path),
            EditedField::Play => self.acting.play.extend(new.acting.play),
            EditedField::Aim => self.acting.aim.extend(new.acting.aim),
            EditedField::Reach => self.acting.reach.extend(new.acting.reach),
            EditedField::Flipbook => self.flipbooks.extend(new.flipbooks),
            EditedField::Duration | EditedField::Subtitles | EditedField::Audio => {
                unreachable!("the scene has it")
            }
        }
    }
}

fn append_path(path: &mut Path, Path { pos, rot_y, rot, scale, visible, opacity, tint, eases }: Path) {
    path.pos.extend(pos);
    path.rot_y.extend(rot_y);
    path.rot.extend(rot);
    path.scale.extend(scale);
    path.visible.extend(visible);
    path.opacity.extend(opacity);
    path.tint.extend(tint);
    path.eases.extend(eases);
}

impl Scene {
    /// `json` is an object with that one field.
    pub fn edit(&mut self, field: EditedField, json: Json, report: &mut Report) {
        let Some(new) = Self::read(&mut Reader { report }, json) else { return };
        match field {
            EditedField::Duration => self.duration = new.duration,
            EditedField::Subtitles => self.subtitles.list.extend(new.subtitles.list),
            EditedField::Audio => self.audio.extend(new.audio),
            _ => unreachable!("an object has it"),
        }
    }
}
