//! Splits `file#name`, where both the file's name and the name of the clip or entity in it may hold a `#` too.

use super::builtin::is_builtin;
use crate::import::has_ending;

/// Those of the files that a clip or an entity can be in.
pub const ENDINGS: [&str; 9] = ["json", "jsonc", "bbmodel", "bvh", "glb", "gltf", "fbx", "vrm", "vrma"];
/// A reference is split only at its first few `#`s, since each split asks the disk.
const MAX_SPLITS: usize = 16;

/// The file, and the name in it if there is one.
///
/// The file is the longest part that `is_file`. If no part is, it is the first with a known ending, so that a message
/// names the file that is missing.
pub fn split_reference(reference: &str, is_file: impl Fn(&str) -> bool) -> (&str, Option<&str>) {
    let whole = (reference, None);
    let Some((first_file, first_name)) = reference.split_once('#') else { return whole };
    if is_builtin(first_file.as_ref()) {
        return (first_file, Some(first_name));
    }
    let parts = reference.match_indices('#').map(|(at, _)| (&reference[..at], Some(&reference[at + 1..])));
    let splits: Vec<_> = parts.take(MAX_SPLITS).chain([whole]).collect();
    let existing = splits.iter().rfind(|(file, _)| is_file(file));
    existing
        .or_else(|| splits.iter().find(|(file, _)| has_known_ending(file)))
        .copied()
        .unwrap_or((first_file, Some(first_name)))
}

pub fn has_known_ending(name: &str) -> bool {
    ENDINGS.iter().any(|ending| has_ending(name.as_ref(), ending))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn many_hashes_ask_for_few_files() {
        let asked = Cell::new(0);
        let is_file = |_: &str| {
            asked.set(asked.get() + 1);
            false
        };
        assert_eq!(split_reference(&"a#".repeat(1000), is_file).0, "a");
        assert_eq!(asked.get(), MAX_SPLITS + 1);
    }

    #[test]
    fn the_file_is_the_longest_part_that_exists_or_else_the_first_with_an_ending() {
        for (reference, wanted) in [
            ("take#1.glb#Run", ("take#1.glb", Some("Run"))),
            ("take#1.glb#Run#2", ("take#1.glb", Some("Run#2"))),
            ("take#1.glb", ("take#1.glb", None)),
            ("take#Run", ("take", Some("Run"))),
            ("lost#1.glb#Run#2", ("lost#1.glb", Some("Run#2"))),
            ("lost#1.glb", ("lost#1.glb", None)),
            ("builtin:humanoid#walk", ("builtin:humanoid", Some("walk"))),
        ] {
            assert_eq!(split_reference(reference, |file| ["take", "take#1.glb"].contains(&file)), wanted);
        }
    }
}
