//! Tells scenes apart by what they are made of, wherever their files lie.
//!
//! Reads the inputs, and the hashes that the store took. Sets the scene's fingerprint. Shards hold that, so the formula
//! may not change.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::inputs::Input;
use crate::files::Store;

/// A hash of what makes the scene, other than its files and its sizes.
pub fn input_hash(inputs: &[Input], clip: Option<&str>, store: &Store) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(clip.unwrap_or_default().as_bytes());
    for input in inputs {
        match input {
            Input::Text(_, bytes) => hasher.update(bytes),
            Input::File(path) if store.exists(path) => {}
            // It is `file#clip` or `builtin:name`.
            Input::File(path) => hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes()),
        }
    }
    hasher.finalize()
}

/// The order of the files does not matter.
pub fn fingerprint(files: &[PathBuf], input_hash: u32, store: &mut Store) -> u32 {
    let mut hashes: BTreeSet<_> = files.iter().map(|path| store.hash(path).unwrap_or(0)).collect();
    hashes.insert(input_hash);
    crc32fast::hash(&Vec::from_iter(hashes.into_iter().flat_map(u32::to_le_bytes)))
}
