//! Merges each `set` into the scene's document.
//!
//! Reads the levels and scenes that `set` names. Sets the document's props, lights, sounds, world and camera, and gives
//! the markers. Whatever the scene says itself comes before what a set says.

use std::collections::HashMap;
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::cache::{Content, FileCache, reported};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::limits;
use crate::compile::link::markers::Markers;
use crate::document::{
    Camera, InlineOrFile, Kind, Light, PointOrMarker, Readable, Scene, Set, Target, World,
};
use crate::files::Store;
use crate::import::{LevelOptions, UniqueNames};
use crate::json::Located;
use crate::scene::Marker;

/// What the scene says itself, before any set is merged.
struct SceneSettings {
    camera: Arc<Camera>,
    has_sky: bool,
    has_lights: bool,
    /// It gives lights, a sun or ambient light.
    is_relit: bool,
    /// It has no actors, props or camera keys, so its first set's flythrough is the film.
    is_bare: bool,
}

impl SceneSettings {
    fn of(scene: &Scene, cache: &mut FileCache, report: &mut Report) -> Self {
        let camera = cache.resolve(&scene.camera, report).found().unwrap_or_default();
        let World { background, sky, ambient, sun, sunlight, .. } = scene.world;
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
pub fn merge(scene: &mut Scene, cache: &mut FileCache, report: &mut Report) -> Markers {
    let mut markers = Markers { all: mem::take(&mut scene.markers), is_incomplete: false };
    if scene.sets.is_empty() {
        return markers;
    }
    let settings = SceneSettings::of(scene, cache, report);
    let objects = scene.actors.iter().chain(&scene.props);
    let mut object_names = UniqueNames::in_scene(objects.filter_map(|object| object.name.clone()));
    let mut marker_names = UniqueNames::in_scene(markers.all.iter().map(|marker| marker.name.clone()));

    for (index, set) in mem::take(&mut scene.sets).into_iter().enumerate() {
        let has_flythrough = index == 0 && settings.is_bare;
        let Some(mut level) = read(&set, settings.is_relit, has_flythrough, cache, report) else {
            markers.is_incomplete = true;
            continue;
        };
        place(&mut level, set.stage, report);
        rename(&mut level, &mut object_names);
        for marker in mem::take(&mut level.markers) {
            markers.all.push(Marker { name: marker_names.claim(&marker.name), ..marker });
        }
        merge_level(scene, level, &set, &settings, report);
        if scene.props.len() > limits::LEVEL_PROPS {
            let message =
                format!("with this set, the scene is over the limit of {} props", limits::LEVEL_PROPS);
            report.add(Finding::error(Code::Limit, message), &set.file.place);
            break;
        }
    }
    if !settings.has_lights {
        keep_strongest_lamps(scene, report);
    }
    markers
}

fn read(
    set: &Set,
    is_relit: bool,
    has_flythrough: bool,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Scene> {
    let name = &set.file;
    let found = match cache.open_named(name, report)? {
        Content::Level(level) => {
            let meshes = set.meshes.as_ref().and_then(|name| find_folder(name, &cache.store, report));
            let textures = set.textures.as_ref().and_then(|name| find_folder(name, &cache.store, report));
            return level.read(LevelOptions { meshes, textures, is_relit, has_flythrough }, cache, report);
        }
        Content::Json(file) if Kind::of(&file) == Some(Kind::Scene) => {
            let scene = Scene::read_file(&file, report)?;
            if !scene.actors.is_empty() || !scene.sets.is_empty() {
                let message = format!(
                    "the actors and sets of {} are left out; a scene lends only its props, lights, sound and world",
                    quoted(&name.value)
                );
                report.add(Finding::warning(Code::LeftOut, message), &name.place);
            }
            return Some(Scene { camera: InlineOrFile::Absent, ..scene });
        }
        Content::Json(file) => Kind::of(&file).map_or("some other JSON", Kind::with_article),
        Content::Asset(_) => "a model",
        Content::Image => "an image without level data",
    };
    let message = format!("must be a level, but {} is {found}", quoted(&name.value));
    let help = "a model goes in `props`, where `\"solid\": true` makes it a floor and a wall";
    report.add_about(Finding::error(Code::WrongPart, message).help(help), &name.place);
    None
}

fn find_folder(name: &Located<String>, store: &Store, report: &mut Report) -> Option<PathBuf> {
    reported(store.find(&name.value, name.place.path()), &name.place, report)
}

/// `level` is placed and renamed already.
fn merge_level(scene: &mut Scene, level: Scene, set: &Set, settings: &SceneSettings, report: &mut Report) {
    scene
        .props
        .extend(level.props.into_iter().filter(|prop| !(settings.has_sky && prop.scenery.is_backdrop)));
    scene.audio.extend(level.audio);
    let lamps = level.lights.unwrap_or_default();
    if !settings.has_lights {
        scene.lights.get_or_insert_default().extend(lamps);
    } else if !lamps.is_empty() {
        let message = "the set's lamps are not used, because the scene has its own `lights`";
        report.add(Finding::note(Code::Overridden, message), &set.file.place);
    }
    merge_world(&mut scene.world, &level.world, settings);
    if let InlineOrFile::Inline(flythrough) = level.camera {
        let mut camera = Camera {
            keys: flythrough.keys.clone(),
            ease: flythrough.ease,
            fov: settings.camera.fov.or(flythrough.fov),
            ..Camera::clone(&settings.camera)
        };
        camera.style.vertex_snap = camera.style.vertex_snap.or(flythrough.style.vertex_snap);
        scene.camera = InlineOrFile::Inline(camera.into());
    }
}

/// Fills in what neither the scene nor an earlier set has given.
fn merge_world(world: &mut World, level: &World, settings: &SceneSettings) {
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
}

fn keep_strongest_lamps(scene: &mut Scene, report: &mut Report) {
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
    let strength = |lamp: &Light| lamp.own.intensity.unwrap_or(1.0) * lamp.own.range.unwrap_or(1.0);
    lamps.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    lamps.truncate(limits::LIGHTS);
}

/// Moves all of the level to world space. The points that name its markers are resolved first.
fn place(level: &mut Scene, set_to_world: DAffine3, report: &mut Report) {
    let markers = Markers { all: level.markers.clone(), is_incomplete: false };
    let scale = libm::cbrt(set_to_world.matrix3.determinant().abs());
    let mut place_point = |point: &mut PointOrMarker, transform: DAffine3| {
        *point = transform.transform_point3(markers.locate(point, report)).into()
    };
    // What is attached stays in its holder's space.
    let transform_of =
        |attach: &Option<Located<String>>| if attach.is_some() { DAffine3::IDENTITY } else { set_to_world };
    for prop in &mut level.props {
        prop.stage = Some(set_to_world);
        prop.scenery.draw_range = prop.scenery.draw_range.map(|range| range * scale);
        for point in prop.path.pos.iter_mut().map(|key| &mut key.1).chain([&mut prop.position]) {
            place_point(point, DAffine3::IDENTITY);
        }
    }
    for light in level.lights.iter_mut().flatten() {
        let transform = transform_of(&light.attach);
        if light.keys.iter().all(|key| key.pos.is_none()) {
            light.own.pos.get_or_insert_default();
        }
        for key in light.keys.iter_mut().chain([&mut light.own]) {
            if let Some(point) = &mut key.pos {
                place_point(point, transform);
            }
            key.range = key.range.map(|range| range * scale);
            place_target(&mut key.look, transform);
        }
    }
    for sound in &mut level.audio {
        if let Some(point) = &mut sound.pos {
            place_point(point, transform_of(&sound.attach));
        }
    }
    if let InlineOrFile::Inline(camera) = &mut level.camera {
        for key in &mut Arc::make_mut(camera).keys {
            if let Some(point) = &mut key.pos {
                place_point(point, set_to_world);
            }
            place_target(&mut key.look, set_to_world);
        }
    }
    if set_to_world != DAffine3::IDENTITY {
        for marker in &mut level.markers {
            place_marker(marker, set_to_world);
        }
    }
    level.world.sun = level.world.sun.and_then(|sun| set_to_world.transform_vector3(sun).try_normalize());
    if let Some(fog) = &mut level.world.fog {
        fog.start *= scale;
        fog.end *= scale;
    }
}

fn place_target(target: &mut Option<Target>, transform: DAffine3) {
    if let Some(Target::Point(point)) = target {
        *point = transform.transform_point3(*point);
    }
}

fn place_marker(marker: &mut Marker, set_to_world: DAffine3) {
    let (x, z) = libm::sincos(marker.facing.to_radians());
    let front = set_to_world.transform_vector3(DVec3::new(x, 0.0, z));
    marker.position = set_to_world.transform_point3(marker.position);
    marker.facing = libm::atan2(front.x, front.z).to_degrees();
}

/// Gives the level's props names that are not yet taken. What is attached in the level stays attached.
fn rename(level: &mut Scene, names: &mut UniqueNames) {
    let mut new_names = HashMap::new();
    for name in level.props.iter_mut().filter_map(|prop| prop.name.as_mut()) {
        let new_name = names.claim(name);
        let old_name = mem::replace(name, new_name);
        new_names.entry(old_name).or_insert_with(|| name.clone());
    }
    let props = level.props.iter_mut().map(|prop| &mut prop.attach);
    let lights = level.lights.iter_mut().flatten().map(|light| &mut light.attach);
    let sounds = level.audio.iter_mut().map(|sound| &mut sound.attach);
    for holder in props.chain(lights).chain(sounds).flatten() {
        if let Some(new_name) = new_names.get(&holder.value) {
            holder.value.clone_from(new_name);
        }
    }
}
