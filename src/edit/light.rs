//! Changes a light of a scene file or a Windage level. A value that has keys gets another, and any other is set anew.

use glam::DVec3;

use super::address::Address;
use super::keys::{self, KeyTimes, NewKey};
use super::transaction::Transaction;
use super::value::{NewValue, list_in, number_of, vector_of};
use super::{format, windage};
use crate::base::error::{Error, Result};
use crate::json::{Json, Place};
use crate::scene::{Light, Scene};

/// One light at one moment. Its position is in the space of its holder or its set, or else the world's.
pub struct LightEdit<'a> {
    pub light: &'a Light,
    t: f64,
    times: KeyTimes<'a>,
    written: Option<Json<'a>>,
}

impl<'a> LightEdit<'a> {
    pub fn new(scene: &'a Scene, light: usize, t: f64) -> Self {
        let light = &scene.lights[light];
        Self {
            light,
            t,
            times: KeyTimes::in_scene(scene),
            written: light.place.as_ref().and_then(Place::json),
        }
    }

    pub fn is_in_windage_level(&self) -> bool {
        self.written.is_some_and(|light| format::is_windage_level(light.root()))
    }

    pub fn position(&self) -> DVec3 {
        self.light.position.sample(self.t)
    }

    /// In the units of its own format.
    pub fn intensity(&self) -> f64 {
        self.in_own_units("intensity", 1.0, self.light.intensity.sample(self.t))
    }

    pub fn range(&self) -> f64 {
        self.in_own_units("range", windage::DEFAULT_LIGHT_RANGE, self.light.range.sample(self.t))
    }

    pub fn move_by(&self, transaction: &mut Transaction, by: DVec3) -> Result<()> {
        if self.is_in_windage_level() {
            // The loaded position may have been put into another space.
            let old = self.written.and_then(|light| vector_of(light.field("position")?));
            return self.set(transaction, "position", NewValue::Vector(old.unwrap_or_default() + by));
        }
        self.set(transaction, "pos", NewValue::Point { at: self.position() + by, by })
    }

    pub fn set(&self, transaction: &mut Transaction, field: &'static str, value: NewValue) -> Result<()> {
        if self.written.is_some_and(|light| list_in(light, "keys").any(|key| key.field(field).is_some())) {
            return self.key(transaction, &[NewKey { t: self.t, field, value }]);
        }
        transaction.set(&Address::of_any(self.light.place.as_ref())?, field, &value)
    }

    /// Keys its position and its intensity as they are, so that each later change of those sets a key.
    pub fn key_all(&self, transaction: &mut Transaction) -> Result<()> {
        if self.is_in_windage_level() {
            return Err(Error::failed("a light of a Windage level cannot have keys"));
        }
        let position = NewValue::Point { at: self.position(), by: DVec3::ZERO };
        let values = [("pos", position), ("intensity", NewValue::Number(self.intensity()))];
        self.key(transaction, &values.map(|(field, value)| NewKey { t: self.t, field, value }))
    }

    fn key(&self, transaction: &mut Transaction, new_keys: &[NewKey]) -> Result<()> {
        let list = transaction.field_or(&Address::of_any(self.light.place.as_ref())?, "keys", "[]")?;
        transaction.patch(&list, |patch, list| {
            keys::write(patch, list, new_keys, self.times);
            Ok(())
        })
    }

    fn in_own_units(&self, field: &str, windage_default: f64, loaded: f64) -> f64 {
        if self.is_in_windage_level() {
            self.written.and_then(|light| number_of(light.field(field)?)).unwrap_or(windage_default)
        } else {
            loaded
        }
    }
}
