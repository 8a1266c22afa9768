//! Strict access to glTF's JSON. Every fault points at the value that caused it.

use std::borrow::Cow;

use crate::base::diagnostic::{Locate, quoted};
use crate::import::{ImportError, ImportResult};
use crate::json::{Json, Type};

#[derive(Clone, Copy)]
pub struct Value<'a>(pub Json<'a>);

impl<'a> Value<'a> {
    /// `message` goes on from the value's pointer: "must be a number".
    pub fn fault(self, message: impl std::fmt::Display) -> ImportError {
        let location = self.0.locate();
        let name = location
            .pointer
            .as_deref()
            .filter(|pointer| !pointer.is_empty())
            .map_or("the glTF".to_owned(), quoted);
        ImportError::bad_model(format!("{name} {message}"), &location)
    }

    pub fn refuse<T>(self, wanted: &str) -> ImportResult<T> {
        Err(self.fault(format_args!("must be {wanted}, but is {}", self.0.describe())))
    }

    pub fn get(self, name: &str) -> Option<Self> {
        let mut members = Some(self.0).filter(|json| json.kind() == Type::Object)?.members();
        members
            .find(|(key, value)| key.text() == name && value.kind() != Type::Null)
            .map(|(_, value)| Self(value))
    }

    pub fn need(self, name: &str) -> ImportResult<Self> {
        self.get(name).ok_or_else(|| self.fault(format_args!("has no `{name}`")))
    }

    pub fn extension(self, name: &str) -> Option<Self> {
        self.get("extensions")?.get(name)
    }

    /// The elements of an optional list.
    pub fn list(self, name: &str) -> ImportResult<Vec<Self>> {
        match self.get(name) {
            Some(list) if list.0.kind() != Type::Array => list.refuse("a list"),
            list => Ok(list.into_iter().flat_map(|list| list.0.items()).map(Self).collect()),
        }
    }

    pub fn text(self) -> Cow<'a, str> {
        self.0.text()
    }

    /// Empty if it has none.
    pub fn name(self) -> String {
        self.get("name").map_or(String::new(), |name| name.text().into())
    }

    pub fn flag(self, name: &str) -> bool {
        self.get(name).is_some_and(|flag| flag.0.raw() == "true")
    }

    pub fn number(self) -> ImportResult<f64> {
        self.0
            .raw()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map_or_else(|| self.refuse("a number"), Ok)
    }

    pub fn number_or(self, name: &str, default: f64) -> ImportResult<f64> {
        self.get(name).map_or(Ok(default), Self::number)
    }

    pub fn numbers_or<const N: usize>(self, name: &str, default: [f64; N]) -> ImportResult<[f64; N]> {
        let Some(list) = self.get(name) else { return Ok(default) };
        let numbers = self.list(name)?.into_iter().map(Self::number).collect::<ImportResult<Vec<_>>>()?;
        numbers.try_into().or_else(|_| list.refuse(&format!("{N} numbers")))
    }

    pub fn count(self) -> ImportResult<usize> {
        let number = self.number()?;
        if number == f64::from(number as u32) {
            Ok(number as usize)
        } else {
            self.refuse("a whole number of 0 or more")
        }
    }

    pub fn count_or(self, name: &str, default: usize) -> ImportResult<usize> {
        self.get(name).map_or(Ok(default), Self::count)
    }

    /// Its value as an index into `list`.
    pub fn index_in<T>(self, list: &[T]) -> ImportResult<usize> {
        let index = self.count()?;
        if index < list.len() { Ok(index) } else { self.refuse(&format!("an index below {}", list.len())) }
    }

    /// The entry of `list` that it names.
    pub fn entry_in<T: Copy>(self, list: &[T]) -> ImportResult<T> {
        Ok(list[self.index_in(list)?])
    }
}
