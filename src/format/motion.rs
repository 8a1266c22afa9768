//! Reads a motion: its tracks and the weights of its morph targets.

use super::document::{Curves, Eases, Keys, Motion, Placed, Space, Track};
use super::json::{Json, Type};
use super::reader::{Reader, is_free};
use super::{Kind, Readable};
use crate::diagnostic::Finding;

impl Readable for Motion {
    const KIND: Kind = Kind::Motion;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [tracks, duration, looping, ease, name, morphs, skeleton, space, _] = reader.fields(
            json,
            ["tracks", "duration", "loop", "ease", "name", "morphs", "skeleton", "space", "format"],
        )?;
        let tracks = reader.table(tracks, r#"{"bone": [keys]}"#).into_iter();
        let tracks = tracks.filter(|(bone, keys)| !is_free(&bone.text()) || keys.kind() == Type::Array);
        let tracks = tracks.filter_map(|(bone, keys)| {
            Some(Track { bone: reader.text(bone)?, curves: read_curves(reader, keys) })
        });
        let tracks = tracks.collect();
        let morphs = reader.table(morphs, r#"{"smile": [{"t": 0, "weight": 1}]}"#).into_iter();
        let (morphs, morph_eases) =
            morphs.filter_map(|(name, keys)| read_weights(reader, name, keys)).unzip();
        Some(Self {
            tracks,
            morphs,
            morph_eases,
            name: reader.name(name),
            duration: duration.and_then(|json| reader.number_where(json, "0 or more", |d| d >= 0.0)),
            looping: looping.and_then(|json| reader.flag(json)).unwrap_or(true),
            ease: reader.ease(ease).unwrap_or_default(),
            space: space
                .and_then(|json| reader.word(json, &[("model", Space::Model), ("local", Space::Local)]))
                .unwrap_or_default(),
            skeleton: reader.part(skeleton),
        })
    }
}

fn read_curves(reader: &mut Reader, keys: Json) -> Curves {
    let mut curves = Curves::default();
    reader.each(Some(keys), |reader, json, index| {
        let [t, rot, pos, scale, quat, ease] =
            reader.fields(json, ["t", "rot", "pos", "scale", "quat", "ease"])?;
        let t = reader.time(json, t, index);
        curves.eases.extend(reader.ease(ease).map(|ease| (t, ease)));
        curves.rot.extend(rot.and_then(|json| Some((t, reader.vector(json)?))));
        curves.pos.extend(pos.and_then(|json| Some((t, reader.vector(json)?))));
        curves.scale.extend(scale.and_then(|json| Some((t, reader.scale(json)?))));
        curves.quat.extend(quat.and_then(|json| Some((t, reader.quaternion(json)?))));
        Some(())
    });
    if !curves.rot.is_empty() && !curves.quat.is_empty() {
        let finding = Finding::error("bad-value", "has keys with `rot` and keys with `quat`");
        reader.report.add_about(finding.help("use one of the two all through a track"), &keys);
    }
    curves
}

type MorphTrack = (Placed<String>, Keys<f64>);

fn read_weights(reader: &mut Reader, name: Json, keys: Json) -> Option<(MorphTrack, Eases)> {
    let mut eases = Eases::new();
    let keys = reader.each(Some(keys), |reader, json, index| {
        let [t, weight, ease] = reader.fields(json, ["t", "weight", "ease"])?;
        let (t, weight) = (reader.time(json, t, index), reader.required(json, "weight", weight)?);
        eases.extend(reader.ease(ease).map(|ease| (t, ease)));
        Some((t, reader.number(weight)?))
    });
    Some(((reader.text(name)?, keys), eases))
}
