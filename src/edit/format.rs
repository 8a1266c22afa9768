//! What an edit needs to know of a file's format, and which format a file has.

use glam::DVec3;

use super::change::NewItem;
use super::entry::Entry;
use super::item::{Item, List};
use super::open_file::OpenFile;
use super::scene::{self, SceneFile};
use super::windage::{self, WindageLevel};
use crate::base::error::Result;
use crate::json::Json;
use crate::json::patch::Node;

/// An object here is an actor, a prop or a placement, and a lamp is a light that travels with an object.
pub trait Format {
    /// The field that holds the position of a light or a lamp.
    fn light_position_field(&self) -> &'static str;

    /// The range of a light that gives none, in metres.
    fn default_light_range(&self) -> f64;

    /// The JSON of a new light. It is warm, and about as strong in each format.
    fn light_source(&self, position: DVec3) -> String;

    /// Turns a light by some degrees about Y.
    fn turn_light(&self, light: &mut Entry, by: f64) -> Result<()>;

    /// Turns an object as `Change::Turn` says.
    fn turn_object(&self, object: &mut Entry, by: f64, from: f64) -> Result<()>;

    /// Copies an object and its lamps, and gives the copy.
    fn duplicate_object(&self, file: &mut OpenFile, object: &Item) -> Result<Item>;

    fn lamps<'a>(&self, object: &Entry<'_, 'a>) -> Vec<Node<'a>>;

    fn add_lamp(&self, file: &mut OpenFile, object: &Item) -> Result<()>;

    fn remove_lamp(&self, object: &mut Entry, lamp: Node);
}

/// The format of the entries of one of a file's lists.
pub fn of_list(file: &OpenFile, list: List) -> Result<&'static dyn Format> {
    let is_windage = match list {
        List::Actors | List::Props => false,
        List::Placements => true,
        List::Lights => file.read(|root| is_windage_level(root.json))?,
    };
    if is_windage { Ok(&WindageLevel) } else { Ok(&SceneFile) }
}

/// What can be added to the file that has this root.
pub fn new_items(root: Node) -> Vec<NewItem> {
    if scene::has_contents(root.json) {
        scene::new_items()
    } else if windage::has_version(root.json) {
        windage::new_items(root)
    } else {
        Vec::new()
    }
}

pub fn is_windage_level(root: Json) -> bool {
    windage::has_version(root) && !scene::has_contents(root)
}
