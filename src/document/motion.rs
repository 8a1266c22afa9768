//! Reads a motion: its tracks and the weights of its morph targets.

use std::collections::HashMap;

use glam::DQuat;

use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use super::rig::SKELETON;
use super::{Curves, Eases, Keys, Kind, Motion, Readable, Space, Track};
use crate::base::diagnostic::{Code, Finding, listed, nearest, quoted};
use crate::base::math::mirrored;
use crate::json::{Json, Located, Type, is_free};

const SPACES: [(&str, Space); 2] = [("model", Space::Model), ("local", Space::Local)];
const TRACK: Shape = Either(&[List(&Form("boneKey", &KEY)), Form("mirroredTrack", &MIRROR)]);
pub(super) const CLIP: Shape = Either(&[Form("motion", &MOTION), Text, Whole(0, u32::MAX)]);

#[rustfmt::skip]
const MOTION: [Field; 9] = [
    field("tracks", Table(&TRACK), "For each bone's name, its keys, or another track to mirror."),
    field("duration", NotNegative, "Seconds in one cycle. Default the last key's time."),
    field("loop", Flag, "Default true, so end each track where it starts."),
    field("ease", EASE, "Between keys. Default `smooth`."),
    field("name", Text, "For `--clip`."),
    field("morphs", Table(&List(&Form("morphKey", &MORPH_KEY))), "For each morph's name, its keys."),
    field("skeleton", SKELETON, "The skeleton that it was made for. It is then retargeted to any other."),
    field("space", Words(|| words(&SPACES)), "With `local`, keys replace each bone's `rest`. Default `model`."),
    FORMAT,
];

impl Readable for Motion {
    const KIND: Kind = Kind::Motion;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [tracks, duration, looping, ease, name, morphs, skeleton, space, _] =
            reader.fields(json, &MOTION)?;
        let space = space.and_then(|json| reader.word(json, &SPACES)).unwrap_or_default();
        let tracks = read_tracks(reader, tracks, space);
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
            space,
            skeleton: reader.part(skeleton),
        })
    }
}

#[rustfmt::skip]
const MIRROR: [Field; 2] = [
    required("mirror", Text, "The track to copy, mirrored across X."),
    field("phase", Number, "The share of the cycle by which it comes later: 0.5 for the other leg of a walk. Default 0."),
];

fn read_tracks(reader: &mut Reader, json: Option<Json>, space: Space) -> Vec<Track> {
    let mut written = reader.table(json, r#"{"bone": [keys]}"#);
    written.retain(|(bone, keys)| !is_free(&bone.text()) || keys.kind() == Type::Array);
    let (copies, keyed): (Vec<_>, Vec<_>) = written.into_iter().partition(|(_, json)| is_mirror(*json));
    let track = |(bone, keys)| {
        Some(Track { bone: reader.text(bone)?, curves: read_curves(reader, keys), phase: None })
    };
    let mut tracks: Vec<_> = keyed.into_iter().filter_map(track).collect();
    let originals: HashMap<_, _> =
        tracks.iter().map(|track| (track.bone.value.as_str(), &track.curves)).collect();
    let copy = |(bone, json)| {
        let [mirror, phase] = reader.fields(json, &MIRROR)?;
        let name = reader.required(json, "mirror", mirror).and_then(|json| reader.text(json))?;
        let finding = match originals.get(name.value.as_str()) {
            _ if space == Space::Local => Finding::error(
                Code::BadValue,
                "needs keys along the model's axes, not `\"space\": \"local\"`",
            ),
            Some(curves) => {
                let phase = phase.and_then(|json| reader.number(json)).unwrap_or(0.0).rem_euclid(1.0);
                return Some(Track {
                    bone: reader.text(bone)?,
                    curves: mirror_image(curves),
                    phase: Some(phase),
                });
            }
            None => {
                let known = || tracks.iter().map(|track| track.bone.value.as_str());
                let help = if tracks.is_empty() {
                    "write one side's keys first".to_owned()
                } else {
                    format!("the tracks with keys are {}", listed(known()))
                };
                Finding::error(
                    Code::BadValue,
                    format!("is {}, which is not a track with keys", quoted(&name.value)),
                )
                .help(help)
                .suggest(nearest(&name.value, known()))
            }
        };
        reader.report.add_about(finding, &name.place);
        None
    };
    let copies: Vec<_> = copies.into_iter().filter_map(copy).collect();
    tracks.extend(copies);
    tracks
}

/// A lone key that lacks its brackets is better told so.
fn is_mirror(json: Json) -> bool {
    json.kind() == Type::Object
        && !json.members().any(|(key, _)| KEY.iter().any(|field| field.name == key.text()))
}

fn mirror_image(curves: &Curves) -> Curves {
    fn each<V: Copy>(keys: &Keys<V>, change: impl Fn(V) -> V) -> Keys<V> {
        keys.iter().map(|&(t, value)| (t, change(value))).collect()
    }
    Curves {
        rot: each(&curves.rot, |angles| -mirrored(angles)),
        quat: each(&curves.quat, |turn| DQuat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w)),
        pos: each(&curves.pos, mirrored),
        scale: curves.scale.clone(),
        eases: curves.eases.clone(),
    }
}

#[rustfmt::skip]
const KEY: [Field; 6] = [
    KEY_TIME,
    field("rot", VECTOR, "Degrees about X, Y and Z, from rest. They change number by number, so 0 to 360 is a full turn."),
    field("pos", VECTOR, "An offset from rest."),
    field("scale", SCALE, "Of the bone and all below it."),
    field("quat", Numbers(4), "[x, y, z, w], in place of `rot`. It takes the short arc."),
    KEY_EASE,
];

fn read_curves(reader: &mut Reader, keys: Json) -> Curves {
    let mut curves = Curves::default();
    reader.each(Some(keys), |reader, json, index| {
        let [t, rot, pos, scale, quat, ease] = reader.fields(json, &KEY)?;
        let t = reader.time(json, t, index);
        curves.eases.extend(reader.ease(ease).map(|ease| (t, ease)));
        curves.rot.extend(rot.and_then(|json| Some((t, reader.vector(json)?))));
        curves.pos.extend(pos.and_then(|json| Some((t, reader.vector(json)?))));
        curves.scale.extend(scale.and_then(|json| Some((t, reader.scale(json)?))));
        curves.quat.extend(quat.and_then(|json| Some((t, reader.quaternion(json)?))));
        Some(())
    });
    if !curves.rot.is_empty() && !curves.quat.is_empty() {
        let finding = Finding::error(Code::BadValue, "has keys with `rot` and keys with `quat`");
        reader.report.add_about(finding.help("use one of the two all through a track"), &keys);
    }
    curves
}

const MORPH_KEY: [Field; 3] =
    [KEY_TIME, required("weight", Number, "0 is none of it, and 1 is all."), KEY_EASE];

type MorphTrack = (Located<String>, Keys<f64>);

fn read_weights(reader: &mut Reader, name: Json, keys: Json) -> Option<(MorphTrack, Eases)> {
    let mut eases = Eases::new();
    let keys = reader.each(Some(keys), |reader, json, index| {
        let [t, weight, ease] = reader.fields(json, &MORPH_KEY)?;
        let (t, weight) = (reader.time(json, t, index), reader.required(json, "weight", weight)?);
        eases.extend(reader.ease(ease).map(|ease| (t, ease)));
        Some((t, reader.number(weight)?))
    });
    Some(((reader.text(name)?, keys), eases))
}
