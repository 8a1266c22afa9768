//! Reads each `from` of the camera and the lights. Sets the keys and the lights that those glTF files give.
//!
//! They are made as JSON and go through the ordinary reader, so they are checked as written ones are.

use std::mem;
use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::cache::FileCache;
use super::reference::split_reference;
use crate::anim::Curve;
use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::base::limits;
use crate::base::names::{NameIndex, fits_wildcard};
use crate::document::{self, Camera, InlineOrFile, Light, Readable};
use crate::eval::CameraState;
use crate::import::{CamerasAndLights, ImportedCamera, ImportedLight, LightShape, has_ending};
use crate::json::{JsonFile, Located, Place};
use crate::rigging::bake;

/// How far the keys may stray from the file's motion, in metres.
const TOLERANCE: f64 = 2e-4;
/// A camera looks at the point this far ahead, in metres.
const LOOK_DISTANCE: f64 = 4.0;
/// Keys that are closer than this, in seconds, are the two sides of a jump.
const INSTANT: f64 = 2e-4;
/// A file's light has no end, so it is given one at this many times the distance at which it makes white white. Its
/// intensity is then that which agrees with the file at that distance.
const RANGE_FACTOR: f64 = 4.0;
/// A camera's size has this height, if the file says its shape and the scene does not.
const DEFAULT_HEIGHT: f64 = 480.0;

pub fn add_camera(scene: &mut document::Scene, cache: &mut FileCache, report: &mut Report) {
    if let InlineOrFile::File(name) = &scene.camera {
        let (file, _) = split_reference(&name.value, |file| cache.is_file(file, &name.place));
        if ["glb", "gltf"].iter().any(|ending| has_ending(file.as_ref(), ending)) {
            scene.camera =
                InlineOrFile::Inline(Arc::new(Camera { from: Some(name.clone()), ..written_defaults(name) }));
        }
    }
    let Some(written) = cache.resolve(&scene.camera, report).found() else { return };
    let Some(from) = &written.from else { return };
    if let Some(key) = written.keys.first() {
        let finding = Finding::error(Code::Overridden, "a camera has `keys` or `from`, and not both");
        return report.add(finding, &key.place);
    }
    let Some((imported, wanted)) = open(from, cache, report) else { return };
    let names = imported.cameras.iter().map(|camera| &camera.names);
    let Some(&index) = chosen(names, wanted.as_deref(), "camera", from, report).first() else { return };
    if wanted.is_none() && imported.cameras.len() > 1 {
        let names = listed(imported.cameras.iter().map(|camera| camera.names[0].as_str()));
        let finding = Finding::note(Code::LeftOut, format!("of the cameras {names}, the first is used"));
        report.add(finding.help("choose another with `#NAME` after the file's name"), &from.place);
    }
    let camera = &imported.cameras[index];
    let Some(times) = key_times(&imported, camera.node, camera.fov.as_ref(), cache) else {
        return report.add(too_many_keys(), &from.place);
    };
    let made = camera_json(&imported, camera, &times, written.fov.is_none());
    let Some(made) = generated(&made, &from.place, report).and_then(|file| Camera::read_file(&file, report))
    else {
        return;
    };
    scene.camera = InlineOrFile::Inline(Arc::new(Camera {
        keys: made.keys,
        size: written.size.or(made.size),
        near: written.near.or(made.near),
        ortho: written.ortho.or(made.ortho),
        ..(*written).clone()
    }));
}

/// A camera with no field.
fn written_defaults(name: &Located<String>) -> Camera {
    let report = &mut Report::default();
    let camera = generated(&json!({}), &name.place, report).and_then(|file| Camera::read_file(&file, report));
    Camera { place: None, ..camera.unwrap_or_default() }
}

