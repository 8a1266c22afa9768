//! The keys that are selected. They go by where they are written, so they stay selected through a load.

use std::collections::{BTreeSet, HashMap};

use super::rows::{KeyId, Rows};
use crate::edit::keys::{KeyList, KeyRef};

#[derive(Clone, Default)]
pub struct SelectedKeys {
    /// No set is empty.
    by_list: HashMap<KeyList, BTreeSet<usize>>,
}

impl SelectedKeys {
    pub fn is_empty(&self) -> bool {
        self.by_list.is_empty()
    }

    pub fn clear(&mut self) {
        self.by_list.clear();
    }

    pub fn contains(&self, rows: &Rows, key: KeyId) -> bool {
        self.by_list.get(&rows.lists[key.list].list).is_some_and(|indices| indices.contains(&key.index))
    }

    pub fn add(&mut self, rows: &Rows, keys: impl IntoIterator<Item = KeyId>) {
        self.extend(keys.into_iter().map(|key| rows.key_ref(key)));
    }

    pub fn remove(&mut self, rows: &Rows, keys: &[KeyId]) {
        for key in keys {
            if let Some(indices) = self.by_list.get_mut(&rows.lists[key.list].list) {
                indices.remove(&key.index);
            }
        }
        self.by_list.retain(|_, indices| !indices.is_empty());
    }

    /// Those that the rows show, in the order of their lists.
    pub fn in_rows(&self, rows: &Rows) -> Vec<KeyId> {
        let mut keys = Vec::new();
        for (list, timed) in rows.lists.iter().enumerate() {
            let indices = self.by_list.get(&timed.list).into_iter().flatten();
            let known = indices.filter(|&&index| timed.times.get(index).is_some_and(|t| t.is_finite()));
            keys.extend(known.map(|&index| KeyId { list, index }));
        }
        keys
    }
}

impl Extend<KeyRef> for SelectedKeys {
    fn extend<I: IntoIterator<Item = KeyRef>>(&mut self, keys: I) {
        for key in keys {
            self.by_list.entry(key.list).or_default().insert(key.index);
        }
    }
}

impl FromIterator<KeyRef> for SelectedKeys {
    fn from_iter<I: IntoIterator<Item = KeyRef>>(keys: I) -> Self {
        let mut selected = Self::default();
        selected.extend(keys);
        selected
    }
}
