//! Reads actors and props.

use super::acting::{AIM, CUE, PATH_KEY, REACH, read_acting, read_animation, read_path};
use super::form::Shape::*;
use super::form::*;
use super::model::{BILLBOARD, FINISH, read_billboard, read_finish};
use super::motion::CLIP;
use super::reader::Reader;
use super::rig::SKELETON;
use super::scene::{FAULTS, MODEL_OR_FILE, read_allow};
use super::sets::{SCENERY, read_scenery};
use super::soundtrack::SOUND;
use super::{Bind, BoneMap, Kind, Object, Readable, Texture};
use crate::base::diagnostic::Code;
use crate::json::{Json, Type};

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
pub(super) const PROP: [Field; 22] = joined(&OBJECT, &SCENERY);
pub(super) const ACTOR: [Field; 29] = joined(&OBJECT, &ACTING);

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
            _ => reader.refuse(json, Code::WrongType, r#"an object such as `{"wave": "wave.json"}`"#),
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
            Code::WrongType,
            r#"an object such as `{"LeftUpLeg": "thigh_l", "LeftToe": null}`"#,
        );
    }
    let members = reader.named_or_null(json);
    let pair = |(from, to): (Json, Json)| {
        Some((reader.text(from)?, if to.kind() == Type::Null { None } else { Some(reader.text(to)?) }))
    };
    Some(members.into_iter().filter_map(pair).collect())
}

pub(super) fn read_prop(reader: &mut Reader, json: Json) -> Option<Object> {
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
