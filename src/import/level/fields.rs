//! Reads a level's JSON, and keeps account of what was read, so that the rest can be named.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::DVec3;

use crate::base::diagnostic::{Locate, quoted};
use crate::base::limits;
use crate::import::{ImportError, ImportResult};
use crate::json::{Json, JsonFile, Place, Type};

/// The values of one file that were asked for, and those that need no further look, by where they start.
#[derive(Default)]
pub struct UsedFields {
    asked: RefCell<HashSet<usize>>,
    settled: RefCell<HashSet<usize>>,
}

impl UsedFields {
    pub fn root<'a>(&'a self, file: &'a Arc<JsonFile>) -> Value<'a> {
        Value { json: file.root(), used_fields: self }
    }

    /// The names of the fields that say something and were not asked for.
    pub fn unused(&self, file: &Arc<JsonFile>) -> BTreeSet<String> {
        let (mut names, mut pending) = (BTreeSet::new(), vec![file.root()]);
        while let Some(json) = pending.pop() {
            match json.kind() {
                _ if self.settled.borrow().contains(&json.span().start) => {}
                Type::Array => pending
                    .extend(json.items().filter(|item| matches!(item.kind(), Type::Array | Type::Object))),
                Type::Object => {
                    for (key, value) in json.members() {
                        let is_empty = matches!(value.kind(), Type::Array | Type::Object)
                            && value.items().next().is_none();
                        if self.asked.borrow().contains(&value.span().start) {
                            pending.push(value);
                        } else if !is_empty && !["null", "false", "\"\""].contains(&value.raw()) {
                            names.insert(key.text().into_owned());
                        }
                    }
                }
                _ => {}
            }
        }
        names
    }
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub json: Json<'a>,
    used_fields: &'a UsedFields,
}

impl<'a> Value<'a> {
    pub fn place(self) -> Place {
        self.json.place()
    }

    /// `message` goes on from the field's name: "must be a number".
    pub fn fault(self, message: impl std::fmt::Display) -> ImportError {
        let location = self.json.locate();
        ImportError::bad_level(
            format!("{} {message}", location.field.as_deref().map_or("the level".to_owned(), quoted)),
            &location,
        )
    }

    pub fn refuse<T>(self, wanted: &str) -> ImportResult<T> {
        Err(self.fault(format_args!("must be {wanted}, but is {}", self.json.describe())))
    }

    fn asked(self, json: Json<'a>) -> Self {
        self.used_fields.asked.borrow_mut().insert(json.span().start);
        Self { json, ..self }
    }

    /// Nothing in it needs mentioning.
    pub fn settle(self) {
        self.used_fields.settled.borrow_mut().insert(self.json.span().start);
    }

    /// These fields only label things, so leaving them out loses nothing.
    pub fn pass_over(self, names: &[&str]) {
        names.iter().filter_map(|name| self.get(name)).for_each(Self::settle);
    }

    /// A field, with `_` or `-` in its name.
    pub fn get(self, name: &str) -> Option<Self> {
        let is_it = |key: &str| {
            key.len() == name.len() && key.bytes().map(|b| if b == b'_' { b'-' } else { b }).eq(name.bytes())
        };
        let members = (self.json.kind() == Type::Object).then(|| self.json.members())?;
        let (_, json) = members.filter(|(key, _)| is_it(&key.text())).last()?;
        (json.kind() != Type::Null).then(|| self.asked(json))
    }

    /// The first of these fields that is there and is not `false`, which stands for none.
    pub fn any(self, names: &[&str]) -> Option<Self> {
        names.iter().filter_map(|name| self.get(name)).find(|value| !value.is_false())
    }

    pub fn is_false(self) -> bool {
        self.json.raw() == "false"
    }

    pub fn is_object(self) -> bool {
        self.json.kind() == Type::Object
    }

    pub fn need(self, name: &str) -> ImportResult<Self> {
        self.object()?.get(name).ok_or_else(|| self.fault(format_args!("has no `{name}`")))
    }

    pub fn object(self) -> ImportResult<Self> {
        if self.is_object() { Ok(self) } else { self.refuse("an object") }
    }

