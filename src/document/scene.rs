//! Reads a scene's top level.

use std::collections::HashMap;

use super::camera::CAMERA;
use super::form::Shape::*;
use super::form::*;
use super::lights::{LIGHT, read_lights};
use super::model::MODEL;
use super::objects::{ACTOR, PROP, read_prop};
use super::reader::Reader;
use super::sets::{MARKER, SETS, read_marker, read_sets};
use super::soundtrack::{SOUND, SUBTITLE, read_audio, read_subtitles};
use super::world::{WORLD, read_world};
use super::{InlineOrFile, Kind, Object, Readable, Scene};
use crate::base::diagnostic::Fault;
use crate::base::limits;
use crate::json::{Json, Located, Type};

pub(super) const MODEL_OR_FILE: Shape = Either(&[Form("model", &MODEL), Text]);
const FAULT: Shape = Words(|| words(Fault::CODES));
pub(super) const FAULTS: Shape = Either(&[List(&FAULT), FAULT]);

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
            if let InlineOrFile::File(name) = &object.model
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
                Some(Located {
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

pub(super) fn read_allow(reader: &mut Reader, json: Option<Json>) -> Vec<Fault> {
    match json {
        Some(json) if json.kind() == Type::String => reader.word(json, Fault::CODES).into_iter().collect(),
        _ => reader.each(json, |reader, json, _| reader.word(json, Fault::CODES)),
    }
}
