//! Finds the motion that takes an actor's keys, or makes one, and keeps its length in step with its keys.

use std::sync::Arc;

use glam::DVec3;

use super::address::Address;
use super::keys::{self, Channel, CurveStyle, KeyList, KeyTimes, ListKind, NewKey, key_time};
use super::transaction::Transaction;
use super::value::{NewValue, number_of};
use crate::anim::{Clock, Cue, Ease};
use crate::base::error::Result;
use crate::base::ids::BoneId;
use crate::base::names::NameIndex;
use crate::document::written_ease;
use crate::json::{Json, Place, Type, is_user_field};
use crate::rigging::BoneNames;
use crate::scene::{NamedClip, Object};

/// It does not loop, so that a key after its last makes it longer.
const NEW_MOTION: &str = r#"{"loop": false, "tracks": {}}"#;
/// The fields of a track's keys, each with its value at rest.
pub const BONE_FIELDS: [(&str, DVec3); 3] =
    [("rot", DVec3::ZERO), ("pos", DVec3::ZERO), ("scale", DVec3::ONE)];

/// A motion that a person wrote, as one actor plays it.
pub struct WrittenMotion {
    pub place: Place,
    pub name: Option<String>,
    pub cue: Cue,
    /// Those that move a bone of the actor, in the order in which they are written.
    pub tracks: Vec<WrittenTrack>,
}

pub struct WrittenTrack {
    pub bone: BoneId,
    /// Its list of keys. For a mirrored or copied track, that is its original's.
    pub keys: Place,
    /// The name of the track with that list.
    pub name: String,
    /// For a mirrored or copied track, the share of the cycle by which it lags.
    pub copy_phase: Option<f64>,
    /// Its values are those of its keys, mirrored.
    pub is_mirrored: bool,
}

impl WrittenTrack {
    /// What it does with another track's keys.
    pub fn verb(&self) -> &'static str {
        if self.is_mirrored { "mirrors" } else { "copies" }
    }
}

impl WrittenMotion {
    /// The motion that takes the keys of an actor, or of one of its bones, at `t`. That is its uppermost written layer,
    /// or else the clip under the layers if that is written and nothing covers it. `None` if one has to be made.
    pub fn at(actor: &Object, bone: Option<BoneId>, t: f64) -> Option<Self> {
        let Some(timeline) = &actor.performance.timeline else {
            return Self::of(actor, &Cue::plain(Arc::clone(actor.performance.clip.as_ref()?), 0.0));
        };
        let affects_bone = |layer: &&Cue| bone.map_or(layer.mask.is_empty(), |bone| layer.affects(bone));
        let layers =
            || timeline.layers.iter().rev().filter(|layer| layer.weight(t) > 0.0).filter(affects_bone);
        if let Some(motion) =
            layers().filter(|layer| layer.is_additive).find_map(|layer| Self::of(actor, layer))
        {
            return Some(motion);
        }
        let base = || timeline.cues.iter().rfind(|cue| cue.span.start <= t);
        Self::of(actor, layers().find(|layer| !layer.is_additive).or_else(base)?)
    }

    /// `None` unless its keys are angles along the model's axes, as the window's are.
    fn of(actor: &Object, cue: &Cue) -> Option<Self> {
        let clip = actor.clips.played.iter().find(|named| Arc::ptr_eq(&named.clip, &cue.clip))?;
        let place = clip.place.clone()?;
        Address::of(&place).ok()?;
        let has_quaternions = tables(place.json()?, &["tracks"]).any(|(_, keys)| {
            keys.kind() == Type::Array && keys.items().any(|key| key.field("quat").is_some())
        });
        if has_quaternions {
            return None;
        }
        let tracks = written_tracks(actor, clip, place.json()?);
        Some(Self { place, name: clip.name.clone(), cue: cue.clone(), tracks })
    }

    /// Gives the actor a motion with no keys: as its `animation` if it has none, and else as an additive layer.
    pub(super) fn create(transaction: &mut Transaction, actor: &Object) -> Result<Address> {
        if actor.performance.timeline.is_none() && actor.performance.clip.is_none() {
            let address = Address::of_any(actor.provenance.place.as_ref())?;
            return transaction.field_or(&address, "animation", NEW_MOTION);
        }
        add_layer(transaction, actor)
    }

    /// Whether it is written inside the actor, and so is played by no other.
    pub fn belongs_to(&self, actor: &Object) -> bool {
        let owner = actor.provenance.place.as_ref().filter(|owner| owner.path() == self.place.path());
        let spans = owner
            .and_then(Place::json)
            .zip(self.place.json())
            .map(|(owner, motion)| (owner.span(), motion.span()));
        spans.is_some_and(|(owner, motion)| owner.contains(&motion.start))
    }

