//! Reads what an actor does over time: its path, its clips, and where it aims and reaches.

use super::document::{Acting, Cue, Motion, Part, Path, Pointing};
use super::json::{Json, Type};
use super::reader::Reader;
use super::soundtrack::read_sound;
use crate::diagnostic::Finding;

pub(super) fn read_path(reader: &mut Reader, keys: Option<Json>) -> Path {
    let mut path = Path::default();
    reader.each(keys, |reader, key, index| {
        let [t, pos, rot_y, rot, scale, visible, ease] =
            reader.fields(key, ["t", "pos", "rotY", "rot", "scale", "visible", "ease"])?;
        let t = reader.time(key, t, index);
        path.pos.extend(pos.and_then(|json| Some((t, reader.vector(json)?))));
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
pub(super) fn read_animation(reader: &mut Reader, json: Option<Json>) -> Part<Motion> {
    match json {
        Some(json) if json.kind() == Type::Number => reader.text(json).map_or(Part::Broken, Part::File),
        _ => reader.part(json),
    }
}

pub(super) fn read_acting(
    reader: &mut Reader,
    [play, aim, reach, plant, footsteps]: [Option<Json>; 5],
) -> Acting {
    Acting {
        play: reader.each(play, |reader, json, _| read_cue(reader, json)),
        aim: reader.each(aim, |reader, json, _| read_pointing(reader, json, "at")),
        reach: reader.each(reach, |reader, json, _| read_pointing(reader, json, "to")),
        plant: plant.filter(|_| reader.is_on(plant)).map(Json::place),
        footsteps: footsteps.and_then(|json| read_sound(reader, json)),
    }
}

fn read_cue(reader: &mut Reader, json: Json) -> Option<Cue> {
    let [t, until, fade, clip, offset, speed, looping, root_motion, mask, adds] = reader.fields(
        json,
        ["t", "until", "fade", "clip", "offset", "speed", "loop", "rootMotion", "mask", "add"],
    )?;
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
            "unknown-field",
            "is ignored: only a layer ends, and this has no `mask` or `add`",
        );
        reader.report.add_about(finding.help("start another clip at that time"), &until);
        cue.window.until = f64::INFINITY;
    }
    Some(cue)
}

fn read_pointing(reader: &mut Reader, json: Json, target: &str) -> Option<Pointing> {
    let [t, until, fade, bone, place] = reader.fields(json, ["t", "until", "fade", "bone", target])?;
    let (window, bone) = (
        reader.window([t, until, fade]),
        reader.required(json, "bone", bone).and_then(|json| reader.text(json)),
    );
    let target = reader.required(json, target, place).and_then(|json| reader.look(json));
    Some(Pointing { window, bone: bone?, target: target? })
}
