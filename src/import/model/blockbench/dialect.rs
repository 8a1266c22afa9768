//! A project's JSON: exact field names, numbers with or without quotes, and errors that name a value by its pointer.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use crate::base::diagnostic::{Location, quoted};
use crate::base::limits;
use crate::import::ImportError;
use crate::json::strict::{self, Dialect};
use crate::json::{Json, JsonFile, Type};

pub type Value<'a> = strict::Value<'a, Blockbench>;

#[derive(Clone, Copy)]
pub struct Blockbench;

impl Blockbench {
    pub fn root(file: &Arc<JsonFile>) -> Value<'_> {
        Value { json: file.root(), dialect: Self }
    }
}

impl Dialect for Blockbench {
    type Error = ImportError;

    const NUMBER: &'static str = "a number within ±1e9";
    const COUNT: &'static str = "a whole number of 0 or more";
    const FALSE_IS_ABSENT: bool = true;
    const REQUIRES_OBJECT: bool = true;

    fn error(location: &Location, message: &dyn Display) -> ImportError {
        let pointer = location.pointer.as_deref().filter(|pointer| !pointer.is_empty());
        let name = pointer.map_or("the Blockbench project".to_owned(), quoted);
        ImportError::bad_model(format!("{name} {message}"), location)
    }

    fn field<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>> {
        last_member(object, name).filter(|value| value.kind() != Type::Null)
    }

    fn number(json: Json) -> Option<f64> {
        // JavaScript writes NaN as `null`, and Blockbench then keeps its default of 0.
        if json.kind() == Type::Null {
            return Some(0.0);
        }
        json.text().trim().parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER)
    }

    fn count(number: f64) -> Option<usize> {
        (number == f64::from(number as u32)).then_some(number as usize)
    }
}

fn last_member<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>> {
    object.members().filter(|(key, _)| key.text() == name).last().map(|(_, value)| value)
}

impl<'a> Value<'a> {
    /// The field's text, which is empty if the field is left out.
    pub fn word(self, name: &str) -> Cow<'a, str> {
        self.get(name).map(|value| value.json.text()).unwrap_or_default()
    }

    /// Whether the field is written as `null`, and not just left out.
    pub fn is_null(self, name: &str) -> bool {
        self.is_object() && last_member(self.json, name).is_some_and(|value| value.kind() == Type::Null)
    }

    /// The keys and values of an optional object.
    pub fn table(self, name: &str) -> Result<Vec<(String, Self)>, ImportError> {
        self.optional(name).map_or(Ok(Vec::new()), |table| Ok(table.object()?.members()))
    }

    pub fn pair(self) -> Result<[f64; 2], ImportError> {
        self.numbers()?.try_into().or_else(|_| self.refuse("2 numbers"))
    }
}
