//! Motions: the tracks of their bones, and the weights of their morph targets.

use glam::{DQuat, DVec3};

use super::Skeleton;
use super::field::*;
use super::scene::FormatVersion;
use crate::anim::Ease;
use crate::base::diagnostic::{Code, Finding, listed, quoted};
use crate::base::math::mirrored;
use crate::base::names::NameIndex;
use crate::json::{Json, Located, Type, is_user_field, writer};

const IN_MOTION: &str = "an actor's `animation`";

record! {
    /// A motion moves an actor's bones and morphs over time.
    #[derive(Clone)]
    pub struct Motion as "motion" {
        /// For each bone's name, the bone's keys, or another track to mirror or to copy.
        "tracks" => tracks: Tracks; hint IN_MOTION,
        /// The seconds in one cycle. A looping motion repeats after this time, and any other stops there. The default is
        /// the last key's time.
        "duration" => duration: Option<Seconds<NotNegative>>,
        /// Whether the motion repeats. If it does, each track should end where it starts.
        "loop" => looping: AlwaysWritten<bool> = true; hint IN_MOTION,
        /// How the values change between keys.
        "ease" => ease: Ease = Ease::Smooth,
        /// The name by which `--clip` chooses the motion. The default is the file's name.
        "name" => name: Option<Name>,
        /// For each morph's name, the keys of its weight. `smile` also drives a morph that is called `face/smile`.
        "morphs" => morphs: Table<MorphCurve>,
        /// The skeleton that the motion was made for. With it, the motion is retargeted to any other skeleton.
        "skeleton" => skeleton: InlineOrFile<Skeleton>,
        /// With `model`, keys are changes from rest along the model's axes, on any rig. With `local`, they replace each
        /// bone's `rest`.
        "space" => space: Space = Space::Model,
        format: Group<FormatVersion>,
        place: Option<Here>,
    }
    check fill_copied_tracks;
}

impl Default for Motion {
    fn default() -> Self {
        Self::defaults().expect("a motion has no required field")
    }
}

impl Motion {
    /// Its `duration`, or else the time of its last key.
    pub fn length(&self) -> f64 {
        self.duration.unwrap_or_else(|| {
            let morph_times = self.morphs.iter().flat_map(|(_, curve)| &curve.weights).map(|key| key.0);
            self.tracks.iter().flat_map(|track| track.curves.times()).chain(morph_times).fold(0.0, f64::max)
        })
    }
}

impl Readable for Motion {
    const KIND: Kind = Kind::Motion;
}

/// What a motion's keys are measured in.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Changes from rest, along the model's axes.
    Model,
    /// The bone's whole transform, relative to its parent.
    Local,
}

words!(Space => Space: [("model", Space::Model), ("local", Space::Local)]);

record! {
    /// A bone key says how one bone is posed at one time. Each field is interpolated between the keys that give it.
    #[derive(Default)]
    pub struct BoneKey as "boneKey" {
        /// The key's time, in seconds. Only the first key may leave it out, and is then at 0.
        "t" => t: KeyTime,
        /// The bone's rotation from rest, in degrees about X, Y and Z. Each angle is interpolated as a plain number, so
        /// 0 to 360 is a full turn.
        "rot" => rot: Option<DVec3>,
        /// The bone's offset from rest.
        "pos" => pos: Option<DVec3>,
        /// The scale of the bone and of all the bones below it.
        "scale" => scale: Option<Scale>,
        /// The bone's rotation as a quaternion, which takes the short arc. A track may use this or `rot`, but not both.
        "quat" => quat: Option<DQuat>,
        /// How the values change between this key and the next. The default is the motion's.
        "ease" => ease: Option<Ease>,
    }
}

record! {
    /// A mirrored track copies another bone's keys, mirrored across X.
    pub struct MirroredTrack as "mirroredTrack" {
        /// The name of the track to copy.
        "mirror" => original: Located<String>,
        /// The share of the cycle by which the copy comes later, such as 0.5 for the other leg of a walk.
        "phase" => phase: f64 = 0.0,
    }
}

record! {
    /// A copied track repeats another bone's keys, as each bone of a tail follows the one before.
    pub struct CopiedTrack as "copiedTrack" {
        /// The name of the track to copy. That may be a copy too, and their phases then add up.
        "copy" => original: Located<String>,
        /// The share of the cycle by which the copy comes later.
        "phase" => phase: f64 = 0.0,
    }
}

record! {
    /// A morph key gives one morph's weight at one time.
    #[derive(Default)]
    pub struct MorphKey as "morphKey" {
        /// The key's time, in seconds. Only the first key may leave it out, and is then at 0.
        "t" => t: KeyTime,
        /// How much of the morph applies, where 0 is none of it and 1 is all.
        "weight" => weight: Required<Option<f64>>,
        /// How the weight changes between this key and the next. The default is the motion's.
        "ease" => ease: Option<Ease>,
    }
}

