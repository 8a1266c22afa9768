//! Parses or imports each file that a scene names once, however often it is named.
//!
//! Reads files through the store, when a pass asks for them. Sets nothing in the document: it keeps what each file
//! holds, by the file's id.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;

use by_address::ByAddress;

use super::builtin::{self, is_builtin};
use super::reference::split_reference;
use super::textures::{ImageMemo, Textures};
use crate::base::diagnostic::{Code, Finding, Locate, Report, quoted};
use crate::base::ids::{FileId, TextureId};
use crate::compile::build::shared::BuildMemos;
use crate::compile::build::triangle_limit::TriangleTally;
use crate::compile::memo::Memo;
use crate::document::{Asset, InlineOrFile, Kind, Model, Readable, Skeleton, Texture};
use crate::files::{Dependency, Store};
pub use crate::import::Content;
use crate::import::{self, CamerasAndLights};
use crate::json::{JsonFile, Located, Place};
use crate::sound::SoundFile;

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

/// A document of any kind. `None` if it could not be read.
type AnyDocument = Option<Arc<dyn Any + Send + Sync>>;

/// What a file gave, and the other files that were read for it, such as an OBJ's materials.
#[derive(Clone)]
pub struct ReadFile {
    content: Option<Content>,
    dependencies: Vec<Dependency>,
}

/// What is kept of files from one load to the next. Each `u32` is the hash of the file's bytes.
#[derive(Default)]
pub struct FileMemos {
    /// Also by the path as it was spelled, since messages show that.
    pub contents: Memo<(FileId, PathBuf, u32), ReadFile>,
    pub documents: Memo<(ByAddress<Arc<JsonFile>>, Kind), AnyDocument>,
    pub images: ImageMemo,
    pub sounds: Memo<(FileId, u32), Result<Arc<SoundFile>, String>>,
}

/// `None` in a map stands for a failure that has been reported.
#[derive(Default)]
pub struct FileCache {
    pub store: Store,
    pub textures: Textures,
    /// What earlier loads left. They keep nothing unless a `ReloadCache` lends its own.
    pub file_memos: FileMemos,
    pub build_memos: BuildMemos,
    /// Of the JSON models that levels have asked for.
    pub level_triangles: TriangleTally,
    /// How many keys have been made for imported cameras and lights.
    pub imported_keys: usize,
    contents: HashMap<FileId, Option<Content>>,
    /// Each JSON file, as each kind of document that it was read as.
    documents: HashMap<(FileId, Kind), AnyDocument>,
    /// The models of a collection's entities, by name.
    entities: HashMap<(FileId, String), Option<Arc<Model>>>,
    /// The assets among `contents`, to find the one that a model came from.
    assets: Vec<Arc<Asset>>,
    cameras_and_lights: HashMap<FileId, Option<Arc<CamerasAndLights>>>,
}

impl FileCache {
    pub fn new(store: Store) -> Self {
        Self { store, ..Self::default() }
    }

    /// `None` if the report says why.
    pub fn texture(&mut self, texture: &Texture, report: &mut Report) -> Option<TextureId> {
        self.textures.load(texture, &mut self.store, &mut self.file_memos.images, report)
    }

