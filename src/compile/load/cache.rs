//! Parses or imports each file that a scene names once, however often it is named.
//!
//! Reads files through the store, when a pass asks for them. Sets nothing in the document: it keeps what each file
//! holds, by the file's id.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;

use super::builtin::{self, is_builtin};
use super::textures::Textures;
use crate::base::diagnostic::{Code, Finding, Locate, Report, quoted};
use crate::base::ids::FileId;
use crate::document::{Asset, InlineOrFile, Kind, Model, Readable};
use crate::files::Store;
pub use crate::files::real_path as identity;
use crate::import;
pub use crate::import::Content;
use crate::json::{JsonFile, Located};

/// An [`InlineOrFile`] after its file has been read.
pub enum Resolved<T> {
    Absent,
    Found(T),
    /// Already reported. Checks that need it are skipped, since they would only repeat the fault.
    Broken,
}

impl<T> Resolved<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(value) => Some(value),
            Self::Absent | Self::Broken => None,
        }
    }
}

/// `None` in a map stands for a failure that has been reported.
#[derive(Default)]
pub struct FileCache {
    pub store: Store,
    pub textures: Textures,
    contents: HashMap<FileId, Option<Content>>,
    /// Each JSON file, as each kind of document that it was read as.
    documents: HashMap<(FileId, Kind), Option<Arc<dyn Any + Send + Sync>>>,
    /// The models of a collection's entities, by name.
    entities: HashMap<(FileId, String), Option<Arc<Model>>>,
    /// The assets among `contents`, to find the one that a model came from.
    assets: Vec<Arc<Asset>>,
}

impl FileCache {
    pub fn new(store: Store) -> Self {
        Self { store, ..Self::default() }
    }

