//! Sorts the files that the user gave by what they hold, whatever their names and their order.
//!
//! Reads each input through the cache. Sets the lists that `assemble` makes a document of.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::{Content, FileCache};
use super::reference::split_reference;
use crate::base::diagnostic::{Code, Finding, Report, quoted_path};
use crate::document::{Asset, Kind};
use crate::files::Store;
use crate::json::JsonFile;

pub enum Input {
    /// A path, `path#clip` or `builtin:name`.
    File(PathBuf),
    /// The contents of a file that need not be on the disk.
    Text(PathBuf, Arc<[u8]>),
}

/// What an input is to the scene.
#[cfg(feature = "preview")]
#[derive(Clone, Copy, PartialEq)]
pub enum InputKind {
    Document(Kind),
    Image,
}

#[cfg(feature = "preview")]
impl InputKind {
    /// `None` if the file cannot be read, or is nothing known.
    pub fn of_file(path: &Path) -> Option<Self> {
        let input = Input::File(path.to_owned());
        let sorted = SortedInputs::read(vec![input], &mut FileCache::default(), &mut Report::default());
        if let Some(input) = sorted.documents.first() {
            Some(Self::Document(input.kind))
        } else if let Some(input) = sorted.assets.first() {
            Some(Self::Document(if input.asset.is_stick_figure { Kind::Motion } else { Kind::Model }))
        } else if !sorted.levels.is_empty() {
            Some(Self::Document(Kind::Scene))
        } else {
            (!sorted.images.is_empty()).then_some(Self::Image)
        }
    }
}

/// A scene file, or a part of a scene in a file of its own.
pub struct DocumentInput {
    pub path: PathBuf,
    pub kind: Kind,
    pub file: Arc<JsonFile>,
}

/// A model or a motion from another tool.
pub struct AssetInput {
    pub path: PathBuf,
    pub asset: Arc<Asset>,
    /// The clip that was named after a `#`.
    pub clip: Option<String>,
}

/// An input, as a message speaks of it.
pub struct Description<'a> {
    pub path: &'a Path,
    /// `None` unless it is one of rigreel's documents.
    pub kind: Option<Kind>,
    /// With its article: "a level".
    pub noun: &'static str,
}

#[derive(Default)]
pub struct SortedInputs {
    pub documents: Vec<DocumentInput>,
    pub assets: Vec<AssetInput>,
    pub levels: Vec<PathBuf>,
    pub images: Vec<PathBuf>,
    /// Some input could not be read, and may be the one that seems to be missing.
    pub is_incomplete: bool,
}

impl SortedInputs {
    pub fn read(inputs: Vec<Input>, cache: &mut FileCache, report: &mut Report) -> Self {
        let mut sorted = Self::default();
        for input in inputs {
            match input {
                Input::File(written) => {
                    let (path, clip) = split_clip(written, &cache.store);
                    let content = cache.open(&path, &path.as_path(), report);
                    sorted.add(path, content, clip, report);
                }
                Input::Text(path, text) => {
                    let content = cache.open_text(&path, &text, report);
                    sorted.add(path, content, None, report);
                }
            }
        }
        sorted
    }

    /// `content` is `None` if the file could not be read.
    fn add(&mut self, path: PathBuf, content: Option<Content>, clip: Option<String>, report: &mut Report) {
        let Some(content) = content else {
            self.is_incomplete = true;
            return;
        };
        if clip.is_some() && !matches!(content, Content::Asset(_)) {
            let finding =
                Finding::error(Code::UnknownClip, "only a file from another tool takes `#clip` here");
            report.add(finding.help("use `--clip`"), &path.as_path());
        }
        match content {
            Content::Image => self.images.push(path),
            Content::Level(_) => self.levels.push(path),
            Content::Asset(asset) => self.assets.push(AssetInput { path, asset, clip }),
            Content::Json(file) => match Kind::of(&file) {
                Some(kind) => self.documents.push(DocumentInput { path, kind, file }),
                None => {
                    Kind::report_unknown(&file, report);
                    self.is_incomplete = true;
                }
            },
        }
    }

    pub fn documents_of(&self, kind: Kind) -> impl Iterator<Item = &DocumentInput> {
        self.documents.iter().filter(move |input| input.kind == kind)
    }

    /// The first document of this kind. Any others are reported.
    pub fn single_document(&self, kind: Kind, report: &mut Report) -> Option<&Arc<JsonFile>> {
        let paths = self.documents_of(kind).map(|input| input.path.as_path());
        refuse_all_but_first(paths, kind.with_article(), report);
        self.documents_of(kind).next().map(|input| &input.file)
    }

    /// The first image. Any others are reported.
    pub fn single_image(&self, report: &mut Report) -> Option<&PathBuf> {
        refuse_all_but_first(self.images.iter().map(PathBuf::as_path), "an image", report);
        self.images.first()
    }

    pub fn descriptions(&self) -> impl Iterator<Item = Description<'_>> {
        let documents = self.documents.iter().map(|input| Description {
            path: &input.path,
            kind: Some(input.kind),
            noun: input.kind.with_article(),
        });
        let assets = self.assets.iter().map(|input| (&input.path, "a model or a motion"));
        let levels = self.levels.iter().map(|path| (path, "a level"));
        let images = self.images.iter().map(|path| (path, "an image"));
        let others = assets.chain(levels).chain(images);
        documents.chain(others.map(|(path, noun)| Description { path, kind: None, noun }))
    }
}

/// The file and the clip of `file#clip`, unless the whole is a file's name.
fn split_clip(written: PathBuf, store: &Store) -> (PathBuf, Option<String>) {
    if let Some(text) = written.to_str()
        && !store.exists(&written)
        && let (file, Some(clip)) = split_reference(text, |file| store.is_file(file.as_ref()))
    {
        return (file.into(), Some(clip.to_owned()));
    }
    (written, None)
}

fn refuse_all_but_first<'a>(mut paths: impl Iterator<Item = &'a Path>, noun: &str, report: &mut Report) {
    let Some(first) = paths.next() else { return };
    for path in paths {
        let message = format!("this is {noun}, and so is {}", quoted_path(first));
        let help = "give one of each part; to use several, name them in a scene's `actors` and `props`";
        report.add(Finding::error(Code::WrongPart, message).help(help), &path);
    }
}
