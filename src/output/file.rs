//! Writes or removes one whole file in one call.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::AtomicFile;
use crate::base::error::Result;

/// Makes any missing folders. The file is replaced whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let output = AtomicFile::new(path)?;
    output.write(0, bytes)?;
    output.publish()?;
    Ok(())
}

/// As `write`, for a user's own work: a read-only file is refused, and the bytes reach the disk before the name does.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let output = AtomicFile::new(path)?;
    if path.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err(output.failure("it is read-only"));
    }
    let mut file = output.create()?;
    file.write_all(bytes).map_err(|cause| output.failure(cause))?;
    // Without the sync, a power cut could leave the name on an empty file.
    file.sync_all().map_err(|cause| output.failure(cause))?;
    drop(file);
    output.publish()?;
    Ok(())
}

/// Removes an output that is out of date. It is no error if the file is missing or cannot be removed.
pub fn remove(path: &Path) {
    _ = fs::remove_file(path);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_in_a_new_folder_saved_over_and_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/scene.json");
        write(&path, b"first").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"first");
        save(&path, b"second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        remove(&path);
        assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_read_only_file_is_not_saved_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.json");
        write(&path, b"kept").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(save(&path, b"lost").unwrap_err().to_string().ends_with("it is read-only"));
        assert_eq!(fs::read(&path).unwrap(), b"kept");
    }
}
