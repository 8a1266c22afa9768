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
    /// Whether this load has asked for it.
    is_used: bool,
    /// Whether the last load that succeeded asked for it.
    #[cfg_attr(not(any(feature = "preview", test)), expect(dead_code, reason = "only the window reloads"))]
    was_used: bool,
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
            Entry { value: make(&mut report), report, is_used: true, was_used: false }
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

    /// Keeps only what this load asked for, and what the last one that succeeded did.
    fn end_load(&mut self, succeeded: bool);
}

#[cfg(any(feature = "preview", test))]
impl<K, V> AnyMemo for Memo<K, V> {
    fn enable(&mut self) {
        self.entries.get_or_insert_default();
    }

    fn end_load(&mut self, succeeded: bool) {
        let Some(entries) = &mut self.entries else { return };
        entries.retain(|_, entry| {
            let is_used = std::mem::take(&mut entry.is_used);
            if succeeded {
                entry.was_used = is_used;
            }
            is_used || entry.was_used
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_failed_loads_keeps_only_its_last_and_the_last_good_one() {
        let mut memo = Memo::default();
        memo.enable();
        for key in 0..5 {
            memo.get_or_make(key, &mut Report::default(), |_| ());
            memo.end_load(key < 2);
        }
        let mut kept = Vec::from_iter(memo.entries.unwrap().into_keys());
        kept.sort_unstable();
        assert_eq!(kept, [1, 4]);
    }
}
