//! What the parts of a Tiled map share as they are read: other files, kinds of field, and the list of what is left out.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec2;

use super::object::Object;
use super::tileset::Tileset;
use super::xml;
use crate::base::diagnostic::quoted;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::{UsedFields, Value};
use crate::import::level::workadventure::local_files::MissingFiles;
use crate::import::{ImportError, ImportResult};
use crate::json::{JsonFile, Source, encoding};

/// `layer`, `object`, `tileset` and `images` have its methods for each part of a map.
pub struct Reader<'b, 'a> {
    pub builder: &'b mut LevelBuilder<'a>,
    pub missing: &'b mut MissingFiles,
    /// What the map has that is not used, in words.
    pub left_out: BTreeSet<String>,
    pub tileset_files: HashMap<PathBuf, Rc<Tileset>>,
    /// By the address that names each. One that is missing is empty.
    pub templates: HashMap<String, Object>,
}

/// Opens a file of Tiled's in either notation. `root` is the name of its outermost element, if it is XML.
pub fn open(path: &Path, root: &str, builder: &mut LevelBuilder) -> ImportResult<Arc<JsonFile>> {
    const OPENING_BYTES: usize = 256;
    let bytes = builder.read_file(path)?;
    builder.spend(Budget::Bytes, bytes.len())?;
    if encoding::decode(bytes[..bytes.len().min(OPENING_BYTES)].to_vec()).trim_start().starts_with('<') {
        return xml::parse(Source::new(path, bytes), root);
    }
    JsonFile::parse(path, bytes, builder.report).ok_or(ImportError::Reported)
}

/// Two fields that default to 0.
pub fn pair(owner: Value, [x, y]: [&str; 2]) -> ImportResult<DVec2> {
    Ok(DVec2::new(owner.number_or(x, 0.0)?, owner.number_or(y, 0.0)?))
}

/// Tiled's versions differ in which of two fields holds the class.
pub fn class_of(owner: Value) -> ImportResult<Option<String>> {
    Ok(owner.optional_text("class")?.or(owner.optional_text("type")?))
}

impl Reader<'_, '_> {
    pub fn leave_out(&mut self, what: &str) {
        if !self.left_out.contains(what) {
            self.left_out.insert(what.to_owned());
        }
    }

    /// Leaves out a field, and says so if it is there.
    pub fn leave_out_field(&mut self, owner: Value, name: &str, what: &str) {
        if let Some(field) = owner.optional(name) {
            field.ignore();
            self.leave_out(what);
        }
    }

    /// Reads another file, and then names its fields that were not used.
    pub fn read_file<T>(
        &mut self,
        path: &Path,
        root: &str,
        read: impl FnOnce(&mut Self, Value) -> ImportResult<T>,
    ) -> ImportResult<T> {
        let file = open(path, root, self.builder)?;
        let used_fields = UsedFields::default();
        let value = read(self, used_fields.root(&file).object()?)?;
        self.builder.note_unused(&used_fields.unused(&file));
        Ok(value)
    }

    /// What the word in a field stands for. The first of the `choices` is the default.
    pub fn choice<T: Copy>(&mut self, owner: Value, name: &str, choices: &[(&str, T)]) -> ImportResult<T> {
        let Some(word) = owner.optional_text(name)? else { return Ok(choices[0].1) };
        let choice = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&word));
        if choice.is_none() {
            self.leave_out(&format!("the `{name}` {}", quoted(&word)));
        }
        Ok(choice.unwrap_or(&choices[0]).1)
    }

    /// Red, green, blue and alpha, from `#RRGGBB` or `#AARRGGBB`.
    pub fn colour(&mut self, owner: Value, name: &str) -> ImportResult<Option<[u8; 4]>> {
        let Some(text) = owner.optional_text(name)? else { return Ok(None) };
        let digits = text.trim_start_matches('#');
        Ok(match (digits.len(), u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
            (6, Ok([_, r, g, b])) => Some([r, g, b, 255]),
            (8, Ok([a, r, g, b])) => Some([r, g, b, a]),
            _ => {
                self.leave_out(&format!("the `{name}` {}", quoted(&text)));
                None
            }
        })
    }

    /// For each of the `wanted` custom properties, whether it is there and not `false`. Any other is left out.
    pub fn properties<const N: usize>(&mut self, owner: Value, wanted: [&str; N]) -> ImportResult<[bool; N]> {
        let mut are_on = [false; N];
        let Some(properties) = owner.optional("properties") else { return Ok(are_on) };
        properties.ignore();
        // Early versions of Tiled write a table in place of the list.
        let mut entries: Vec<_> =
            properties.members().into_iter().map(|(name, value)| (name, !value.is_false())).collect();
        if !properties.is_object() {
            for property in owner.objects("properties")? {
                let name = property.optional_text("name")?.unwrap_or_default();
                entries.push((name, property.optional("value").is_some()));
            }
        }
        for (name, is_on) in entries {
            match wanted.iter().position(|wanted| wanted.eq_ignore_ascii_case(&name)) {
                Some(index) => are_on[index] |= is_on,
                None => self.leave_out("custom properties"),
            }
        }
        Ok(are_on)
    }
}
