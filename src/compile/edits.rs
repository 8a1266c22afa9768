//! What a script comes to: ordinary fields, as JSON.
//!
//! A load reads them into the document as if they had been written there, and `expand` writes the same JSON into the
//! scene's text. So the two give the same frames.

use glam::DVec3;
use serde_json::{Value, json};

use crate::base::diagnostic::Report;
use crate::base::ids::ObjectId;
use crate::document::{self, CameraKey, EditedField};
use crate::json::{JsonFile, Place};

pub struct Edit {
    /// `None` for a field of the scene itself.
    pub owner: Option<ObjectId>,
    pub field: EditedField,
    pub value: Value,
    /// Where messages about the value point, which is usually a beat. Files are looked for beside it.
    pub origin: Place,
}

/// One of the camera's keys, once its shots have been worked out.
pub enum ShotKey {
    /// The written key of this index, as it is.
    Written(usize),
    /// A key with `pos` and `look`, and the place of the key or the beat that it came from.
    Made(Value, Place),
}

#[derive(Default)]
pub struct Edits {
    pub all: Vec<Edit>,
    /// How many of `all` the document has.
    applied: usize,
    /// They replace the camera's keys.
    pub camera_keys: Option<Vec<ShotKey>>,
    /// Each named time, with the seconds that it came to.
    pub times: Vec<(Place, f64)>,
}

impl Edits {
    /// Adds one item to a list of an object, or with no `owner`, of the scene.
    pub fn append(&mut self, owner: Option<ObjectId>, field: EditedField, item: Value, origin: &Place) {
        self.set(owner, field, json!([item]), origin);
    }

    /// As `append`, for an item that may not be needed.
    pub fn extend(&mut self, owner: ObjectId, field: EditedField, item: Option<Value>, origin: &Place) {
        if let Some(item) = item {
            self.append(Some(owner), field, item, origin);
        }
    }

    /// Gives a field a value. For a field that [is appended to](EditedField::is_appended_to), that is a list of items.
    pub fn set(&mut self, owner: Option<ObjectId>, field: EditedField, value: Value, origin: &Place) {
        self.all.push(Edit { owner, field, value, origin: origin.clone() });
    }

    /// Reads the edits that are new into the document.
    pub fn apply(&mut self, scene: &mut document::Scene, report: &mut Report) {
        for edit in &self.all[self.applied..] {
            edit.apply(scene, report);
        }
        self.applied = self.all.len();
    }
}

impl Edit {
    pub fn apply(&self, scene: &mut document::Scene, report: &mut Report) {
        let text = format!(r#"{{"{}": {}}}"#, self.field.key(), self.value);
        let Some(file) = JsonFile::generated(text, &self.origin, report) else { return };
        match self.owner {
            None => scene.edit(self.field, file.root(), report),
            Some(owner) => scene.object_mut(owner).edit(self.field, file.root(), report),
        }
    }
}

/// All that `expand` needs.
pub struct Expansion {
    pub edits: Edits,
    /// The whole of the scene's file, and of the camera's if that is another.
    pub scene: Option<Place>,
    pub camera: Option<Place>,
}

impl ShotKey {
    /// `written` are the camera's keys as they were.
    pub fn read(&self, written: &[CameraKey], report: &mut Report) -> Option<CameraKey> {
        match self {
            Self::Written(index) => Some(written[*index].clone()),
            Self::Made(key, origin) => {
                CameraKey::from_json(JsonFile::generated(key.to_string(), origin, report)?.root(), report)
            }
        }
    }
}

/// To a ten-thousandth, which is finer than a frame or a pixel, and keeps an expanded scene readable.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

pub fn vector(vector: DVec3) -> Value {
    json!(vector.to_array().map(rounded))
}
