//! The options for loading a scene.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::cache::FileCache;
use super::load::inputs::{self, Input};
use super::load::sets;
use crate::base::diagnostic::{Report, Severity, quoted};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::Size;
use crate::document::{self, Asset, InlineOrFile};
use crate::files::Root;
use crate::scene::Scene;

impl Scene {
    /// Loads one scene file. [`Loader`] takes separate parts, text and overrides.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load([path])
    }
}

/// Loads scenes, with overrides.
///
/// ```
/// let parts = ["model.json", "skeleton.json", "motion.json"].map(|name| format!("scenes/parts/{name}"));
/// let scene = rigreel::Loader::new().size(1280, 720).strict(true).load(parts)?;
/// assert_eq!(scene.resolution(), (427, 240));
/// # Ok::<(), rigreel::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    size: Option<(u32, u32)>,
    resolution: Option<(u32, u32)>,
    fps: Option<f64>,
    clip: Option<String>,
    all_clips: bool,
    strict: bool,
    is_draft: bool,
    root: Option<PathBuf>,
    drafts: UnsavedEdits,
}

impl Loader {
    /// A loader that takes each scene as it is written.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the size of the output.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Replaces the resolution at which the scene is drawn.
    pub fn resolution(self, width: u32, height: u32) -> Self {
        Self { resolution: Some((width, height)), ..self }
    }

