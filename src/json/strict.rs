//! Reads the JSON that other tools write. The first wrong value ends the reading, with an error that points at it.
//!
//! Formats differ in how they spell fields and numbers, and in how an error is worded. A [`Dialect`] says that.

use std::fmt::Display;

use glam::DVec3;

use super::{Json, Place, Type};
use crate::base::diagnostic::{Locate, Location};

/// The rules of one family of formats.
pub trait Dialect: Copy {
    type Error;

    /// What [`Dialect::number`] accepts, in words.
    const NUMBER: &'static str;
    /// What [`Dialect::count`] accepts, in words.
    const COUNT: &'static str;
    /// Whether an optional field may be written as `false` to leave it out.
    const FALSE_IS_ABSENT: bool;
    /// Whether a value that should have fields, and is no object, is refused as that or for the field that it lacks.
    const REQUIRES_OBJECT: bool;

    /// `message` goes on from the value's name: "must be a number".
    fn error(location: &Location, message: &dyn Display) -> Self::Error;

    /// The value of one field of an object. `None` if it is left out or `null`.
    fn field<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>>;

    fn number(json: Json) -> Option<f64>;

    fn count(number: f64) -> Option<usize>;

    /// Called with the value of each field that is read.
    fn note_read(self, _: Json) {}
}

#[derive(Clone, Copy)]
pub struct Value<'a, D> {
    pub json: Json<'a>,
    pub dialect: D,
}

impl<D> Locate for Value<'_, D> {
    fn locate(&self) -> Location {
        self.json.locate()
    }
}

/// The value itself.
impl<'a, D: Dialect> Value<'a, D> {
    pub fn place(self) -> Place {
        self.json.place()
    }

    /// `message` goes on from the value's name: "must be a number".
    pub fn error(self, message: impl Display) -> D::Error {
        D::error(&self.locate(), &message)
    }

    /// Fails, and says that the value must be what is `wanted`.
    pub fn refuse<T>(self, wanted: &str) -> Result<T, D::Error> {
        Err(self.error(format_args!("must be {wanted}, but is {}", self.json.describe())))
    }

    pub fn is_false(self) -> bool {
        self.json.raw() == "false"
    }

    pub fn is_object(self) -> bool {
        self.json.kind() == Type::Object
    }

    pub fn object(self) -> Result<Self, D::Error> {
        if self.is_object() { Ok(self) } else { self.refuse("an object") }
    }

    pub fn items(self) -> Result<Vec<Self>, D::Error> {
        if self.json.kind() != Type::Array {
            return self.refuse("a list");
        }
        Ok(self.json.items().map(|json| Self { json, ..self }).collect())
    }

    /// Every key and value. Empty unless it is an object.
    pub fn members(self) -> Vec<(String, Self)> {
        if !self.is_object() {
            return Vec::new();
        }
        self.json.members().map(|(key, json)| (key.text().into(), self.read_field(json))).collect()
    }

    /// A string, or a number as it was written.
    pub fn text(self) -> Result<String, D::Error> {
        match self.json.kind() {
            Type::String | Type::Number => Ok(self.json.text().into()),
            _ => self.refuse("text"),
        }
    }

    pub fn number(self) -> Result<f64, D::Error> {
        D::number(self.json).map_or_else(|| self.refuse(D::NUMBER), Ok)
    }

    pub fn count(self) -> Result<usize, D::Error> {
        D::count(self.number()?).map_or_else(|| self.refuse(D::COUNT), Ok)
    }

    pub fn numbers(self) -> Result<Vec<f64>, D::Error> {
        self.items()?.into_iter().map(Self::number).collect()
    }

    pub fn vector(self) -> Result<DVec3, D::Error> {
        self.numbers()?.try_into().map(DVec3::from_array).or_else(|_| self.refuse("a list of 3 numbers"))
    }

    /// The value as a valid index into `list`.
    pub fn index_in<T>(self, list: &[T]) -> Result<usize, D::Error> {
        let index = self.count()?;
        if index < list.len() { Ok(index) } else { self.refuse(&format!("an index below {}", list.len())) }
    }

    /// The entry of `list` that the value is the index of.
    pub fn entry_in<T>(self, list: &[T]) -> Result<&T, D::Error> {
        Ok(&list[self.index_in(list)?])
    }

    fn read_field(self, json: Json<'a>) -> Self {
        self.dialect.note_read(json);
        Self { json, ..self }
    }
}

/// The fields of an object.
impl<D: Dialect> Value<'_, D> {
    /// `None` if the field is left out or `null`, or if this is no object.
    pub fn get(self, name: &str) -> Option<Self> {
        if !self.is_object() {
            return None;
        }
        D::field(self.json, name).map(|json| self.read_field(json))
    }

    /// As `get`, and also `None` for `false` if that leaves a field out.
    pub fn optional(self, name: &str) -> Option<Self> {
        self.get(name).filter(|value| !(D::FALSE_IS_ABSENT && value.is_false()))
    }

    pub fn required(self, name: &str) -> Result<Self, D::Error> {
        if D::REQUIRES_OBJECT {
            self.object()?;
        }
        self.get(name).ok_or_else(|| self.error(format_args!("has no `{name}`")))
    }

    /// The items of an optional list.
    pub fn list(self, name: &str) -> Result<Vec<Self>, D::Error> {
        self.optional(name).map_or(Ok(Vec::new()), Self::items)
    }

    /// The items of an optional list of objects.
    pub fn objects(self, name: &str) -> Result<Vec<Self>, D::Error> {
        self.list(name)?.into_iter().map(Self::object).collect()
    }

    /// The items of an optional list of texts.
    pub fn texts(self, name: &str) -> Result<Vec<String>, D::Error> {
        self.list(name)?.into_iter().map(Self::text).collect()
    }

    /// Empty text counts as left out.
    pub fn optional_text(self, name: &str) -> Result<Option<String>, D::Error> {
        Ok(self.optional(name).map(Self::text).transpose()?.filter(|text| !text.is_empty()))
    }

    pub fn optional_number(self, name: &str) -> Result<Option<f64>, D::Error> {
        self.optional(name).map(Self::number).transpose()
    }

    /// Takes 1 and 0 too, and any of the four in quotes.
    pub fn flag_or(self, name: &str, default: bool) -> Result<bool, D::Error> {
        let Some(flag) = self.get(name) else { return Ok(default) };
        match &*flag.json.text() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => flag.refuse("`true` or `false`"),
        }
    }

    pub fn number_or(self, name: &str, default: f64) -> Result<f64, D::Error> {
        self.optional(name).map_or(Ok(default), Self::number)
    }

    pub fn count_or(self, name: &str, default: usize) -> Result<usize, D::Error> {
        self.optional(name).map_or(Ok(default), Self::count)
    }

    pub fn vector_or(self, name: &str, default: DVec3) -> Result<DVec3, D::Error> {
        self.optional(name).map_or(Ok(default), Self::vector)
    }

    pub fn numbers_or<const N: usize>(self, name: &str, default: [f64; N]) -> Result<[f64; N], D::Error> {
        let Some(list) = self.optional(name) else { return Ok(default) };
        list.numbers()?.try_into().or_else(|_| list.refuse(&format!("{N} numbers")))
    }
}
