//! One field of a list of keys, as the curve that it makes.

use glam::DVec3;

use super::times::KeyTimes;
use crate::anim::{Curve, Ease};
use crate::document::written_ease;
use crate::edit::value::vector_of;
use crate::json::{Json, Type};

/// What a curve takes from the motion, path or camera that has it.
#[derive(Clone, Copy)]
pub struct CurveStyle {
    pub ease: Ease,
    /// The length of a motion that loops.
    pub period: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct ChannelKey {
    /// Its index in the list.
    pub index: usize,
    pub t: f64,
    /// A lone number is in all three.
    pub value: DVec3,
}

pub struct Channel {
    /// At least one, in order of time.
    pub keys: Vec<ChannelKey>,
    pub curve: Curve<DVec3>,
}

impl Channel {
    /// `None` unless some key gives the field in numbers.
    pub fn read(list: Json, field: &str, style: CurveStyle, times: KeyTimes) -> Option<Self> {
        if list.kind() != Type::Array {
            return None;
        }
        let mut keys = Vec::new();
        let mut eases = Vec::new();
        for (index, key) in list.items().enumerate() {
            let Some(t) = times.of(key) else { continue };
            if let Some(value) = key.field(field).and_then(vector_of) {
                keys.push(ChannelKey { index, t, value });
            }
            if let Some(ease) = written_ease(key) {
                eases.push((t, ease));
            }
        }
        keys.sort_by(|a, b| a.t.total_cmp(&b.t));
        let curve = Curve::new(keys.iter().map(|key| (key.t, key.value)), style.ease)?;
        Some(Self { keys, curve: curve.eased(&eases).looped(style.period) })
    }

    /// The nearest key within `tolerance` seconds.
    pub fn key_at(&self, t: f64, tolerance: f64) -> Option<&ChannelKey> {
        let near = self.keys.iter().rev().filter(|key| (key.t - t).abs() <= tolerance);
        near.min_by(|a, b| (a.t - t).abs().total_cmp(&(b.t - t).abs()))
    }

    /// The value of the key there if there is one, so that an edit of nothing changes nothing.
    pub fn value_at(&self, t: f64, tolerance: f64) -> DVec3 {
        self.key_at(t, tolerance).map_or_else(|| self.curve.sample(t), |key| key.value)
    }
}