#[derive(Clone)]
pub struct Track {
    pub bone: Located<String>,
    pub curves: Curves,
    /// For a copy of another track. `curves` are mirrored already, but its lag is still to be applied.
    pub copy: Option<TrackCopy>,
}

#[derive(Clone)]
pub struct TrackCopy {
    original: Located<String>,
    is_mirrored: bool,
    /// In 0..=1.
    phase: f64,
    /// The same, from the track that has the keys.
    pub lag: f64,
}

/// A table of tracks. The copies come last, and have no keys until the motion is checked.
pub struct Tracks;

impl Value for Tracks {
    type Output = Vec<Track>;

    fn shape() -> Shape {
        Curves::shape().or(MirroredTrack::shape()).or(CopiedTrack::shape()).table()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<Track>> {
        let mut entries = reader.table(json, r#"{"bone": [keys]}"#);
        entries.retain(|(bone, keys)| !is_user_field(&bone.text()) || keys.kind() == Type::Array);
        entries.sort_by_cached_key(|&(_, value)| is_copy(value));
        Some(entries.into_iter().filter_map(|(bone, value)| read_track(reader, bone, value)).collect())
    }

    fn write(tracks: &Vec<Track>) -> Option<String> {
        let text = |track: &Track| match track.copy.clone() {
            None => Curves::write(&track.curves),
            Some(TrackCopy { original, phase, is_mirrored: true, .. }) => {
                MirroredTrack::write(&MirroredTrack { original, phase })
            }
            Some(TrackCopy { original, phase, .. }) => CopiedTrack::write(&CopiedTrack { original, phase }),
        };
        writer::object(tracks.iter().map(|track| (track.bone.value.as_str(), text(track))))
    }

    fn fallback() -> Option<Vec<Track>> {
        Some(Vec::new())
    }
}

/// An object with a key's fields is not one: it is a lone key that lacks its brackets, and is better told so.
fn is_copy(json: Json) -> bool {
    json.kind() == Type::Object && !json.members().any(|(key, _)| BoneKey::form().has(&key.text()))
}

fn read_track(reader: &mut Reader, bone: Json, json: Json) -> Option<Track> {
    let bone = Located::<String>::read(reader, bone)?;
    if !is_copy(json) {
        return Some(Track { bone, curves: Curves::read(reader, json)?, copy: None });
    }
    let is_mirrored = json.field("copy").is_none() || json.field("mirror").is_some();
    let (original, phase) = if is_mirrored {
        MirroredTrack::read(reader, json).map(|track| (track.original, track.phase))?
    } else {
        CopiedTrack::read(reader, json).map(|track| (track.original, track.phase))?
    };
    let phase = phase.rem_euclid(1.0);
    Some(Track {
        bone,
        curves: Curves::default(),
        copy: Some(TrackCopy { original, is_mirrored, phase, lag: phase }),
    })
}

/// Gives each copy its keys, and drops those that can have none.
fn fill_copied_tracks(motion: &mut Motion, reader: &mut Reader, _: &Members) {
    let keyed_count = motion.tracks.partition_point(|track| track.copy.is_none());
    if keyed_count == motion.tracks.len() {
        return;
    }
    let names = |tracks: &[Track]| -> NameIndex {
        NameIndex::new(tracks.iter().map(|track| track.bone.value.as_str()))
    };
    let (keyed, all) = (names(&motion.tracks[..keyed_count]), names(&motion.tracks));
    // For each track, its copies.
    let mut copies = vec![Vec::new(); motion.tracks.len()];
    for (index, track) in motion.tracks.iter().enumerate() {
        if let Some(TrackCopy { original, .. }) = &track.copy
            && motion.space == Space::Model
            && let Some(found) = keyed.find(&original.value).only().or(all.find(&original.value).only())
        {
            copies[found].push(index);
        }
    }
    let mut is_filled = vec![false; motion.tracks.len()];
    let mut ready = Vec::from_iter(0..keyed_count);
    while let Some(original) = ready.pop() {
        is_filled[original] = true;
        for &index in &copies[original] {
            let [from, to] =
                motion.tracks.get_disjoint_mut([original, index]).expect("a track with keys copies another");
            let Some(copy) = &mut to.copy else { continue };
            to.curves = if copy.is_mirrored { from.curves.mirrored() } else { from.curves.clone() };
            copy.lag =
                from.copy.as_ref().map_or(copy.phase, |earlier| (earlier.lag + copy.phase).rem_euclid(1.0));
            ready.push(index);
        }
    }
    for (track, _) in motion.tracks.iter().zip(&is_filled).filter(|(_, is_filled)| !**is_filled) {
        let Some(TrackCopy { original, .. }) = &track.copy else { continue };
        if motion.space == Space::Local {
            let message = "needs keys along the model's axes, not `\"space\": \"local\"`";
            reader.report.add_for_field(Finding::error(Code::BadValue, message), &original.place);
        } else if let Some(message) = keyed.ambiguity(&original.value, "tracks") {
            reader.report.add(Finding::error(Code::BadValue, message), &original.place);
        } else {
            reader.report.add_for_field(
                unknown_track(&original.value, &motion.tracks[..keyed_count]),
                &original.place,
            );
        }
    }
    let mut is_filled = is_filled.into_iter();
    motion.tracks.retain(|_| is_filled.next() == Some(true));
}

fn unknown_track(name: &str, tracks: &[Track]) -> Finding {
    let known = || tracks.iter().map(|track| track.bone.value.as_str());
    let help = if tracks.is_empty() {
        "write one track's keys first; tracks cannot copy or mirror each other in a ring".to_owned()
    } else {
        format!("the tracks with keys are {}", listed(known()))
    };
    Finding::error(Code::BadValue, format!("is {}, which is not a track with keys", quoted(name)))
        .help(help)
        .correct(name, known)
}

/// The keys of one bone, as one curve for each field.
#[derive(Clone, Default)]
pub struct Curves {
    /// In degrees. Empty if `quat` is not.
    pub rot: Keys<DVec3>,
    /// Of unit length.
    pub quat: Keys<DQuat>,
    pub pos: Keys<DVec3>,
    pub scale: Keys<DVec3>,
    pub eases: Eases,
}

impl Curves {
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let vectors = [&self.rot, &self.pos, &self.scale].into_iter().flatten();
        vectors.map(|key| key.0).chain(self.quat.iter().map(|key| key.0))
    }

    /// Across X, in model space.
    fn mirrored(&self) -> Self {
        fn mapped<V: Copy>(keys: &Keys<V>, change: impl Fn(V) -> V) -> Keys<V> {
            keys.iter().map(|&(t, value)| (t, change(value))).collect()
        }
        Self {
            rot: mapped(&self.rot, |angles| -mirrored(angles)),
            quat: mapped(&self.quat, |turn| DQuat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w)),
            pos: mapped(&self.pos, mirrored),
            scale: self.scale.clone(),
            eases: self.eases.clone(),
        }
    }
}