pub fn add_lights(scene: &mut document::Scene, cache: &mut FileCache, report: &mut Report) {
    let Some(written) = scene.lights.as_mut().map(mem::take) else { return };
    let mut lights = Vec::new();
    for light in written {
        let Some(from) = &light.from else {
            lights.push(light);
            continue;
        };
        let Some((imported, wanted)) = open(from, cache, report) else { continue };
        let names = imported.lights.iter().map(|light| &light.names);
        for index in chosen(names, wanted.as_deref(), "light", from, report) {
            let one = &imported.lights[index];
            if one.shape == LightShape::Directional {
                set_sun(&mut scene.world, &imported, one, &from.place, report);
            } else if lights.len() < limits::LIGHTS {
                let Some(times) = key_times(&imported, one.node, Some(&one.power), cache) else {
                    report.add(too_many_keys(), &from.place);
                    break;
                };
                let file = generated(&light_json(&imported, one, &times, &light), &from.place, report);
                let made = file.and_then(|file| Light::from_json(file.root(), report));
                lights.extend(made.map(|made| Light {
                    shadows: light.shadows.clone(),
                    flicker: light.flicker,
                    ..made
                }));
            } else {
                let message =
                    format!("with this file's, the scene is over the limit of {} lights", limits::LIGHTS);
                let help = "choose some with `#NAME` after the file's name, where a `*` stands for any text";
                report.add(Finding::error(Code::Limit, message).help(help), &from.place);
            }
        }
    }
    scene.lights = Some(lights);
}

/// The file's cameras and lights, and any name after its `#`.
fn open(
    from: &Located<String>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<(Arc<CamerasAndLights>, Option<String>)> {
    let (file, wanted) = split_reference(&from.value, |file| cache.is_file(file, &from.place));
    let imported = cache.cameras_and_lights(&from.place.of(file.to_owned()), report)?;
    Some((imported, wanted.map(str::to_owned)))
}

/// The indices of those that are `wanted`, or of all. If there is none, the report says why.
fn chosen<'a>(
    names: impl Iterator<Item = &'a [String; 2]> + Clone,
    wanted: Option<&str>,
    noun: &str,
    from: &Located<String>,
    report: &mut Report,
) -> Vec<usize> {
    let all = || names.clone().flatten().map(String::as_str);
    let index: NameIndex = NameIndex::new(all());
    let exact = wanted
        .and_then(|wanted| index.exact(wanted).or(index.find(wanted).only()))
        .map(|found| index.name(found));
    let is_wanted =
        |name: &String| wanted.is_none_or(|wanted| exact == Some(name) || fits_wildcard(wanted, name));
    let found = Vec::from_iter(
        (0..).zip(names.clone()).filter(|(_, names)| names.iter().any(is_wanted)).map(|(at, _)| at),
    );
    if found.is_empty() {
        let finding = match wanted.filter(|_| all().next().is_some()) {
            Some(wanted) => {
                Finding::error(Code::UnknownEntity, format!("the file has no {noun} {}", quoted(wanted)))
                    .help(format!("its {noun}s are {}", listed(names.clone().map(|names| names[0].as_str()))))
                    .suggest(nearest(wanted, all()))
                    .fix_if_certain(wanted, all())
            }
            None => Finding::error(Code::WrongPart, format!("{} has no {noun}s", quoted(&from.value)))
                .help("Blender exports them only if Cameras and Punctual Lights are ticked, under Include"),
        };
        report.add(finding, &from.place);
    }
    found
}

fn generated(json: &Value, origin: &Place, report: &mut Report) -> Option<Arc<JsonFile>> {
    JsonFile::generated(json.to_string(), origin, report)
}

/// The times at which linear keys follow the node, and `number` too. `None` if that takes the scene over its limit.
fn key_times(
    imported: &CamerasAndLights,
    node: usize,
    number: Option<&Curve<f64>>,
    cache: &mut FileCache,
) -> Option<Vec<f64>> {
    let sorted = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    };
    let mut written = imported.key_times(node);
    written.extend(number.iter().flat_map(|curve| curve.times()).chain([0.0]));
    written.retain(|&t| t >= 0.0);
    let written = sorted(written);
    let mut times = vec![written[0]];
    for span in written.windows(2) {
        let follow = |point: DVec3| {
            let place_at = |t| {
                let to_world = imported.node_to_world(node, t);
                to_world.translation + to_world.transform_vector3(point).normalize_or_zero() * point.length()
            };
            bake(span.iter().copied(), TOLERANCE, place_at).into_iter().skip(1).map(|(t, _)| t)
        };
        let points = [DVec3::ZERO, DVec3::NEG_Z * LOOK_DISTANCE, DVec3::Y];
        let within = sorted(points.into_iter().flat_map(follow).collect());
        cache.imported_keys += within.len();
        if cache.imported_keys > limits::IMPORTED_KEYS {
            return None;
        }
        times.extend(within);
    }
    Some(times)
}

