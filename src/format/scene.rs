//! Reads a scene, its world, and its actors and props.

use std::collections::HashMap;

use super::acting::{AIM, CUE, PATH_KEY, REACH, read_acting, read_animation, read_path};
use super::camera::CAMERA;
use super::document::{Bind, BoneMap, Fog, Object, Part, Placed, Scene, Texture, World};
use super::form::{Shape::*, *};
use super::json::{Json, Type};
use super::lights::{LIGHT, read_lights};
use super::model::{BILLBOARD, FINISH, MODEL, read_billboard, read_finish};
use super::motion::CLIP;
use super::reader::Reader;
use super::rig::SKELETON;
use super::sets::{MARKER, SCENERY, SETS, read_marker, read_scenery, read_sets};
use super::soundtrack::{SOUND, SUBTITLE, read_audio, read_subtitles};
use super::{Kind, Readable};
use crate::diagnostic::{Fault, Finding};
use crate::limits;

const MODEL_OR_FILE: Shape = Either(&[Form("model", &MODEL), Text]);
const FAULT: Shape = Words(|| words(&Fault::CODES));
const FAULTS: Shape = Either(&[List(&FAULT), FAULT]);

#[rustfmt::skip]
pub(super) const SCENE: [Field; 16] = [
    field("actors", List(&Form("actor", &ACTOR)), "The things that have bones and motion."),
    field("props", List(&Form("prop", &PROP)), "The things without bones: floors, walls, whatever is carried."),
    field("camera", Either(&[Form("camera", &CAMERA), Text]), "A camera, or a file that holds one. Default automatic."),
    field("world", Form("world", &WORLD), "The background, sunlight and fog."),
    field("duration", Positive, "The film's length in seconds. Default the last key, or one cycle of motion."),
    field("fps", Between(*limits::FPS.start(), *limits::FPS.end()), "Frames a second. Default 30."),
    field("lights", List(&Form("light", &LIGHT)), "Point and spot lights."),
    field("subtitles", Either(&[List(&Form("subtitle", &SUBTITLE)), Text]), "A list, or an SRT file."),
    field("font", Text, "A TrueType or OpenType file for the subtitles. Default a built-in pixel font."),
    field("audio", Either(&[List(&SOUND), SOUND]), "One sound, or a list."),
    field("set", SETS, "A level to stage the scene in, or a list of them."),
    field("markers", List(&Form("marker", &MARKER)), "Named points, for `@name`."),
    field("models", Table(&MODEL_OR_FILE), "Names for models that several actors or props share."),
    field("allow", FAULTS, "What `rigreel check` should not point out in this scene."),
    LABEL,
    FORMAT,
];

impl Readable for Scene {
    const KIND: Kind = Kind::Scene;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [
            actors,
            props,
            camera,
            world,
            duration,
            fps,
            lights,
            subtitles,
            font,
            audio,
            sets,
            markers,
            models,
            allow,
            _,
            _,
        ] = reader.fields(json, &SCENE)?;
        let fps_range = format!("from {} to {}", limits::FPS.start(), limits::FPS.end());
        let models = reader.table(models, r#"{"crate": {"parts": [{"box": 1}]}}"#).into_iter();
        let models: HashMap<_, _> =
            models.map(|(name, json)| (name.text(), reader.part(Some(json)))).collect();
        let shared = |mut object: Object| {
            if let Part::File(name) = &object.model
                && let Some(model) = models.get(name.value.as_str())
            {
                object.model = model.clone();
            }
            object
        };
        Some(Self {
            sets: read_sets(reader, sets),
            markers: reader.each(markers, |reader, json, _| read_marker(reader, json)),
            world: world.and_then(|json| read_world(reader, json)).unwrap_or_default(),
            camera: reader.part(camera),
            lights: lights.map(|_| read_lights(reader, lights)),
            subtitles: subtitles.map(|json| read_subtitles(reader, json)).unwrap_or_default(),
            font: font.and_then(|json| reader.text(json)),
            audio: audio.map(|json| read_audio(reader, json)).unwrap_or_default(),
            actors: reader.each(actors, |reader, json, _| Object::read(reader, json).map(shared)),
            props: reader.each(props, |reader, json, _| read_prop(reader, json).map(shared)),
            duration: duration.and_then(|json| {
                Some(Placed {
                    value: reader.number_where(json, "above 0", |d| d > 0.0)?,
                    place: json.place(),
                })
            }),
            fps: fps.and_then(|json| reader.number_where(json, &fps_range, |fps| limits::FPS.contains(&fps))),
            allow: read_allow(reader, allow),
            place: Some(json.place()),
        })
    }
}