impl Value for Curves {
    type Output = Self;

    fn shape() -> Shape {
        Keyed::<BoneKey>::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let mut curves = Self::default();
        reader.keys(json, |BoneKey { t, rot, pos, scale, quat, ease }| {
            push_key(&mut curves.rot, t, rot);
            push_key(&mut curves.pos, t, pos);
            push_key(&mut curves.scale, t, scale);
            push_key(&mut curves.quat, t, quat);
            push_key(&mut curves.eases, t, ease);
        });
        if !curves.rot.is_empty() && !curves.quat.is_empty() {
            let finding = Finding::error(Code::BadValue, "has keys with `rot` and keys with `quat`");
            reader.report.add_for_field(finding.help("use one of the two all through a track"), &json);
        }
        Some(curves)
    }

    fn write(Self { rot, quat, pos, scale, eases }: &Self) -> Option<String> {
        KeyMerger::new(|t| BoneKey { t, ..BoneKey::default() })
            .with(rot, |key| &mut key.rot)
            .with(quat, |key| &mut key.quat)
            .with(pos, |key| &mut key.pos)
            .with(scale, |key| &mut key.scale)
            .with(eases, |key| &mut key.ease)
            .into_text()
    }
}

/// The keys of one morph.
#[derive(Clone, Default)]
pub struct MorphCurve {
    pub weights: Keys<f64>,
    pub eases: Eases,
}

impl TableEntry for MorphCurve {
    const EXAMPLE: &str = r#"{"smile": [{"t": 0, "weight": 1}]}"#;
}

impl Value for MorphCurve {
    type Output = Self;

    fn shape() -> Shape {
        Keyed::<MorphKey>::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let mut curve = Self::default();
        reader.keys(json, |MorphKey { t, weight, ease }| {
            push_key(&mut curve.weights, t, weight);
            push_key(&mut curve.eases, t, ease);
        });
        Some(curve)
    }

    fn write(Self { weights, eases }: &Self) -> Option<String> {
        KeyMerger::new(|t| MorphKey { t, ..MorphKey::default() })
            .with(weights, |key| &mut key.weight)
            .with(eases, |key| &mut key.ease)
            .into_text()
    }
}
