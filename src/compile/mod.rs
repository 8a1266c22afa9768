//! From files to a [`Scene`], as a list of passes. Each pass is one file, which says what it reads and what it sets.

mod bake;
mod build;
mod clip_choice;
mod clip_cycle;
mod draft;
mod edits;
mod fixes;
mod link;
mod load;
mod loader;
mod memo;
mod object_table;
#[cfg(any(feature = "preview", test))]
mod reload_cache;
mod rigged_file;
mod route;
mod script;
mod shots;
mod speech;

use std::mem;
use std::sync::Arc;

use self::bake::voices::SceneVoices;
pub use self::build::clips::find_clip;
use self::build::shared::SharedParts;
pub use self::clip_choice::{distinct_names, select_clips};
pub use self::clip_cycle::{cue_in_place, is_cycle};
use self::draft::ObjectPasses;
use self::edits::Edits;
pub use self::edits::{Expansion, ShotKey};
pub use self::fixes::Fixes;
#[cfg(any(feature = "preview", test))]
pub use self::load::builtin::is_builtin;
use self::load::cache::FileCache;
pub use self::load::imported::Imported;
use self::load::inputs::Input;
#[cfg(feature = "preview")]
pub use self::load::inputs::InputKind;
use self::load::overrides::Overrides;
pub use self::loader::Loader;
#[cfg(any(feature = "preview", test))]
pub use self::loader::UnsavedEdits;
#[cfg(feature = "preview")]
pub use self::reload_cache::ReloadCache;
pub use self::rigged_file::{RigOptions, RiggedFile};
use self::shots::Action;
use crate::base::diagnostic::Report;
use crate::document;
use crate::scene::{Provenance, Scene};
use crate::sound::Soundtrack;

/// What the passes make of the inputs.
struct Compiled {
    scene: Scene,
    /// With what its script came to.
    document: document::Scene,
    edits: Edits,
}

/// With errors in the report, the scene is not to be used.
fn run_passes(
    inputs: Vec<Input>,
    overrides: &Overrides,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Compiled> {
    // 1. Files to one document, with its sets merged and its script turned into ordinary fields.
    let (mut document, markers) = load::run(inputs, overrides.clip.as_deref(), cache, report)?;
    let mut written_camera =
        Arc::unwrap_or_clone(cache.resolve(&document.camera, report).found().unwrap_or_default());
    let style = written_camera.style.clone();
    let mut passes = ObjectPasses { overrides, style, markers, cache, shared: SharedParts::default() };
    let mut edits = Edits::default();
    let beats = script::run(&mut document, &mut written_camera, &mut passes, &mut edits, report)?;

    // 2. Skeletons, bodies and clips.
    let mut table = passes.build(&document, overrides, report)?;
    let style = build::style::run(&written_camera, overrides, report);
    let captions = build::subtitles::run(&document, style.resolution, cache, report);

    // 3. Names to ids.
    link::attachments_and_constraints(&mut table, report);
    let springs = link::springs::run(&table, report);

    // 4. Paths and timelines, and then the duration.
    bake::paths_and_timelines(&mut table, report);
    let particles = build::particles::run(&document, &table, cache, report);
    let (duration, fps) =
        bake::duration::run(&document, &written_camera, &table, &captions, &particles, overrides, report);

    // Planting keeps the assets, so they are finished first. A mistake in the world must not hide what the bakes find.
    let mut world_report = Report::default();
    let mut assets = mem::take(&mut table.assets);
    let world = build::world::run(
        &document.world,
        &written_camera.style,
        style.size.aspect(),
        &mut assets,
        cache,
        &mut world_report,
    );
    assets.textures = mem::take(&mut cache.textures.all);
    let assets = Arc::new(assets);

    // 5. What rests on what, ground, footwork, springs and changes of holder. Most are slow, and mean nothing after an error.
    bake::resting::run(&mut table, &assets, report);
    if !report.has_errors() {
        bake::ground::run(&mut table, &assets, duration, report);
        bake::footwork::run(&mut table, &assets);
        bake::springs::run(&mut table, &springs, &assets, duration, report);
        bake::holders::run(&mut table);
    }

    // 6. The shots, and then the camera.
    let (written_beats, aspect) = (&document.script, world.aspect_inside_letterbox(style.size));
    // A quick look at another rate must show the same shots.
    let written_fps = document.fps.unwrap_or(bake::duration::DEFAULT_FPS);
    let action = Action {
        table: &table,
        assets: &assets,
        beats: &beats,
        written_beats,
        duration,
        fps: written_fps,
        aspect,
        open_height: world.inside_letterbox().y,
        fog: world.fog,
    };
    edits.camera_keys = if report.has_errors() { None } else { shots::run(&written_camera, &action, report) };
    if let Some(keys) = &edits.camera_keys {
        let made: Vec<_> = keys.iter().filter_map(|key| key.read(&written_camera.keys, report)).collect();
        shots::report_lost_dissolves(&written_camera.keys, &made, report);
        written_camera.keys = made;
    }
    let camera = bake::camera::run(&written_camera, &table, &assets, duration, report);

    // 7. The sounds.
    let sources =
        bake::soundtrack::run(&document.audio, &table, duration, overrides.decode_sounds, cache, report);
    let passages = bake::passages::run(&document, &captions, &sources);
    let schedule = bake::schedule::run(&document, &captions, &particles, &sources);

    // No bake reads these. They come last so that a mistake in them does not hide what the bakes find.
    report.add_all(&world_report);
    let lights = link::lights::run(&document, &table, report);

    let objects = Arc::new(table.objects);
    let voices = SceneVoices {
        sources,
        objects: Arc::clone(&objects),
        listener: camera.position.clone(),
        duration,
        is_silent: Default::default(),
    };
    let scene = Scene {
        objects,
        assets,
        markers: table.markers.all,
        beats,
        passages,
        schedule,
        camera,
        world,
        lights,
        emitters: particles,
        captions: Box::new(captions),
        soundtrack: Arc::new(Soundtrack { voices: Box::new(voices) }),
        style,
        provenance: Provenance { place: document.place.clone(), allowed: document.allow.clone() },
        duration,
        fps,
        files: Vec::new(),
        fingerprint: Default::default(),
        diagnostics: Default::default(),
    };
    Some(Compiled { scene, document, edits })
}