fn read_allow(reader: &mut Reader, json: Option<Json>) -> Vec<Fault> {
    match json {
        Some(json) if json.kind() == Type::String => reader.word(json, &Fault::CODES).into_iter().collect(),
        _ => reader.each(json, |reader, json, _| reader.word(json, &Fault::CODES)),
    }
}

pub(super) const FOG: Shape = Tuple(&[Colour, Number, Number]);
const TRANSPARENT: Shape = Words(|| vec!["transparent"]);
pub(super) const BACKGROUND: Shape = Either(&[Colour, TRANSPARENT]);

#[rustfmt::skip]
const WORLD: [Field; 6] = [
    field("background", BACKGROUND, "A colour, or `transparent`. Default #07080c."),
    field("ambient", SHARE, "The light on faces that the sun does not reach. Default 0.55."),
    field("sun", VECTOR, "Points at the sun. Default [0.3, 1, 0.4]."),
    field("sunlight", SHARE, "The sun's strength; 0 leaves only `ambient`. Default 1."),
    field("fog", FOG, "[colour, start, end], in metres from the camera."),
    field("sky", Tuple(&[Colour, Colour, Colour]), "The colours of the zenith, the horizon and the ground."),
];

fn read_world(reader: &mut Reader, json: Json) -> Option<World> {
    let [background, ambient, sun, sunlight, fog, sky] = reader.fields(json, &WORLD)?;
    Some(World {
        background: background.and_then(|json| reader.background(json)),
        sky: sky.and_then(|json| {
            let [zenith, horizon, ground] =
                reader.tuple(json, "`[zenith, horizon, ground]`")?.map(|json| reader.colour(json));
            Some([zenith?, horizon?, ground?])
        }),
        ambient: ambient.and_then(|json| {
            let written = reader.number(json)?;
            let ambient = written.clamp(0.0, 1.0);
            if ambient != written {
                let message = format!("runs from 0 to 1, so {written} is read as {ambient}");
                reader.report.add_about(Finding::warning("colour-range", message), &json);
            }
            Some(ambient)
        }),
        sun: sun.and_then(|json| {
            let direction = reader.vector(json)?.try_normalize();
            direction.or_else(|| reader.refuse(json, "bad-value", "a direction that points at the sun"))
        }),
        sunlight: reader.share(sunlight),
        fog: fog.and_then(|json| read_fog(reader, json)),
    })
}

pub(super) fn read_fog(reader: &mut Reader, json: Json) -> Option<Fog> {
    let [colour, start, end] = reader.tuple(json, "`[colour, start, end]`")?;
    let (colour, start, end) = (reader.colour(colour), reader.number(start), reader.number(end));
    let fog = Fog { colour: colour?, start: start?, end: end? };
    if fog.end < fog.start {
        let message = format!("ends at {}, which is nearer than its start at {}", fog.end, fog.start);
        reader.report.add_about(Finding::error("bad-value", message).help("swap the two numbers"), &json);
        return None;
    }
    Some(fog)
}

const ANCHORS: [(&str, bool); 2] = [("ground", true), ("absolute", false)];
const BINDS: [(&str, Bind); 2] = [("nearest", Bind::Nearest), ("heat", Bind::Heat)];

#[rustfmt::skip]
const PLACED: [Field; 14] = [
    field("name", Text, "For `look` and `attach`, and in messages."),
    field("model", MODEL_OR_FILE, "A model; a JSON, glTF, GLB, FBX or OBJ file; or `builtin:humanoid`."),
    field("texture", Text, "An image file or a data URL. It replaces the model's own."),
    field("position", SPOT, "Where its model's origin is, or a marker such as `@spawn`. Default [0, 0, 0]."),
    field("anchor", Words(|| words(&ANCHORS)), "With `ground`, each Y is a height above the set's floor there."),
    field("rotation", VECTOR, "Degrees about X, Y and Z."),
    field("scale", SCALE, "One number, or three. Default 1."),
    field("path", List(&Form("pathKey", &PATH_KEY)), "Where it is over time."),
    field("height", Positive, "Scales the model to this height, and stands it on y = 0."),
    field("hide", NAMES, "Meshes or parts to leave out."),
    field("attach", Text, "An actor, a prop or `actor/bone` that carries it. Its own transform is then relative to that."),
    field("shadow", Either(&[Flag, Positive]), "A soft blob under it. A number is its radius."),
    field("allow", FAULTS, "What `rigreel check` should not point out about it."),
    BILLBOARD,
];

