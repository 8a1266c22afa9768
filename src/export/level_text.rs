//! Writes an imported level as a scene.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::scene_text::{ease, finish, model};
use crate::document::{
    Camera, Colour, InlineOrFile, Light, Model, Object, Path, PointOrMarker, Scene, Sound, Target, World,
};
use crate::files;
use crate::files::Store;
use crate::json::Located;
use crate::json::writer::{list, number, numbers, object, one_line, or_null, row, text};
use crate::scene::{Billboard, Marker};

fn vector(vector: DVec3) -> String {
    numbers(vector.to_array())
}

fn colour(colour: Colour) -> String {
    numbers(colour.to_array())
}

/// A level's own markers are resolved by now.
fn spot(spot: &PointOrMarker) -> String {
    vector(spot.offset)
}

fn look(look: &Target) -> String {
    match look {
        Target::Point(point) => vector(*point),
        Target::Name(name) => text(&name.value),
    }
}

fn name(name: &Option<Located<String>>) -> Option<String> {
    name.as_ref().map(|name| text(&name.value))
}

pub fn write(level: &Scene, store: &Store) -> String {
    let mut models = Vec::<(String, &Model)>::new();
    let mut known = HashMap::new();
    // Each model is named after the first prop that has it, and comes last, since it is the longest part.
    let props = list(level.props.iter().filter_map(|own| {
        let InlineOrFile::Inline(shape) = &own.model else { return None };
        let index = *known.entry(Arc::as_ptr(shape)).or_insert_with(|| {
            models.push((own.name.clone().unwrap_or_else(|| format!("model{}", models.len())), shape));
            models.len() - 1
        });
        Some(prop(own, &models[index].0, shape))
    }));
    let fields = [
        ("format", Some("1".into())),
        ("duration", level.duration.as_ref().map(|own| own.value.to_string())),
        ("world", world(&level.world)),
        ("camera", if let InlineOrFile::Inline(own) = &level.camera { camera(own) } else { None }),
        ("markers", list(level.markers.iter().map(marker))),
        ("lights", list(level.lights.iter().flatten().map(light))),
        ("props", props.or(Some("[]".into()))),
        ("audio", list(level.audio.iter().filter_map(|own| sound(own, store)))),
        ("models", object(models.iter().map(|(name, own)| (name.as_str(), model(own, store))))),
    ];
    or_null(object(fields)) + "\n"
}

fn world(world: &World) -> Option<String> {
    object([
        ("background", world.background.flatten().map(colour)),
        ("sky", world.sky.map(|sky| row(sky.map(colour)))),
        ("fog", world.fog.map(|fog| row([colour(fog.colour), number(fog.start), number(fog.end)]))),
        ("ambient", world.ambient.map(number)),
        ("sun", world.sun.map(vector)),
        ("sunlight", world.sunlight.map(number)),
    ])
}

fn camera(camera: &Camera) -> Option<String> {
    let keys = camera.keys.iter().map(|key| {
        one_line([
            ("t", Some(number(key.t))),
            ("pos", key.pos.as_ref().map(spot)),
            ("look", key.look.as_ref().map(look)),
        ])
    });
    let style = camera.style.vertex_snap.map(|snap| one_line([("vertexSnap", Some(snap.to_string()))]));
    object([
        ("fov", camera.fov.map(number)),
        ("ease", Some(ease(camera.ease))),
        ("style", style),
        ("keys", list(keys)),
    ])
}

fn marker(own: &Marker) -> String {
    let facing = (own.facing != 0.0).then(|| number(own.facing));
    one_line([
        ("name", Some(text(&own.name))),
        ("kind", Some(text(&own.kind))),
        ("position", Some(vector(own.position))),
        ("rotY", facing),
    ])
}

fn light(Light { own, attach, .. }: &Light) -> String {
    one_line([
        ("attach", name(attach)),
        ("pos", own.pos.as_ref().map(spot)),
        ("look", own.look.as_ref().map(look)),
        ("angle", own.angle.map(number)),
        ("color", own.colour.map(colour)),
        ("intensity", own.intensity.map(number)),
        ("range", own.range.map(number)),
    ])
}

fn sound(own: &Sound, store: &Store) -> Option<String> {
    let bytes = files::read(&store.find(&own.file.value, own.file.place.path()).ok()?).ok()?;
    Some(one_line([
        ("attach", name(&own.attach)),
        ("pos", own.pos.as_ref().map(spot)),
        ("gain", Some(number(own.gain))),
        ("loop", Some(own.looping.to_string())),
        ("file", Some(text(&files::encode_data_url("application/octet-stream", &bytes)))),
    ]))
}

fn prop(own: &Object, model_name: &str, model: &Model) -> String {
    let (scenery, if_set) = (own.scenery, |own: DVec3| (own != DVec3::ZERO).then(|| vector(own)));
    let billboard = own.billboard.or(model.billboard).map(|billboard| match billboard {
        Billboard::Upright => text("upright"),
        _ => (billboard == Billboard::Facing).to_string(),
    });
    let fields = [
        ("name", own.name.as_deref().map(text)),
        ("model", Some(text(model_name))),
        ("attach", name(&own.attach)),
        ("position", Some(spot(&own.position))),
        ("rotation", own.rotation.and_then(if_set)),
        ("scale", own.scale.filter(|&scale| scale != DVec3::ONE).map(vector)),
        ("spin", if_set(scenery.spin)),
        ("billboard", billboard),
        ("drawRange", scenery.draw_range.map(number)),
        ("backdrop", scenery.is_backdrop.then(|| "true".into())),
        ("loopFrom", scenery.loop_from.map(|t| t.to_string())),
    ];
    one_line(fields.into_iter().chain(finish(own.finish)).chain([("path", path(&own.path))]))
}

fn path(path: &Path) -> Option<String> {
    let key = |t: f64, field, value| {
        let own = path.eases.iter().find(|own| own.0 == t).map(|own| ease(own.1));
        one_line([("t", Some(t.to_string())), (field, Some(value)), ("ease", own)])
    };
    let positions = path.pos.iter().map(|(t, own)| key(*t, "pos", spot(own)));
    list(positions.chain(path.rot_y.iter().filter_map(|&(t, angle)| Some(key(t, "rotY", number(angle?))))))
}
