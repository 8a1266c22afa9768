//! The scene that a level is becoming, the files that it names, and the limits on what it may make.

use std::collections::{BTreeSet, HashSet};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use image::ImageReader;

use super::{LevelFiles, LevelOptions};
use crate::base::diagnostic::{Code, Finding, Report, counted, listed_in_full};
use crate::base::ids::FileId;
use crate::base::limits;
use crate::document::{Image, InlineOrFile, Model, Object, Scene, Texture};
use crate::import::{ImportError, ImportResult, UniqueNames};
use crate::json::Place;
use crate::scene::Marker;

/// The most names of unused fields that one note spells out.
const MAX_NAMED_FIELDS: usize = 60;

/// What a level can run out of. A few bytes that repeat each other could otherwise take any time or memory.
#[derive(Clone, Copy)]
pub enum Budget {
    Props,
    Vertices,
    /// Of data that is unpacked, or read again and again.
    Bytes,
    Pixels,
}

impl Budget {
    const COUNT: usize = 4;

    /// How much there is, and of what in words.
    fn limit(self) -> (usize, &'static str) {
        match self {
            Self::Props => (limits::LEVEL_PROPS, "props and markers"),
            Self::Vertices => (limits::LEVEL_VERTICES, "vertices"),
            Self::Bytes => (limits::LEVEL_BYTES, "bytes of unpacked or repeated data"),
            Self::Pixels => (limits::LEVEL_BYTES, "pixels"),
        }
    }
}

/// A texture, and the size of its image in pixels.
#[derive(Clone)]
pub struct SizedTexture {
    pub texture: Texture,
    pub size: DVec2,
}

pub struct LevelBuilder<'a> {
    /// The level's file as a whole.
    pub place: Place,
    pub options: LevelOptions,
    pub report: &'a mut Report,
    pub scene: Scene,
    files: &'a mut dyn LevelFiles,
    /// The scene lists these after the files of the level's models.
    sought: Vec<PathBuf>,
    files_read: HashSet<FileId>,
    prop_names: UniqueNames,
    marker_names: UniqueNames,
    spent: [usize; Budget::COUNT],
}

/// Making the scene.
impl<'a> LevelBuilder<'a> {
    pub fn new(
        place: Place,
        options: LevelOptions,
        files: &'a mut dyn LevelFiles,
        report: &'a mut Report,
    ) -> Self {
        Self {
            place,
            options,
            report,
            scene: Scene::default(),
            files,
            sought: Vec::new(),
            files_read: HashSet::new(),
            prop_names: UniqueNames::in_scene([]),
            marker_names: UniqueNames::in_scene([]),
            spent: [0; Budget::COUNT],
        }
    }

    /// Called after a failure too, so that the files that were looked for are watched.
    pub fn finish(self) -> Scene {
        for path in self.sought {
            self.files.store().note_sought(path);
        }
        self.scene
    }

    /// Gives the name that the prop got, which has a number after it if `name` was taken.
    pub fn add_prop(
        &mut self,
        name: &str,
        model: impl Into<Arc<Model>>,
        prop: Object,
    ) -> ImportResult<String> {
        self.spend(Budget::Props, 1)?;
        self.spend(Budget::Bytes, name.len())?;
        let name = self.prop_names.claim(name);
        self.scene.props.push(Object {
            name: Some(name.clone()),
            model: InlineOrFile::Inline(model.into()),
            place: Some(prop.place.unwrap_or_else(|| self.place.clone())),
            ..prop
        });
        Ok(name)
    }

    /// Adds a prop that stands still, and whose model is in the level's space.
    pub fn add_fixed_prop(&mut self, name: &str, model: Model) -> ImportResult<()> {
        self.add_prop(name, model, Object::default())?;
        Ok(())
    }

    /// `facing` is in degrees about Y, from +Z.
    pub fn add_marker(&mut self, name: &str, kind: &str, position: DVec3, facing: f64) -> ImportResult<()> {
        self.spend(Budget::Props, 1)?;
        self.spend(Budget::Bytes, name.len() + kind.len())?;
        let name = self.marker_names.claim(name);
        self.scene.markers.push(Marker { name, kind: kind.to_owned(), position, facing });
        Ok(())
    }

    /// The first spawn point so far.
    pub fn spawn(&self) -> Option<&Marker> {
        self.scene.markers.iter().find(|marker| marker.kind == Marker::SPAWN)
    }

    /// Adds a spawn point, unless the level has one. Failing any of that kind, the kind may be in another letter case.
    pub fn add_default_spawn(&mut self, position: DVec3, facing: f64) -> ImportResult<()> {
        if self.spawn().is_none() {
            for marker in &mut self.scene.markers {
                if marker.kind.eq_ignore_ascii_case(Marker::SPAWN) {
                    marker.kind.make_ascii_lowercase();
                }
            }
        }
        if self.spawn().is_some() {
            return Ok(());
        }
        self.add_marker(Marker::SPAWN, Marker::SPAWN, position, facing)
    }

    /// Reports something about the level as a whole.
    pub fn add_finding(&mut self, finding: Finding) {
        self.report.add(finding, &self.place);
    }

