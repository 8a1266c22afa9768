//! Reads each file that a scene names, once, however often it is named.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builtin;
use super::builtin::is_builtin;
use super::textures::Textures;
use crate::base::diagnostic::{Code, Finding, Locate, Report, quoted};
use crate::compile::{Overrides, UnsavedEdits};
use crate::document::{Asset, InlineOrFile, Kind, Model, Readable};
use crate::files;
use crate::files::Store;
use crate::import::level::Level;
use crate::import::{Foreign, has_ending};
use crate::json::{JsonFile, Located};

/// A [`InlineOrFile`] after its file has been read.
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

/// What a file turned out to hold.
#[derive(Clone)]
pub enum Content {
    Json(Arc<JsonFile>),
    /// From another tool.
    Asset(Arc<Asset>),
    Image,
    Level(Arc<Level>),
}

/// `None` in a cache stands for a failure that has been reported.
#[derive(Default)]
pub struct FileCache {
    contents: HashMap<PathBuf, Option<Content>>,
    parts: HashMap<(*const JsonFile, Kind), Option<Arc<dyn Any + Send + Sync>>>,
    assets: Vec<Arc<Asset>>,
    pub textures: Textures,
    pub store: Store,
    drafts: UnsavedEdits,
    /// The models of collections' entities, by file and name.
    entities: HashMap<(*const Level, String), Option<Arc<Model>>>,
}

/// One name for a file, by whatever way it was reached.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The file and the entity of `file#name`, unless the whole is a file's name. A colour may have a `#` of its own.
fn entity_name(model: &InlineOrFile<Model>, store: &Store) -> Option<(Located<String>, Located<String>)> {
    let InlineOrFile::File(Located { value, place }) = model else { return None };
    let mut splits = value.match_indices('#').map(|(at, _)| (&value[..at], &value[at + 1..])).peekable();
    let first = *splits.peek().filter(|_| store.find(value, place.path()).is_err())?;
    let (file, entity) = splits.find(|(file, _)| store.find(file, place.path()).is_ok()).unwrap_or(first);
    Some((place.of(file.to_owned()), place.of(entity.to_owned())))
}

fn reported<T>(result: Result<T, Finding>, place: &dyn Locate, report: &mut Report) -> Option<T> {
    result.map_err(|finding| report.add(finding, place)).ok()
}

impl FileCache {
    pub fn with(Overrides { drafts, root, .. }: &Overrides) -> Self {
        Self {
            store: Store::within(root.clone()),
            drafts: drafts.iter().map(|(path, bytes)| (identity(path), Arc::clone(bytes))).collect(),
            ..Self::default()
        }
    }

