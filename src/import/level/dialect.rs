//! The JSON of levels, which people also write by hand. It keeps account of what was read, so that the rest can be named.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use crate::base::diagnostic::{Location, quoted};
use crate::base::limits;
use crate::import::{ImportError, ImportResult};
use crate::json::strict::{self, Dialect};
use crate::json::{Json, JsonFile, Type};

pub type Value<'a> = strict::Value<'a, &'a UsedFields>;

/// The values of one file that are accounted for, each by the byte at which it starts.
#[derive(Default)]
pub struct UsedFields {
    /// Some fields inside these may still be unused.
    read: RefCell<HashSet<usize>>,
    /// Nothing inside these is worth a mention.
    ignored: RefCell<HashSet<usize>>,
}

impl UsedFields {
    pub fn root<'a>(&'a self, file: &'a Arc<JsonFile>) -> Value<'a> {
        Value { json: file.root(), dialect: self }
    }

    /// The names of the fields that say something and were not read.
    pub fn unused(&self, file: &Arc<JsonFile>) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let mut pending = vec![file.root()];
        while let Some(json) = pending.pop() {
            if self.ignored.borrow().contains(&json.span().start) {
                continue;
            }
            match json.kind() {
                Type::Array => pending.extend(json.items().filter(|item| item.is_container())),
                Type::Object => {
                    for (key, value) in json.members() {
                        if self.read.borrow().contains(&value.span().start) {
                            pending.push(value);
                        } else if !is_blank(value) {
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

fn is_blank(json: Json) -> bool {
    json.is_container() && json.items().next().is_none() || ["null", "false", "\"\""].contains(&json.raw())
}

impl Dialect for &UsedFields {
    type Error = ImportError;

    const NUMBER: &'static str = "a number within ±1e9";
    const COUNT: &'static str = "0 or more";
    const FALSE_IS_ABSENT: bool = true;
    const REQUIRES_OBJECT: bool = true;

    fn error(location: &Location, message: &dyn Display) -> ImportError {
        let name = location.field.as_deref().map_or("the level".to_owned(), quoted);
        ImportError::bad_level(format!("{name} {message}"), location)
    }

    /// A key may have `_` where `name` has `-`. Of repeated keys, the last counts. Failing any, the only key that
    /// differs in letter case counts.
    fn field<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>> {
        let mut exact = None;
        let mut loose = None;
        let mut loose_count = 0;
        for (key, value) in object.members() {
            let key = key.text();
            if key.len() != name.len() {
                continue;
            }
            let letters = || key.bytes().map(|b| if b == b'_' { b'-' } else { b });
            if letters().eq(name.bytes()) {
                exact = Some(value);
            } else if letters().zip(name.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b)) {
                loose = Some(value);
                loose_count += 1;
            }
        }
        let value = if exact.is_none() && loose_count == 1 { loose? } else { exact? };
        (value.kind() != Type::Null).then_some(value)
    }

    /// It may be in quotes.
    fn number(json: Json) -> Option<f64> {
        json.text().trim().parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER)
    }

    fn count(number: f64) -> Option<usize> {
        (number >= 0.0).then_some(number.ceil() as usize)
    }

    fn note_read(self, json: Json) {
        self.read.borrow_mut().insert(json.span().start);
    }
}

impl Value<'_> {
    /// Nothing inside this value is named as unused.
    pub fn ignore(self) {
        self.dialect.ignored.borrow_mut().insert(self.json.span().start);
    }

    /// For fields that only label things, so that leaving them out loses nothing.
    pub fn ignore_fields(self, names: &[&str]) {
        for field in names.iter().filter_map(|name| self.get(name)) {
            field.ignore();
        }
    }

    /// An optional word from a fixed list, in lower case.
    pub fn keyword(self, name: &str) -> ImportResult<Option<String>> {
        Ok(self.optional_text(name)?.map(|word| word.to_ascii_lowercase()))
    }

    /// The objects in an optional list or table, each with its `id` or else its key.
    pub fn entries(self, name: &str) -> ImportResult<Vec<(Option<String>, Self)>> {
        let keyed: Vec<_> = match self.get(name) {
            Some(table) if table.is_object() => {
                table.members().into_iter().map(|(key, entry)| (Some(key), entry)).collect()
            }
            _ => self.objects(name)?.into_iter().map(|entry| (None, entry)).collect(),
        };
        keyed
            .into_iter()
            .map(|(key, entry)| Ok((entry.object()?.optional_text("id")?.or(key), entry)))
            .collect()
    }
}
