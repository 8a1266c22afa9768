//! Writes a scene's text again, with what its script, shots and named times came to in their place.
//!
//! All else stays as it was written, with its comments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};

use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::ids::ObjectId;
use crate::compile::{Expansion, ShotKey};
use crate::document::EditedField;
use crate::files::Store;
use crate::json::patch::{self, Node, Patch};
use crate::json::{Json, Place, Type, writer};

/// The fields of the scene and of an actor that only a script reads.
const SCENE_FIELDS: [&str; 2] = ["script", "library"];
const ACTOR_FIELDS: [&str; 5] = ["sit", "library", "voice", "pitch", "mouth"];
/// The fields whose text may be the same as a file's name, and is not one.
const NOT_FILES: [&str; 15] = [
    "name", "text", "size", "look", "at", "to", "attach", "follow", "on", "bone", "parent", "mesh", "mask",
    "hide", "pole",
];
/// The fields that name a folder, and those whose keys are the user's own names.
const FOLDERS: [&str; 2] = ["meshes", "textures"];
const TABLES: [&str; 2] = ["clips", "models"];

/// `files` are all that the scene read. Their names are written as they are from the folder of `output`.
pub fn text(expansion: &Expansion, files: &[PathBuf], output: &Path, store: &Store) -> Result<String> {
    let Some(root) = expansion.scene.as_ref().and_then(Place::json) else {
        return Err(Error::usage(
            "`expand` takes a scene file, and not a model, a level or a part of a scene",
        ));
    };
    let path = expansion.scene.as_ref().map_or(Path::new(""), Place::path);
    let mut text = with_times(root, 0..root.file_text().len(), expansion);
    let mut parsed = patch::ParseCache::default();
    let mut change = |change: &dyn Fn(&mut Patch)| -> Result<()> {
        let (changed, ()) = patch::apply(path, &text, &text, &mut parsed, |patch| {
            change(patch);
            Ok(())
        })?;
        if let Some(changed) = changed {
            text = changed;
        }
        Ok(())
    };
    if let Some(keys) = &expansion.edits.camera_keys {
        change(&|patch| inline_camera(patch, expansion))?;
        change(&|patch| replace_camera_keys(patch, keys))?;
    } else if expansion
        .camera
        .as_ref()
        .is_some_and(|camera| expansion.edits.times.iter().any(|time| time.0.path() == camera.path()))
    {
        change(&|patch| inline_camera(patch, expansion))?;
    }
    change(&|patch| add_edits(patch, expansion))?;
    // A patch cannot take out two fields that lie side by side.
    for key in SCENE_FIELDS {
        change(&|patch| remove(patch, patch.root, key))?;
    }
    for key in ACTOR_FIELDS {
        change(&|patch| patch.root.list("actors").into_iter().for_each(|actor| remove(patch, actor, key)))?;
    }
    let names = FileNames { scene: path, files, store, from: real_folder(path), to: real_folder(output) };
    if names.from != names.to {
        change(&|patch| names.rebase(patch, patch.root, ""))?;
    }
    Ok(text)
}

/// Some bytes of the file that `json` is in, with seconds for each named time.
fn with_times(json: Json, span: std::ops::Range<usize>, expansion: &Expansion) -> String {
    let text = json.file_text();
    let written = expansion.edits.times.iter().filter_map(|(place, seconds)| Some((place.json()?, seconds)));
    let in_file = written.filter(|(time, _)| std::ptr::eq(time.file_text(), text));
    let times: BTreeMap<_, _> =
        in_file.map(|(time, seconds)| (time.span().start, (time.span().end, seconds))).collect();
    let (mut changed, mut done) = (String::new(), span.start);
    for (&start, &(end, seconds)) in times.range(span.clone()) {
        changed += &format!("{}{seconds}", &text[done..start]);
        done = end;
    }
    changed + &text[done..span.end]
}

/// Makes `camera` an object, if it is left out or is a file's name.
fn inline_camera(patch: &mut Patch, expansion: &Expansion) {
    match (patch.root.field("camera"), expansion.camera.as_ref().and_then(Place::json)) {
        (None, _) => patch.add_field(patch.root, "camera", "{}"),
        (Some(name), Some(camera)) => patch.replace(name, with_times(camera, camera.span(), expansion)),
        (Some(_), None) => {}
    }
}