fn too_many_keys() -> Finding {
    let limit = limits::IMPORTED_KEYS;
    Finding::error(
        Code::Limit,
        format!("following this motion would take the scene over the limit of {limit} imported keys"),
    )
    .help("export a shorter part of it")
}

/// Where the node is, the point that it faces, and its up.
fn view_of(imported: &CamerasAndLights, node: usize, t: f64) -> [DVec3; 3] {
    let to_world = imported.node_to_world(node, t);
    let ahead = (-to_world.matrix3.z_axis).normalize_or(DVec3::NEG_Z);
    [to_world.translation, to_world.translation + ahead * LOOK_DISTANCE, to_world.matrix3.y_axis]
}

fn camera_json(imported: &CamerasAndLights, camera: &ImportedCamera, times: &[f64], has_fov: bool) -> Value {
    let mut keys = Vec::new();
    let (mut last_t, mut last_position, mut last_roll) = (f64::NEG_INFINITY, DVec3::ZERO, 0.0);
    for &t in times {
        let [position, look, up] = view_of(imported, camera.node, t);
        let level = CameraState { position, look, ..CameraState::around(look, 1.0, 50.0, 1.0) };
        let lean = level.world_to_camera().transform_vector3(up).xy();
        // It turns the short way from the key before.
        let roll = last_roll
            + (libm::atan2(-lean.x, lean.y).to_degrees() - last_roll + 180.0).rem_euclid(360.0)
            - 180.0;
        let mut key = json!({"t": t, "pos": position.to_array(), "look": look.to_array(), "roll": roll, "ease": "linear"});
        if let Some(fov) = camera.fov.as_ref().filter(|_| has_fov) {
            key["fov"] = fov.sample(t).to_degrees().into();
        }
        if t - last_t < INSTANT && position.distance(last_position) > 0.1 {
            key["cut"] = true.into();
        }
        keys.push(key);
        (last_t, last_position, last_roll) = (t, position, roll);
    }
    let mut made = json!({"keys": keys, "ortho": camera.height});
    if camera.near > 0.0 {
        made["near"] = camera.near.into();
    }
    if let Some(aspect) = camera.aspect.filter(|aspect| (0.1..10.0).contains(aspect)) {
        made["size"] = json!([2.0 * (DEFAULT_HEIGHT * aspect / 2.0).round(), DEFAULT_HEIGHT]);
    }
    made
}

/// The values that are `written` beside `from` take the place of the file's.
fn light_json(imported: &CamerasAndLights, light: &ImportedLight, times: &[f64], written: &Light) -> Value {
    let own = &written.initial;
    let greatest = light.power.keys().iter().map(|&(_, power)| power).fold(f64::MIN_POSITIVE, f64::max);
    let range = (RANGE_FACTOR * greatest.sqrt()).min(light.range.unwrap_or(f64::MAX)).max(0.01);
    let falloff = 1.0 - 1.0 / RANGE_FACTOR;
    let intensity = own.intensity.unwrap_or(1.0 / (falloff * falloff));
    let key = |t: f64| {
        let [position, look, _] = view_of(imported, light.node, t);
        let look = matches!(light.shape, LightShape::Spot(_)).then_some(look.to_array());
        json!({"t": t, "pos": position.to_array(), "look": look, "intensity": intensity * light.power.sample(t) / greatest})
    };
    let angle =
        if let LightShape::Spot(angle) = light.shape { own.angle.or(Some(angle.to_degrees())) } else { None };
    json!({
        "name": light.names[0],
        "color": own.colour.map_or(light.colour, |colour| colour.as_dvec3()).to_array(),
        "range": own.range.unwrap_or(range),
        "angle": angle,
        "keys": Value::from_iter(times.iter().copied().map(key)),
    })
}

/// The first directional light is the sun, unless the scene has its own.
fn set_sun(
    world: &mut document::World,
    imported: &CamerasAndLights,
    light: &ImportedLight,
    place: &Place,
    report: &mut Report,
) {
    if world.sun.is_some() {
        let message = format!(
            "the directional light {} is left out, since the scene has a sun",
            quoted(&light.names[0])
        );
        return report.add(Finding::note(Code::LeftOut, message), place);
    }
    let [position, look, _] = view_of(imported, light.node, 0.0);
    world.sun = Some((position - look).normalize_or(DVec3::Y));
}
