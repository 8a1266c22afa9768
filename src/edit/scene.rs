//! What is particular to a scene file. Its angles are in degrees, and a lamp is an entry of `lights` that names its
//! object in `attach`.

use std::path::Path;

use glam::DVec3;

use super::change::NewItem;
use super::entry::{Entry, NEW_LIGHT_HEIGHT, NewEntry, patch_entry, remove_from_list};
use super::fields;
use super::format::Format;
use super::item::{Item, List};
use super::open_file::OpenFile;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::import::UniqueNames;
use crate::json::patch::{Node, Patch, member_source, vector_source};
use crate::json::{Json, writer};

pub struct SceneFile;

impl Format for SceneFile {
    fn light_position_field(&self) -> &'static str {
        "pos"
    }

    fn default_light_range(&self) -> f64 {
        10.0
    }

    fn light_source(&self, position: DVec3) -> String {
        format!("{{{}}}", light_fields(position))
    }

    fn turn_light(&self, light: &mut Entry, by: f64) -> Result<()> {
        let position = light.node.field("pos").and_then(Node::vector).unwrap_or_default();
        fields::turn_aim(light.patch, light.node, "look", position, by)
    }

    fn turn_object(&self, object: &mut Entry, by: f64, from: f64) -> Result<()> {
        let headings = fields::in_keys(object.node, "rotY");
        let rotations = fields::in_keys(object.node, "rot");
        if !headings.is_empty() && headings.iter().all(|heading| heading.number().is_none()) {
            let name = quoted(&object.item.name);
            return Err(Error::failed(format!(r#"{name} faces along its path, by `"rotY": "auto"`"#)));
        }
        if headings.is_empty() && rotations.is_empty() {
            turn_still_rotation(object.patch, object.node, by, from);
        }
        let rotation_ys = rotations.into_iter().filter_map(|rotation| rotation.items().get(1).copied());
        for angle in headings.into_iter().chain(rotation_ys) {
            if let Some(degrees) = angle.number() {
                object.patch.number(angle, degrees + by);
            }
        }
        Ok(())
    }

    fn duplicate_object(&self, file: &mut OpenFile, object: &Item) -> Result<Item> {
        write_name(file, object)?;
        let (copy, first_copied_lamp) = patch_entry(file, object, |entry| {
            let root = entry.patch.root;
            let lamps = self.lamps(entry).into_iter();
            let sources: Vec<_> = lamps.map(|lamp| entry.patch.source(lamp).to_owned()).collect();
            let first_copied_lamp = entry.patch.add_items(root, List::Lights.field(), &sources);
            let copy = Item { name: unused_name(root, &object.name), ..entry.append_copy() };
            Ok((copy, first_copied_lamp))
        })?;
        // The copies can be changed only in a fresh reading of the text.
        patch_entry(file, &copy, |entry| {
            entry.patch.set_text(entry.node, "name", &copy.name);
            let lamps = entry.patch.root.list(List::Lights.field()).into_iter().skip(first_copied_lamp);
            for holder in lamps.filter_map(|lamp| lamp.field("attach")) {
                let renamed = holder.json.text().replacen(&object.name, &copy.name, 1);
                entry.patch.replace(holder, writer::text(&renamed));
            }
            Ok(())
        })?;
        Ok(copy)
    }

    fn lamps<'a>(&self, object: &Entry<'_, 'a>) -> Vec<Node<'a>> {
        let mut lights = object.patch.root.list(List::Lights.field());
        lights.retain(|&light| is_attached_to(light, &object.item.name));
        lights
    }

    fn add_lamp(&self, file: &mut OpenFile, object: &Item) -> Result<()> {
        write_name(file, object)?;
        patch_entry(file, object, |entry| {
            let other_fields = light_fields(entry.upward_offset(NEW_LIGHT_HEIGHT));
            let source = format!(r#"{{"attach": {}, {other_fields}}}"#, writer::text(&object.name));
            entry.patch.add_items(entry.patch.root, List::Lights.field(), &[source]);
            Ok(())
        })
    }

    fn remove_lamp(&self, object: &mut Entry, lamp: Node) {
        remove_from_list(object.patch, List::Lights, lamp);
    }
}

/// Whether the file with this root has actors, props or a set, as only a scene file does.
pub fn has_contents(root: Json) -> bool {
    ["actors", "props", "set"].into_iter().any(|name| root.field(name).is_some())
}

pub fn new_items() -> Vec<NewItem> {
    vec![NewItem::Box, NewItem::Figure, NewItem::Light]
}

pub fn new_box(root: Node, position: DVec3) -> NewEntry {
    new_object(root, "box", position, r#""model": {"parts": [{"box": 1, "at": [0, 0.5, 0]}]}"#)
}

pub fn new_figure(root: Node, position: DVec3) -> NewEntry {
    new_object(root, "figure", position, r#""model": "builtin:humanoid""#)
}

pub fn new_model(root: Node, file: &str, position: DVec3) -> NewEntry {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    new_object(root, &stem, position, &member_source("model", &writer::text(file)))
}

/// `other_fields` is JSON without its braces.
fn new_object(root: Node, wanted_name: &str, position: DVec3, other_fields: &str) -> NewEntry {
    let name = unused_name(root, wanted_name);
    let position = vector_source(position);
    let source = format!(r#"{{"name": {}, "position": {position}, {other_fields}}}"#, writer::text(&name));
    NewEntry { name, source, offset: DVec3::ZERO }
}

/// A new light's JSON, without its braces.
fn light_fields(position: DVec3) -> String {
    format!(r##""pos": {}, "color": "#ffd9a8", "intensity": 1, "range": 8"##, vector_source(position))
}

/// Whether the light hangs from the object of this name, or from one of its bones.
fn is_attached_to(light: Node, object_name: &str) -> bool {
    let Some(holder) = light.field("attach") else { return false };
    holder.json.text().strip_prefix(object_name).is_some_and(|bone| bone.is_empty() || bone.starts_with('/'))
}

/// Turns an object whose keys do not turn it.
fn turn_still_rotation(patch: &mut Patch, object: Node, by: f64, from: f64) {
    let rotation = object.field("rotation").and_then(Node::vector).unwrap_or(DVec3::Y * from);
    let mut positions = object.field("position").into_iter().chain(fields::in_keys(object, "pos"));
    let is_at_marker = positions.any(|position| position.vector().is_none());
    // Without a `rotation` it would face as its marker does, so no value is the default, and none equals NaN.
    let default = if is_at_marker { DVec3::NAN } else { DVec3::ZERO };
    patch.set_vector(object, "rotation", rotation.with_y((rotation.y + by) % 360.0), default);
}

/// Writes down an object's default name, which would change with its place in the list.
fn write_name(file: &mut OpenFile, object: &Item) -> Result<()> {
    patch_entry(file, object, |entry| {
        if entry.node.field("name").is_none() {
            entry.patch.set_text(entry.node, "name", &object.name);
        }
        Ok(())
    })
}

/// A name like `wanted` that no object is written with. A copy of `crate-2` is `crate-3`, not `crate-2-2`.
fn unused_name(root: Node, wanted: &str) -> String {
    let stem = match wanted.rsplit_once('-') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => wanted,
    };
    let objects = root.list(List::Actors.field()).into_iter().chain(root.list(List::Props.field()));
    let names = objects.filter_map(|object| Some(object.field("name")?.json.text().into_owned()));
    UniqueNames::in_scene(names).claim(stem)
}
