//! The images that iterami's entities name: in the level's table of data URLs, or in a folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::slice;

use crate::base::diagnostic::{Code, Finding, listed, quoted_path};
use crate::base::names::NameIndex;
use crate::document::Texture;
use crate::files;
use crate::import::ImportResult;
use crate::import::level::builder::LevelBuilder;
use crate::import::level::dialect::Value;

pub struct Textures<'v> {
    data_urls: Vec<Value<'v>>,
    /// Of the `data_urls`.
    names: NameIndex,
    folder: PathBuf,
    /// By name, each with its width. `None` for one that is missing.
    loaded: BTreeMap<String, Option<(Texture, u32)>>,
}

impl<'v> Textures<'v> {
    pub fn new(level: Value<'v>, builder: &LevelBuilder) -> Self {
        // Of a repeated name, the last counts.
        let table = level.get("textures").map(Value::members).unwrap_or_default();
        Self {
            data_urls: table.iter().rev().map(|&(_, url)| url).collect(),
            names: NameIndex::new(table.iter().rev().map(|(name, _)| name.as_str())),
            folder: builder.options.textures.clone().unwrap_or_else(|| builder.folder().join("textures")),
            loaded: BTreeMap::new(),
        }
    }

    /// With its width in texels. `None` if it is missing, or is the game's default, which is plain white.
    pub fn get(&mut self, name: &str, builder: &mut LevelBuilder) -> ImportResult<Option<(Texture, u32)>> {
        if ["default", "default.png"].contains(&name.to_ascii_lowercase().as_str())
            && self.data_url(name).is_none()
        {
            return Ok(None);
        }
        if !self.loaded.contains_key(name) {
            let texture = self.load(name, builder)?;
            self.loaded.insert(name.to_owned(), texture);
        }
        Ok(self.loaded[name].clone())
    }

    fn data_url(&self, name: &str) -> Option<Value<'v>> {
        Some(self.data_urls[self.names.find(name).only()?])
    }

    fn load(&self, name: &str, builder: &mut LevelBuilder) -> ImportResult<Option<(Texture, u32)>> {
        builder.spend_on_search()?;
        let image = if let Some(url) = self.data_url(name) {
            files::decode_data_url(&url.text()?)
                .map_err(|cause| url.error(format_args!("cannot be read: {cause}")))?
        } else {
            let file_names = [name.to_owned(), format!("{name}.png")];
            let Some(path) = builder.find_file(slice::from_ref(&self.folder), &file_names) else {
                return Ok(None);
            };
            builder.read_file(&path)?
        };
        let width = builder.spend_on_image(&image)?.map_or(1, |size| size.x as u32);
        Ok(Some((builder.texture(name, image), width)))
    }

    pub fn warn_of_missing(&self, builder: &mut LevelBuilder) {
        let missing: Vec<_> = self
            .loaded
            .iter()
            .filter(|(_, texture)| texture.is_none())
            .map(|(name, _)| name.as_str())
            .collect();
        if missing.is_empty() {
            return;
        }
        let folder = quoted_path(&self.folder);
        let message = format!("{folder} has no {}; plain white stands in", listed(missing));
        let help = "save the game's images there, or give the set a `textures` folder";
        builder.add_finding(Finding::warning(Code::MissingFile, message).help(help));
    }
}
