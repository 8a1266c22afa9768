//! From files to a [`Scene`]: reads what they name, resolves every name and default, and checks it all.

mod bake;
mod build;
mod link;
mod load;
mod loader;

use std::path::PathBuf;
use std::sync::Arc;

pub use loader::Loader;

use self::bake::{camera, ground, soundtrack};
use self::build::{objects, subtitles, world};
use self::link::{constraints as acting, lights};
use self::load::{inputs, sets};
use crate::base::diagnostic::{Code, Finding, Locate, Report, Severity, quoted};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::Size;
pub use crate::compile::build::clips::find_clip;
use crate::compile::link::markers::Markers;
use crate::compile::load::cache::FileCache;
pub use crate::compile::load::inputs::Input;
#[cfg(feature = "preview")]
pub use crate::compile::load::inputs::Role;
use crate::document;
use crate::document::{Asset, InlineOrFile};
use crate::files::Root;
use crate::scene::{Provenance, Scene, frame_count};

const DEFAULT_FPS: f64 = 30.0;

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
pub fn compile(inputs: Vec<Input>, overrides: &Overrides, sought: &mut Vec<PathBuf>) -> Result<Scene> {
    let mut library = FileCache::with(overrides);
    let compiled = compile_with(inputs, overrides, &mut library);
    *sought = library.sought();
    compiled.map(|(scene, _)| scene)
}

/// The scene that a file from another tool gives alone, and all that the file holds.
pub fn compile_asset(path: PathBuf, overrides: &Overrides) -> Result<(Scene, Imported)> {
    let (mut library, name) = (FileCache::with(overrides), quoted(&path.to_string_lossy()));
    let (scene, document) = compile_with(vec![Input::File(path)], overrides, &mut library)?;
    if document.place.is_none() && document.actors.is_empty() {
        let (markers, duration) = (scene.markers.clone(), scene.duration);
        let duration = Some(crate::json::Place::File(PathBuf::new().into()).of(duration));
        return Ok((scene, Imported::Level(document::Scene { markers, duration, ..document }.into())));
    }
    let actor = document.actors.first().filter(|actor| actor.place.is_none());
    let asset = actor.and_then(|actor| library.asset_of(&actor.model, &mut Report::default()));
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
    library: &mut FileCache,
) -> Result<(Scene, document::Scene)> {
    let (mut report, recipe) = (Report::default(), recipe(&inputs, overrides));
    let built =
        inputs::assemble(inputs, overrides.clip.as_deref(), library, &mut report).map(|mut document| {
            let markers = sets::merge(&mut document, library, &mut report);
            (build(&document, markers, overrides, library, &mut report), document)
        });
    let diagnostics = report.finish();
    let refused = |severity| diagnostics.count(severity) > 0;
    match built {
        Some((scene, document))
            if !(refused(Severity::Error) || overrides.strict && refused(Severity::Warning)) =>
        {
            let files = library.sought().into_iter().filter(|file| file.is_file()).collect();
            Ok((Scene { diagnostics, files, recipe, ..scene }, document))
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

fn build(
    document: &document::Scene,
    markers: Markers,
    overrides: &Overrides,
    library: &mut FileCache,
    report: &mut Report,
) -> Scene {
    let written_camera = library.resolve(&document.camera, report).found().unwrap_or_default();
    let mut cast =
        objects::compile(document, markers, &written_camera.style, overrides.all_clips, library, report);
    let written: Vec<_> = document.actors.iter().chain(&document.props).collect();
    acting::link(&written, &mut cast, report);
    let style = world::style(&written_camera, overrides);
    let captions = subtitles::compile(document, style.resolution, library, report);

    let fps = overrides.fps.or(document.fps).unwrap_or(DEFAULT_FPS);
    let keys = written_camera
        .keys
        .iter()
        .map(|key| key.t)
        .chain(document.lights.iter().flatten().flat_map(|light| &light.keys).map(|key| key.t));
    let longest = keys.chain(captions.iter().map(|(span, _)| span.end)).fold(cast.longest_time(), f64::max);
    let duration = document.duration.as_ref().map_or(if longest > 0.0 { longest } else { 1.0 }, |d| d.value);
    check_length(document, duration, fps, report);
    if cast.objects.is_empty() && captions.is_empty() && !report.has_errors() {
        let finding =
            Finding::note(Code::EmptyScene, "the scene has no actors or props, so only its background shows");
        report.add(finding, place_or_whole(document.place.as_ref()));
    }

    let footfalls = if report.has_errors() {
        vec![Vec::new(); written.len()]
    } else {
        ground::anchor(&written, &mut cast, duration, report);
        acting::walk(&written, &mut cast, duration)
    };
    let steps = written
        .iter()
        .zip(footfalls)
        .filter_map(|(object, times)| Some((object.acting.footsteps.as_ref()?, times)));
    let camera = camera::compile(&written_camera, &cast, duration, report);
    let stage = soundtrack::Listener { cast: &cast, camera: &camera, duration };
    let soundtrack = soundtrack::compile(&document.audio, steps, &stage, library, report).into();
    let world = world::compile(&document.world, &written_camera.style, &mut cast.assets, library, report);
    cast.assets.textures = std::mem::take(&mut library.textures.all);
    Scene {
        camera,
        lights: document.lights.iter().flatten().map(|light| lights::compile(light, &cast, report)).collect(),
        markers: cast.markers.all,
        actor_count: cast.actor_count,
        objects: cast.objects,
        assets: cast.assets.into(),
        world,
        captions,
        soundtrack,
        style,
        origin: Provenance { place: document.place.clone(), allowed: document.allow.clone() },
        duration,
        fps,
        files: Vec::new(),
        recipe: 0,
        diagnostics: Default::default(),
    }
}

fn place_or_whole(place: Option<&crate::json::Place>) -> &dyn Locate {
    place.map_or(&(), |place| place)
}

fn check_length(document: &document::Scene, duration: f64, fps: f64, report: &mut Report) {
    let frames = frame_count(duration, fps);
    if frames <= f64::from(limits::FRAMES) {
        return;
    }
    let message = format!(
        "a `duration` of {duration} s at {fps} fps makes {frames} frames, over the limit of 1,000,000 frames"
    );
    let help = match document.duration {
        Some(_) => "times are in seconds; shorten the film, or split it",
        None => "it comes from the last key of the camera, a path or a motion; times are in seconds",
    };
    let place = document.duration.as_ref().map(|duration| &duration.place).or(document.place.as_ref());
    report.add(Finding::error(Code::Limit, message).help(help), place_or_whole(place));
}
