//! Reads and writes the values of bones in a motion's tracks, mirrored tracks included.

use std::collections::BTreeMap;

use glam::DVec3;

use super::PoseEdit;
use crate::anim::Lag;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::ids::BoneId;
use crate::base::math::mirrored;
use crate::edit::address::Address;
use crate::edit::keys::{self, Channel, NewKey};
use crate::edit::motion::{self, BONE_FIELDS, Reach, WrittenMotion, WrittenTrack};
use crate::edit::transaction::Transaction;
use crate::edit::value::NewValue;
use crate::json::patch::member_source;
use crate::json::{Type, writer};

/// A layer's earliest pose is reached in this many seconds, so that the film before that stays as it was.
const LEAD_IN: f64 = 0.5;

pub struct BoneValue {
    pub bone: BoneId,
    /// One of [`BONE_FIELDS`].
    pub field: &'static str,
    pub value: DVec3,
}

fn at_rest(field: &str) -> DVec3 {
    BONE_FIELDS.iter().find(|(name, _)| *name == field).map_or(DVec3::ZERO, |&(_, value)| value)
}

impl PoseEdit<'_> {
    /// What one of [`BONE_FIELDS`] is at this moment, in the motion that takes the keys.
    pub fn value(&self, bone: BoneId, field: &str) -> DVec3 {
        match self.channel(bone, field) {
            Some(channel) => {
                self.across(bone, field, channel.value_at(self.time_in_track(bone), self.times.tolerance))
            }
            None => at_rest(field),
        }
    }

    /// Whether the field has a key at this moment. `None` if it has none at any.
    pub fn is_keyed(&self, bone: BoneId, field: &str) -> Option<bool> {
        Some(self.channel(bone, field)?.key_at(self.time_in_track(bone), self.times.tolerance).is_some())
    }

    /// Makes the twin of each keyed bone under `top` a mirror of it, which lags by a share of the cycle.
    pub fn link_twins(&self, transaction: &mut Transaction, top: BoneId, phase: f64) -> Result<()> {
        let mut pairs = self.twins_under(top)?;
        pairs.retain(|&(bone, _)| self.track(bone).is_some_and(|track| track.copy_phase.is_none()));
        let Some(motion) = self.motion.as_ref().filter(|_| !pairs.is_empty()) else {
            return Err(Error::failed("this limb has no keys of its own to mirror; pose it first"));
        };
        let tracks = transaction.field_or(&Address::of(&motion.place)?, "tracks", "{}")?;
        for (bone, twin) in pairs {
            let original = self.track(bone).map(|track| writer::text(&track.name));
            let source = writer::one_line([
                ("mirror", original),
                ("phase", (phase != 0.0).then(|| phase.to_string())),
            ]);
            let own_track = self.track(twin).filter(|track| track.copy_phase.is_none());
            let name = own_track.map_or(&self.actor.bones()[twin].name, |track| &track.name);
            transaction.patch(&tracks, |patch, tracks| {
                match tracks.member(name) {
                    Some(old) => patch.replace(old, source),
                    None => patch.add_lines(tracks, &[member_source(name, &source)]),
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn channel(&self, bone: BoneId, field: &str) -> Option<Channel> {
        Channel::read(self.track(bone)?.keys.json()?, field, self.motion.as_ref()?.style(), self.times)
    }

    /// Keys the values at this moment. Of two for one field, the later counts.
    pub(super) fn write(&self, transaction: &mut Transaction, values: &[BoneValue]) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let motion = match &self.motion {
            Some(motion) => Address::of(&motion.place)?,
            None => WrittenMotion::create(transaction, self.actor)?,
        };
        let by_track = self.keys_by_track(values);
        let tracks = transaction.field_or(&motion, "tracks", "{}")?;
        transaction.patch(&tracks, |patch, tracks| {
            let missing = by_track.keys().filter(|name| tracks.member(name).is_none());
            patch.add_lines(tracks, &Vec::from_iter(missing.map(|name| member_source(name, "[]"))));
            Ok(())
        })?;
        transaction.patch(&tracks, |patch, tracks| {
            for (name, keys) in &by_track {
                match tracks.member(name) {
                    Some(list) if list.json.kind() == Type::Array => {
                        keys::write(patch, list, keys, self.times)
                    }
                    _ => {
                        return Err(Error::failed(format!("the track {} holds no keys", quoted(name))));
                    }
                }
            }
            Ok(())
        })?;
        // A lone pose loops by default, and would start again at the very key that made it longer.
        if self
            .motion
            .as_ref()
            .is_some_and(|old| old.cue.looping && old.length() == 0.0 && self.clip_time() > 0.0)
        {
            transaction.set(&motion, "loop", &NewValue::flag(false))?;
        }
        motion::fit_duration(transaction, &motion, Reach::to(self.clip_time()), self.times)
    }

    fn keys_by_track(&self, values: &[BoneValue]) -> BTreeMap<&str, Vec<NewKey>> {
        let mut other_times = self.motion.as_ref().map_or(Vec::new(), |motion| motion.key_times(self.times));
        let is_layer = self.motion.as_ref().map_or(!self.actor.is_rigid(), |motion| motion.cue.is_additive);
        let is_earliest = other_times.iter().all(|&t| t > self.clip_time() - self.times.tolerance);
        if is_layer && is_earliest && self.clip_time() > 2.0 * LEAD_IN {
            other_times.push(self.clip_time() - LEAD_IN);
        }
        let is_mirrored = |bone| self.track(bone).is_some_and(|track| track.copy_phase.is_some());
        let mut by_track: BTreeMap<_, Vec<_>> = BTreeMap::new();
        // Where a bone and its mirror come to one key, the bone's own value counts.
        let (mirrors, originals): (Vec<_>, Vec<_>) = values.iter().partition(|value| is_mirrored(value.bone));
        for &BoneValue { bone, field, value } in mirrors.into_iter().chain(originals) {
            let name = self.track(bone).map_or(&self.actor.bones()[bone].name, |track| &track.name);
            let keys = self.keys_for(bone, field, self.across(bone, field, value), &other_times);
            by_track.entry(name.as_str()).or_default().extend(keys);
        }
        by_track
    }

    /// The key itself, and those that keep the other poses as they are and a loop closed.
    fn keys_for(&self, bone: BoneId, field: &'static str, value: DVec3, other_times: &[f64]) -> Vec<NewKey> {
        let (t, tolerance) = (self.time_in_track(bone), self.times.tolerance);
        let key = |t, value| NewKey { t, field, value: NewValue::Vector(value) };
        let channel = self.channel(bone, field);
        let mut keys = match channel {
            Some(_) => vec![key(t, value)],
            None => {
                keys::first_keys(key(t, value), &NewValue::Vector(at_rest(field)), other_times, tolerance)
            }
        };
        let Some(period) = self.motion.as_ref().and_then(WrittenMotion::period) else { return keys };
        let old = |t| channel.as_ref().map_or(at_rest(field), |channel| channel.value_at(t, tolerance));
        let has_key = |t| channel.as_ref().is_some_and(|channel| channel.key_at(t, tolerance).is_some());
        if t <= tolerance {
            // The end may be whole turns from the start.
            let end = if has_key(period) { old(period) + value - old(0.0) } else { value };
            keys.push(key(period, end));
        } else {
            keys.extend([0.0, period].into_iter().filter(|&end| !has_key(end)).map(|end| key(end, old(0.0))));
        }
        keys
    }

    fn track(&self, bone: BoneId) -> Option<&WrittenTrack> {
        self.motion.as_ref()?.track(bone)
    }

    fn clip_time(&self) -> f64 {
        self.motion.as_ref().map_or(self.t, |motion| motion.clip_time(self.t, self.times.tolerance))
    }

    /// The time in the list of keys that moves the bone.
    fn time_in_track(&self, bone: BoneId) -> f64 {
        let length = self.motion.as_ref().map_or(0.0, WrittenMotion::length);
        match self.track(bone).and_then(|track| track.copy_phase) {
            Some(phase) if phase > 0.0 && length > 0.0 => {
                let tolerance = self.times.tolerance;
                let lag = Lag { seconds: phase * length, period: length };
                (lag.written_time(self.clip_time() + tolerance) - tolerance).max(0.0)
            }
            _ => self.clip_time(),
        }
    }

    /// Between a mirrored bone's value and its original's, either way. Any other bone's stays as it is.
    fn across(&self, bone: BoneId, field: &str, value: DVec3) -> DVec3 {
        match (self.track(bone).is_some_and(|track| track.is_mirrored), field) {
            (true, "rot") => -mirrored(value),
            (true, "pos") => mirrored(value),
            _ => value,
        }
    }
}
