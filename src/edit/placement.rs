//! Moves, turns and scales an actor or a prop. One that has a `path` gets a key, and any other is placed anew.

use glam::DVec3;

use super::address::Address;
use super::change::Change;
use super::euler::{angles_after_turn, turn_about};
use super::item::{Item, List};
use super::keys::{self, KeyTimes, NewKey};
use super::transaction::Transaction;
use super::value::{NewValue, list_in, number_of, rounded};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::ids::ObjectId;
use crate::base::math::rotation_from_degrees;
use crate::json::{Json, Place};
use crate::scene::{Object, Scene};

/// One object at one moment. Every value is in the space of its holder or its set, or else the world's.
pub struct Placement<'a> {
    scene: &'a Scene,
    id: ObjectId,
    object: &'a Object,
    /// The moment of its path.
    t: f64,
    /// Whether a change sets a key. If not, any path is changed as a whole.
    pub sets_keys: bool,
}

impl<'a> Placement<'a> {
    pub fn new(scene: &'a Scene, id: ObjectId, t: f64, moves_whole_path: bool) -> Self {
        let object = &scene.objects[id];
        let mut placement = Self { scene, id, object, t: object.path_time(t), sets_keys: false };
        placement.sets_keys = placement.has_path() && !moves_whole_path;
        placement
    }

    pub fn has_path(&self) -> bool {
        self.path_keys().next().is_some()
    }

    pub fn position(&self) -> DVec3 {
        self.object.transform.position_at(self.t)
    }

    pub fn angles(&self) -> DVec3 {
        self.object.transform.rotation_at(self.t)
    }

    pub fn scale(&self) -> DVec3 {
        self.object.transform.scale_at(self.t)
    }

    /// Whether a field of its path has a key at this moment. `None` if it has none at any.
    pub fn is_keyed_now(&self, field: &str) -> Option<bool> {
        let keys = self.path_keys().filter(|key| key.field(field).is_some());
        self.is_keyed(field).then(|| KeyTimes::in_scene(self.scene).find(keys, self.t).is_some())
    }

    /// Whether it turns to face the way that it goes.
    pub fn faces_along_path(&self) -> bool {
        self.path_keys().filter_map(|key| key.field("rotY")).any(|heading| number_of(heading).is_none())
    }

    pub fn move_by(&self, transaction: &mut Transaction, by: DVec3) -> Result<()> {
        if !self.sets_keys {
            return transaction.apply(&self.item()?, Change::Move(by.map(rounded)));
        }
        let point = |by| NewValue::Point { at: self.position() + by, by };
        self.key(transaction, &[("pos", point(by), point(DVec3::ZERO))])
    }

    /// `axis` is a unit vector.
    pub fn turn(&self, transaction: &mut Transaction, axis: DVec3, degrees: f64) -> Result<()> {
        let rotation = rotation_from_degrees(self.angles());
        self.set_angles(
            transaction,
            angles_after_turn(self.angles(), degrees, |part| turn_about(axis, part) * rotation),
        )
    }

    pub fn set_angles(&self, transaction: &mut Transaction, angles: DVec3) -> Result<()> {
        let old = self.angles();
        let is_about_y = angles.with_y(0.0).abs_diff_eq(old.with_y(0.0), 0.01);
        if self.faces_along_path() && (angles.y - old.y).abs() > 0.01 {
            return Err(Error::failed(format!(
                "{} faces along its path; turn that off first",
                quoted(&self.object.name)
            )));
        }
        if self.sets_keys {
            let mut values = Vec::new();
            if !is_about_y || self.is_keyed("rot") {
                values.push(("rot", NewValue::Vector(angles), NewValue::Vector(old)));
            }
            if values.is_empty() || self.is_keyed("rotY") && !self.faces_along_path() {
                values.push(("rotY", NewValue::Number(angles.y), NewValue::Number(old.y)));
            }
            return self.key(transaction, &values);
        }
        let item = self.item()?;
        if is_about_y {
            transaction.apply(
                &item,
                Change::Turn { by: rounded(angles.y - old.y), from: self.object.transform.rotation.y },
            )
        } else if item.list == List::Placements || self.is_keyed("rot") {
            Err(Error::failed(format!("{} can be turned only about Y here", quoted(&self.object.name))))
        } else {
            transaction.set(&self.address()?, "rotation", &NewValue::Vector(angles))
        }
    }