#[rustfmt::skip]
const ACTING: [Field; 11] = [
    field("skeleton", SKELETON, "A skeleton, or a file that holds one. Default the model's."),
    field("animation", CLIP, "A motion; a clip's name or number; a JSON or BVH file; or `file#clip`."),
    field("clips", Table(&CLIP), "Names for motions, for `animation` and `play`."),
    field("boneMap", Table(&Either(&[Text, Null])), "From a motion's bones to the skeleton's; `null` drops a track."),
    field("bind", Words(|| words(&BINDS)), "Weights the vertices afresh. `heat` is smooth, and does not leak between limbs."),
    field("play", List(&Form("cue", &CUE)), "Clips on a timeline."),
    field("aim", List(&Form("aim", &AIM)), "Turns bones toward targets."),
    field("reach", List(&Form("reach", &REACH)), "Bends limbs to targets."),
    field("plant", Flag, "A foot that is down stays where it landed."),
    field("footsteps", SOUND, "A sound for each foot that comes down."),
    FORMAT,
];

const OBJECT: [Field; 18] = joined(&PLACED, &FINISH);
const PROP: [Field; 22] = joined(&OBJECT, &SCENERY);
const ACTOR: [Field; 29] = joined(&OBJECT, &ACTING);

impl Readable for Object {
    const KIND: Kind = Kind::Actor;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [shared @ .., skeleton, animation, clips, bone_map, bind, play, aim, reach, plant, footsteps, _] =
            reader.fields(json, &ACTOR)?;
        // A skeleton alone can still be posed, checked and looked at.
        if skeleton.is_none() {
            reader.required(json, "model", shared[1]);
        }
        let object = read_object(reader, json, shared);
        let clips = clips.and_then(|json| match json.kind() {
            Type::Object => Some(reader.named(json)),
            _ => reader.refuse(json, "wrong-type", r#"an object such as `{"wave": "wave.json"}`"#),
        });
        Some(Self {
            acting: read_acting(reader, [play, aim, reach, plant, footsteps]),
            skeleton: reader.part(skeleton),
            animation: read_animation(reader, animation),
            clips: clips
                .into_iter()
                .flatten()
                .map(|(name, json)| (name.text().into(), read_animation(reader, Some(json))))
                .collect(),
            bone_map: bone_map.and_then(|json| read_bone_map(reader, json)).unwrap_or_default(),
            bind: bind.and_then(|json| reader.word(json, &BINDS)),
            ..object
        })
    }
}

/// Here alone, `null` is not the same as leaving a field out.
fn read_bone_map(reader: &mut Reader, json: Json) -> Option<BoneMap> {
    if json.kind() != Type::Object {
        return reader.refuse(
            json,
            "wrong-type",
            r#"an object such as `{"LeftUpLeg": "thigh_l", "LeftToe": null}`"#,
        );
    }
    let members = reader.named_or_null(json);
    let pair = |(from, to): (Json, Json)| {
        Some((reader.text(from)?, if to.kind() == Type::Null { None } else { Some(reader.text(to)?) }))
    };
    Some(members.into_iter().filter_map(pair).collect())
}

fn read_prop(reader: &mut Reader, json: Json) -> Option<Object> {
    let [shared @ .., spin, loop_from, range, backdrop] = reader.fields(json, &PROP)?;
    reader.required(json, "model", shared[1]);
    Some(Object {
        scenery: read_scenery(reader, [spin, loop_from, range, backdrop]),
        ..read_object(reader, json, shared)
    })
}

fn read_object(reader: &mut Reader, json: Json, fields: [Option<Json>; OBJECT.len()]) -> Object {
    let [
        name,
        model,
        texture,
        position,
        anchor,
        rotation,
        scale,
        path,
        height,
        hide,
        attach,
        shadow,
        allow,
        billboard,
        finish @ ..,
    ] = fields;
    Object {
        name: reader.name(name),
        model: reader.part(model),
        texture: texture
            .and_then(|json| reader.text(json))
            .filter(|t| !t.value.is_empty())
            .map(|name| Texture::Named(name.into())),
        height: height
            .and_then(|json| Some(json.place().of(reader.number_where(json, "above 0", |h| h > 0.0)?))),
        hide: reader.names(hide),
        attach: attach.and_then(|json| reader.text(json)),
        shadow: shadow.and_then(|json| match json.kind() {
            Type::Number => reader.positive(shadow),
            _ => reader.flag(json)?.then_some(0.0),
        }),
        finish: read_finish(reader, finish),
        billboard: read_billboard(reader, billboard),
        position: position.and_then(|json| reader.spot(json)).unwrap_or_default(),
        anchor: anchor.filter(|&json| reader.word(json, &ANCHORS) == Some(true)).map(Json::place),
        rotation: rotation.and_then(|json| reader.vector(json)),
        scale: scale.and_then(|json| reader.scale(json)),
        allow: read_allow(reader, allow),
        path: read_path(reader, path),
        place: Some(json.place()),
        ..Object::default()
    }
}
