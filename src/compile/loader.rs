//! The public way to load a scene: takes the options, runs the passes, and decides whether the load succeeded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::cache::{Content, FileCache};
use super::load::fingerprint;
use super::load::imported::Imported;
use super::load::inputs::Input;
use super::load::overrides::Overrides;
#[cfg(any(feature = "preview", test))]
use super::reload_cache::ReloadCache;
use super::{Compiled, Expansion};
use crate::base::diagnostic::{Report, Severity, listed, quoted, quoted_path};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::Size;
use crate::document::{InlineOrFile, NamedSize, OutputSize};
use crate::files::{Root, Store};
use crate::scene::Scene;

/// Files, each with the bytes to read in place of any on the disk.
pub type UnsavedEdits = Vec<(PathBuf, Arc<[u8]>)>;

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
    size: Option<GivenSize>,
    scale: Option<u32>,
    resolution: Option<(u32, u32)>,
    fps: Option<f64>,
    clip: Option<String>,
    all_clips: bool,
    measure_clips: bool,
    decode_sounds: bool,
    strict: bool,
    is_draft: bool,
    root: Option<PathBuf>,
    unsaved_edits: UnsavedEdits,
}

/// A size before it is checked.
#[derive(Clone, Debug)]
enum GivenSize {
    Pixels(u32, u32),
    Name(String),
}

