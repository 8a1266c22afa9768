//! The correction of a slip that leaves no doubt, as a change to one key or one string of a JSON file.

use serde_json::{Value, json};

use super::Location;

/// A string of a JSON file.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    /// If it is a key, all the keys of its object.
    pub keys: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// That of the string, or of the key's value.
    pub pointer: String,
    pub is_key: bool,
    pub old: String,
    pub new: String,
}

impl Fix {
    /// `None` unless the string at `location` has `written` just once, and can take `meant` in its place.
    pub(super) fn new(location: &Location, written: &str, meant: &str) -> Option<Self> {
        let Word { text, keys } = location.word.as_ref()?;
        let new = text.replace(written, meant);
        let count = |wanted: &String| keys.iter().flatten().filter(|&key| key == wanted).count();
        if text.matches(written).count() != 1 || count(&new) > 0 || count(text) > 1 {
            return None;
        }
        Some(Self { pointer: location.pointer.clone()?, is_key: keys.is_some(), old: text.clone(), new })
    }

    /// The pointer of the value once it has been fixed.
    pub fn new_pointer(&self) -> String {
        match self.pointer.rsplit_once('/') {
            Some((owner, _)) if self.is_key => {
                format!("{owner}/{}", self.new.replace('~', "~0").replace('/', "~1"))
            }
            _ => self.pointer.clone(),
        }
    }

    /// As a JSON Patch (RFC 6902).
    pub fn to_patch(&self) -> Value {
        if self.is_key {
            json!([{"op": "move", "from": self.pointer, "path": self.new_pointer()}])
        } else {
            json!([{"op": "replace", "path": self.pointer, "value": self.new}])
        }
    }
}
