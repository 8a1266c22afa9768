//! The names that files from other tools give.

use std::collections::HashMap;

/// Hands out each name once: with a `-`, they are `crate`, `crate-2` and so on.
pub struct UniqueNames {
    /// For each that is taken, the last number tried.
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

/// Of a path from any system.
pub fn last_step(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
