//! The frozen scenes in `tests/formats`, and the fields of the schema that they use.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Folder, read_text, repository};

/// The first frozen scenes. Some of their values are the defaults.
pub const WITH_DEFAULTS: [&str; 2] = ["1/scene", "1/flat"];

/// The frozen scenes in which every value has an effect.
pub const NO_DEFAULTS: &[&str] = &[
    "1-no-defaults/acting",
    "1-no-defaults/auto-rig",
    "1-no-defaults/avatar",
    "1-no-defaults/dressing",
    "1-no-defaults/effects",
    "1-no-defaults/flipbooks",
    "1-no-defaults/floors",
    "1-no-defaults/from-gltf",
    "1-no-defaults/handling",
    "1-no-defaults/own-springs",
    "1-no-defaults/rigs",
    "1-no-defaults/scenery",
    "1-no-defaults/script",
    "1-no-defaults/seats",
    "1-no-defaults/shot-beats",
    "1-no-defaults/shots",
    "1-no-defaults/speech",
    "1-no-defaults/springs",
    "1-no-defaults/staging",
    "1-no-defaults/surfaces",
    "1-no-defaults/titles",
];

pub fn frozen_path(name: &str) -> PathBuf {
    repository(&format!("tests/formats/{name}.json"))
}

/// The scene's JSON, without the comment that it opens with.
pub fn frozen_json(name: &str) -> Value {
    let text = read_text(&format!("tests/formats/{name}.json"));
    serde_json::from_str(&text[text.find('{').unwrap()..]).unwrap()
}

/// A copy of `tests/formats`, in which a test may change a scene.
pub fn copy_of_formats() -> Folder {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in from.read_dir().unwrap() {
            let name = entry.unwrap().file_name();
            if from.join(&name).is_dir() {
                copy(&from.join(&name), &to.join(&name));
            } else {
                std::fs::copy(from.join(&name), to.join(&name)).unwrap();
            }
        }
    }
    let folder = Folder::empty();
    copy(&repository("tests/formats"), &folder.path(""));
    folder
}

/// One use of a field in a scene.
pub struct FieldUse {
    /// The schema's name for the object and the field's key, such as `camera.fov`.
    pub field: String,
    /// The JSON Pointer of the object that has the field.
    pub object: String,
    pub key: String,
}

/// The JSON Schema of a scene.
pub struct Schema(Value);

impl Schema {
    pub fn new() -> Self {
        Self(serde_json::from_str(&rigreel::schema()).unwrap())
    }

    /// Every field, named as in [`FieldUse::field`].
    pub fn fields(&self) -> BTreeSet<String> {
        let definitions = self.0["definitions"].as_object().unwrap();
        let named_shapes = definitions.iter().map(|(name, shape)| (name.as_str(), shape));
        let mut fields = BTreeSet::new();
        for (definition, shape) in named_shapes.chain([("scene", &self.0)]) {
            if let Some(properties) = shape["properties"].as_object() {
                fields.extend(properties.keys().map(|key| format!("{definition}.{key}")));
            }
        }
        fields
    }

    pub fn uses_in(&self, scene: &Value) -> Vec<FieldUse> {
        let mut uses = Vec::new();
        self.find_uses("scene", &self.0, scene, "", &mut uses);
        uses
    }

    /// `shape` is the part of `definition` that describes `value`, which is at `pointer` in the scene.
    fn find_uses(
        &self,
        definition: &str,
        shape: &Value,
        value: &Value,
        pointer: &str,
        uses: &mut Vec<FieldUse>,
    ) {
        if let Some(reference) = shape["$ref"].as_str() {
            let name = reference.trim_start_matches("#/definitions/");
            self.find_uses(name, &self.0["definitions"][name], value, pointer, uses);
        }
        for keyword in ["allOf", "anyOf", "oneOf"] {
            if let Some(choices) = shape[keyword].as_array() {
                for choice in choices {
                    self.find_uses(definition, choice, value, pointer, uses);
                }
            }
        }
        match value {
            Value::Array(items) if shape["items"].is_object() => {
                for (index, item) in items.iter().enumerate() {
                    self.find_uses(definition, &shape["items"], item, &format!("{pointer}/{index}"), uses);
                }
            }
            Value::Object(members) => {
                for (key, member) in members {
                    let declared = shape["properties"].get(key);
                    if declared.is_some() {
                        let field = format!("{definition}.{key}");
                        uses.push(FieldUse { field, object: pointer.to_owned(), key: key.clone() });
                    }
                    if let Some(member_shape) = declared.or(shape.get("additionalProperties")) {
                        self.find_uses(definition, member_shape, member, &format!("{pointer}/{key}"), uses);
                    }
                }
            }
            _ => {}
        }
    }
}
