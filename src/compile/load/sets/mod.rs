//! Merges each `set` into the scene's document.
//!
//! Reads the levels and scenes that `set` names. Sets the document's props, lights, particles, sounds, world and camera, and gives
//! the markers. Whatever the scene says itself comes before what a set says.

mod named_times;
mod place;
mod rename;

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use super::cache::{Content, FileCache, reported};
use crate::base::diagnostic::{Code, Finding, Report, listed_in_full, quoted};
use crate::base::limits;
use crate::compile::link::markers::Markers;
use crate::document::{self, InlineOrFile, Kind, Set};
use crate::files::Store;
use crate::import::{LevelOptions, UniqueNames};
use crate::json::Located;
use crate::scene::Marker;

/// Of all the sets together.
const MAX_MARKERS: usize = 10 * limits::LEVEL_PROPS;

/// What the scene says itself, before any set is merged.
struct SceneSettings {
    camera: Arc<document::Camera>,
    has_sky: bool,
    has_lights: bool,
    /// It gives lights, a sun or ambient light.
    is_relit: bool,
    /// It has no actors, props or camera keys, so its first set's flythrough is the film.
    is_bare: bool,
}

impl SceneSettings {
    fn of(scene: &document::Scene, cache: &mut FileCache, report: &mut Report) -> Self {
        let camera = cache.resolve(&scene.camera, report).found().unwrap_or_default();
        let document::World { background, sky, ambient, sun, sunlight, .. } = scene.world;
        Self {
            has_sky: background.is_some() || sky.is_some() || camera.style.background.is_some(),
            has_lights: scene.lights.is_some(),
            is_relit: scene.lights.is_some() || ambient.is_some() || sunlight.is_some() || sun.is_some(),
            is_bare: scene.actors.is_empty() && scene.props.is_empty() && camera.keys.is_empty(),
            camera,
        }
    }
}

/// Gives the markers of the scene and of all its sets.
pub fn merge(scene: &mut document::Scene, cache: &mut FileCache, report: &mut Report) -> Markers {
    let mut markers = Markers { all: mem::take(&mut scene.markers), is_incomplete: false };
    if scene.sets.is_empty() {
        return markers;
    }
    let settings = SceneSettings::of(scene, cache, report);
    let levels = read_all(scene, &settings, &mut markers, cache, report);
    let props = levels.iter().flat_map(|(_, level)| &level.props);
    let mut prop_names = rename::unique_names(scene, props, cache, report).into_iter();
    let mut marker_names = UniqueNames::in_scene(markers.all.iter().map(|marker| marker.name.clone()));

    for (set, mut level) in levels {
        let new_names = prop_names.by_ref().take(level.props.len()).collect();
        rename::run(&mut level, new_names, &set.file.place, cache, report);
        place::run(&mut level, set.set_to_world(), report);
        for marker in mem::take(&mut level.markers) {
            markers.all.push(Marker { name: marker_names.claim(&marker.name), ..marker });
        }
        merge_level(scene, level, &set, &settings, report);
    }
    if !settings.has_lights {
        keep_strongest_lamps(scene, report);
    }
    markers
}

/// Takes the scene's sets, and gives each that can be read with its level. Gives none if they are over a limit together.
fn read_all(
    scene: &mut document::Scene,
    settings: &SceneSettings,
    markers: &mut Markers,
    cache: &mut FileCache,
    report: &mut Report,
) -> Vec<(Set, document::Scene)> {
    let mut levels = Vec::new();
    let mut prop_count = scene.props.len();
    let mut marker_count = markers.all.len();
    let mut triangles = 0;
    for (index, set) in mem::take(&mut scene.sets).into_iter().enumerate() {
        let has_flythrough = index == 0 && settings.is_bare;
        let Some(level) = read(&set, settings.is_relit, has_flythrough, cache, report) else {
            markers.is_incomplete = true;
            continue;
        };
        prop_count += level.props.len();
        marker_count += level.markers.len();
        triangles += generated_triangles(&level);
        let totals = [
            (prop_count, limits::LEVEL_PROPS, "props"),
            (marker_count, MAX_MARKERS, "markers"),
            (triangles, limits::TRIANGLES, "triangles"),
        ];
        if let Some((_, limit, noun)) = totals.into_iter().find(|(total, limit, _)| total > limit) {
            let message = format!("with this set, the scene is over the limit of {limit} {noun}");
            report.add(Finding::error(Code::Limit, message), &set.file.place);
            markers.is_incomplete = true;
            return Vec::new();
        }
        levels.push((set, level));
    }
    levels
}

/// Those of the models that are made anew for each use of the set.
fn generated_triangles(level: &document::Scene) -> usize {
    let count = |prop: &document::Object| match &prop.model {
        InlineOrFile::Inline(model) => model.triangle_count(),
        _ => 0,
    };
    level.props.iter().map(count).sum()
}