impl Loader {
    /// A loader that takes each scene as it is written.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the size of the output.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some(GivenSize::Pixels(width, height)), ..self }
    }

    /// Replaces the size of the output with `720p`, `1080p`, `4k`, `vertical` or `square`. Unless a resolution is given
    /// here or in the scene, each side is drawn at a quarter of that, or at an eighth for `4k`. Another name fails the load.
    pub fn named_size(self, name: impl Into<String>) -> Self {
        Self { size: Some(GivenSize::Name(name.into())), ..self }
    }

    /// Makes the size of the output this many times the resolution. The load fails if a size is given here too.
    pub fn scale(self, scale: u32) -> Self {
        Self { scale: Some(scale), ..self }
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

    /// Whether to check and prepare the clips that are not played too, for [`SpriteSheet::clips`](crate::SpriteSheet::clips)
    /// and [`Scene::export_clips`].
    pub fn all_clips(self, all_clips: bool) -> Self {
        Self { all_clips, ..self }
    }

    /// Whether to prepare the clips that are not played too, for [`PosedObject::clip_details`](crate::PosedObject::clip_details).
    /// Unlike [`Loader::all_clips`], this reports nothing about them.
    pub fn measure_clips(self, measure_clips: bool) -> Self {
        Self { measure_clips, ..self }
    }

    /// Whether to decode every sound to its end, so that damage anywhere in one fails the load. Otherwise only the first
    /// 30 seconds or so are decoded, and later damage fails a film that has the sound.
    pub fn decode_sounds(self, decode_sounds: bool) -> Self {
        Self { decode_sounds, ..self }
    }

    /// Whether a warning fails the load.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether to trade looks for speed: the output is no larger than what is drawn, and video is encoded in haste. At
    /// most 360 rows are drawn, unless a named size chooses them. A size, a scale or a resolution that is given here still holds.
    pub fn draft(self, is_draft: bool) -> Self {
        Self { is_draft, ..self }
    }

    /// Refuses any file that is named in a scene, a model or a level and is not in this folder, links followed.
    pub fn root(self, folder: impl AsRef<Path>) -> Self {
        Self { root: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Reads `contents` in place of the file at `path`, which need not exist. It may be given to [`Loader::load`], or be named
    /// by another file.
    pub fn file(mut self, path: impl AsRef<Path>, contents: impl Into<Arc<[u8]>>) -> Self {
        self.unsaved_edits.retain(|(earlier, _)| earlier != path.as_ref());
        self.unsaved_edits.push((path.as_ref().to_owned(), contents.into()));
        self
    }

    /// Reads edits that are not yet saved in place of their files.
    #[cfg(any(feature = "preview", test))]
    pub(crate) fn unsaved_edits(self, unsaved_edits: UnsavedEdits) -> Self {
        Self { unsaved_edits, ..self }
    }

    /// For other files than those that the clip was chosen for.
    #[cfg(feature = "preview")]
    pub(crate) fn without_clip(self) -> Self {
        Self { clip: None, ..self }
    }

    /// Loads a scene file; or the separate parts of one, and models and motions from other tools, in any order.
    pub fn load(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Scene> {
        Ok(compile(file_inputs(paths)?, &self.overrides()?, &mut self.empty_cache()?)?.scene)
    }

    /// As `load`, with what earlier loads left in `kept`. Sets `sought` to the files that were looked for, even on failure.
    #[cfg(any(feature = "preview", test))]
    pub(crate) fn reload(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        kept: &mut ReloadCache,
        sought: &mut Vec<PathBuf>,
    ) -> Result<Scene> {
        let inputs = file_inputs(paths)?;
        let overrides = self.overrides()?;
        let mut cache = self.empty_cache()?;
        let compiled = kept.lend(&mut cache, |cache| compile(inputs, &overrides, cache));
        *sought = cache.store.sought();
        Ok(compiled?.scene)
    }

    /// Loads `json` as if it were the contents of a file at `path`, which need not exist. Diagnostics name that
    /// file, and other files are looked for beside it.
    pub fn load_text(&self, json: &str, path: impl AsRef<Path>) -> Result<Scene> {
        let input = Input::Text(path.as_ref().to_owned(), json.as_bytes().into());
        Ok(compile(vec![input], &self.overrides()?, &mut self.empty_cache()?)?.scene)
    }

    /// The scene that a file from another tool gives alone, and all that the file holds.
    pub(crate) fn load_asset(&self, path: &Path) -> Result<(Scene, Imported)> {
        let overrides = self.overrides()?;
        let mut cache = self.empty_cache()?;
        let Compiled { scene, document, .. } =
            compile(vec![Input::File(path.to_owned())], &overrides, &mut cache)?;
        let imported = Imported::new(path, document, &scene, &mut cache)?;
        Ok((scene, imported))
    }

    /// A scene, and what its script, shots and named times came to.
    pub(crate) fn load_expansion(&self, path: &Path) -> Result<(Scene, Expansion)> {
        let mut cache = self.empty_cache()?;
        let Compiled { scene, document, edits } =
            compile(vec![Input::File(path.to_owned())], &self.overrides()?, &mut cache)?;
        let camera = match &document.camera {
            InlineOrFile::File(name) => cache.open_named(name, &mut Report::default()),
            _ => None,
        };
        let camera = if let Some(Content::Json(file)) = camera { Some(file.root().place()) } else { None };
        Ok((scene, Expansion { edits, scene: document.place, camera }))
    }

    pub(crate) fn checked_root(&self) -> Result<Option<Root>> {
        let Some(folder) = &self.root else { return Ok(None) };
        Root::new(folder).map(Some).map_err(|cause| {
            let name = quoted_path(folder);
            Error::usage(format!("the root {name} must be a folder ({})", cause.kind()))
        })
    }

    pub(super) fn empty_cache(&self) -> Result<FileCache> {
        let mut store = Store::within(self.checked_root()?);
        for (path, bytes) in &self.unsaved_edits {
            if bytes.len() as u64 > limits::FILE_BYTES {
                let (name, limit) = (quoted_path(path), limits::FILE_BYTES >> 20);
                return Err(Error::failed(format!("{name} is over the limit of {limit} MiB for one file")));
            }
            store.insert(path, Arc::clone(bytes));
        }
        Ok(FileCache::new(store))
    }

    pub(super) fn overrides(&self) -> Result<Overrides> {
        if let Some(fps) = self.fps
            && !limits::FPS.contains(&fps)
        {
            let (least, most) = limits::FPS.into_inner();
            return Err(Error::usage(format!("the fps is {fps}, but must be from {least} to {most}")));
        }
        if self.scale == Some(0) {
            return Err(Error::usage("the scale is 0, but must be a whole number from 1"));
        }
        if self.scale.is_some() && self.size.is_some() {
            return Err(Error::usage("a scale sets the size, so give only one of the two"));
        }
        Ok(Overrides {
            size: self.size.as_ref().map(checked_output_size).transpose()?,
            scale: self.scale,
            resolution: self.resolution.map(|sides| checked_size("resolution", sides)).transpose()?,
            fps: self.fps,
            clip: self.clip.clone(),
            all_clips: self.all_clips,
            measure_clips: self.measure_clips,
            decode_sounds: self.decode_sounds,
            strict: self.strict,
            is_draft: self.is_draft,
        })
    }
}

fn file_inputs(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<Input>> {
    let inputs: Vec<_> = paths.into_iter().map(|path| Input::File(path.as_ref().to_owned())).collect();
    if inputs.is_empty() {
        return Err(Error::usage("no file was given to load"));
    }
    Ok(inputs)
}

fn checked_output_size(given: &GivenSize) -> Result<OutputSize> {
    match given {
        &GivenSize::Pixels(width, height) => checked_size("size", (width, height)).map(OutputSize::Pixels),
        GivenSize::Name(name) => NamedSize::find(name).map(OutputSize::Named).ok_or_else(|| {
            let help = match NamedSize::meant(name) {
                Some(meant) => format!("did you mean {}?", quoted(meant)),
                None => "for any other, give a width and a height, such as 640x480".to_owned(),
            };
            let names = listed(NamedSize::names());
            Error::usage(format!("the size {} is not one of {names}; {help}", quoted(name)))
        }),
    }
}

/// `option` names the size in the message.
fn checked_size(option: &str, (width, height): (u32, u32)) -> Result<Size> {
    Size::new(width, height).ok_or_else(|| {
        let limit = limits::PICTURE_SIDE;
        Error::usage(format!("the {option} is {width}x{height}, but each side must be from 1 to {limit}"))
    })
}

fn compile(inputs: Vec<Input>, overrides: &Overrides, cache: &mut FileCache) -> Result<Compiled> {
    let mut report = Report::default();
    let input_hash = fingerprint::input_hash(&inputs, overrides.clip.as_deref(), &cache.store);
    let Some(compiled) = super::run_passes(inputs, overrides, cache, &mut report) else {
        return Err(Error::input(report.finish()));
    };

    let diagnostics = report.finish();
    let has_any = |severity| diagnostics.count(severity) > 0;
    if has_any(Severity::Error) || overrides.strict && has_any(Severity::Warning) {
        return Err(Error::input(diagnostics));
    }
    let mut files = cache.store.sought();
    files.retain(|path| cache.store.is_file(path));
    let fingerprint = fingerprint::fingerprint(&files, input_hash, &mut cache.store);
    Ok(Compiled { scene: Scene { diagnostics, files, fingerprint, ..compiled.scene }, ..compiled })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str = r#"{"props": [{"model": "models/wedge.obj"}], "subtitles": "words.srt"}"#;
    const MATERIALS: &str = "newmtl red\nKd 1 0 0\n";

    /// Loads a scene, an OBJ model, its materials and subtitles from a `folder` that is only in memory.
    fn load_from_memory(folder: &str, materials: &str) -> Scene {
        let files = [
            ("scene.json", SCENE),
            ("models/wedge.obj", "mtllib wedge.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
            ("models/wedge.mtl", materials),
            ("words.srt", "1\n00:00:00,000 --> 00:00:02,000\nHello\n"),
        ];
        let folder = Path::new(folder);
        let edits = files.map(|(name, text)| (folder.join(name), Arc::from(text.as_bytes())));
        Loader::new().strict(true).unsaved_edits(edits.into()).load([folder.join("scene.json")]).unwrap()
    }

    #[test]
    fn a_scene_whose_files_are_all_in_memory_loads() {
        let scene = load_from_memory("nowhere", MATERIALS);
        assert_eq!((scene.files().len(), scene.duration()), (4, 2.0));
    }

    #[test]
    fn a_fingerprint_goes_by_what_the_files_hold_and_not_where_they_lie() {
        let fingerprint = |folder, materials| load_from_memory(folder, materials).fingerprint;
        assert_eq!(fingerprint("nowhere", MATERIALS), fingerprint("elsewhere", MATERIALS));
        assert_ne!(fingerprint("nowhere", MATERIALS), fingerprint("nowhere", "newmtl red\nKd 0.9 0 0\n"));
    }
}
