//! Reads each `set`, and merges what it holds into the scene's own document.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::cache::{Content, FileCache};
use super::static_model::model_at_rest;
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::limits;
use crate::compile::link::markers::Markers;
use crate::document::{Camera, InlineOrFile, Kind, PointOrMarker, Readable, Scene, Set, Target, World};
use crate::import::UniqueNames;
use crate::import::level::LevelOptions;
use crate::json::Located;
use crate::scene::Marker;

/// Gives the markers of the scene and of all its sets.
pub fn merge(scene: &mut Scene, cache: &mut FileCache, report: &mut Report) -> Markers {
    let mut markers = Markers { all: std::mem::take(&mut scene.markers), is_incomplete: false };
    if scene.sets.is_empty() {
        return markers;
    }
    let camera = cache.resolve(&scene.camera, report).found().unwrap_or_default();
    let World { background, sky, ambient, sun, sunlight, .. } = scene.world;
    let has_sky = background.is_some() || sky.is_some() || camera.style.background.is_some();
    let has_lights = scene.lights.is_some();
    let is_relit = has_lights || ambient.or(sunlight).is_some() || sun.is_some();
    let is_bare = scene.actors.is_empty() && scene.props.is_empty();
    let mut names =
        UniqueNames::in_scene(scene.actors.iter().chain(&scene.props).filter_map(|own| own.name.clone()));
    let mut marker_names = UniqueNames::in_scene(markers.all.iter().map(|marker| marker.name.clone()));

    for (number, set) in std::mem::take(&mut scene.sets).into_iter().enumerate() {
        let has_tour = number == 0 && is_bare && camera.keys.is_empty();
        let Some(mut level) = read(&set, is_relit, has_tour, cache, report) else {
            markers.is_incomplete = true;
            continue;
        };
        place(&mut level, set.stage, report);
        rename(&mut level, &mut names);
        let renamed = |marker: Marker| Marker { name: marker_names.claim(&marker.name), ..marker };
        markers.all.extend(level.markers.into_iter().map(renamed));
        scene.props.extend(level.props.into_iter().filter(|prop| !(has_sky && prop.scenery.is_backdrop)));
        scene.audio.extend(level.audio);
        let lamps = level.lights.unwrap_or_default();
        if !has_lights {
            scene.lights.get_or_insert_default().extend(lamps);
        } else if !lamps.is_empty() {
            let finding = Finding::note(
                Code::Overridden,
                "the set's lamps are not used, because the scene has its own `lights`",
            );
            report.add(finding, &set.file.place);
        }

        let (own, theirs) = (&mut scene.world, level.world);
        if !has_sky && own.background.is_none() && own.sky.is_none() {
            (own.background, own.sky) = (theirs.background, theirs.sky);
        }
        own.fog = own.fog.or(theirs.fog.filter(|_| camera.style.fog.is_none()));
        own.sunlight = own.sunlight.or(theirs.sunlight.filter(|_| own.sun.is_none()));
        (own.ambient, own.sun) = (own.ambient.or(theirs.ambient), own.sun.or(theirs.sun));
        // With nothing else to look at, the level's own tour is the film.
        if let InlineOrFile::Inline(tour) = level.camera {
            let mut own = Camera {
                keys: tour.keys.clone(),
                ease: tour.ease,
                fov: camera.fov.or(tour.fov),
                ..(*camera).clone()
            };
            own.style.vertex_snap = own.style.vertex_snap.or(tour.style.vertex_snap);
            scene.camera = InlineOrFile::Inline(own.into());
        }
        if scene.props.len() > limits::LEVEL_PROPS {
            let message =
                format!("with this set, the scene is over the limit of {} props", limits::LEVEL_PROPS);
            report.add(Finding::error(Code::Limit, message), &set.file.place);
            break;
        }
    }
    if let Some(lights) = scene.lights.as_mut().filter(|lights| !has_lights && lights.len() > limits::LIGHTS)
    {
        let message = format!(
            "of the sets' {} lamps, only the {} strongest are lit, which is the limit",
            lights.len(),
            limits::LIGHTS
        );
        report.add(Finding::warning(Code::LeftOut, message), &scene.place);
        let strength =
            |own: &crate::document::LightKey| own.intensity.unwrap_or(1.0) * own.range.unwrap_or(1.0);
        lights.sort_by(|a, b| strength(&b.own).total_cmp(&strength(&a.own)));
        lights.truncate(limits::LIGHTS);
    }
    markers
}

