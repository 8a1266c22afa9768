//! Reads files and folders from the disk, within the limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::missing::{missing_file, refuse_url};
use super::stream::StreamedFile;
use crate::base::diagnostic::{Code, Finding, quoted_path};
use crate::base::limits;

/// Reads a file outside any load. A load reads through its [`Store`](super::Store).
pub fn read(path: &Path) -> Result<Vec<u8>, Finding> {
    let length = regular_file_length(path)?;
    check_length(path, length, limits::FILE_BYTES, "one file")?;
    let mut bytes = Vec::with_capacity(length as usize + 1);
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, cause))?;
    // The file may have grown since it was measured.
    check_length(path, bytes.len() as u64, limits::FILE_BYTES, "one file")?;
    Ok(bytes)
}

/// Hashes a sound's file without keeping its bytes. Gives its CRC-32, and the way to read it later.
pub fn stream(path: &Path) -> Result<(StreamedFile, u32), Finding> {
    let length = regular_file_length(path)?;
    check_length(path, length, limits::SOUND_FILE_BYTES, "one sound")?;
    StreamedFile::hash(path, length).map_err(|cause| unreadable(path, cause))
}

/// Only regular files are opened: a pipe or a device could block, or never end.
pub fn regular_file_length(path: &Path) -> Result<u64, Finding> {
    let metadata = fs::metadata(path).map_err(|cause| unreadable(path, cause))?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        let message = format!("{} is {what}, not a regular file", quoted_path(path));
        return Err(Finding::error(Code::UnreadableFile, message));
    }
    Ok(metadata.len())
}

/// `subject` is what the limit is for.
fn check_length(path: &Path, length: u64, limit: u64, subject: &str) -> Result<(), Finding> {
    if length > limit {
        let message = format!("{} is over the limit of {} MiB for {subject}", quoted_path(path), limit >> 20);
        return Err(Finding::error(Code::Limit, message));
    }
    Ok(())
}

fn unreadable(path: &Path, cause: io::Error) -> Finding {
    match cause.kind() {
        io::ErrorKind::NotFound => not_found(path),
        // A browser has no disk.
        io::ErrorKind::Unsupported if cfg!(target_family = "wasm") => not_found(path),
        _ => Finding::error(Code::UnreadableFile, format!("cannot read {}: {cause}", quoted_path(path))),
    }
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
