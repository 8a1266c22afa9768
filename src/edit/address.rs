//! Where a value is written, in a form that can be looked up in the text as it changes.

use std::path::PathBuf;

use crate::base::error::{Error, Result};
use crate::compile::is_builtin;
use crate::json::Place;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub file: PathBuf,
    /// A JSON Pointer, with each name spelled as the file has it.
    pub(super) pointer: String,
}

impl Address {
    /// Fails for a value that no person wrote.
    pub fn of(place: &Place) -> Result<Self> {
        match place.json().and_then(|json| json.pointer()) {
            Some(pointer) if !is_builtin(place.path()) => Ok(Self { file: place.path().to_owned(), pointer }),
            _ => Err(Self::not_written()),
        }
    }

    /// As `of`, for something that may have no place.
    pub fn of_any(place: Option<&Place>) -> Result<Self> {
        Self::of(place.ok_or_else(Self::not_written)?)
    }

    fn not_written() -> Error {
        Error::failed("that is not written in a scene file, so it cannot be edited")
    }

    pub(super) fn child(&self, step: &str) -> Self {
        let step = step.replace('~', "~0").replace('/', "~1");
        Self { file: self.file.clone(), pointer: format!("{}/{step}", self.pointer) }
    }

    /// What holds it. A file's root is its own parent.
    pub(super) fn parent(&self) -> Self {
        let (pointer, _) = self.pointer.rsplit_once('/').unwrap_or_default();
        Self { file: self.file.clone(), pointer: pointer.to_owned() }
    }

    /// Its index, if it is an element of a list.
    pub(super) fn index(&self) -> Option<usize> {
        self.pointer.rsplit_once('/')?.1.parse().ok()
    }
}