    pub fn note_unused(&mut self, field_names: &BTreeSet<String>) {
        if field_names.is_empty() {
            return;
        }
        let mut message = format!(
            "{} gameplay or settings that a set has no use for: {}",
            counted(field_names.len(), "field holds", "fields hold"),
            listed_in_full(field_names.iter().take(MAX_NAMED_FIELDS).map(String::as_str)),
        );
        if field_names.len() > MAX_NAMED_FIELDS {
            message += &format!(" and {} more", field_names.len() - MAX_NAMED_FIELDS);
        }
        self.add_finding(Finding::note(Code::LeftOut, message));
    }
}

/// Keeping within the limits.
impl LevelBuilder<'_> {
    /// Called before the memory or the time is taken.
    pub fn spend(&mut self, budget: Budget, amount: usize) -> ImportResult<()> {
        let total = self.spent[budget as usize].saturating_add(amount);
        self.spent[budget as usize] = total;
        self.check_within(budget, total)
    }

    /// Looking for a file takes far longer than making a prop.
    pub fn spend_on_search(&mut self) -> ImportResult<()> {
        self.spend(Budget::Props, 20)
    }

    /// Refuses an amount that is over the whole budget, and spends nothing. For what is charged only once it is made.
    pub fn check_within(&self, budget: Budget, amount: usize) -> ImportResult<()> {
        let (limit, noun) = budget.limit();
        if amount <= limit {
            return Ok(());
        }
        let message = format!("this level comes to more than the limit of {limit} {noun}");
        let help = "look for a count or a size that is far too large";
        Err(ImportError::new(Finding::error(Code::Limit, message).help(help), &self.place))
    }

    /// Reads a decompressor to its end. `what` names the data in a message.
    pub fn unpack(&mut self, decompressor: impl Read, what: &str) -> ImportResult<Vec<u8>> {
        let bytes_left = limits::LEVEL_BYTES - self.spent[Budget::Bytes as usize];
        let mut bytes = Vec::new();
        if let Err(cause) = decompressor.take(bytes_left as u64 + 1).read_to_end(&mut bytes) {
            return Err(ImportError::bad_level(
                format!("{what} is damaged or cut short: {cause}"),
                &self.place,
            ));
        }
        self.spend(Budget::Bytes, bytes.len())?;
        Ok(bytes)
    }

    /// Charges for an image's pixels, and gives its size. `None` if it is no image.
    pub fn spend_on_image(&mut self, image: &[u8]) -> ImportResult<Option<DVec2>> {
        let reader = ImageReader::new(Cursor::new(image)).with_guessed_format().ok();
        let Some((width @ 1.., height @ 1..)) = reader.and_then(|reader| reader.into_dimensions().ok())
        else {
            return Ok(None);
        };
        self.spend(Budget::Pixels, (width as usize).saturating_mul(height as usize))?;
        Ok(Some(DVec2::new(width.into(), height.into())))
    }
}

/// The files and the images that the level names.
impl LevelBuilder<'_> {
    /// The folder that the level's file is in.
    pub fn folder(&self) -> PathBuf {
        self.place.path().with_file_name("")
    }

    pub fn is_file(&mut self, path: &Path) -> bool {
        self.files.store().is_file(path)
    }

    /// The first of `names` that the first of the `folders` has, or else the second, and so on.
    pub fn find_file(&mut self, folders: &[PathBuf], names: &[String]) -> Option<PathBuf> {
        let store = self.files.store();
        let mut refusal = None;
        for folder in folders {
            // A name is found from the file that gives it, so any name in the folder stands for that.
            let referrer = folder.join("_");
            for name in names {
                match store.find(name, &referrer) {
                    Ok(path) if store.is_file(&path) => {
                        self.sought.push(path.clone());
                        return Some(path);
                    }
                    Err(finding) if finding.is_outside_root() => refusal = refusal.or(Some(finding)),
                    _ => {}
                }
            }
        }
        // What is sought is also listed and hashed, so a name that leads out of the root must not be. The store refuses
        // an address before it looks at where that leads.
        if let Some(finding) = refusal {
            self.add_finding(Finding::note(Code::LeftOut, finding.message()));
        } else if let (Some(folder), Some(name)) = (folders.first(), names.first())
            && !name.contains("://")
        {
            self.sought.push(folder.join(name));
        }
        None
    }

    /// A file is charged for each time that it is read again.
    pub fn read_file(&mut self, path: &Path) -> ImportResult<Vec<u8>> {
        let store = self.files.store();
        let bytes = store.read(path).map_err(|finding| ImportError::new(finding, &self.place))?;
        if !self.files_read.insert(store.id(path)) {
            self.spend(Budget::Bytes, bytes.len())?;
        }
        Ok(bytes)
    }

    /// The model in a file, without its bones. `None` if the report says why.
    pub fn static_model(&mut self, path: &Path) -> Option<Arc<Model>> {
        self.files.static_model(path, self.report)
    }

    /// A texture that holds the bytes of its image. `name` is for messages.
    pub fn texture(&self, name: &str, image: Vec<u8>) -> Texture {
        Texture::Imported(self.place.of(Image::Embedded { name: name.to_owned(), bytes: image }).into())
    }

    /// As `texture`, and charges for the pixels. `None` if it is no image.
    pub fn sized_texture(&mut self, name: &str, image: Vec<u8>) -> ImportResult<Option<SizedTexture>> {
        let size = self.spend_on_image(&image)?;
        Ok(size.map(|size| SizedTexture { texture: self.texture(name, image), size }))
    }
}
