//! Reads what an actor does over time: its path, its clips, and where it aims and reaches.

use super::form::Shape::*;
use super::form::*;
use super::motion::CLIP;
use super::reader::Reader;
use super::soundtrack::read_sound;
use super::{Acting, Constraint, Cue, InlineOrFile, Motion, Path};
use crate::base::diagnostic::{Code, Finding};
use crate::json::{Json, Type};

#[rustfmt::skip]
pub(super) const PATH_KEY: [Field; 7] = [
    KEY_TIME,
    field("pos", SPOT, "Replaces `position`."),
    field("rotY", NUMBER_OR_AUTO, "Replaces the Y of the rotation. `auto` faces the way of travel from this key on."),
    field("rot", VECTOR, "Replaces `rotation`."),
    field("scale", SCALE, "Replaces `scale`."),
    field("visible", Flag, "Appears or vanishes. Before the first such key it is the opposite."),
    field("ease", EASE, "For the span after this key. Default `linear`; `spline` gives a curved path."),
];

pub(super) fn read_path(reader: &mut Reader, keys: Option<Json>) -> Path {
    let mut path = Path::default();
    reader.each(keys, |reader, key, index| {
        let [t, pos, rot_y, rot, scale, visible, ease] = reader.fields(key, &PATH_KEY)?;
        let t = reader.time(key, t, index);
        path.pos.extend(pos.and_then(|json| Some((t, reader.spot(json)?))));
        path.rot_y.extend(rot_y.and_then(|json| Some((t, reader.number_or_auto(json)?))));
        path.rot.extend(rot.and_then(|json| Some((t, reader.vector(json)?))));
        path.scale.extend(scale.and_then(|json| Some((t, reader.scale(json)?))));
        path.visible.extend(visible.and_then(|json| Some((t, reader.flag(json)?))));
        path.eases.extend(reader.ease(ease).map(|ease| (t, ease)));
        Some(())
    });
    path
}

/// A number stands for one of the model's clips.
pub(super) fn read_animation(reader: &mut Reader, json: Option<Json>) -> InlineOrFile<Motion> {
    match json {
        Some(json) if json.kind() == Type::Number => {
            reader.text(json).map_or(InlineOrFile::Broken, InlineOrFile::File)
        }
        _ => reader.part(json),
    }
}

pub(super) fn read_acting(
    reader: &mut Reader,
    [play, aim, reach, plant, footsteps]: [Option<Json>; 5],
) -> Acting {
    Acting {
        play: reader.each(play, |reader, json, _| read_cue(reader, json)),
        aim: reader.each(aim, |reader, json, _| read_pointing(reader, json, &AIM)),
        reach: reader.each(reach, |reader, json, _| read_pointing(reader, json, &REACH)),
        plant: plant.filter(|_| reader.is_on(plant)).map(Json::place),
        footsteps: footsteps.and_then(|json| read_sound(reader, json)),
    }
}

#[rustfmt::skip]
pub(super) const CUE: [Field; 10] = [
    START,
    field("until", Number, "When a layer has faded out. Only with `mask` or `add`."),
    field("fade", NotNegative, "Seconds of blending with the clip before. Default 0."),
    required("clip", CLIP, "Anything that `animation` takes."),
    field("offset", Number, "Where the clip's own clock starts, in seconds."),
    field("speed", NUMBER_OR_AUTO, "Default 1. With `auto`, the clip advances with the distance walked along the path."),
    field("loop", Flag, "Overrides the clip's own."),
    field("rootMotion", Flag, "Whether the clip's travel moves the actor. Default true without a `path`."),
    field("mask", NAMES, "Makes it a layer, on these bones and all below them."),
    field("add", Flag, "Makes it a layer that adds its change from rest to what is under it."),
];

fn read_cue(reader: &mut Reader, json: Json) -> Option<Cue> {
    let [t, until, fade, clip, offset, speed, looping, root_motion, mask, adds] =
        reader.fields(json, &CUE)?;
    let clip = reader.required(json, "clip", clip);
    let mut cue = Cue {
        window: reader.window([t, until, fade]),
        clip: read_animation(reader, clip),
        offset: offset.and_then(|json| reader.number(json)).unwrap_or(0.0),
        speed: speed.and_then(|json| reader.number_or_auto(json)).unwrap_or(Some(1.0)),
        looping: looping.and_then(|json| reader.flag(json)),
        root_motion: root_motion.and_then(|json| reader.flag(json)),
        mask: reader.names(mask),
        adds: reader.is_on(adds),
        place: json.place(),
    };
    if let Some(until) = until.filter(|_| cue.mask.is_empty() && !cue.adds) {
        let finding = Finding::warning(
            Code::UnknownField,
            "is ignored: only a layer ends, and this has no `mask` or `add`",
        );
        reader.report.add_about(finding.help("start another clip at that time"), &until);
        cue.window.until = f64::INFINITY;
    }
    Some(cue)
}

#[rustfmt::skip]
const GESTURE: [Field; 4] = [
    START,
    field("until", Number, "When it has faded out. Default never."),
    field("fade", NotNegative, "Seconds to ease in and out. Default 0."),
    required("bone", Text, "The bone that turns; or for `reach`, the hand or foot."),
];

const POINTED: &str = "A point, an actor or prop, or `actor/bone`.";
pub(super) const AIM: [Field; 5] = joined(&GESTURE, &[required("at", TARGET, POINTED)]);
pub(super) const REACH: [Field; 5] = joined(&GESTURE, &[required("to", TARGET, POINTED)]);

fn read_pointing(reader: &mut Reader, json: Json, form: &[Field; 5]) -> Option<Constraint> {
    let [t, until, fade, bone, place] = reader.fields(json, form)?;
    let (window, bone) = (
        reader.window([t, until, fade]),
        reader.required(json, "bone", bone).and_then(|json| reader.text(json)),
    );
    let target = reader.required(json, form[4].name, place).and_then(|json| reader.look(json));
    Some(Constraint { window, bone: bone?, target: target? })
}