    pub fn length(&self) -> f64 {
        self.cue.clip.duration
    }

    /// Its length, if it loops.
    pub fn period(&self) -> Option<f64> {
        (self.cue.looping && self.length() > 0.0).then_some(self.length())
    }

    pub fn style(&self) -> CurveStyle {
        CurveStyle {
            ease: self.place.json().and_then(written_ease).unwrap_or(Ease::Smooth),
            period: self.period(),
        }
    }

    /// The clip time of a key that is set at the film's `t`. Past the end of a motion that does not loop, it runs on.
    pub fn clip_time(&self, t: f64, tolerance: f64) -> f64 {
        let unwrapped = self.cue.unwrapped_time(t);
        match self.period() {
            // A frame at the end of a cycle is at the start of the next.
            Some(period) => ((unwrapped + tolerance).rem_euclid(period) - tolerance).max(0.0),
            None => unwrapped.max(0.0),
        }
    }

    /// What is added to a clip time for it to fall in the first cycle that the film plays whole.
    pub fn first_cycle(&self) -> f64 {
        let is_backward = matches!(self.cue.clock, Clock::Rate(rate) if rate < 0.0);
        self.period().map_or(0.0, |period| {
            let cycles = self.cue.offset / period;
            period * if is_backward { cycles.floor() - 1.0 } else { cycles.ceil() }
        })
    }

    pub fn track(&self, bone: BoneId) -> Option<&WrittenTrack> {
        self.tracks.iter().find(|track| track.bone == bone)
    }

    /// The name and the keys of each morph.
    pub fn morphs(&self) -> Vec<(String, Place)> {
        let morphs = self.place.json().into_iter().flat_map(|motion| tables(motion, &["morphs"]));
        morphs.map(|(name, keys)| (name.text().into_owned(), keys.place())).collect()
    }

    /// The times of all its keys, in no order.
    pub fn key_times(&self, times: KeyTimes) -> Vec<f64> {
        self.place.json().map_or(Vec::new(), |motion| key_times(motion, times))
    }

    /// The least length that keeps every key but those that close its loop.
    pub fn least_length(&self, times: KeyTimes) -> f64 {
        let end = self.period().map_or(f64::INFINITY, |period| period - times.tolerance);
        let last = self.key_times(times).into_iter().filter(|&t| t < end).fold(0.0, f64::max);
        if self.period().is_some() { last + 2.0 * times.tolerance } else { last }
    }

    /// Sets its `loop` and its `duration`. A motion that loops gets keys at its end that repeat its start.
    pub fn set_cycle(
        &self,
        transaction: &mut Transaction,
        is_looping: bool,
        length: f64,
        times: KeyTimes,
    ) -> Result<()> {
        let address = Address::of(&self.place)?;
        let length = key_time(length);
        let own_tracks = || self.tracks.iter().filter(|track| track.copy_phase.is_none());
        let mut ends = Vec::new();
        for track in own_tracks() {
            if let Some(period) = self.period()
                && let Some(list) = KeyList::at(&track.keys, ListKind::Track)
                && let Some(index) = track.keys.json().and_then(|keys| times.find(keys.items(), period))
            {
                ends.push((list.key(index), length));
            }
        }
        keys::retime(transaction, &ends, times)?;
        if is_looping && self.period().is_none() {
            for track in own_tracks() {
                self.close_loop(transaction, track, length, times)?;
            }
        }
        if is_looping != self.cue.looping || is_looping != self.cue.clip.looping {
            transaction.set(&address, "loop", &NewValue::flag(is_looping))?;
        }
        transaction.set(&address, "duration", &NewValue::Number(length))
    }

    fn close_loop(
        &self,
        transaction: &mut Transaction,
        track: &WrittenTrack,
        length: f64,
        times: KeyTimes,
    ) -> Result<()> {
        let mut ends = Vec::new();
        for (field, _) in BONE_FIELDS {
            if let Some(channel) =
                track.keys.json().and_then(|list| Channel::read(list, field, self.style(), times))
                && channel.keys.len() > 1
                && channel.key_at(length, times.tolerance).is_none()
            {
                let value = NewValue::Vector(channel.curve.sample(0.0));
                ends.extend([0.0, length].map(|t| NewKey { t, field, value: value.clone() }));
            }
        }
        transaction.patch(&Address::of(&track.keys)?, |patch, list| {
            keys::write(patch, list, &ends, times);
            Ok(())
        })
    }
}

