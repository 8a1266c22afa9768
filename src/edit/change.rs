//! What each edit does, in any format.

use std::slice;

use glam::DVec3;

use super::entry::{Entry, NEW_LIGHT_HEIGHT, NewEntry, patch_entry, remove_from_list};
use super::format::{self, Format};
use super::item::{Item, List};
use super::open_file::OpenFile;
use super::{fields, scene, windage};
use crate::base::error::{Error, Result};

/// A copy is put this far from its original, so that it shows.
const COPY_OFFSET: DVec3 = DVec3::new(0.5, 0.0, 0.5);
/// The least and the most that an edit goes to.
const SCALE_LIMITS: [f64; 2] = [0.05, 100.0];

/// Lengths are in the space that the item's position is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Move(DVec3),
    /// Degrees about Y. `from` is the item's angle now, which is needed if a marker gives it.
    Turn {
        by: f64,
        from: f64,
    },
    /// Multiplies an object's scale, or a light's range.
    Scale(f64),
    Duplicate,
    Delete,
    /// Gives an object a lamp, or takes away those that it has.
    ToggleLamp,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NewItem {
    Box,
    Figure,
    Light,
    /// For a Windage level: a placement of the mesh of this name, with all that its first placement has.
    Placement(String),
    /// A model, by the name that the scene is to give its file.
    Model {
        file: String,
        is_actor: bool,
    },
}

/// Gives the item that is selected afterwards.
pub fn apply(file: &mut OpenFile, item: &Item, change: Change) -> Result<Option<Item>> {
    let format = format::of_list(file, item.list)?;
    match change {
        Change::Move(by) => move_item(file, format, item, by)?,
        Change::Turn { by, from } => patch_entry(file, item, |entry| {
            if item.is_light() { format.turn_light(entry, by) } else { format.turn_object(entry, by, from) }
        })?,
        Change::Scale(ratio) => scale(file, format, item, ratio)?,
        Change::ToggleLamp => {
            let had_lamps = remove_lamps(file, format, item)?;
            if !had_lamps {
                format.add_lamp(file, item)?;
            }
        }
        Change::Duplicate => return duplicate(file, format, item).map(Some),
        Change::Delete => {
            delete(file, format, item)?;
            return Ok(None);
        }
    }
    Ok(Some(item.clone()))
}

/// Adds an item on the ground at this point.
pub fn add(file: &mut OpenFile, new_item: &NewItem, at: DVec3) -> Result<Item> {
    let list = match new_item {
        NewItem::Box | NewItem::Model { is_actor: false, .. } => List::Props,
        NewItem::Figure | NewItem::Model { .. } => List::Actors,
        NewItem::Light => List::Lights,
        NewItem::Placement(_) => List::Placements,
    };
    let format = format::of_list(file, list)?;
    let (index, entry) = file.patch(|patch| {
        let entry = match new_item {
            NewItem::Box => scene::new_box(patch.root, at),
            NewItem::Figure => scene::new_figure(patch.root, at),
            NewItem::Model { file, .. } => scene::new_model(patch.root, file, at),
            NewItem::Light => NewEntry {
                name: Item::LIGHT_NAME.to_owned(),
                source: format.light_source(at + DVec3::Y * NEW_LIGHT_HEIGHT),
                offset: DVec3::ZERO,
            },
            NewItem::Placement(mesh) => windage::new_placement(patch, mesh, at),
        };
        let sources = slice::from_ref(&entry.source);
        let index = patch.root.list(list.field()).len();
        match patch.root.field(list.field()) {
            Some(entries) => patch.add_lines(entries, sources),
            None => _ = patch.add_items(patch.root, list.field(), sources),
        }
        Ok((index, entry))
    })?;
    let item = Item { file: file.path.clone(), list, index, name: entry.name };
    // Even a move of zero has a use: it takes out a position that is the default.
    move_item(file, format, &item, entry.offset)?;
    Ok(item)
}

fn move_item(file: &mut OpenFile, format: &dyn Format, item: &Item, by: DVec3) -> Result<()> {
    let position_field = if item.is_light() { format.light_position_field() } else { "position" };
    patch_entry(file, item, |entry| {
        fields::move_position(entry.patch, entry.node, position_field, by);
        fields::move_look(entry.patch, entry.node, by);
        Ok(())
    })
}

fn scale(file: &mut OpenFile, format: &dyn Format, item: &Item, ratio: f64) -> Result<()> {
    patch_entry(file, item, |entry| {
        if item.is_light() {
            fields::multiply(entry.patch, entry.node, "range", format.default_light_range(), ratio);
        } else {
            let ratio = limited_ratio(ratio, entry.largest_scale(), SCALE_LIMITS);
            fields::multiply(entry.patch, entry.node, "scale", 1.0, ratio);
        }
        Ok(())
    })
}

/// Says whether the item had any. Each goes in a patch of its own, since neighbours share their commas.
fn remove_lamps(file: &mut OpenFile, format: &dyn Format, item: &Item) -> Result<bool> {
    let remove_last = |entry: &mut Entry| {
        if item.is_light() {
            return Err(Error::failed("this is a light already"));
        }
        let Some(lamp) = format.lamps(entry).pop() else { return Ok(false) };
        format.remove_lamp(entry, lamp);
        Ok(true)
    };
    let mut had_any = false;
    while patch_entry(file, item, remove_last)? {
        had_any = true;
    }
    Ok(had_any)
}

fn duplicate(file: &mut OpenFile, format: &dyn Format, item: &Item) -> Result<Item> {
    let copy = if item.is_light() {
        patch_entry(file, item, |entry| Ok(entry.append_copy()))?
    } else {
        format.duplicate_object(file, item)?
    };
    move_item(file, format, &copy, COPY_OFFSET)?;
    Ok(copy)
}

fn delete(file: &mut OpenFile, format: &dyn Format, item: &Item) -> Result<()> {
    if !item.is_light() {
        remove_lamps(file, format, item)?;
    }
    patch_entry(file, item, |entry| {
        remove_from_list(entry.patch, item.list, entry.node);
        Ok(())
    })
}

/// `ratio`, as far as it keeps `value` within the limits, or no further outside them.
fn limited_ratio(ratio: f64, value: f64, [least, most]: [f64; 2]) -> f64 {
    if value > 0.0 { (value * ratio).clamp(least.min(value), most.max(value)) / value } else { 1.0 }
}
