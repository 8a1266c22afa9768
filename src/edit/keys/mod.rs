//! Lists of keys: a bone's track, a path, the camera's keys and a light's, and the lists of cues, subtitles and sounds.

mod arrange;
mod channel;
mod paste;
mod times;
mod write;

pub use self::arrange::{delete, retime};
#[cfg(feature = "preview")]
pub use self::channel::ChannelKey;
pub use self::channel::{Channel, CurveStyle};
pub use self::paste::{CopiedKey, ListName, paste};
pub use self::times::{KeyTimes, key_time};
pub use self::write::{NewKey, first_keys, write};
use glam::DVec3;

use super::address::Address;
use super::fields;
use super::transaction::Transaction;
use super::value::NewValue;
use crate::base::error::Result;
use crate::json::{Place, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListKind {
    /// The keys of a bone or of a morph, in clip time.
    Track,
    Path,
    Light,
    Camera,
    /// Cues, subtitles, titles, emitters or sounds. They may have an `until`, and their order is the author's.
    Entries,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyList {
    pub address: Address,
    pub kind: ListKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyRef {
    pub list: KeyList,
    pub index: usize,
}

impl KeyList {
    /// `None` unless a person wrote a list there.
    pub fn at(place: &Place, kind: ListKind) -> Option<Self> {
        let is_list = place.json()?.kind() == Type::Array;
        Some(Self { address: Address::of(place).ok().filter(|_| is_list)?, kind })
    }

    pub fn key(&self, index: usize) -> KeyRef {
        KeyRef { list: self.clone(), index }
    }

    /// The motion that holds a track.
    fn motion(&self) -> Address {
        self.address.parent().parent()
    }
}

impl KeyRef {
    /// The entry at `place`, or the one that has the field there. `None` unless that is in a list.
    pub fn of_entry_with(place: &Place) -> Option<Self> {
        let address = Address::of(place).ok()?;
        let entry = if place.json()?.kind() == Type::Object { address } else { address.parent() };
        Some(KeyList { address: entry.parent(), kind: ListKind::Entries }.key(entry.index()?))
    }

    pub fn address(&self) -> Address {
        self.list.address.child(&self.index.to_string())
    }

    /// Moves the point in one of its fields, unless that names a target.
    pub fn move_point(&self, transaction: &mut Transaction, field: &str, by: DVec3) -> Result<()> {
        transaction.patch(&self.address(), |patch, key| {
            if let Some(point) = key.field(field) {
                fields::move_point(patch, point, by);
            }
            Ok(())
        })
    }
}

/// Sets when an entry ends.
pub fn set_until(transaction: &mut Transaction, entry: &KeyRef, t: f64, times: KeyTimes) -> Result<()> {
    transaction.patch(&entry.address(), |patch, node| {
        times.set(patch, node, "until", t);
        Ok(())
    })
}

/// Sets one field of each of these keys.
pub fn set_all(transaction: &mut Transaction, keys: &[KeyRef], field: &str, value: &NewValue) -> Result<()> {
    for (list, indices) in arrange::by_list(keys.iter().map(|key| (key, ()))) {
        transaction.patch(&list.address, |patch, node| {
            let items = node.items();
            for key in indices.iter().filter_map(|&(index, ())| items.get(index)) {
                value.write(patch, *key, field);
            }
            Ok(())
        })?;
    }
    Ok(())
}
