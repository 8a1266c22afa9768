//! What one clip does to one bone, baked into keys that straight lines join.

use glam::{DQuat, DVec3};

use super::channel::{Channel, Key};
use super::{ANGLE_TOLERANCE, Playback, add_baked_keys, key_cost};
use crate::anim::Blend;
use crate::document::{Curves, Keys};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::blockbench::dialect::Value;
use crate::import::model::blockbench::format::Format;
use crate::import::model::blockbench::molang::Molang;
use crate::import::model::blockbench::outliner::Outliner;

/// How far a baked position may stray, in metres.
const POSITION_TOLERANCE: f64 = 1e-4;
const SCALE_TOLERANCE: f64 = 5e-4;
/// How often Molang that uses the time is sampled, at least.
const SAMPLES_A_SECOND: f64 = 24.0;
/// A span is split so that no angle changes by more than this in one part, since a quaternion cannot count whole turns.
const MAX_DEGREES: f64 = 90.0;
const OTHER_CHANNELS: &str = "the keys of these channels come from a plugin, and are not used";

pub struct Animator {
    pub node: usize,
    pub position: Channel,
    pub rotation: Channel,
    pub scale: Channel,
    /// Its rotation takes the short arc between keys, whatever their interpolation.
    uses_quaternions: bool,
    /// Its rotation is relative to the model, and not to its parent.
    pub is_global: bool,
}

impl Animator {
    pub fn read(
        written: Value,
        node: usize,
        playback: &Playback,
        molang: &mut Molang,
        importer: &mut Importer,
    ) -> ImportResult<Self> {
        let (mut position, mut rotation, mut scale) = (Vec::new(), Vec::new(), Vec::new());
        for key in super::keys_of(written)? {
            let (keys, default) = match &*key.required("channel")?.text()? {
                "position" => (&mut position, 0.0),
                "rotation" => (&mut rotation, 0.0),
                "scale" => (&mut scale, 1.0),
                other => {
                    importer.leave_out(OTHER_CHANNELS, other);
                    continue;
                }
            };
            let t = playback.snapped(key.number_or("time", 0.0)?);
            keys.push(Key::read(key, t, default, molang, importer)?);
        }
        let [position, rotation, scale] =
            [position, rotation, scale].map(|keys| Channel::new(keys, playback.is_looping));
        let uses_quaternions = written.flag_or("quaternion_interpolation", false)?;
        let is_global = written.flag_or("rotation_global", false)?;
        Ok(Self { node, position, rotation, scale, uses_quaternions, is_global })
    }

    pub fn channels(&self) -> [&Channel; 3] {
        [&self.position, &self.rotation, &self.scale]
    }

    pub fn bake(
        mut self,
        outliner: &Outliner,
        format: &Format,
        playback: &Playback,
        importer: &mut Importer,
    ) -> ImportResult<Curves> {
        if format.has_hytale_keys && playback.is_looping {
            for channel in [&mut self.position, &mut self.rotation, &mut self.scale] {
                channel.wrap(playback.duration);
            }
        }
        // Before format 5, keys had Minecraft's signs, and not those of the model that they move.
        let (position_signs, rotation_signs) = if format.version < (5, 0) {
            (DVec3::new(-1.0, 1.0, 1.0), DVec3::new(-1.0, -1.0, 1.0))
        } else {
            (DVec3::ONE, DVec3::ONE)
        };
        let weight = |t: f64| playback.weight.at(t).max(0.0);
        let rest_translation = outliner.nodes[self.node].rest.translation;
        let rest_degrees = outliner.origins[self.node].degrees;
        let position = |units: DVec3, t| rest_translation + format.offset(units * position_signs * weight(t));
        let rotation =
            |degrees: DVec3, t| format.rotation(rest_degrees + degrees * rotation_signs * weight(t));
        let scale = |scale: DVec3, t| 1.0 + (scale - 1.0) * weight(t);

        let rotation_kind =
            if self.uses_quaternions || format.has_hytale_keys { Kind::Quaternions } else { Kind::Angles };
        let quat: Keys<DQuat> =
            bake(&self.rotation, rotation_kind, ANGLE_TOLERANCE, rotation, playback, importer)?;
        let pos = bake(&self.position, Kind::Vectors, POSITION_TOLERANCE, position, playback, importer)?;
        let scale = bake(&self.scale, Kind::Vectors, SCALE_TOLERANCE, scale, playback, importer)?;
        Ok(Curves { pos, quat, scale, ..Curves::default() })
    }
}

/// What is interpolated between a channel's keys.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Vectors,
    Angles,
    Quaternions,
}

/// `convert` makes a bone's value of the channel's at some time.
fn bake<V: Blend>(
    channel: &Channel,
    kind: Kind,
    tolerance: f64,
    convert: impl Fn(DVec3, f64) -> V,
    playback: &Playback,
    importer: &mut Importer,
) -> ImportResult<Keys<V>> {
    let mut keys = Vec::new();
    if channel.keys.is_empty() {
        return Ok(keys);
    }
    let duration = playback.duration;
    for span in 0..=channel.keys.len() {
        let [start, end] = channel.span_times(span).map(|t| t.clamp(0.0, duration));
        if start == end {
            continue;
        }
        let expressions = || channel.expressions(span).chain([&playback.weight]);
        let mut parts = 1.0;
        if expressions().any(|expression| expression.uses_time) {
            parts = (end - start) * SAMPLES_A_SECOND;
        }
        if kind == Kind::Angles {
            let change = channel.value_at(span, end) - channel.value_at(span, start);
            parts = f64::max(parts, change.abs().max_element() / MAX_DEGREES);
        }
        let value = |t: f64| {
            if kind == Kind::Quaternions {
                let (from, to, share) = channel.blend_at(span, t);
                convert(from, t).blend(convert(to, t), share)
            } else {
                convert(channel.value_at(span, t), t)
            }
        };
        let cost = expressions().map(|expression| expression.cost).sum();
        let parts = parts.ceil().max(1.0) as usize;
        let time =
            |part: usize| if part == parts { end } else { start.blend(end, part as f64 / parts as f64) };
        importer.spend(parts.saturating_mul(key_cost(cost)))?;
        for part in 0..parts {
            add_baked_keys(&mut keys, [time(part), time(part + 1)], tolerance, value, cost, importer)?;
        }
    }
    // A clip that holds its end shows the key that is there, even after a step.
    let last_span = channel.keys.partition_point(|key| key.t < duration);
    let last = match channel.keys.get(last_span) {
        Some(key) if key.t == duration => key.arriving(duration),
        _ if keys.is_empty() => channel.value_at(last_span, duration),
        _ => return Ok(keys),
    };
    let last = convert(last, duration);
    if keys.last().is_none_or(|key| key.1.distance_to(last) > super::SAME_VALUE) {
        keys.push((duration, last));
    }
    Ok(keys)
}
