//! glTF's JSON: exact field names, plain numbers, and errors that name a value by its pointer.

use std::fmt::Display;
use std::sync::Arc;

use crate::base::diagnostic::{Location, quoted};
use crate::import::ImportError;
use crate::json::strict::{self, Dialect};
use crate::json::{Json, JsonFile, Type};

pub type Value<'a> = strict::Value<'a, Gltf>;

#[derive(Clone, Copy)]
pub struct Gltf;

impl Gltf {
    pub fn root(file: &Arc<JsonFile>) -> Value<'_> {
        Value { json: file.root(), dialect: Self }
    }
}

impl Dialect for Gltf {
    type Error = ImportError;

    const NUMBER: &'static str = "a number";
    const COUNT: &'static str = "a whole number of 0 or more";
    const FALSE_IS_ABSENT: bool = false;
    const REQUIRES_OBJECT: bool = false;

    fn error(location: &Location, message: &dyn Display) -> ImportError {
        let pointer = location.pointer.as_deref().filter(|pointer| !pointer.is_empty());
        let name = pointer.map_or("the glTF".to_owned(), quoted);
        ImportError::bad_model(format!("{name} {message}"), location)
    }

    fn field<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>> {
        let (_, value) =
            object.members().find(|(key, value)| key.text() == name && value.kind() != Type::Null)?;
        Some(value)
    }

    fn number(json: Json) -> Option<f64> {
        json.raw().parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn count(number: f64) -> Option<usize> {
        (number == f64::from(number as u32)).then_some(number as usize)
    }
}

impl Value<'_> {
    pub fn extension(self, name: &str) -> Option<Self> {
        self.get("extensions")?.get(name)
    }

    /// The object's `name`, unless that is left out or empty.
    pub fn name(self) -> Option<String> {
        let name = self.get("name")?.json.text();
        (!name.is_empty()).then(|| name.into())
    }

    /// Any other value of the field counts as `false`.
    pub fn is_true(self, name: &str) -> bool {
        self.get(name).is_some_and(|flag| flag.json.raw() == "true")
    }
}
