//! The one door to a load's files: it finds them, reads them, numbers them and hashes them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk;
use super::missing::missing_file;
use super::overlay::Overlay;
use super::resolve::resolve;
use super::root::{Root, outside_root};
use super::stream::StreamedFile;
use crate::base::content_hash::ContentHash;
use crate::base::diagnostic::Finding;
use crate::base::ids::FileId;

/// A load keeps this many bytes of its streamed files in memory, so that only large ones need stay on the disk.
const MAX_KEPT_BYTES: u64 = 32 << 20;

/// The id of each file, by its real path. These stay true from one load to the next.
pub type FileIds = HashMap<PathBuf, FileId>;

/// Finds and reads every input of a load: from the disk, within a root, or from memory.
#[derive(Clone, Default)]
pub struct Store {
    root: Option<Root>,
    files: Overlay,
    pub ids: FileIds,
    load: LoadState,
}

/// What holds only for one load, since files and links may change before the next.
#[derive(Clone, Default)]
struct LoadState {
    /// Each path that was looked for, found or not, with repeats.
    sought: Vec<PathBuf>,
    /// By each path exactly as it was spelled, so that its links are followed once.
    ids: HashMap<OsString, FileId>,
    /// Of each file, as it was read.
    hashes: HashMap<FileId, ContentHash>,
    /// The length of the streamed files that are in memory.
    kept_bytes: u64,
    /// The arguments of each `find_any`, while `recording` runs.
    searches: Option<Vec<(Vec<String>, PathBuf)>>,
}

/// A search for a file that another file names.
#[derive(Clone)]
pub struct Dependency {
    names: Vec<String>,
    referrer: PathBuf,
    /// The file and its hash. `None` if there was none, or it could not be read.
    found: Option<(PathBuf, u32)>,
}

impl Store {
    pub fn within(root: Option<Root>) -> Self {
        Self { root, ..Self::default() }
    }

    /// Makes `bytes` the contents of the file at `path`, which need not be on the disk.
    pub fn insert(&mut self, path: &Path, bytes: Arc<[u8]>) {
        self.files.insert(path, bytes);
    }

    /// Whether there is a file or a folder at `path`.
    pub fn exists(&self, path: &Path) -> bool {
        self.files.exists(path)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }

    /// Checks a path that the user gave. It may be anywhere; but one that lies in the root may be a stranger's link.
    pub fn admit(&self, path: &Path) -> Result<(), Finding> {
        match &self.root {
            Some(root) if root.is_left_by_link(path, &self.files) => {
                Err(outside_root(&path.to_string_lossy()))
            }
            _ => Ok(()),
        }
    }

    /// The file or folder that `name` means when it is written in the file `referrer`.
    pub fn find(&self, name: &str, referrer: &Path) -> Result<PathBuf, Finding> {
        resolve(name, referrer.parent().unwrap_or(Path::new("")), self.root.as_ref(), &self.files)
    }

    /// The first of `names` that can be found; or else what is wrong with the first. Either is noted as sought.
    pub fn find_any(&mut self, names: &[String], referrer: &Path) -> Result<PathBuf, Finding> {
        if let Some(searches) = &mut self.load.searches {
            searches.push((names.to_vec(), referrer.to_owned()));
        }
        let Some((name, others)) = names.split_first() else {
            return Err(missing_file(referrer, referrer, |folder| self.files.entries(folder)));
        };
        let found = self.find(name, referrer).or_else(|finding| {
            others.iter().find_map(|other| self.find(other, referrer).ok()).ok_or(finding)
        });
        match &found {
            Ok(path) => self.note_sought(path.clone()),
            Err(finding) if finding.is_outside_root() => {}
            Err(_) => self.note_sought(referrer.with_file_name("").join(name.replace('\\', "/"))),
        }
        found
    }

    /// Notes that the scene depends on `path`, whether or not a file is there, so that the preview watches it.
    pub fn note_sought(&mut self, path: PathBuf) {
        self.load.sought.push(path);
    }

