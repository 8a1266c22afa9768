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
use crate::document::{self, InlineOrFile, Kind, Origin, PointOrMarker, Readable, Set, Visit};
use crate::files::Store;
use crate::import::{LevelOptions, UniqueNames};
use crate::json::Located;
use crate::scene::Marker;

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
    let objects = scene.actors.iter().chain(&scene.props);
    let mut object_names = UniqueNames::in_scene(objects.filter_map(|object| object.name.clone()));
    let mut marker_names = UniqueNames::in_scene(markers.all.iter().map(|marker| marker.name.clone()));

    for (index, set) in mem::take(&mut scene.sets).into_iter().enumerate() {
        let has_flythrough = index == 0 && settings.is_bare;
        let Some(mut level) = read(&set, settings.is_relit, has_flythrough, cache, report) else {
            markers.is_incomplete = true;
            continue;
        };
        place(&mut level, set.set_to_world(), report);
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
) -> Option<document::Scene> {
    let name = &set.file;
    let found = match cache.open_named(name, report)? {
        Content::Level(level) => {
            let meshes = set.meshes.as_ref().and_then(|name| find_folder(name, &cache.store, report));
            let textures = set.textures.as_ref().and_then(|name| find_folder(name, &cache.store, report));
            return level.read(LevelOptions { meshes, textures, is_relit, has_flythrough }, cache, report);
        }
        Content::Json(file) if Kind::of(&file) == Some(Kind::Scene) => {
            let scene = document::Scene::read_file(&file, report)?;
            if !scene.actors.is_empty() || !scene.sets.is_empty() {
                let message = format!(
                    "the actors and sets of {} are left out; a scene lends only its props, lights, sound and world",
                    quoted(&name.value)
                );
                report.add(Finding::warning(Code::LeftOut, message), &name.place);
            }
            return Some(document::Scene { camera: InlineOrFile::Absent, actors: Vec::new(), ..scene });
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

/// Moves all of the level to world space. The points that name its markers are resolved first.
fn place(level: &mut document::Scene, set_to_world: DAffine3, report: &mut Report) {
    // A lamp without a position is at the level's origin, which moves too.
    for light in level.lights.iter_mut().flatten() {
        if light.keys.iter().all(|key| key.values.pos.is_none()) {
            light.initial.pos.get_or_insert_default();
        }
    }
    let mut props = mem::take(&mut level.props);
    let mut placer = Placer {
        markers: Markers { all: level.markers.clone(), is_incomplete: false },
        transform: set_to_world,
        scale: libm::cbrt(set_to_world.matrix3.determinant().abs()),
        report,
    };
    level.walk(&mut placer);
    level.world.sun.take_if(|sun| *sun == DVec3::ZERO);

    // A prop's points stay in the level's space, since its whole transform is carried to the world at each frame.
    placer.transform = DAffine3::IDENTITY;
    for prop in &mut props {
        prop.set_to_world = Some(set_to_world);
        prop.walk(&mut placer);
    }
    level.props = props;

    if set_to_world != DAffine3::IDENTITY {
        for marker in &mut level.markers {
            place_marker(marker, set_to_world);
        }
    }
}

struct Placer<'a> {
    /// The level's, in its space.
    markers: Markers,
    transform: DAffine3,
    /// The factor by which the set's lengths grow, on average over the three axes.
    scale: f64,
    report: &'a mut Report,
}

impl Visit for Placer<'_> {
    fn point(&mut self, point: &mut PointOrMarker, origin: Origin) {
        let transform = match origin {
            Origin::Scene => self.transform,
            Origin::Holder => DAffine3::IDENTITY,
        };
        *point = transform.transform_point3(self.markers.locate(point, self.report)).into();
    }

    /// A set that is scaled flat can leave it zero.
    fn direction(&mut self, direction: &mut DVec3) {
        *direction = self.transform.transform_vector3(*direction).normalize_or_zero();
    }

    fn length(&mut self, length: &mut f64) {
        *length *= self.scale;
    }
}

fn place_marker(marker: &mut Marker, set_to_world: DAffine3) {
    let (x, z) = libm::sincos(marker.facing.to_radians());
    let front = set_to_world.transform_vector3(DVec3::new(x, 0.0, z));
    marker.position = set_to_world.transform_point3(marker.position);
    marker.facing = libm::atan2(front.x, front.z).to_degrees();
}

/// Gives the level's props names that are not yet taken. Whatever in the level names a prop follows it.
fn rename(level: &mut document::Scene, names: &mut UniqueNames) {
    let mut new_names = HashMap::new();
    for name in level.props.iter_mut().filter_map(|prop| prop.name.as_mut()) {
        let new_name = names.claim(name);
        let old_name = mem::replace(name, new_name);
        new_names.entry(old_name).or_insert_with(|| name.clone());
    }
    level.walk(&mut Renamer { new_names });
}

struct Renamer {
    /// By the old name.
    new_names: HashMap<String, String>,
}

impl Visit for Renamer {
    fn reference(&mut self, name: &mut String) {
        if let Some(new_name) = self.new_names.get(name) {
            name.clone_from(new_name);
        }
    }
}