    /// What the file or built-in model at `path` holds. `place` is where it was named.
    pub fn open(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Content> {
        let id = self.store.id(path);
        if let Some(known) = self.contents.get(&id) {
            return known.clone();
        }
        let content = if is_builtin(path) {
            reported(builtin::load(path), place, report).map(|asset| Content::Asset(asset.into()))
        } else {
            reported(self.store.admit(path), place, report)?;
            self.store.note_sought(path.to_owned());
            self.read_content(path, place, report)
        };
        self.keep(id, content)
    }

    /// As `open`, for text that stands in for the file at `path`. It does not count among the scene's files.
    pub fn open_text(&mut self, path: &Path, text: Arc<[u8]>, report: &mut Report) -> Option<Content> {
        self.store.insert(path, text);
        let id = self.store.id(path);
        let content = self.read_content(path, &path, report);
        self.keep(id, content)
    }

    /// As `open`, for a name that is written in another file.
    pub fn open_named(&mut self, name: &Located<String>, report: &mut Report) -> Option<Content> {
        if is_builtin(name.value.as_ref()) {
            return self.open(name.value.as_ref(), &name.place, report);
        }
        // A level that the user gave is named as a set, and may lie outside the root.
        let id = self.store.id(&name.place.path().with_file_name("").join(&name.value));
        if let Some(known) = self.contents.get(&id) {
            return known.clone();
        }
        let path = self.find(name, report)?;
        self.open(&path, &name.place, report)
    }

    fn read_content(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Content> {
        let bytes = reported(self.store.read(path), place, report)?;
        import::read(path, bytes, &mut self.store, report)
    }

    fn keep(&mut self, id: FileId, content: Option<Content>) -> Option<Content> {
        if let Some(Content::Asset(asset)) = &content {
            self.assets.push(Arc::clone(asset));
        }
        self.contents.insert(id, content.clone());
        content
    }

    /// The file that `name` means, which is noted as sought.
    pub fn find(&mut self, name: &Located<String>, report: &mut Report) -> Option<PathBuf> {
        let found = self.store.find_any(slice::from_ref(&name.value), name.place.path());
        reported(found, &name.place, report)
    }

    /// Reads a file of a kind that is not kept here: a sound, a font or subtitles.
    pub fn bytes(&mut self, name: &Located<String>, report: &mut Report) -> Option<(PathBuf, Vec<u8>)> {
        let path = self.find(name, report)?;
        let bytes = reported(self.store.read(&path), &name.place, report)?;
        Some((path, bytes))
    }

    pub fn resolve<T>(&mut self, written: &InlineOrFile<T>, report: &mut Report) -> Resolved<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        match written {
            InlineOrFile::Absent => Resolved::Absent,
            InlineOrFile::Inline(value) => Resolved::Found(Arc::clone(value)),
            InlineOrFile::File(name) => {
                let Some(content) = self.open_named(name, report) else { return Resolved::Broken };
                self.part_of(&content, name, report).map_or(Resolved::Broken, Resolved::Found)
            }
            InlineOrFile::Broken => Resolved::Broken,
        }
    }

    /// As `asset_of` and `resolve`; a model may also be one entity of a collection, as `file#name`.
    pub fn model(
        &mut self,
        model: &InlineOrFile<Model>,
        report: &mut Report,
    ) -> (Option<Arc<Asset>>, Resolved<Arc<Model>>) {
        if let InlineOrFile::File(name) = model
            && let Some((file, entity)) = self.split_entity_name(name)
        {
            return (None, self.entity(&file, &entity, report).map_or(Resolved::Broken, Resolved::Found));
        }
        (self.asset_of(model, report), self.resolve(model, report))
    }

    /// The file and the entity of `file#name`, unless the whole is a file's name. Either may hold a `#` too.
    fn split_entity_name(&self, name: &Located<String>) -> Option<(Located<String>, Located<String>)> {
        let Located { value, place } = name;
        let exists = |name: &str| self.store.find(name, place.path()).is_ok();
        let first_split = value.split_once('#')?;
        if exists(value) {
            return None;
        }
        let mut splits = value.match_indices('#').map(|(at, _)| (&value[..at], &value[at + 1..]));
        let (file, entity) = splits.find(|(file, _)| exists(file)).unwrap_or(first_split);
        Some((place.of(file.to_owned()), place.of(entity.to_owned())))
    }

    fn entity(
        &mut self,
        file: &Located<String>,
        name: &Located<String>,
        report: &mut Report,
    ) -> Option<Arc<Model>> {
        let Content::Level(collection) = self.open_named(file, report)? else {
            let message = "has a `#`, which only a WorkAdventure collection takes here";
            let help = "a clip goes in `animation`, and `hide` leaves meshes out";
            report.add_about(Finding::error(Code::WrongPart, message).help(help), &file.place);
            return None;
        };
        let key = (self.store.id(collection.path()), name.value.clone());
        if let Some(known) = self.entities.get(&key) {
            return known.clone();
        }
        let model = collection.entity(name, self, report);
        self.entities.insert(key, model.clone());
        model
    }

    /// The file from another tool that holds this model, if any does.
    pub fn asset_of(&mut self, model: &InlineOrFile<Model>, report: &mut Report) -> Option<Arc<Asset>> {
        match model {
            InlineOrFile::File(name) if self.split_entity_name(name).is_some() => None,
            InlineOrFile::File(name) => match self.open_named(name, report)? {
                Content::Asset(asset) => Some(asset),
                _ => None,
            },
            InlineOrFile::Inline(model) => {
                self.assets.iter().find(|asset| Arc::ptr_eq(&asset.model, model)).cloned()
            }
            InlineOrFile::Absent | InlineOrFile::Broken => None,
        }
    }

    /// The model, skeleton or other document in `content`. `name` is how its file was named.
    pub fn part_of<T>(
        &mut self,
        content: &Content,
        name: &Located<String>,
        report: &mut Report,
    ) -> Option<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        let found = match content {
            Content::Image => "an image",
            Content::Level(_) => "a level, which goes in `set`",
            Content::Asset(asset) => match T::in_asset(asset) {
                Some(document) => return Some(document),
                None => "a model without one",
            },
            Content::Json(file) => match T::mistaken_kind(file) {
                Some(kind) => kind.with_article(),
                None => return self.read(file, report),
            },
        };
        let message = format!("must be {}, but {} is {found}", T::KIND.with_article(), quoted(&name.value));
        report.add_about(Finding::error(Code::WrongPart, message), &name.place);
        None
    }

    /// Reads a JSON file that this cache opened, as one kind of document.
    pub fn read<T>(&mut self, file: &Arc<JsonFile>, report: &mut Report) -> Option<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        let entry = self.documents.entry((self.store.id(file.path()), T::KIND));
        let document = entry.or_insert_with(|| T::read_file(file, report).map(|value| Arc::new(value) as _));
        document.clone()?.downcast().ok()
    }
}

/// Reports a failure at `place`.
pub(super) fn reported<T>(result: Result<T, Finding>, place: &dyn Locate, report: &mut Report) -> Option<T> {
    result.map_err(|finding| report.add(finding, place)).ok()
}
