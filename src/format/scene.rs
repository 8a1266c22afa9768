//! Reads a scene, its world, and its actors and props.

use glam::DVec3;

use super::acting::{read_acting, read_animation, read_path};
use super::document::{Bind, BoneMap, Fog, Object, Placed, Scene, Texture, World};
use super::json::{Json, Type};
use super::lights::read_lights;
use super::model::{read_billboard, read_finish};
use super::reader::Reader;
use super::soundtrack::{read_audio, read_subtitles};
use super::{Kind, Readable};
use crate::diagnostic::Finding;
use crate::limits;

impl Readable for Scene {
    const KIND: Kind = Kind::Scene;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [actors, props, camera, world, duration, fps, lights, subtitles, font, audio, _, _] = reader
            .fields(
                json,
                [
                    "actors",
                    "props",
                    "camera",
                    "world",
                    "duration",
                    "fps",
                    "lights",
                    "subtitles",
                    "font",
                    "audio",
                    "name",
                    "format",
                ],
            )?;
        let fps_range = format!("from {} to {}", limits::FPS.start(), limits::FPS.end());
        Some(Self {
            world: world.and_then(|json| read_world(reader, json)).unwrap_or_default(),
            camera: reader.part(camera),
            lights: read_lights(reader, lights),
            subtitles: subtitles.map(|json| read_subtitles(reader, json)).unwrap_or_default(),
            font: font.and_then(|json| reader.text(json)),
            audio: audio.map(|json| read_audio(reader, json)).unwrap_or_default(),
            actors: reader.each(actors, |reader, json, _| Object::read(reader, json)),
            props: reader.each(props, |reader, json, _| read_prop(reader, json)),
            duration: duration.and_then(|json| {
                Some(Placed {
                    value: reader.number_where(json, "above 0", |d| d > 0.0)?,
                    place: json.place(),
                })
            }),
            fps: fps.and_then(|json| reader.number_where(json, &fps_range, |fps| limits::FPS.contains(&fps))),
            place: Some(json.place()),
        })
    }
}

fn read_world(reader: &mut Reader, json: Json) -> Option<World> {
    let [background, ambient, sun, fog, sky] =
        reader.fields(json, ["background", "ambient", "sun", "fog", "sky"])?;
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

/// The fields of both actors and props.
#[rustfmt::skip]
const SHARED: [&str; 15] = [
    "name", "model", "texture", "position", "rotation", "scale", "path", "height", "hide", "attach", "shadow", "unlit",
    "opacity", "shading", "billboard",
];

impl Readable for Object {
    const KIND: Kind = Kind::Actor;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        const OWN: [&str; 11] = [
            "skeleton",
            "animation",
            "clips",
            "boneMap",
            "bind",
            "play",
            "aim",
            "reach",
            "plant",
            "footsteps",
            "format",
        ];
        let names: [_; SHARED.len() + OWN.len()] =
            std::array::from_fn(|i| *SHARED.get(i).unwrap_or_else(|| &OWN[i - SHARED.len()]));
        let [shared @ .., skeleton, animation, clips, bone_map, bind, play, aim, reach, plant, footsteps, _] =
            reader.fields(json, names)?;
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
            bind: bind
                .and_then(|json| reader.word(json, &[("nearest", Bind::Nearest), ("heat", Bind::Heat)])),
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
    let fields = reader.fields(json, SHARED)?;
    reader.required(json, "model", fields[1]);
    Some(read_object(reader, json, fields))
}

fn read_object(reader: &mut Reader, json: Json, fields: [Option<Json>; SHARED.len()]) -> Object {
    let [
        name,
        model,
        texture,
        position,
        rotation,
        scale,
        path,
        height,
        hide,
        attach,
        shadow,
        finish @ ..,
        billboard,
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
        position: position.and_then(|json| reader.vector(json)).unwrap_or(DVec3::ZERO),
        rotation: rotation.and_then(|json| reader.vector(json)).unwrap_or(DVec3::ZERO),
        scale: scale.and_then(|json| reader.scale(json)),
        path: read_path(reader, path),
        place: Some(json.place()),
        ..Object::default()
    }
}