    /// `place` is where the file was named.
    pub fn open(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Content> {
        let key = identity(path);
        if !self.contents.contains_key(&key) {
            let content = if is_builtin(path) {
                reported(builtin::load(path), place, report).map(|asset| self.keep(asset))
            } else {
                reported(self.store.admit(path), place, report)?;
                self.store.sought.push(path.to_owned());
                let draft = self.drafts.iter().find(|(own, _)| *own == key);
                reported(
                    draft.map_or_else(|| files::read(path), |(_, bytes)| Ok(bytes.to_vec())),
                    place,
                    report,
                )
                .and_then(|bytes| self.recognise(path, bytes, report))
            };
            self.contents.insert(key.clone(), content);
        }
        self.contents[&key].clone()
    }

    /// Takes the bytes for a file that need not exist.
    pub fn hold(&mut self, path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Content> {
        let content = self.recognise(path, bytes, report);
        if matches!(content, Some(Content::Level(_))) {
            self.contents.insert(identity(path), content.clone());
        }
        content
    }

    fn recognise(&mut self, path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Content> {
        let bytes = match Level::recognise(path, bytes) {
            Ok(level) => return Some(Content::Level(level.into())),
            Err(bytes) => bytes,
        };
        if files::is_image(&bytes, path) {
            return Some(Content::Image);
        }
        let foreign = match Foreign::recognise(path, bytes) {
            Ok(foreign) => foreign,
            Err(_) if has_ending(path, "mtl") || has_ending(path, "bin") => {
                let finding =
                    Finding::error(Code::WrongPart, "this file is read through the model that names it");
                report.add(finding.help("give the OBJ or glTF file alone"), &path);
                return None;
            }
            Err(bytes) => {
                let (length, file) = (bytes.len(), Level::parse_json(path, bytes, report)?);
                if let Some(level) = Level::recognise_json(&file) {
                    return Some(Content::Level(level.into()));
                }
                let foreign =
                    Foreign::recognise_json(path, &file, length).filter(|_| Kind::of(&file).is_none());
                let Some(foreign) = foreign else { return Some(Content::Json(file)) };
                foreign
            }
        };
        foreign.read(path, &mut self.store, report).map(|asset| self.keep(asset))
    }

    fn keep(&mut self, asset: Asset) -> Content {
        let asset = Arc::new(asset);
        self.assets.push(Arc::clone(&asset));
        Content::Asset(asset)
    }

    /// For the kinds of file that are not kept here: sounds, fonts and subtitles.
    pub fn find(&mut self, name: &Located<String>, report: &mut Report) -> Option<PathBuf> {
        reported(
            self.store.find_any(std::slice::from_ref(&name.value), name.place.path()),
            &name.place,
            report,
        )
    }

    pub fn bytes(&mut self, name: &Located<String>, report: &mut Report) -> Option<(PathBuf, Vec<u8>)> {
        let path = self.find(name, report)?;
        reported(files::read(&path), &name.place, report).map(|bytes| (path, bytes))
    }

    pub fn open_named(&mut self, name: &Located<String>, report: &mut Report) -> Option<Content> {
        if is_builtin(name.value.as_ref()) {
            return self.open(name.value.as_ref(), &name.place, report);
        }
        if let Some(known) =
            self.contents.get(&identity(&name.place.path().with_file_name("").join(&name.value)))
        {
            return known.clone();
        }
        let path = self.find(name, report)?;
        self.open(&path, &name.place, report)
    }

    pub fn resolve<T>(&mut self, part: &InlineOrFile<T>, report: &mut Report) -> Resolved<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        match part {
            InlineOrFile::Absent => Resolved::Absent,
            InlineOrFile::Inline(value) => Resolved::Found(Arc::clone(value)),
            InlineOrFile::File(name) => {
                let part =
                    self.open_named(name, report).and_then(|content| self.part_of(&content, name, report));
                part.map_or(Resolved::Broken, Resolved::Found)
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
        let Some((file, wanted)) = entity_name(model, &self.store) else {
            return (self.asset_of(model, report), self.resolve(model, report));
        };
        let entity = match self.open_named(&file, report) {
            Some(Content::Level(level)) => {
                let entry = self.entities.entry((Arc::as_ptr(&level), wanted.value.clone()));
                entry.or_insert_with(|| level.entity(&wanted, &mut self.store, report)).clone()
            }
            other => other.and_then(|_| {
                let finding = Finding::error(
                    Code::WrongPart,
                    "has a `#`, which only a WorkAdventure collection takes here",
                );
                report.add_about(
                    finding.help("a clip goes in `animation`, and `hide` leaves meshes out"),
                    &file.place,
                );
                None
            }),
        };
        (None, entity.map_or(Resolved::Broken, Resolved::Found))
    }

    /// The file from another tool that a model is a part of.
    pub fn asset_of(&mut self, model: &InlineOrFile<Model>, report: &mut Report) -> Option<Arc<Asset>> {
        let as_asset = |content: &Content| {
            if let Content::Asset(asset) = content { Some(Arc::clone(asset)) } else { None }
        };
        match model {
            InlineOrFile::File(_) if entity_name(model, &self.store).is_some() => None,
            InlineOrFile::File(name) => as_asset(&self.open_named(name, report)?),
            InlineOrFile::Inline(model) => {
                self.assets.iter().find(|asset| Arc::ptr_eq(&asset.model, model)).cloned()
            }
            InlineOrFile::Absent | InlineOrFile::Broken => None,
        }
    }

    /// `name` is how the file was named.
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
                Some(part) => return Some(part),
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

    /// `file` must be one that the library holds, since it is known by its address.
    pub fn read<T>(&mut self, file: &Arc<JsonFile>, report: &mut Report) -> Option<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        let entry = self.parts.entry((Arc::as_ptr(file), T::KIND));
        entry
            .or_insert_with(|| T::read_file(file, report).map(|part| Arc::new(part) as _))
            .clone()?
            .downcast()
            .ok()
    }

    /// Every file that was looked for, found or not, in order.
    pub fn sought(&self) -> Vec<PathBuf> {
        let mut seen = std::collections::HashSet::new();
        self.store.sought.iter().filter(|&file| seen.insert(file)).cloned().collect()
    }
}
