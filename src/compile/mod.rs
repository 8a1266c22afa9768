//! From files to a [`Scene`]: reads what they name, resolves every name and default, and checks it all.

mod bake;
mod build;
mod link;
mod load;
mod loader;

pub use loader::{Imported, Loader, Overrides, UnsavedEdits};

use self::bake::{camera, ground, soundtrack};
use self::build::{objects, subtitles, world};
use self::link::{constraints as acting, lights};
use crate::base::diagnostic::{Code, Finding, Locate, Report};
use crate::base::limits;
pub use crate::compile::build::clips::find_clip;
use crate::compile::link::markers::Markers;
use crate::compile::load::cache::FileCache;
#[cfg(feature = "preview")]
pub use crate::compile::load::inputs::Role;
use crate::document;
use crate::scene::{Provenance, Scene, frame_count};

const DEFAULT_FPS: f64 = 30.0;

fn build(
    document: &document::Scene,
    markers: Markers,
    overrides: &Overrides,
    cache: &mut FileCache,
    report: &mut Report,
) -> Scene {
    let written_camera = cache.resolve(&document.camera, report).found().unwrap_or_default();
    let mut cast =
        objects::compile(document, markers, &written_camera.style, overrides.all_clips, cache, report);
    let written: Vec<_> = document.actors.iter().chain(&document.props).collect();
    acting::link(&written, &mut cast, report);
    let style = world::style(&written_camera, overrides);
    let captions = subtitles::compile(document, style.resolution, cache, report);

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
    let soundtrack = soundtrack::compile(&document.audio, steps, &stage, cache, report).into();
    let world = world::compile(&document.world, &written_camera.style, &mut cast.assets, cache, report);
    cast.assets.textures = std::mem::take(&mut cache.textures.all);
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
        fingerprint: 0,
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
