//! The patches of one edit, which may reach several files.

use std::path::Path;

use glam::DVec3;

use super::address::Address;
use super::change::{self, Change, NewItem};
use super::item::Item;
use super::open_file::OpenFile;
use super::value::NewValue;
use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::json::patch::{Node, Patch};

pub struct Transaction<'a> {
    files: &'a mut Vec<OpenFile>,
    /// The index of each file that has been asked for, and its text before that.
    old_texts: Vec<(usize, String)>,
    /// The item that is selected afterwards.
    pub selection: Option<Item>,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(files: &'a mut Vec<OpenFile>, selection: Option<Item>) -> Self {
        Self { files, old_texts: Vec::new(), selection }
    }

    /// Gives the old text of each file that has changed, and the selection.
    pub(super) fn finish(mut self) -> (Vec<(usize, String)>, Option<Item>) {
        self.old_texts.retain(|(file, text)| self.files[*file].text != *text);
        (self.old_texts, self.selection)
    }

    pub(super) fn file(&mut self, path: &Path) -> Result<&mut OpenFile> {
        let index = OpenFile::find_or_read(self.files, path)?;
        if self.old_texts.iter().all(|&(file, _)| file != index) {
            self.old_texts.push((index, self.files[index].text.clone()));
        }
        Ok(&mut self.files[index])
    }

    /// Finds a value in the text as it now is, and makes the changes that `change` asks for.
    pub(super) fn patch<T>(
        &mut self,
        address: &Address,
        change: impl for<'p> FnOnce(&mut Patch<'p>, Node<'p>) -> Result<T>,
    ) -> Result<T> {
        self.file(&address.file)?.patch(|patch| {
            let Some(node) = patch.root.at(&address.pointer) else {
                return Err(Error::failed(format!("that is no longer in {}", quoted_path(&address.file))));
            };
            change(patch, node)
        })
    }

    /// Sets or removes one field of an object.
    pub fn set(&mut self, owner: &Address, name: &str, value: &NewValue) -> Result<()> {
        self.patch(owner, |patch, node| {
            value.write(patch, node, name);
            Ok(())
        })
    }

    /// The address of a field. If it is missing, it is added with the JSON `empty`.
    pub(super) fn field_or(&mut self, owner: &Address, name: &str, empty: &str) -> Result<Address> {
        let found = self.patch(owner, |patch, node| {
            let field = node.field(name);
            if field.is_none() {
                patch.add_field(node, name, empty);
            }
            Ok(field.and_then(|field| field.json.pointer()))
        })?;
        match found {
            Some(pointer) => Ok(Address { file: owner.file.clone(), pointer }),
            // A field that was `null` keeps its own spelling.
            None => self.patch(owner, |_, node| Address::of(&node.field(name).unwrap_or(node).json.place())),
        }
    }

    /// Adds an element to a list, and gives its address.
    pub(super) fn push(&mut self, list: &Address, source: String) -> Result<Address> {
        self.patch(list, |patch, node| {
            patch.add_lines(node, &[source]);
            Ok(list.child(&node.items().len().to_string()))
        })
    }

    /// Changes an item, and selects what that leaves.
    pub fn apply(&mut self, item: &Item, change: Change) -> Result<()> {
        self.selection = change::apply(self.file(&item.file)?, item, change)?;
        Ok(())
    }

    /// Adds an item on the ground at a point in the file's own space, and selects it.
    pub fn add(&mut self, path: &Path, new_item: &NewItem, at: DVec3) -> Result<()> {
        self.selection = Some(change::add(self.file(path)?, new_item, at)?);
        Ok(())
    }
}
