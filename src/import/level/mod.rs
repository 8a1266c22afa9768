//! Levels from games. Each format becomes an ordinary scene document of props, lights and markers, in metres.

mod builder;
mod dialect;
mod faces;
mod flythrough;
pub mod gg2;
mod grid;
pub mod iterami;
mod mesh_builder;
pub mod windage;
pub mod workadventure;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::builder::LevelBuilder;
use self::dialect::{UsedFields, Value};
use super::ImportResult;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::document::{Model, Scene};
use crate::files::Store;
use crate::json::{JsonFile, Located, Place};

pub type ReadBytes = fn(&[u8], &mut LevelBuilder) -> ImportResult<()>;
pub type ReadJson = fn(Value, &mut LevelBuilder) -> ImportResult<()>;
/// Gives the model of the entity with this name.
pub type ReadEntity = fn(Value, &Located<String>, &mut LevelBuilder) -> ImportResult<Arc<Model>>;

/// What the scene asks of a level.
#[derive(Default)]
pub struct LevelOptions {
    /// The folder of its meshes, in place of that beside the level.
    pub meshes: Option<PathBuf>,
    /// The folder of its textures, in place of that beside the level.
    pub textures: Option<PathBuf>,
    /// The scene has light of its own, so none is painted into the level.
    pub is_relit: bool,
    /// Whether to give it a camera that flies through it.
    pub has_flythrough: bool,
}

/// Where a level gets the other files that it names.
pub trait LevelFiles {
    fn store(&mut self) -> &mut Store;

    /// The model in a file, without its bones. `None` if the report says why.
    fn static_model(&mut self, path: &Path, report: &mut Report) -> Option<Arc<Model>>;
}

/// A level that has been recognised. It is read anew for each use, since the result depends on the [`LevelOptions`].
pub struct LevelFile {
    place: Place,
    data: LevelData,
}

enum LevelData {
    Bytes { bytes: Vec<u8>, read: ReadBytes },
    Json { file: Arc<JsonFile>, read: ReadJson, read_entity: Option<ReadEntity> },
}

impl LevelFile {
    pub(super) fn of_bytes(path: &Path, bytes: Vec<u8>, read: ReadBytes) -> Self {
        Self { place: Place::File(path.into()), data: LevelData::Bytes { bytes, read } }
    }

    pub(super) fn of_json(file: Arc<JsonFile>, read: ReadJson, read_entity: Option<ReadEntity>) -> Self {
        Self { place: Place::File(file.path().into()), data: LevelData::Json { file, read, read_entity } }
    }

    pub fn path(&self) -> &Path {
        self.place.path()
    }

    /// `None` if the report says why.
    pub fn read(
        &self,
        options: LevelOptions,
        files: &mut dyn LevelFiles,
        report: &mut Report,
    ) -> Option<Scene> {
        let mut builder = LevelBuilder::new(self.place.clone(), options, files, report);
        let result = match &self.data {
            LevelData::Bytes { bytes, read } => read(bytes, &mut builder),
            LevelData::Json { file, read, .. } => read_noting_unused(file, &mut builder, *read),
        };
        let scene = builder.finish();
        result.map_err(|error| error.report(report)).ok()?;
        Some(scene)
    }

    /// One entity of a collection. `None` if the report says why.
    pub fn entity(
        &self,
        name: &Located<String>,
        files: &mut dyn LevelFiles,
        report: &mut Report,
    ) -> Option<Arc<Model>> {
        let LevelData::Json { file, read_entity: Some(read_entity), .. } = &self.data else {
            let finding = Finding::error(Code::WrongPart, "names a level, which goes in `set` without a `#`");
            report.add_for_field(finding, &name.place);
            return None;
        };
        let options = LevelOptions { is_relit: true, ..LevelOptions::default() };
        let mut builder = LevelBuilder::new(self.place.clone(), options, files, report);
        let model = read_entity(UsedFields::default().root(file), name, &mut builder);
        builder.finish();
        model.map_err(|error| error.report(report)).ok()
    }
}

/// Reads a level's JSON with `read`, and then names the fields that were not used.
fn read_noting_unused<T>(
    file: &Arc<JsonFile>,
    builder: &mut LevelBuilder,
    read: impl FnOnce(Value, &mut LevelBuilder) -> ImportResult<T>,
) -> ImportResult<T> {
    let used_fields = UsedFields::default();
    let value = read(used_fields.root(file), builder)?;
    builder.note_unused(&used_fields.unused(file));
    Ok(value)
}

/// Whether the file has a top-level field of this name, however that is spelled.
fn has_field(file: &Arc<JsonFile>, name: &str) -> bool {
    file.root().field(name).is_some()
}
