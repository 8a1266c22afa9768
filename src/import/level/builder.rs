//! The scene that a level is becoming, and the limits on what it may make.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use super::{LevelFiles, LevelOptions};
use crate::base::diagnostic::{Code, Finding, Report, counted, listed_in_full, quoted};
use crate::base::limits;
use crate::document::{Image, InlineOrFile, Model, Object, Scene, Texture};
use crate::import::{ImportError, ImportResult, UniqueNames};
use crate::json::Place;
use crate::scene::Marker;

/// The most field names that one note spells out.
const MOST_UNUSED: usize = 60;

/// What a level can run out of.
#[derive(Clone, Copy)]
pub enum Budget {
    Props,
    Vertices,
    /// Of data that is unpacked, or read again and again.
    Bytes,
    Pixels,
}

impl Budget {
    const LIMITS: [(usize, &str); 4] = [
        (limits::LEVEL_PROPS, "props and markers"),
        (limits::LEVEL_VERTICES, "vertices"),
        (limits::LEVEL_BYTES, "bytes of unpacked or repeated data"),
        (limits::LEVEL_BYTES, "pixels"),
    ];
}

pub struct LevelBuilder<'a> {
    /// The level's file.
    pub place: Place,
    pub options: LevelOptions,
    pub report: &'a mut Report,
    pub scene: Scene,
    files: &'a mut dyn LevelFiles,
    sought: Vec<PathBuf>,
    prop_names: UniqueNames,
    marker_names: UniqueNames,
    spent: [usize; Budget::LIMITS.len()],
}

impl<'a> LevelBuilder<'a> {
    pub fn new(
        place: Place,
        options: LevelOptions,
        files: &'a mut dyn LevelFiles,
        report: &'a mut Report,
    ) -> Self {
        let (scene, spent) = Default::default();
        let (prop_names, marker_names) = (UniqueNames::in_scene([]), UniqueNames::in_scene([]));
        Self { place, options, report, scene, files, sought: Vec::new(), prop_names, marker_names, spent }
    }

    pub fn finish(self) -> Scene {
        for path in self.sought {
            self.files.store().note_sought(path);
        }
        self.scene
    }

    pub fn is_file(&mut self, path: &Path) -> bool {
        self.files.store().is_file(path)
    }

    pub fn static_model(&mut self, path: &Path) -> Option<Arc<Model>> {
        self.files.static_model(path, self.report)
    }

    /// Called before the memory or the time is taken.
    pub fn spend(&mut self, budget: Budget, amount: usize) -> ImportResult<()> {
        let ((limit, what), spent) = (Budget::LIMITS[budget as usize], &mut self.spent[budget as usize]);
        *spent = spent.saturating_add(amount);
        if *spent <= limit {
            return Ok(());
        }
        let finding =
            Finding::error(Code::Limit, format!("this level comes to more than the limit of {limit} {what}"));
        Err(ImportError::new(finding.help("look for a count or a size that is far too large"), &self.place))
    }

    /// For looking for a file, which takes far longer than making a prop.
    pub fn spend_on_search(&mut self) -> ImportResult<()> {
        self.spend(Budget::Props, 20)
    }

    /// Reads a decompressor to its end. `what` names the data.
    pub fn unpack(&mut self, packed: impl Read, what: &str) -> ImportResult<Vec<u8>> {
        let (mut bytes, left) = (Vec::new(), limits::LEVEL_BYTES - self.spent[Budget::Bytes as usize]);
        let read = packed.take(left as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|cause| {
            ImportError::bad_level(format!("{what} is damaged or cut short: {cause}"), &self.place)
        })?;
        self.spend(Budget::Bytes, bytes.len()).map(|()| bytes)
    }

    /// The width and height of an image, which are charged for. `None` if it is no image.
    pub fn measure(&mut self, image: &[u8]) -> ImportResult<Option<(u32, u32)>> {
        let reader = image::ImageReader::new(Cursor::new(image)).with_guessed_format().ok();
        let size = reader
            .and_then(|reader| reader.into_dimensions().ok())
            .filter(|&(width, height)| width.min(height) > 0);
        size.map(|(width, height)| self.spend(Budget::Pixels, width as usize * height as usize))
            .transpose()?;
        Ok(size)
    }

    pub fn embedded(&self, name: &str, bytes: Vec<u8>) -> Texture {
        Texture::Imported(self.place.of(Image::Embedded { name: name.to_owned(), bytes }).into())
    }

    pub fn folder(&self) -> PathBuf {
        self.place.path().with_file_name("")
    }

    /// The first of these files that one of the folders has.
    pub fn find(&mut self, folders: &[PathBuf], names: &[String]) -> Option<PathBuf> {
        let pairs = || folders.iter().flat_map(|folder| names.iter().map(move |name| (folder, name)));
        let found = pairs().find_map(|(folder, name)| {
            let store = self.files.store();
            store.find(name, &folder.join("_")).ok().filter(|path| store.is_file(path))
        });
        self.sought.extend(found.clone().or_else(|| pairs().next().map(|(folder, name)| folder.join(name))));
        found
    }

    pub fn bytes(&mut self, path: &Path) -> ImportResult<Vec<u8>> {
        self.files.store().read(path).map_err(|finding| ImportError::new(finding, &self.place))
    }

    /// Gives the name that it got.
    pub fn add_prop(
        &mut self,
        name: &str,
        model: impl Into<Arc<Model>>,
        prop: Object,
    ) -> ImportResult<String> {
        self.spend(Budget::Props, 1)?;
        let (name, place) =
            (self.prop_names.claim(name), prop.place.clone().unwrap_or_else(|| self.place.clone()));
        self.scene.props.push(Object {
            name: Some(name.clone()),
            model: InlineOrFile::Inline(model.into()),
            place: Some(place),
            ..prop
        });
        Ok(name)
    }

    pub fn add_marker(&mut self, name: &str, kind: &str, position: DVec3, facing: f64) -> ImportResult<()> {
        self.spend(Budget::Props, 1)?;
        self.scene.markers.push(Marker {
            name: self.marker_names.claim(name),
            kind: kind.to_owned(),
            position,
            facing,
        });
        Ok(())
    }

    pub fn spawn(&self) -> Option<&Marker> {
        self.scene.markers.iter().find(|marker| marker.kind == Marker::SPAWN)
    }

    /// For a level that has no spawn point of its own.
    pub fn spawn_at(&mut self, position: DVec3, facing: f64) -> ImportResult<()> {
        if self.spawn().is_some() {
            Ok(())
        } else {
            self.add_marker(Marker::SPAWN, Marker::SPAWN, position, facing)
        }
    }

    pub fn add_finding(&mut self, finding: Finding) {
        self.report.add(finding, &self.place);
    }

    pub fn note_unused(&mut self, names: &BTreeSet<String>) {
        let more = Some(names.len().saturating_sub(MOST_UNUSED)).filter(|&more| more > 0);
        let message = format!(
            "{} gameplay or settings that a set has no use for: {}{}",
            counted(names.len(), "field holds", "fields hold"),
            listed_in_full(names.iter().take(MOST_UNUSED).map(String::as_str)),
            more.map_or(String::new(), |more| format!(" and {more} more")),
        );
        if !names.is_empty() {
            self.add_finding(Finding::note(Code::LeftOut, message));
        }
    }
}

pub fn folder_name(folder: &Path) -> String {
    quoted(&folder.to_string_lossy())
}