fn replace_camera_keys(patch: &mut Patch, keys: &[ShotKey]) {
    let Some(camera) = patch.root.field("camera") else { return };
    let written = camera.list("keys");
    let source = |key: &ShotKey| match key {
        ShotKey::Written(index) => patch.source(written[*index]).to_owned(),
        ShotKey::Made(key, _) => one_line(key),
    };
    let list = block(keys.iter().map(source));
    set(patch, camera, "keys", list);
}

fn add_edits(patch: &mut Patch, expansion: &Expansion) {
    let mut fields: BTreeMap<(Option<ObjectId>, EditedField), Vec<&Value>> = BTreeMap::new();
    for edit in &expansion.edits.all {
        fields.entry((edit.owner, edit.field)).or_default().push(&edit.value);
    }
    let objects = [patch.root.list("actors"), patch.root.list("props")].concat();
    for ((owner, field), values) in fields {
        let owner = owner.map_or(patch.root, |ObjectId(index)| objects[index]);
        let source = match values[values.len() - 1] {
            _ if field.is_appended_to() => {
                // A list of one item needs no brackets.
                let written = owner
                    .field(field.key())
                    .map(|old| if old.json.kind() == Type::Array { old.items() } else { vec![old] });
                let written = written.into_iter().flatten().map(|item| patch.source(item).to_owned());
                block(written.chain(values.iter().filter_map(|list| list.as_array()).flatten().map(one_line)))
            }
            Value::Array(items) => block(items.iter().map(one_line)),
            value => one_line(value),
        };
        set(patch, owner, field.key(), source);
    }
}

fn set(patch: &mut Patch, owner: Node, key: &str, source: String) {
    match owner.field(key) {
        Some(old) => patch.replace(old, source),
        None => patch.add_field(owner, key, &source),
    }
}

fn remove(patch: &mut Patch, owner: Node, key: &str) {
    if let Some(old) = owner.field(key) {
        patch.remove(owner, old);
    }
}

/// A list with an item on each line.
fn block(items: impl Iterator<Item = String>) -> String {
    format!("[\n      {}\n    ]", Vec::from_iter(items).join(",\n      "))
}

fn one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => writer::row(items.iter().map(one_line)),
        Value::Object(fields) => {
            writer::one_line(fields.iter().map(|(key, value)| (key.as_str(), Some(one_line(value)))))
        }
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        _ => value.to_string(),
    }
}

/// The folder that a file is in or will be in, with its links followed.
fn real_folder(file: &Path) -> PathBuf {
    let file = absolute(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    let real = folder
        .ancestors()
        .find_map(|known| Some(known.canonicalize().ok()?.join(folder.strip_prefix(known).ok()?)));
    real.map_or_else(|| folder.to_owned(), |real| real.components().collect())
}

struct FileNames<'a> {
    scene: &'a Path,
    files: &'a [PathBuf],
    store: &'a Store,
    from: PathBuf,
    to: PathBuf,
}

impl FileNames<'_> {
    /// `field` is the key that the value, or the list that it is in, belongs to.
    fn rebase(&self, patch: &mut Patch, node: Node, field: &str) {
        match node.json.kind() {
            Type::String => {
                let name = node.json.text();
                if Path::new(&*name).is_relative() && self.is_of_a_file(&name, FOLDERS.contains(&field)) {
                    let folder =
                        pathdiff::diff_paths(&self.from, &self.to).unwrap_or_else(|| self.from.clone());
                    let folder = folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                    patch.replace(node, writer::text(&format!("{folder}/{name}")));
                }
            }
            Type::Array => node.items().into_iter().for_each(|item| self.rebase(patch, item, field)),
            Type::Object => {
                for (key, value) in node.members() {
                    if TABLES.contains(&field) {
                        self.rebase(patch, value, "");
                    } else if !NOT_FILES.contains(&&*key.text()) {
                        self.rebase(patch, value, &key.text());
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether the name, or its part before a `#`, is that of a file that the scene read, or of a folder that holds one.
    fn is_of_a_file(&self, name: &str, is_folder: bool) -> bool {
        let mut parts =
            name.match_indices('#').map(|(at, _)| &name[..at]).chain([name]).filter(|part| !part.is_empty());
        parts.any(|part| {
            self.store.find(part, self.scene).is_ok_and(|found| {
                self.files
                    .iter()
                    .any(|file| if is_folder { file.starts_with(&found) } else { *file == found })
            })
        })
    }
}
