//! Levels from games. Each format becomes an ordinary scene document of props, lights and markers, in metres.

mod fields;
mod gg2;
mod grid;
mod iterami;
mod site;
mod sketch;
mod tour;
mod windage;
mod workadventure;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fields::Ledger;
use site::Site;

use super::{Fault, Outcome};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::document::{Kind, Model, Scene};
use crate::files::Store;
use crate::json::{JsonFile, Located, Place};

/// A level that has been recognised. It is read anew for each use, since the result depends on the [`LevelOptions`].
pub enum Level {
    /// A Gang Garrison 2 map as it ships: a PNG, or only the text from one.
    Gg2(Arc<Path>, Vec<u8>),
    Json(Format, Arc<JsonFile>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Windage,
    WorkAdventure,
    Collection,
    Tiled,
    Gg2Proposal,
    Iterami,
}

/// Where a level gets the other files that it names.
pub trait LevelFiles {
    fn store(&mut self) -> &mut Store;

    /// The model in a file, without its bones. `None` if the report says why.
    fn static_model(&mut self, path: &Path, report: &mut Report) -> Option<Arc<Model>>;
}

/// What the scene asks of a level.
pub struct LevelOptions {
    /// Folders, in place of those beside the level.
    pub meshes: Option<PathBuf>,
    pub textures: Option<PathBuf>,
    /// The scene has light of its own, so none is painted into the level.
    pub is_relit: bool,
    /// Whether to give it a camera that flies through it.
    pub has_flythrough: bool,
}

impl Level {
    /// Gives the bytes back if they may be anything else.
    pub fn recognise(path: &Path, bytes: Vec<u8>) -> Result<Self, Vec<u8>> {
        if gg2::is_map(&bytes) { Ok(Self::Gg2(path.into(), bytes)) } else { Err(bytes) }
    }

    /// Parses any JSON file. One level format is written as JavaScript is, and is let off the rules.
    pub fn parse_json(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Arc<JsonFile>> {
        let parse =
            if gg2::is_written_loosely(path, &bytes) { JsonFile::parse_loosely } else { JsonFile::parse };
        parse(path, bytes, report)
    }

    pub fn recognise_json(file: &Arc<JsonFile>) -> Option<Self> {
        let has = |name: &str| file.root().field(name).is_some();
        let format = match Kind::of(file) {
            _ if has("formatVersion") && has("placements") && !has("actors") && !has("props") => {
                Format::Windage
            }
            Some(_) => return None,
            _ if has("formatVersion") || has("placements") => Format::Windage,
            _ if has("mapUrl") || has("entityCollections") => Format::WorkAdventure,
            _ if has("collectionName") || has("collection") => Format::Collection,
            _ if has("layers") && has("tilesets") => Format::Tiled,
            _ if has("mapInfo") || has("collisionMasks") || has("format") && has("entities") => {
                Format::Gg2Proposal
            }
            _ if iterami::TELLTALES.into_iter().any(has) => Format::Iterami,
            _ => return None,
        };
        Some(Self::Json(format, Arc::clone(file)))
    }

    pub fn place(&self) -> Place {
        match self {
            Self::Gg2(path, _) => Place::File(Arc::clone(path)),
            Self::Json(_, file) => Place::File(file.root().place().path().into()),
        }
    }

    /// `None` if the report says why.
    pub fn read(
        &self,
        wishes: LevelOptions,
        files: &mut dyn LevelFiles,
        report: &mut Report,
    ) -> Option<Scene> {
        let mut site = Site::new(self.place(), wishes, files, report);
        let outcome = match self {
            Self::Gg2(_, bytes) => gg2::read(bytes, &mut site),
            Self::Json(format, file) => {
                let ledger = Ledger::default();
                let read = match format {
                    Format::Windage => windage::read,
                    Format::WorkAdventure => workadventure::read_map,
                    Format::Collection => workadventure::read_catalogue,
                    Format::Tiled => workadventure::read_tiled,
                    Format::Gg2Proposal => gg2::read_proposal,
                    Format::Iterami => iterami::read,
                };
                read(ledger.open(file), &mut site).map(|()| site.say_unused(ledger.unread(file)))
            }
        };
        let scene = site.finish();
        reported(outcome, report).map(|()| scene)
    }

    /// One entity of a collection.
    pub fn entity(
        &self,
        name: &Located<String>,
        files: &mut dyn LevelFiles,
        report: &mut Report,
    ) -> Option<Arc<Model>> {
        let Self::Json(Format::Collection, file) = self else {
            let finding = Finding::error(Code::WrongPart, "names a level, which goes in `set` without a `#`");
            report.add_about(finding, &name.place);
            return None;
        };
        let wishes = LevelOptions { meshes: None, textures: None, is_relit: true, has_flythrough: false };
        let mut site = Site::new(self.place(), wishes, files, report);
        let model = workadventure::read_entity(Ledger::default().open(file), name, &mut site);
        site.finish();
        reported(model, report)
    }
}

fn reported<T>(outcome: Outcome<T>, report: &mut Report) -> Option<T> {
    outcome.map_err(|fault| fault.report(report)).ok()
}

/// The first fault ends the reading of a level.
fn damaged(message: impl Into<String>, place: &dyn crate::base::diagnostic::Locate) -> Fault {
    Fault::new(Finding::error(Code::BadLevel, message), place)
}