fn read(
    set: &Set,
    is_relit: bool,
    has_flythrough: bool,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<document::Scene> {
    let name = &set.file;
    let found = match cache.open_named(name, report)? {
        Content::Level(level) => {
            let meshes = set.meshes.as_ref().and_then(|name| find_folder(name, &cache.store, report));
            let textures = set.textures.as_ref().and_then(|name| find_folder(name, &cache.store, report));
            return level.read(LevelOptions { meshes, textures, is_relit, has_flythrough }, cache, report);
        }
        Content::Json(file) if Kind::of(&file) == Some(Kind::Scene) => {
            let scene = super::assemble::read_scene(&file, cache, report)?;
            report_left_out(&scene, name, report);
            let mut scene = document::Scene { camera: InlineOrFile::Absent, ..scene };
            super::camera_and_lights::add_lights(&mut scene, cache, report);
            named_times::refuse(&mut scene, report);
            return Some(scene);
        }
        Content::Json(file) => Kind::of(&file).map_or("some other JSON", Kind::with_article),
        Content::Asset(_) => "a model",
        Content::Image => "an image without level data",
    };
    let message = format!("must be a level, but {} is {found}", quoted(&name.value));
    let help = "a model goes in `props`, where `\"solid\": true` makes it a floor and a wall";
    report.add_for_field(Finding::error(Code::WrongPart, message).help(help), &name.place);
    None
}

/// Names all that a scene has and does not give to another as a set.
fn report_left_out(set: &document::Scene, name: &Located<String>, report: &mut Report) {
    const LENT: &str = "a scene lends only its props, lights, particles, sound, markers and world";
    if !set.actors.is_empty() || !set.sets.is_empty() {
        let message = format!("the actors and sets of {} are left out; {LENT}", quoted(&name.value));
        report.add(Finding::warning(Code::LeftOut, message), &name.place);
    }
    let fields = [
        ("camera", !matches!(set.camera, InlineOrFile::Absent)),
        ("duration", set.duration.is_some()),
        ("fps", set.fps.is_some()),
        ("subtitles", !set.subtitles.is_empty()),
        ("titles", !set.titles.is_empty()),
        ("script", !set.script.is_empty()),
        ("font", set.font.is_some()),
        ("allow", !set.allow.is_empty()),
    ];
    let written: Vec<_> =
        fields.into_iter().filter(|&(_, is_written)| is_written).map(|(field, _)| field).collect();
    if !written.is_empty() {
        let message =
            format!("of {}, these are left out: {}; {LENT}", quoted(&name.value), listed_in_full(written));
        let help = "write them in the scene that names the set";
        report.add(Finding::note(Code::LeftOut, message).help(help), &name.place);
    }
}

fn find_folder(name: &Located<String>, store: &Store, report: &mut Report) -> Option<PathBuf> {
    reported(store.find(&name.value, name.place.path()), &name.place, report)
}

/// `level` is placed and renamed already.
fn merge_level(
    scene: &mut document::Scene,
    level: document::Scene,
    set: &Set,
    settings: &SceneSettings,
    report: &mut Report,
) {
    if settings.has_sky && level.props.iter().any(|prop| prop.scenery.is_backdrop) {
        let message = "the set's skybox is not used, because the scene has its own sky or background";
        report.add(Finding::note(Code::Overridden, message), &set.file.place);
    }
    scene
        .props
        .extend(level.props.into_iter().filter(|prop| !(settings.has_sky && prop.scenery.is_backdrop)));
    scene.audio.extend(level.audio);
    scene.particles.extend(level.particles);
    let lamps = level.lights.unwrap_or_default();
    if !settings.has_lights {
        scene.lights.get_or_insert_default().extend(lamps);
    } else if !lamps.is_empty() {
        let message = "the set's lamps are not used, because the scene has its own `lights`";
        report.add(Finding::note(Code::Overridden, message), &set.file.place);
    }
    merge_world(&mut scene.world, &level.world, settings);
    if let InlineOrFile::Inline(flythrough) = level.camera {
        let mut camera = document::Camera {
            keys: flythrough.keys.clone(),
            ease: flythrough.ease,
            fov: settings.camera.fov.or(flythrough.fov),
            ..document::Camera::clone(&settings.camera)
        };
        camera.style.vertex_snap = camera.style.vertex_snap.or(flythrough.style.vertex_snap);
        scene.camera = InlineOrFile::Inline(camera.into());
    }
}

/// Fills in what neither the scene nor an earlier set has given.
fn merge_world(world: &mut document::World, level: &document::World, settings: &SceneSettings) {
    if !settings.has_sky && world.background.is_none() && world.sky.is_none() {
        world.background = level.background;
        world.sky = level.sky;
    }
    if settings.camera.style.fog.is_none() {
        world.fog = world.fog.or(level.fog);
    }
    // A set's sunlight is the strength of that set's sun, and of no other.
    if world.sun.is_none() {
        world.sun = level.sun;
        world.sunlight = world.sunlight.or(level.sunlight);
    }
    world.ambient = world.ambient.or(level.ambient);
    world.shadows = world.shadows.or(level.shadows);
}

fn keep_strongest_lamps(scene: &mut document::Scene, report: &mut Report) {
    let Some(lamps) = &mut scene.lights else { return };
    if lamps.len() <= limits::LIGHTS {
        return;
    }
    let message = format!(
        "of the sets' {} lamps, only the {} strongest are lit, which is the limit",
        lamps.len(),
        limits::LIGHTS
    );
    report.add(Finding::warning(Code::LeftOut, message), &scene.place);
    let strength =
        |lamp: &document::Light| lamp.initial.intensity.unwrap_or(1.0) * lamp.initial.range.unwrap_or(1.0);
    lamps.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    lamps.truncate(limits::LIGHTS);
}
