//! What is particular to a Windage level. Its angles are in radians, its placements have no names, and a lamp is the
//! `light` field of its placement.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::DVec3;

use super::change::NewItem;
use super::entry::{Entry, NEW_LIGHT_HEIGHT, NewEntry, patch_entry};
use super::fields;
use super::format::Format;
use super::item::{Item, List};
use super::open_file::OpenFile;
use crate::base::error::Result;
use crate::json::patch::{Node, Patch, vector_source};
use crate::json::{Json, writer};

/// A yaw within this many radians of a whole turn is zero, since rounding leaves a trace of each turn.
const YAW_TOLERANCE: f64 = 1e-5;

/// Metres.
pub const DEFAULT_LIGHT_RANGE: f64 = 8.0;

pub struct WindageLevel;

impl Format for WindageLevel {
    fn light_position_field(&self) -> &'static str {
        "position"
    }

    fn default_light_range(&self) -> f64 {
        DEFAULT_LIGHT_RANGE
    }

    fn light_source(&self, position: DVec3) -> String {
        let position = vector_source(position);
        format!(r#"{{"color": [1, 0.7, 0.4], "intensity": 30, "position": {position}, "range": 8}}"#)
    }

    fn turn_light(&self, light: &mut Entry, by: f64) -> Result<()> {
        fields::turn_aim(light.patch, light.node, "direction", DVec3::ZERO, by)
    }

    fn turn_object(&self, placement: &mut Entry, by: f64, _from: f64) -> Result<()> {
        let old_yaw = placement.node.field("yaw").and_then(Node::number).unwrap_or(0.0);
        let yaw = (old_yaw + by.to_radians()) % TAU;
        let is_turned = (YAW_TOLERANCE..TAU - YAW_TOLERANCE).contains(&yaw.abs());
        placement.patch.set_number(placement.node, "yaw", if is_turned { yaw } else { 0.0 }, 0.0);
        Ok(())
    }

    fn duplicate_object(&self, file: &mut OpenFile, placement: &Item) -> Result<Item> {
        patch_entry(file, placement, |entry| Ok(entry.append_copy()))
    }

    fn lamps<'a>(&self, placement: &Entry<'_, 'a>) -> Vec<Node<'a>> {
        Vec::from_iter(placement.node.field("light"))
    }

    fn add_lamp(&self, file: &mut OpenFile, placement: &Item) -> Result<()> {
        patch_entry(file, placement, |entry| {
            let source = self.light_source(entry.upward_offset(NEW_LIGHT_HEIGHT));
            entry.patch.add_field(entry.node, "light", &source);
            Ok(())
        })
    }

    fn remove_lamp(&self, placement: &mut Entry, lamp: Node) {
        placement.patch.remove(placement.node, lamp);
    }
}

/// Whether the file with this root gives its version as a Windage level does.
pub fn has_version(root: Json) -> bool {
    root.field("formatVersion").is_some()
}

/// A placement of a box or of any mesh that the level uses, in order of name; and then a light.
pub fn new_items(root: Node) -> Vec<NewItem> {
    let mut meshes: BTreeSet<_> =
        root.list(List::Placements.field()).into_iter().filter_map(mesh_of).collect();
    meshes.insert("box".to_owned());
    meshes.into_iter().map(NewItem::Placement).chain([NewItem::Light]).collect()
}

/// A copy of the mesh's first placement, at that one's height. A mesh that has none is put on the ground.
pub fn new_placement(patch: &Patch, mesh: &str, at: DVec3) -> NewEntry {
    let name = mesh.to_owned();
    let mut placements = patch.root.list(List::Placements.field()).into_iter();
    let Some(first) = placements.find(|&placement| mesh_of(placement).as_deref() == Some(mesh)) else {
        let position = vector_source(at.with_y(0.0));
        let source = format!(r#"{{"mesh": {}, "position": {position}}}"#, writer::text(mesh));
        return NewEntry { name, source, offset: DVec3::ZERO };
    };
    let position = first.field("position").and_then(Node::vector);
    let offset = position.map_or(DVec3::ZERO, |position| (at - position).with_y(0.0));
    NewEntry { name, source: patch.source(first).to_owned(), offset }
}

fn mesh_of(placement: Node) -> Option<String> {
    Some(placement.field("mesh")?.json.text().into_owned())
}