    pub fn items(self) -> ImportResult<Vec<Self>> {
        match self.json.kind() {
            Type::Array => Ok(self.json.items().map(|json| Self { json, ..self }).collect()),
            _ => self.refuse("a list"),
        }
    }

    /// The objects in an optional list.
    pub fn list(self, name: &str) -> ImportResult<Vec<Self>> {
        self.any(&[name]).map_or(Ok(Vec::new()), Self::items)?.into_iter().map(Self::object).collect()
    }

    /// The objects in an optional list or table, each with its `id` or else its key.
    pub fn entries(self, name: &str) -> ImportResult<Vec<(Option<String>, Self)>> {
        let all = match self.get(name).filter(|table| table.is_object()) {
            Some(table) => table.members().into_iter().map(|(key, value)| (Some(key), value)).collect(),
            None => Vec::from_iter(self.list(name)?.into_iter().map(|value| (None, value))),
        };
        all.into_iter().map(|(key, value)| Ok((value.object()?.text_of("id")?.or(key), value))).collect()
    }

    /// None unless it is an object.
    pub fn members(self) -> Vec<(String, Self)> {
        let members = self.json.members().filter(|_| self.is_object());
        members.map(|(key, json)| (key.text().into(), self.asked(json))).collect()
    }

    pub fn text(self) -> ImportResult<String> {
        match self.json.kind() {
            Type::String | Type::Number => Ok(self.json.text().into()),
            _ => self.refuse("text"),
        }
    }

    /// An empty one counts as left out.
    pub fn text_of(self, name: &str) -> ImportResult<Option<String>> {
        Ok(self.any(&[name]).map(Self::text).transpose()?.filter(|text| !text.is_empty()))
    }

    /// The texts in an optional list.
    pub fn words(self, name: &str) -> ImportResult<Vec<String>> {
        self.any(&[name]).map_or(Ok(Vec::new()), Self::items)?.into_iter().map(Self::text).collect()
    }

    pub fn flag_or(self, name: &str, default: bool) -> ImportResult<bool> {
        self.get(name).map_or(Ok(default), |flag| match &*flag.json.text() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => flag.refuse("`true` or `false`"),
        })
    }

    pub fn number(self) -> ImportResult<f64> {
        let number =
            self.json.text().trim().parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER);
        number.map_or_else(|| self.refuse("a number within ±1e9"), Ok)
    }

    pub fn number_of(self, names: &[&str]) -> ImportResult<Option<f64>> {
        self.any(names).map(Self::number).transpose()
    }

    pub fn number_or(self, name: &str, default: f64) -> ImportResult<f64> {
        Ok(self.number_of(&[name])?.unwrap_or(default))
    }

    pub fn count_or(self, name: &str, default: usize) -> ImportResult<usize> {
        self.any(&[name]).map_or(Ok(default), |count| match count.number()? {
            number @ 0.0.. => Ok(number.ceil() as usize),
            _ => count.refuse("0 or more"),
        })
    }

    pub fn numbers(self) -> ImportResult<Vec<f64>> {
        self.items()?.into_iter().map(Self::number).collect()
    }

    pub fn vector(self) -> ImportResult<DVec3> {
        self.numbers()?.try_into().map(DVec3::from_array).or_else(|_| self.refuse("a list of 3 numbers"))
    }

    pub fn vector_or(self, name: &str, default: DVec3) -> ImportResult<DVec3> {
        self.any(&[name]).map_or(Ok(default), Self::vector)
    }

    /// Three fields, named by one of the `patterns` with `x`, `y` and `z` for its `*`.
    pub fn axes(self, patterns: &[&str]) -> ImportResult<[Option<f64>; 3]> {
        let axis = |letter: &str| {
            patterns
                .iter()
                .find_map(|pattern| self.any(&[&pattern.replace('*', letter)]))
                .map(Self::number)
                .transpose()
        };
        Ok([axis("x")?, axis("y")?, axis("z")?])
    }

    pub fn axes_or(self, patterns: &[&str], default: DVec3) -> ImportResult<DVec3> {
        Ok(overlaid(default, self.axes(patterns)?))
    }
}

pub fn overlaid(under: DVec3, over: [Option<f64>; 3]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| over[axis].unwrap_or(under[axis])))
}