    /// Runs `read`, and also gives each search that it made with `find_any`.
    pub fn recording<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Vec<Dependency>) {
        self.load.searches = Some(Vec::new());
        let result = read(self);
        let searches = self.load.searches.take().unwrap_or_default();
        let dependency = |(names, referrer): (Vec<String>, PathBuf)| Dependency {
            found: self.find_with_hash(&names, &referrer),
            names,
            referrer,
        };
        (result, searches.into_iter().map(dependency).collect())
    }

    /// Whether the same search finds the same bytes at the same path. One that failed may fail in other words now.
    pub fn is_unchanged(&mut self, dependency: &Dependency) -> bool {
        dependency.found.is_some()
            && self.find_with_hash(&dependency.names, &dependency.referrer) == dependency.found
    }

    fn find_with_hash(&mut self, names: &[String], referrer: &Path) -> Option<(PathBuf, u32)> {
        let path = self.find_any(names, referrer).ok()?;
        let hash = self.hash(&path)?;
        Some((path, hash))
    }

    /// Every path that was noted as sought, once each, in order.
    pub fn sought(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        self.load.sought.iter().filter(|&path| seen.insert(path)).cloned().collect()
    }

    /// How many times a path has been noted as sought, for [`Self::forget_sought_after`].
    pub fn sought_count(&self) -> usize {
        self.load.sought.len()
    }

    /// Says that the scene does not depend on what was sought after the first `count` times.
    pub fn forget_sought_after(&mut self, count: usize) {
        self.load.sought.truncate(count);
    }

    /// One id for a file, by whatever path it is reached. A path that leads nowhere gets an id to itself.
    pub fn id(&mut self, path: &Path) -> FileId {
        if let Some(&id) = self.load.ids.get(path.as_os_str()) {
            return id;
        }
        let real_path = self.files.real_path(path).unwrap_or_else(|| path.to_owned());
        let unused_id = FileId::from(self.ids.len());
        let id = *self.ids.entry(real_path).or_insert(unused_id);
        self.load.ids.insert(path.into(), id);
        id
    }

    /// Reads and hashes a file that was found or admitted.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Finding> {
        let bytes = self.files.read(path)?;
        let id = self.id(path);
        self.load.hashes.insert(id, ContentHash::of(&bytes));
        Ok(bytes)
    }

    /// As `read`, for a binary file that may be too large to keep. The stream gives the bytes that were hashed, or fails.
    pub fn stream(&mut self, path: &Path) -> Result<StreamedFile, Finding> {
        if self.files.bytes_in_memory(path).is_some()
            || disk::regular_file_length(path)? <= MAX_KEPT_BYTES.saturating_sub(self.load.kept_bytes)
        {
            let bytes = self.read(path)?;
            self.load.kept_bytes += bytes.len() as u64;
            return Ok(StreamedFile::in_memory(bytes));
        }
        let (file, exact) = disk::stream(path)?;
        let id = self.id(path);
        self.load.hashes.insert(id, ContentHash { exact, normalised: exact });
        Ok(file)
    }

    /// The CRC-32 of exactly what this load read from the file.
    pub fn hash(&mut self, path: &Path) -> Option<u32> {
        Some(self.content_hash(path)?.exact)
    }

    /// The hashes of what this load read from the file. One that it has not read is read now; `None` if that fails.
    pub fn content_hash(&mut self, path: &Path) -> Option<ContentHash> {
        let id = self.id(path);
        if !self.load.hashes.contains_key(&id) {
            self.read(path).ok()?;
        }
        self.load.hashes.get(&id).copied()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn bytes(text: &str) -> Arc<[u8]> {
        text.as_bytes().into()
    }

    #[test]
    fn a_file_in_memory_is_found_as_one_on_the_disk_is() {
        let mut store = Store::default();
        store.insert(Path::new("nowhere/art/Wall.png"), bytes("wall"));
        let referrer = Path::new("nowhere/scene.json");
        let id = store.id(Path::new("nowhere/art/Wall.png"));
        for name in ["art/Wall.png", "ART\\wall.PNG", "./art/../art/Wall.png"] {
            let path = store.find(name, referrer).unwrap();
            assert_eq!((store.read(&path).unwrap(), store.id(&path)), (b"wall".to_vec(), id), "{name}");
        }
        let folder = store.find("art", referrer).unwrap();
        assert!(store.exists(&folder) && !store.is_file(&folder));
        assert!(store.find("art/floor.png", referrer).is_err());
    }

    #[test]
    fn a_name_with_a_decomposed_accent_is_found() {
        let mut store = Store::default();
        store.insert(Path::new("nowhere/cafe\u{301}.png"), bytes("wall"));
        let path = store.find("caf\u{e9}.png", Path::new("nowhere/scene.json")).unwrap();
        assert_eq!(store.read(&path).unwrap(), b"wall");
    }

    #[test]
    fn a_file_in_memory_hides_the_one_on_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::write(&path, "saved").unwrap();
        let mut store = Store::default();
        store.insert(&folder.path().join("./a.json"), bytes("unsaved"));
        assert_eq!(store.read(&path).unwrap(), b"unsaved");
    }

    #[test]
    fn a_hash_is_of_what_was_read_and_an_id_outlives_the_load() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::write(&path, "before").unwrap();
        let mut store = Store::default();
        let other_id = store.id(folder.path());
        store.read(&path).unwrap();
        fs::write(&path, "after").unwrap();
        assert_eq!(store.hash(&path), Some(crc32fast::hash(b"before")));

        let mut next = Store { ids: store.ids.clone(), ..Store::default() };
        assert_eq!(next.hash(&path), Some(crc32fast::hash(b"after")));
        assert_eq!(next.id(&path), store.id(&path));
        assert_ne!(next.id(&path), other_id);
    }

    #[test]
    fn the_root_holds_for_files_in_memory() {
        let folder = tempfile::tempdir().unwrap();
        let inside = folder.path().join("in");
        fs::create_dir(&inside).unwrap();
        let mut store = Store::within(Some(Root::new(&inside).unwrap()));
        store.insert(&inside.join("art/a.png"), bytes("inside"));
        store.insert(&folder.path().join("b.png"), bytes("outside"));
        let referrer = inside.join("scene.json");
        assert!(store.find("art/a.png", &referrer).is_ok());
        assert!(store.find("../b.png", &referrer).unwrap_err().is_outside_root());
    }
}
