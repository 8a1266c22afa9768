//! Strict access to glTF's JSON. Every fault points at the value that caused it.

use std::borrow::Cow;

use crate::base::diagnostic::{Locate, quoted};
use crate::import::{Fault, Outcome};
use crate::json::{Json, Type};

#[derive(Clone, Copy)]
pub struct Value<'a>(pub Json<'a>);

impl<'a> Value<'a> {
    /// `message` goes on from the value's pointer: "must be a number".
    pub fn fault(self, message: impl std::fmt::Display) -> Fault {
        let location = self.0.locate();
        let name = location
            .pointer
            .as_deref()
            .filter(|pointer| !pointer.is_empty())
            .map_or("the glTF".to_owned(), quoted);
        Fault::damaged(format!("{name} {message}"), &location)
    }

    pub fn refuse<T>(self, wanted: &str) -> Outcome<T> {
        Err(self.fault(format_args!("must be {wanted}, but is {}", self.0.describe())))
    }

    pub fn get(self, name: &str) -> Option<Self> {
        let mut members = Some(self.0).filter(|json| json.kind() == Type::Object)?.members();
        members
            .find(|(key, value)| key.text() == name && value.kind() != Type::Null)
            .map(|(_, value)| Self(value))
    }

    pub fn need(self, name: &str) -> Outcome<Self> {
        self.get(name).ok_or_else(|| self.fault(format_args!("has no `{name}`")))
    }

    pub fn extension(self, name: &str) -> Option<Self> {
        self.get("extensions")?.get(name)
    }

    /// The elements of an optional list.
    pub fn list(self, name: &str) -> Outcome<Vec<Self>> {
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

    pub fn number(self) -> Outcome<f64> {
        self.0
            .raw()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map_or_else(|| self.refuse("a number"), Ok)
    }

    pub fn number_or(self, name: &str, default: f64) -> Outcome<f64> {
        self.get(name).map_or(Ok(default), Self::number)
    }

    pub fn numbers_or<const N: usize>(self, name: &str, default: [f64; N]) -> Outcome<[f64; N]> {
        let Some(list) = self.get(name) else { return Ok(default) };
        let numbers = self.list(name)?.into_iter().map(Self::number).collect::<Outcome<Vec<_>>>()?;
        numbers.try_into().or_else(|_| list.refuse(&format!("{N} numbers")))
    }

    pub fn count(self) -> Outcome<usize> {
        let number = self.number()?;
        if number == f64::from(number as u32) {
            Ok(number as usize)
        } else {
            self.refuse("a whole number of 0 or more")
        }
    }

    pub fn count_or(self, name: &str, default: usize) -> Outcome<usize> {
        self.get(name).map_or(Ok(default), Self::count)
    }

    /// Its value as an index into `list`.
    pub fn index_in<T>(self, list: &[T]) -> Outcome<usize> {
        let index = self.count()?;
        if index < list.len() { Ok(index) } else { self.refuse(&format!("an index below {}", list.len())) }
    }

    /// The entry of `list` that it names.
    pub fn entry_in<T: Copy>(self, list: &[T]) -> Outcome<T> {
        Ok(list[self.index_in(list)?])
    }
}
