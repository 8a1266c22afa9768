//! The names of things and of files, as other tools write them.

use std::collections::HashMap;
use std::path::Path;

/// Hands out each name once: with a `-`, they are `crate`, `crate-2` and so on.
pub struct UniqueNames {
    /// For each name that is taken, the last number that was tried after it.
    taken: HashMap<String, usize>,
    separator: char,
}

impl UniqueNames {
    /// For bones, clips and morph targets.
    pub fn in_model() -> Self {
        Self { taken: HashMap::new(), separator: '_' }
    }

    /// For props and markers.
    pub fn in_scene(taken: impl IntoIterator<Item = String>) -> Self {
        Self { taken: taken.into_iter().map(|name| (name, 1)).collect(), separator: '-' }
    }

    /// Keeps a name from being handed out.
    pub fn reserve(&mut self, name: &str) {
        self.taken.entry(name.to_owned()).or_insert(1);
    }

    /// `wanted`, with a number after it if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(wanted.to_owned()).or_default();
            *number += 1;
            name = format!("{wanted}{}{number}", self.separator);
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

/// The file's name in a path that was written on any system.
pub fn last_step(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `ending` has no dot, and matches in any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}