    pub fn set_scale(&self, transaction: &mut Transaction, scale: DVec3) -> Result<()> {
        let old = self.scale();
        let ratio = scale / old;
        if self.sets_keys {
            self.key(transaction, &[("scale", NewValue::Vector(scale), NewValue::Vector(old))])
        } else if ratio.abs_diff_eq(DVec3::splat(ratio.x), 1e-9) && ratio.x > 0.0 {
            transaction.apply(&self.item()?, Change::Scale(ratio.x))
        } else if self.item()?.list == List::Placements || self.is_keyed("scale") {
            Err(Error::failed(format!("{} can be scaled only evenly here", quoted(&self.object.name))))
        } else {
            transaction.set(&self.address()?, "scale", &NewValue::Vector(scale))
        }
    }

    /// Keys its position as it is, and whatever else its path has keys for. This starts a path.
    pub fn key_all(&self, transaction: &mut Transaction) -> Result<()> {
        if self.item().is_ok_and(|item| item.list == List::Placements) {
            return Err(Error::failed("a placement of a Windage level cannot have a path"));
        }
        let mut values = vec![
            ("pos", NewValue::Point { at: self.position(), by: DVec3::ZERO }),
            ("rot", NewValue::Vector(self.angles())),
            ("scale", NewValue::Vector(self.scale())),
        ];
        if !self.faces_along_path() {
            values.push(("rotY", NewValue::Number(self.angles().y)));
        }
        values.retain(|&(field, _)| field == "pos" || self.is_keyed(field));
        self.key(
            transaction,
            &Vec::from_iter(values.into_iter().map(|(field, value)| (field, value.clone(), value))),
        )
    }

    /// Replaces the headings of its path with `auto`, or takes them away.
    pub fn face_along_path(&self, transaction: &mut Transaction, is_on: bool) -> Result<()> {
        let path = transaction.field_or(&self.address()?, "path", "[]")?;
        transaction.patch(&path, |patch, path| {
            for (index, key) in path.items().into_iter().enumerate() {
                let heading =
                    if is_on && index == 0 { NewValue::Text("auto".into()) } else { NewValue::Absent };
                heading.write(patch, key, "rotY");
            }
            Ok(())
        })
    }

    /// Each value comes with its field before it, and after it the value that the field had.
    fn key(
        &self,
        transaction: &mut Transaction,
        values: &[(&'static str, NewValue, NewValue)],
    ) -> Result<()> {
        let times = KeyTimes::in_scene(self.scene);
        let other_times: Vec<_> = self.path_keys().filter_map(|key| times.of(key)).collect();
        let mut new_keys = Vec::new();
        for (field, value, old) in values {
            let key = NewKey { t: self.t, field, value: value.clone() };
            if self.is_keyed(field) {
                new_keys.push(key);
            } else {
                new_keys.extend(keys::first_keys(key, old, &other_times, times.tolerance));
            }
        }
        let path = transaction.field_or(&self.address()?, "path", "[]")?;
        transaction.patch(&path, |patch, path| {
            keys::write(patch, path, &new_keys, times);
            Ok(())
        })
    }

    fn path_keys(&self) -> impl Iterator<Item = Json<'a>> {
        let written = self.object.provenance.place.as_ref().and_then(Place::json);
        written.into_iter().flat_map(|object| list_in(object, "path"))
    }

    fn is_keyed(&self, field: &str) -> bool {
        self.path_keys().any(|key| key.field(field).is_some())
    }

    fn address(&self) -> Result<Address> {
        Address::of_any(self.object.provenance.place.as_ref())
    }

    fn item(&self) -> Result<Item> {
        Item::of_object(self.scene, self.id).ok_or_else(|| {
            let name = quoted(&self.object.name);
            Error::failed(format!(
                "{name} is not written in a scene or a Windage level, so it cannot be edited"
            ))
        })
    }
}
