//! Tells scenes apart by what they are made of, wherever their files lie.
//!
//! Reads the inputs, and the hashes that the store took. Sets the scene's fingerprint. Shards hold that, so the formula
//! may not change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, PathBuf};

use super::inputs::Input;
use crate::base::content_hash::{ContentHash, Fingerprint};
use crate::files::Store;

/// A hash of what makes the scene, other than its files and its sizes.
pub fn input_hash(inputs: &[Input], clip: Option<&str>, store: &Store) -> ContentHash {
    let mut text = Vec::from(clip.unwrap_or_default());
    for input in inputs {
        match input {
            Input::Text(_, bytes) => text.extend_from_slice(bytes),
            Input::File(path) if store.exists(path) => {}
            // It is `file#clip` or `builtin:name`.
            Input::File(path) => text.extend(path.file_name().unwrap_or_default().as_encoded_bytes()),
        }
    }
    ContentHash::of(&text)
}

pub fn fingerprint(files: &[PathBuf], input_hash: ContentHash, store: &mut Store) -> Fingerprint {
    // By ending first, so that renaming the scene's file does not change its place among other kinds of file.
    let mut by_name = BTreeMap::new();
    for file in files {
        let name = (file.extension(), path::absolute(file).unwrap_or_default());
        by_name.insert(name, store.content_hash(file).unwrap_or_default());
    }
    let hashes = || by_name.values().chain([&input_hash]);
    let contents = ContentHash {
        exact: combined(BTreeSet::from_iter(hashes().map(|hash| hash.exact))),
        normalised: combined(BTreeSet::from_iter(hashes().map(|hash| hash.normalised))),
    };
    Fingerprint { contents, order: Some(combined(hashes().map(|hash| hash.normalised))) }
}

fn combined(hashes: impl IntoIterator<Item = u32>) -> u32 {
    crc32fast::hash(&Vec::from_iter(hashes.into_iter().flat_map(u32::to_le_bytes)))
}