fn read(
    set: &Set,
    is_relit: bool,
    has_tour: bool,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Scene> {
    let name = &set.file;
    let found = match cache.open_named(name, report)? {
        Content::Level(level) => {
            let mut folder = |name: &Option<Located<String>>| {
                let found = name.as_ref().map(|name| cache.store.find(&name.value, name.place.path()));
                found?
                    .map_err(|finding| report.add(finding, &name.as_ref().map(|name| name.place.clone())))
                    .ok()
            };
            let (meshes, textures, mut store) =
                (folder(&set.meshes), folder(&set.textures), cache.store.fork());
            let load_model = &mut |path: &Path, report: &mut Report| model_at_rest(path, cache, report);
            let scene = level.read(
                LevelOptions { meshes, textures, is_relit, has_tour, load_model },
                &mut store,
                report,
            );
            cache.store.sought.extend(store.sought);
            return scene;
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
    let finding =
        Finding::error(Code::WrongPart, format!("must be a level, but {} is {found}", quoted(&name.value)));
    report.add_about(
        finding.help("a model goes in `props`, where `\"solid\": true` makes it a floor and a wall"),
        &name.place,
    );
    None
}

/// Moves all of the level to the world, and resolves its own markers first.
fn place(level: &mut Scene, stage: DAffine3, report: &mut Report) {
    let own = Markers { all: level.markers.clone(), is_incomplete: false };
    let size = libm::cbrt(stage.matrix3.determinant().abs());
    let mut settle = |spot: &mut PointOrMarker, frame: DAffine3| {
        *spot = frame.transform_point3(own.locate(spot, report)).into()
    };
    let frame = |attach: &Option<Located<String>>| if attach.is_some() { DAffine3::IDENTITY } else { stage };
    for prop in &mut level.props {
        prop.stage = Some(stage);
        prop.scenery.draw_range = prop.scenery.draw_range.map(|range| range * size);
        let spots = prop.path.pos.iter_mut().map(|key| &mut key.1).chain([&mut prop.position]);
        spots.for_each(|spot| settle(spot, DAffine3::IDENTITY));
    }
    for light in level.lights.iter_mut().flatten() {
        let frame = frame(&light.attach);
        if light.keys.iter().all(|key| key.pos.is_none()) {
            light.own.pos.get_or_insert_default();
        }
        for key in light.keys.iter_mut().chain([&mut light.own]) {
            key.pos.iter_mut().for_each(|spot| settle(spot, frame));
            key.range = key.range.map(|range| range * size);
            if let Some(Target::Point(point)) = &mut key.look {
                *point = frame.transform_point3(*point);
            }
        }
    }
    for sound in &mut level.audio {
        sound.pos.iter_mut().for_each(|spot| settle(spot, frame(&sound.attach)));
    }
    if let InlineOrFile::Inline(camera) = &mut level.camera {
        for key in &mut Arc::make_mut(camera).keys {
            key.pos.iter_mut().for_each(|spot| settle(spot, stage));
            if let Some(Target::Point(point)) = &mut key.look {
                *point = stage.transform_point3(*point);
            }
        }
    }
    for marker in level.markers.iter_mut().filter(|_| stage != DAffine3::IDENTITY) {
        let (x, z) = libm::sincos(marker.facing.to_radians());
        let front = stage.transform_vector3(DVec3::new(x, 0.0, z));
        (marker.position, marker.facing) =
            (stage.transform_point3(marker.position), libm::atan2(front.x, front.z).to_degrees());
    }
    level.world.sun = level.world.sun.and_then(|sun| stage.transform_vector3(sun).try_normalize());
    level.world.fog.iter_mut().for_each(|fog| (fog.start, fog.end) = (fog.start * size, fog.end * size));
}

/// The scene's own names come first, and what is attached in the level stays attached.
fn rename(level: &mut Scene, names: &mut UniqueNames) {
    let (mut changed, mut seen) = (std::collections::HashMap::new(), HashSet::new());
    for name in level.props.iter_mut().filter_map(|prop| prop.name.as_mut()) {
        let new = names.claim(name);
        let old = std::mem::replace(name, new);
        changed.extend(seen.insert(old.clone()).then(|| (old, name.clone())));
    }
    let props = level.props.iter_mut().map(|own| &mut own.attach);
    let lights = level.lights.iter_mut().flatten().map(|own| &mut own.attach);
    for holder in props.chain(lights).chain(level.audio.iter_mut().map(|own| &mut own.attach)).flatten() {
        changed.get(&holder.value).inspect(|name| holder.value.clone_from(name));
    }
}