    /// Replaces the frames a second.
    pub fn fps(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    /// Chooses which clip a bare model plays, by name or by number from 0. The default is the first.
    pub fn clip(self, name_or_number: impl Into<String>) -> Self {
        Self { clip: Some(name_or_number.into()), ..self }
    }

    /// Whether to check and prepare the clips that are not played too, for [`SpriteSheet::clips`](crate::SpriteSheet::clips).
    pub fn all_clips(self, all_clips: bool) -> Self {
        Self { all_clips, ..self }
    }

    /// Whether a warning fails the load.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether to trade looks for speed: the output is no larger than what is drawn, nor than 360 rows, and video is
    /// encoded in haste. A size or a resolution that is given here still holds.
    pub fn draft(self, is_draft: bool) -> Self {
        Self { is_draft, ..self }
    }

    /// Refuses any file that is named in a scene, a model or a level and is not in this folder, links followed.
    pub fn root(self, folder: impl AsRef<Path>) -> Self {
        Self { root: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Reads edits that are not yet saved in place of their files.
    #[cfg(any(feature = "preview", test))]
    pub(crate) fn drafts(self, drafts: UnsavedEdits) -> Self {
        Self { drafts, ..self }
    }

    /// Loads a scene file; or the separate parts of one, and models and motions from other tools, in any order.
    pub fn load(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Scene> {
        self.load_noting_files(paths, &mut Vec::new())
    }

    /// As `load`, and sets `sought` to the files that were looked for, even on failure.
    pub(crate) fn load_noting_files(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        sought: &mut Vec<PathBuf>,
    ) -> Result<Scene> {
        let inputs: Vec<_> = paths.into_iter().map(|path| Input::File(path.as_ref().to_owned())).collect();
        if inputs.is_empty() {
            return Err(Error::usage("no file was given to load"));
        }
        compile(inputs, &self.overrides()?, sought)
    }

    /// Loads `json` as if it were the contents of a file at `path`, which need not exist. Diagnostics name that
    /// file, and other files are looked for beside it.
    pub fn load_text(&self, json: &str, path: impl AsRef<Path>) -> Result<Scene> {
        compile(vec![Input::Text(path.as_ref().to_owned(), json.into())], &self.overrides()?, &mut Vec::new())
    }

    /// Loads a file from another tool. Also gives all that it holds.
    pub(crate) fn load_asset(&self, path: &Path) -> Result<(Scene, Imported)> {
        compile_asset(path.to_owned(), &self.overrides()?)
    }

    pub(crate) fn checked_root(&self) -> Result<Option<Root>> {
        let open = |folder: &PathBuf| {
            Root::new(folder).map_err(|cause| {
                Error::usage(format!(
                    "the root {} must be a folder ({})",
                    quoted(&folder.to_string_lossy()),
                    cause.kind()
                ))
            })
        };
        self.root.as_ref().map(open).transpose()
    }

    fn overrides(&self) -> Result<Overrides> {
        let checked = |what: &str, sides: Option<(u32, u32)>| {
            let check = |(width, height)| {
                Size::new(width, height).ok_or_else(|| {
                    let limit = limits::PICTURE_SIDE;
                    Error::usage(format!(
                        "the {what} is {width}x{height}, but each side must be from 1 to {limit}"
                    ))
                })
            };
            sides.map(check).transpose()
        };
        if let Some(fps) = self.fps.filter(|fps| !limits::FPS.contains(fps)) {
            let (least, most) = limits::FPS.into_inner();
            return Err(Error::usage(format!("the fps is {fps}, but must be from {least} to {most}")));
        }
        Ok(Overrides {
            size: checked("size", self.size)?,
            resolution: checked("resolution", self.resolution)?,
            fps: self.fps,
            clip: self.clip.clone(),
            all_clips: self.all_clips,
            strict: self.strict,
            is_draft: self.is_draft,
            root: self.checked_root()?,
            drafts: self.drafts.clone(),
        })
    }
}

pub struct Overrides {
    pub size: Option<Size>,
    pub resolution: Option<Size>,
    pub fps: Option<f64>,
    pub clip: Option<String>,
    pub all_clips: bool,
    pub strict: bool,
    pub is_draft: bool,
    pub root: Option<Root>,
    pub drafts: UnsavedEdits,
}

/// Files, each with the bytes to read in place of those on disk.
pub type UnsavedEdits = Vec<(PathBuf, Arc<[u8]>)>;

/// What a file from another tool holds.
pub enum Imported {
    /// With the name of the clip that plays.
    Asset(Arc<Asset>, Option<String>),
    Level(Box<document::Scene>),
}

/// `sought` is set to the files that were looked for, whether or not the scene loads.
fn compile(inputs: Vec<Input>, overrides: &Overrides, sought: &mut Vec<PathBuf>) -> Result<Scene> {
    let mut cache = FileCache::with(overrides);
    let compiled = compile_with(inputs, overrides, &mut cache);
    *sought = cache.sought();
    compiled.map(|(scene, _)| scene)
}

/// The scene that a file from another tool gives alone, and all that the file holds.
fn compile_asset(path: PathBuf, overrides: &Overrides) -> Result<(Scene, Imported)> {
    let (mut cache, name) = (FileCache::with(overrides), quoted(&path.to_string_lossy()));
    let (scene, document) = compile_with(vec![Input::File(path)], overrides, &mut cache)?;
    if document.place.is_none() && document.actors.is_empty() {
        let (markers, duration) = (scene.markers.clone(), scene.duration);
        let duration = Some(crate::json::Place::File(PathBuf::new().into()).of(duration));
        return Ok((scene, Imported::Level(document::Scene { markers, duration, ..document }.into())));
    }
    let actor = document.actors.first().filter(|actor| actor.place.is_none());
    let asset = actor.and_then(|actor| cache.asset_of(&actor.model, &mut Report::default()));
    let (Some(actor), Some(asset)) = (actor, asset) else {
        return Err(Error::failed(format!(
            "{name} is rigreel's own JSON already; `import` takes glTF, GLB, FBX, OBJ, BVH or a level"
        )));
    };
    let clip = if let InlineOrFile::Inline(clip) = &actor.animation { clip.name.clone() } else { None };
    Ok((scene, Imported::Asset(asset, clip)))
}

fn compile_with(
    inputs: Vec<Input>,
    overrides: &Overrides,
    cache: &mut FileCache,
) -> Result<(Scene, document::Scene)> {
    let (mut report, recipe) = (Report::default(), recipe(&inputs, overrides));
    let built =
        inputs::assemble(inputs, overrides.clip.as_deref(), cache, &mut report).map(|mut document| {
            let markers = sets::merge(&mut document, cache, &mut report);
            (super::build(&document, markers, overrides, cache, &mut report), document)
        });
    let diagnostics = report.finish();
    let refused = |severity| diagnostics.count(severity) > 0;
    match built {
        Some((scene, document))
            if !(refused(Severity::Error) || overrides.strict && refused(Severity::Warning)) =>
        {
            let files: Vec<_> = cache.sought().into_iter().filter(|file| file.is_file()).collect();
            let sum = |file: &PathBuf| crate::files::read(file).map_or(0, |bytes| crc32fast::hash(&bytes));
            let sums: std::collections::BTreeSet<_> = files.iter().map(sum).chain([recipe]).collect();
            let fingerprint = crc32fast::hash(&Vec::from_iter(sums.into_iter().flat_map(u32::to_le_bytes)));
            Ok((Scene { diagnostics, files, fingerprint, ..scene }, document))
        }
        _ => Err(Error::input(diagnostics)),
    }
}

/// A checksum of what makes the scene, other than its files and its sizes.
fn recipe(inputs: &[Input], overrides: &Overrides) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    sum.update(overrides.clip.as_deref().unwrap_or_default().as_bytes());
    for input in inputs {
        sum.update(match input {
            Input::Text(_, bytes) => bytes,
            // For `file#clip` and `builtin:name`.
            Input::File(path) if !path.exists() => path.file_name().unwrap_or_default().as_encoded_bytes(),
            Input::File(_) => &[],
        });
    }
    sum.finalize()
}
