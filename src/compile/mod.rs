//! From files to a [`Scene`], as a list of passes. Each pass is one file, which says what it reads and what it sets.

mod bake;
mod build;
mod link;
mod load;
mod loader;
mod object_table;

pub use self::build::clips::find_clip;
use self::link::markers::Markers;
use self::load::cache::FileCache;
#[cfg(feature = "preview")]
pub use self::load::inputs::Role;
pub use self::loader::{Imported, Loader, Overrides, UnsavedEdits};
use crate::base::diagnostic::Report;
use crate::document;
use crate::scene::{Provenance, Scene};

fn build(
    document: &document::Scene,
    markers: Markers,
    overrides: &Overrides,
    cache: &mut FileCache,
    report: &mut Report,
) -> Scene {
    let written_camera = cache.resolve(&document.camera, report).found().unwrap_or_default();

    // 2. Skeletons, bodies and clips.
    let mut table =
        build::objects::run(document, markers, &written_camera.style, overrides.all_clips, cache, report);
    let style = build::style::run(&written_camera, overrides);
    let captions = build::subtitles::run(document, style.resolution, cache, report);
    let world = build::world::run(&document.world, &written_camera.style, &mut table.assets, cache, report);
    table.assets.textures = std::mem::take(&mut cache.textures.all);

    // 3. Names to ids.
    link::attachments::run(&mut table, report);
    link::constraints::run(&mut table, report);
    let lights = link::lights::run(document, &table, report);

    // 4. Paths and timelines, and then the duration.
    bake::path::run(&mut table, report);
    bake::timeline::run(&mut table, report);
    let (duration, fps) =
        bake::duration::run(document, &written_camera, &table, &captions, overrides, report);

    // 5. Ground, and then footwork. They are slow, and mean nothing for a scene with errors.
    if !report.has_errors() {
        bake::ground::run(&mut table, duration, report);
        bake::footwork::run(&mut table, duration);
    }

    // 6. The camera.
    let camera = bake::camera::run(&written_camera, &table, duration, report);

    // 7. The soundtrack.
    let soundtrack = bake::soundtrack::run(&document.audio, &table, &camera, duration, cache, report);

    Scene {
        objects: table.objects,
        assets: table.assets.into(),
        markers: table.markers.all,
        camera,
        world,
        lights,
        captions,
        soundtrack: soundtrack.into(),
        style,
        provenance: Provenance { place: document.place.clone(), allowed: document.allow.clone() },
        duration,
        fps,
        files: Vec::new(),
        fingerprint: 0,
        diagnostics: Default::default(),
    }
}
