//! Reads files and folders from the disk, within the limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::missing::{missing_file, refuse_url};
use crate::base::diagnostic::{Code, Finding, quoted_path};
use crate::base::limits;

/// Reads a file outside any load. A load reads through its [`Store`](super::Store).
///
/// Only regular files are opened: a pipe or a device could block, or never end.
pub fn read(path: &Path) -> Result<Vec<u8>, Finding> {
    let name = quoted_path(path);
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => not_found(path),
        _ => Finding::error(Code::UnreadableFile, format!("cannot read {name}: {cause}")),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Finding::error(Code::UnreadableFile, format!("{name} is {what}, not a regular file")));
    }
    let mut bytes = Vec::new();
    if metadata.len() <= limits::FILE_BYTES {
        bytes.reserve_exact(metadata.len() as usize + 1);
        let mut file = File::open(path).map_err(unreadable)?.take(limits::FILE_BYTES + 1);
        file.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    // The file may have grown since it was measured.
    if metadata.len().max(bytes.len() as u64) > limits::FILE_BYTES {
        let message = format!("{name} is over the limit of {} MiB for one file", limits::FILE_BYTES >> 20);
        return Err(Finding::error(Code::Limit, message));
    }
    Ok(bytes)
}

fn not_found(path: &Path) -> Finding {
    match refuse_url(&path.to_string_lossy()) {
        Ok(()) => missing_file(path, path, entries),
        Err(finding) => finding,
    }
}

/// The names in a folder, sorted. Empty if the folder cannot be read.
pub fn entries(folder: &Path) -> Vec<String> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}