/// Adds an additive layer with no keys over all that the actor plays, and gives the address of its motion.
pub fn add_layer(transaction: &mut Transaction, actor: &Object) -> Result<Address> {
    let play = transaction.field_or(&Address::of_any(actor.provenance.place.as_ref())?, "play", "[]")?;
    // Without `keep`, keys that move the hips would be taken for the clip's travel.
    let layer = format!(r#"{{"t": 0, "add": true, "rootMotion": "keep", "clip": {NEW_MOTION}}}"#);
    Ok(transaction.push(&play, layer)?.child("clip"))
}

/// The latest clip times that an edit has taken keys from, and put keys at.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub left: f64,
    pub reached: f64,
}

impl Reach {
    /// That of an edit which moved no key away.
    pub fn to(reached: f64) -> Self {
        Self { left: f64::NEG_INFINITY, reached }
    }
}

/// Lengthens a written `duration` to a key that was put past it, or shortens it if the keys at its end have left.
pub(super) fn fit_duration(
    transaction: &mut Transaction,
    motion: &Address,
    reach: Reach,
    times: KeyTimes,
) -> Result<()> {
    transaction.patch(motion, |patch, node| {
        if let Some(duration) = node.field("duration")
            && let Some(seconds) = duration.number()
        {
            // Its author may have cut it short of its last keys.
            let is_played = |&t: &f64| t < seconds.max(reach.reached) + 1e-3;
            let last = key_times(node.json, times).into_iter().filter(is_played).fold(0.0, f64::max);
            let has_end_moved = (reach.left - seconds).abs() <= times.tolerance;
            if last > seconds + 1e-3 || has_end_moved && last < seconds - 1e-3 {
                patch.number(duration, last);
            }
        }
        Ok(())
    })
}

/// The members of these tables of a motion, without the user's remarks.
fn tables<'a>(
    motion: Json<'a>,
    names: &'static [&'static str],
) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
    let tables =
        names.iter().filter_map(move |name| motion.field(name)).filter(|table| table.kind() == Type::Object);
    tables
        .flat_map(Json::members)
        .filter(|(name, keys)| keys.kind() == Type::Array || !is_user_field(&name.text()))
}

fn key_times(motion: Json, times: KeyTimes) -> Vec<f64> {
    let lists = tables(motion, &["tracks", "morphs"]).filter(|(_, keys)| keys.kind() == Type::Array);
    lists.flat_map(|(_, keys)| keys.items()).filter_map(|key| times.of(key)).collect()
}

fn written_tracks<'a>(actor: &Object, clip: &NamedClip, motion: Json<'a>) -> Vec<WrittenTrack> {
    let members: Vec<_> =
        tables(motion, &["tracks"]).map(|(name, value)| (name, name.text(), value)).collect();
    let track_names: NameIndex = NameIndex::new(members.iter().map(|(_, name, _)| name.as_ref()));
    let bone_names = BoneNames::new(actor.bones().iter().map(|bone| bone.name.as_str()));
    // A copy may be of a copy.
    let original_of = |track: Json<'a>| {
        let (mut track, mut phase, mut is_mirrored) = (track, 0.0, false);
        for _ in 0..members.len() {
            let original = track_names.find(&track.field("mirror").or(track.field("copy"))?.text()).only()?;
            phase += track.field("phase").and_then(number_of).unwrap_or(0.0);
            is_mirrored ^= track.field("mirror").is_some();
            track = members[original].2;
            if track.kind() == Type::Array {
                return Some((original, phase, is_mirrored));
            }
        }
        None
    };
    let mut tracks = Vec::new();
    for (key, name, value) in &members {
        if value.kind() == Type::Array {
            let is_this = |place: &Place| place.json().is_some_and(|json| json.index() == key.index());
            if let Some(&(bone, _)) = clip.written_tracks.iter().find(|(_, place)| is_this(place)) {
                tracks.push(WrittenTrack {
                    bone,
                    keys: value.place(),
                    name: name.to_string(),
                    copy_phase: None,
                    is_mirrored: false,
                });
            }
        } else if let Some((original, phase, is_mirrored)) = original_of(*value) {
            let mapped = actor.clips.bone_map.iter().find(|(track, _)| track == name).map(|&(_, bone)| bone);
            let Some(bone) = mapped.or_else(|| bone_names.find(name).only()) else { continue };
            let (_, name, keys) = &members[original];
            tracks.push(WrittenTrack {
                bone,
                keys: keys.place(),
                name: name.to_string(),
                copy_phase: Some(phase.rem_euclid(1.0)),
                is_mirrored,
            });
        }
    }
    tracks
}