    /// What the file or built-in model at `path` holds. `place` is where it was named.
    pub fn open(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Content> {
        let id = self.store.id(path);
        if let Some(known) = self.contents.get(&id) {
            return known.clone();
        }
        let content = if is_builtin(path) {
            self.builtin(path, place, report)
        } else {
            reported(self.store.admit(path), place, report)?;
            self.store.note_sought(path.to_owned());
            self.read_content(path, place, report)
        };
        self.keep(id, content)
    }

    /// As `open`, for text that is said to be at `path`. It does not hide a file there, which the text may well name.
    pub fn open_text(&mut self, path: &Path, text: &[u8], report: &mut Report) -> Option<Content> {
        let content = import::read(path, text.to_vec(), &mut self.store, report)?;
        match &content {
            Content::Asset(asset) => self.assets.push(Arc::clone(asset)),
            // A level becomes a set, which is opened by that path.
            Content::Level(_) => {
                self.contents.insert(self.store.id(path), Some(content.clone()));
            }
            _ => {}
        }
        Some(content)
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

    fn builtin(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Content> {
        let key = (self.store.id(path), path.to_owned(), 0);
        let memo = &mut self.file_memos.contents;
        // A failure is reported where the model was named, which may have moved.
        memo.forget_if(&key, |file| file.content.is_none());
        let load = |report: &mut Report| {
            let content =
                reported(builtin::load(path), place, report).map(|asset| Content::Asset(asset.into()));
            ReadFile { content, dependencies: Vec::new() }
        };
        memo.get_or_make(key, report, load).content
    }

    fn read_content(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Content> {
        let Self { store, file_memos, .. } = self;
        let bytes = reported(store.read(path), place, report)?;
        let key = (store.id(path), path.to_owned(), store.hash(path)?);
        let memo = &mut file_memos.contents;
        memo.forget_if(&key, |file| {
            !file.dependencies.iter().all(|dependency| store.is_unchanged(dependency))
        });
        let file = memo.get_or_make(key, report, |report| {
            let (content, dependencies) = store.recording(|store| import::read(path, bytes, store, report));
            ReadFile { content, dependencies }
        });
        file.content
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

    /// Reads a file of a kind that is not kept here: a font or subtitles.
    pub fn read_bytes(&mut self, name: &Located<String>, report: &mut Report) -> Option<(PathBuf, Vec<u8>)> {
        let path = self.find(name, report)?;
        let bytes = reported(self.store.read(&path), &name.place, report)?;
        Some((path, bytes))
    }

    /// Those of a glTF file. `None` if the report says why.
    pub fn cameras_and_lights(
        &mut self,
        name: &Located<String>,
        report: &mut Report,
    ) -> Option<Arc<CamerasAndLights>> {
        let path = self.find(name, report)?;
        let read = |store: &mut Store, report: &mut Report| {
            let bytes = reported(store.read(&path), &name.place, report)?;
            import::read_cameras_and_lights(&path, bytes, &name.place, store, report).map(Arc::new)
        };
        self.cameras_and_lights
            .entry(self.store.id(&path))
            .or_insert_with(|| read(&mut self.store, report))
            .clone()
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
                self.document_in(&content, name, report).map_or(Resolved::Broken, Resolved::Found)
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

    /// Whether `name` means a file that is there, when it is written at `place`.
    pub fn is_file(&self, name: &str, place: &Place) -> bool {
        self.store.find(name, place.path()).is_ok_and(|path| self.store.is_file(&path))
    }

    /// The file and the entity of `file#name`, unless the whole is a file's name.
    fn split_entity_name(&self, name: &Located<String>) -> Option<(Located<String>, Located<String>)> {
        let Located { value, place } = name;
        let (file, entity) = split_reference(value, |file| self.is_file(file, place));
        Some((place.of(file.to_owned()), place.of(entity?.to_owned())))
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
            report.add_for_field(Finding::error(Code::WrongPart, message).help(help), &file.place);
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

    /// The file from another tool that holds this skeleton, if any does.
    pub fn asset_with_skeleton(&self, skeleton: &Arc<Skeleton>) -> Option<&Arc<Asset>> {
        self.assets
            .iter()
            .find(|asset| asset.skeleton.as_ref().is_some_and(|held| Arc::ptr_eq(held, skeleton)))
    }

    /// The model, skeleton or other document in `content`. `name` is how its file was named.
    pub fn document_in<T>(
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
                None => return self.read_document(file, report),
            },
        };
        let message = format!("must be {}, but {} is {found}", T::KIND.with_article(), quoted(&name.value));
        let mut finding = Finding::error(Code::WrongPart, message);
        if T::KIND == Kind::Model && found == Kind::Scene.with_article() {
            finding = finding
                .help("copy that scene's actor into this one, or `rigreel export` it and name the GLB file");
        }
        report.add_for_field(finding, &name.place);
        None
    }

    /// Reads a JSON file that this cache opened, as one kind of document.
    pub fn read_document<T>(&mut self, file: &Arc<JsonFile>, report: &mut Report) -> Option<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        let entry = self.documents.entry((self.store.id(file.path()), T::KIND));
        let document = entry.or_insert_with(|| {
            let key = (ByAddress(Arc::clone(file)), T::KIND);
            let read = |report: &mut Report| T::read_file(file, report).map(|value| Arc::new(value) as _);
            self.file_memos.documents.get_or_make(key, report, read)
        });
        document.clone()?.downcast().ok()
    }
}

/// Reports a failure at `place`.
pub(super) fn reported<T>(result: Result<T, Finding>, place: &dyn Locate, report: &mut Report) -> Option<T> {
    result.map_err(|finding| report.add(finding, place)).ok()
}
