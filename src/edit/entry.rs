//! An item's JSON, as an entry of a list at the top of its file.

use glam::DVec3;

use super::item::{Item, List};
use super::open_file::OpenFile;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::json::patch::{Node, Patch};

/// A new light is this many metres above the ground, and a new lamp this many above its object's origin.
pub const NEW_LIGHT_HEIGHT: f64 = 2.0;

/// An item in one reading of its file's text, with the patch that changes that text.
pub struct Entry<'p, 'a> {
    pub patch: &'p mut Patch<'a>,
    pub item: &'p Item,
    pub node: Node<'a>,
}

/// An entry that is to be added to a list.
pub struct NewEntry {
    pub name: String,
    /// Its JSON.
    pub source: String,
    /// From where `source` puts it to where it is wanted.
    pub offset: DVec3,
}

/// Finds an item in its file, and makes the changes that `change` asks for. None is made if it fails.
pub fn patch_entry<T>(
    file: &mut OpenFile,
    item: &Item,
    change: impl FnOnce(&mut Entry) -> Result<T>,
) -> Result<T> {
    file.patch(|patch| {
        let Some(&node) = patch.root.list(item.list.field()).get(item.index) else {
            return Err(Error::failed(format!("{} is no longer in its file", quoted(&item.name))));
        };
        change(&mut Entry { patch, item, node })
    })
}

/// Takes an entry out of its list. A list that was added only to hold that entry goes too.
pub fn remove_from_list(patch: &mut Patch, list: List, entry: Node) {
    let root = patch.root;
    let Some(list) = root.field(list.field()) else { return };
    if list.items().len() == 1 && list.saved_text().is_none() {
        patch.remove(root, list);
    } else {
        patch.remove(list, entry);
    }
}

impl Entry<'_, '_> {
    /// The largest factor of its `scale`, without its sign.
    pub fn largest_scale(&self) -> f64 {
        let Some(scale) = self.node.field("scale") else { return 1.0 };
        let factors = scale.vector().or(scale.number().map(DVec3::splat));
        factors.map_or(1.0, |factors| factors.abs().max_element())
    }

    /// The offset in the item's own space that is this many metres up. A lamp's position scales with its object.
    pub fn upward_offset(&self, metres: f64) -> DVec3 {
        DVec3::Y * metres / self.largest_scale().max(1e-6)
    }

    /// Gives the copy. It goes last in the list, so that no other item's index changes.
    pub fn append_copy(&mut self) -> Item {
        let source = self.patch.source(self.node).to_owned();
        let index = self.patch.add_items(self.patch.root, self.item.list.field(), &[source]);
        Item { index, ..self.item.clone() }
    }
}
