//! Keeps the results of slow steps from one load to the next.

use std::collections::HashMap;
use std::hash::Hash;

use crate::base::diagnostic::Report;

/// Values by key, each with what was reported while it was made. The default keeps nothing, and costs nothing.
pub struct Memo<K, V> {
    entries: Option<HashMap<K, Entry<V>>>,
}

struct Entry<V> {
    value: V,
    report: Report,
    /// Whether it has been asked for since the last `Memo::drop_unused`.
    is_used: bool,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { entries: None }
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// `key` must hold all that `make` depends on. A value that was kept reports again what it did at first.
    pub fn get_or_make(&mut self, key: K, report: &mut Report, make: impl FnOnce(&mut Report) -> V) -> V {
        let Some(entries) = &mut self.entries else { return make(report) };
        let entry = entries.entry(key).or_insert_with(|| {
            let mut report = Report::default();
            Entry { value: make(&mut report), report, is_used: true }
        });
        entry.is_used = true;
        report.add_all(&entry.report);
        entry.value.clone()
    }

    /// For a value that depends on more than its key.
    pub fn forget_if(&mut self, key: &K, is_stale: impl FnOnce(&V) -> bool) {
        if let Some(entries) = &mut self.entries
            && entries.get(key).is_some_and(|entry| is_stale(&entry.value))
        {
            entries.remove(key);
        }
    }
}

/// What is done to memos of every type alike.
#[cfg(any(feature = "preview", test))]
pub trait AnyMemo {
    fn enable(&mut self);

    /// Drops the values that were not asked for since the last call.
    fn drop_unused(&mut self);
}

#[cfg(any(feature = "preview", test))]
impl<K, V> AnyMemo for Memo<K, V> {
    fn enable(&mut self) {
        self.entries.get_or_insert_default();
    }

    fn drop_unused(&mut self) {
        if let Some(entries) = &mut self.entries {
            entries.retain(|_, entry| std::mem::take(&mut entry.is_used));
        }
    }
}
