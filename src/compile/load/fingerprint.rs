//! Tells scenes apart by what they are made of, wherever their files lie.
//!
//! Reads the inputs, and the hashes that the store took. Sets the scene's fingerprint. Shards hold that, so the formula
//! may not change.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::inputs::Input;
use crate::base::content_hash::ContentHash;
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

pub fn fingerprint(files: &[PathBuf], input_hash: ContentHash, store: &mut Store) -> ContentHash {
    let mut hashes: Vec<_> = files.iter().map(|path| store.content_hash(path).unwrap_or_default()).collect();
    hashes.push(input_hash);
    ContentHash {
        exact: combined(hashes.iter().map(|hash| hash.exact)),
        normalised: combined(hashes.iter().map(|hash| hash.normalised)),
    }
}

/// The order of the hashes does not matter.
fn combined(hashes: impl Iterator<Item = u32>) -> u32 {
    crc32fast::hash(&Vec::from_iter(BTreeSet::from_iter(hashes).into_iter().flat_map(u32::to_le_bytes)))
}
